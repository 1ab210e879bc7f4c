// Connects the page's events to the other scripts. Without them the form still works, by loading whole pages.

import { saveDraft } from "./draft.js";
import { byId, form, reveal, say } from "./page.js";
import { isRunning, run, stop } from "./run.js";
import { pendingButton, refresh, restore, settle, update } from "./update.js";

form.addEventListener("input", ({ target }) => {
  if (!isRunning()) say("");
  saveDraft();
  // Typing leaves a button to take effect. A choice may contradict it, and so overrules it.
  update(target instanceof HTMLInputElement && target.type === "text" ? pendingButton() : "");
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const button = event.submitter?.getAttribute("value") ?? "run";
  if (button === "run") run();
  else update(button);
});
// A link to the very same address would keep this entry of the history, and so its draft.
byId("presets").addEventListener("click", ({ target }) => {
  if (target instanceof HTMLAnchorElement && target.href === location.href) history.replaceState(null, "");
});
byId("cancel").addEventListener("click", () => stop("Cancelled."));
byId("results").addEventListener("click", (event) => {
  const name = event.target instanceof HTMLElement && event.target.dataset.field;
  if (!name) return;
  event.preventDefault();
  reveal(byId(name));
});

// The user may come back to the tab, to its window, or straight to the result in its frame.
const watchFrame = () => document.querySelector("iframe")?.contentWindow?.addEventListener("focus", refresh);
document.addEventListener("visibilitychange", refresh);
addEventListener("focus", refresh);
byId("results").addEventListener("load", watchFrame, { capture: true });
watchFrame();

addEventListener("pagehide", () => stop("The run was cancelled when you left the page."));

restore();
await settle();
byId("expired")?.scrollIntoView(); // on a narrow screen it is below the form
