// Keeps the page in step with its entries: after each edit the server draws it again.

import { adopt } from "./adopt.js";
import { loadDraft, saveDraft } from "./draft.js";
import { byId, form, say } from "./page.js";
import { entries, explain, noAnswer, post } from "./server.js";

/** The draft that the page has yet to show. */
let restoring = loadDraft();
/** @type {{button: string, request: AbortController, done: Promise<void>} | undefined} */
let updating;

/** @param {FormData} body @param {AbortSignal} signal */
async function redraw(body, signal) {
  try {
    const text = await (await post("/", body, signal)).text();
    if (signal.aborted) return;
    adopt(new DOMParser().parseFromString(text, "text/html"));
    restoring = undefined;
    form.inert = false;
    saveDraft();
    if (byId("status").textContent === noAnswer) say("");
  } catch (error) {
    if (signal.aborted) return;
    explain(error);
    // A file that the browser cannot read would fail every later request too.
    const upload = byId("platform.file");
    if (upload instanceof HTMLInputElement) upload.value = "";
  }
  updating = undefined;
  form.ariaBusy = "false";
}

/**
 * Has the page drawn again. It calls off the request before it, so that no answer can undo an edit.
 * @param {string} button the one that was pressed, if any
 */
export function update(button = "") {
  updating?.request.abort();
  const body = restoring ?? entries();
  body.set("do", button);
  form.ariaBusy = "true";
  const request = new AbortController();
  updating = { button, request, done: redraw(body, request.signal) };
}

/** Returns the button whose answer is still to come, or "". */
export const pendingButton = () => updating?.button ?? "";

/** Waits until the page shows the latest edit. */
export async function settle() {
  while (updating) await updating.done;
}

/** Catches up with the server, which may have let the page's result expire. */
export function refresh() {
  if (!document.hidden && !updating) update();
}

/** Shows the draft that a reload or Back has returned to, if there is one. */
export function restore() {
  form.inert = Boolean(restoring);
  form.ariaBusy = "false";
  if (restoring) update();
}
