// Runs the form, with progress and Cancel. The form can be edited meanwhile.

import { saveDraft } from "./draft.js";
import { byId, form, reveal, say } from "./page.js";
import { entries, explain, lines, post } from "./server.js";
import { settle, update } from "./update.js";

/** @type {{request: AbortController, clock: number} | undefined} */
let running;
/** Whether the form has been used since Run was pressed. If so, the end of the run moves nothing. */
let isTouched = false;

for (const type of ["input", "focusin"]) form.addEventListener(type, () => (isTouched = true));

export const isRunning = () => Boolean(running);

/** @param {string} text */
function showState(text) {
  if (document.activeElement === byId("cancel")) byId("run").focus();
  byId("cancel").hidden = byId("progress").hidden = !running;
  byId("clock").textContent = "";
  document.body.classList.toggle("running", isRunning());
  say(text);
}

function start() {
  const began = performance.now();
  const tick = () => {
    const seconds = Math.floor((performance.now() - began) / 1000);
    byId("clock").textContent = `${seconds} s (limit ${byId("clock").dataset.limit} s)`;
  };
  running = { request: new AbortController(), clock: setInterval(tick, 1000) };
  showState("Starting");
  isTouched = false;
  return running.request.signal;
}

/** Ends the run, if there is one: the server stops it when its request ends. @param {string} text */
export function stop(text) {
  if (!running) return;
  running.request.abort();
  clearInterval(running.clock);
  running = undefined;
  showState(text);
}

/** Returns the IDs of this attempt, and of the last with a result. @param {AbortSignal} signal */
async function simulate(signal) {
  await settle(); // an upload may be on its way
  for await (const { stage, tried, shown } of lines(await post("/run", entries(), signal))) {
    signal.throwIfAborted();
    if (!stage) return { tried, shown };
    say(stage);
  }
  throw new Error("the answer was cut short");
}

/** @param {Record<string, string>} values by the name of their hidden field */
function carry(values) {
  for (const [name, value] of Object.entries(values)) {
    /** @type {HTMLInputElement} */ (form.elements.namedItem(name)).value = value;
  }
  saveDraft();
}

function showOutcome() {
  const faulty = form.querySelector("[aria-invalid]");
  if (faulty) reveal(faulty);
  else byId("results").scrollIntoView();
}

export async function run() {
  stop("");
  const signal = start();
  try {
    const { tried, shown } = await simulate(signal);
    await settle();
    signal.throwIfAborted();
    carry({ tried, shown, refusal: "" });
    if (shown === tried) history.replaceState(history.state, "", `/?result=${shown}`);
    update();
    await settle();
    signal.throwIfAborted();
    stop(shown === tried ? "Done." : "No result.");
    if (!isTouched) showOutcome();
  } catch (error) {
    if (signal.aborted) return;
    stop("");
    explain(error);
  }
}
