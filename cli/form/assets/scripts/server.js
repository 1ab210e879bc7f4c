// Requests to gridsweep serve.

import { byId, form, say } from "./page.js";

export const noAnswer = "No answer. Is gridsweep serve still running?";

/** The server's reason for not taking a request. */
class Refusal extends Error {}

/** Returns the entries, with only as much of an upload as shows that it is too large. */
export function entries() {
  const body = new FormData(form);
  const upload = body.get("upload");
  if (upload instanceof File && upload.name) {
    body.set("upload", upload.slice(0, Number(byId("platform.file").dataset.limit) + 1), upload.name);
  }
  return body;
}

/** @param {string} path @param {FormData} body @param {AbortSignal} signal */
export async function post(path, body, signal) {
  const answer = await fetch(path, { method: "POST", body, signal });
  if (!answer.ok) throw new Refusal(await answer.text());
  return answer;
}

/** @param {Response} answer @returns {AsyncGenerator<Record<string, string>>} its lines of JSON, as they come */
export async function* lines(answer) {
  const reader = /** @type {ReadableStream} */ (answer.body).pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", read = await reader.read(); !read.done; read = await reader.read()) {
    const whole = (rest + read.value).split("\n");
    rest = whole.pop() ?? "";
    yield* whole.map((line) => JSON.parse(line));
  }
}

/** Says why a request failed. @param {unknown} error */
export const explain = (error) => say(error instanceof Refusal ? error.message : noAnswer);
