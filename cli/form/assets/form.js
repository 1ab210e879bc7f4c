// Submits the form in place, so that focus, scrolling and open folds stay as they were.
// Without this script the form still works, by loading whole pages.

/** @param {string} id @param {Document} page */
const byId = (id, page = document) => /** @type {HTMLElement} */ (page.getElementById(id));

const form = document.forms[0];
let pending = new AbortController();

/** @param {Document} page the server's answer @param {boolean} ran */
function adopt(page, ran) {
  const [fields, results] = [byId("fields"), byId("results")];
  const [focused, scrolled] = [document.activeElement?.id, fields.scrollTop];
  for (const fold of fields.querySelectorAll("details[open]")) page.getElementById(fold.id)?.setAttribute("open", "");
  fields.replaceChildren(...byId("fields", page).childNodes);
  fields.scrollTop = scrolled;
  const next = (ran && fields.querySelector("[aria-invalid]")) || document.getElementById(focused || "run");
  if (next instanceof HTMLElement) next.focus();
  const latest = byId("results", page);
  if (!ran && latest.dataset.shown && latest.dataset.shown === results.dataset.shown) return;
  results.dataset.shown = latest.dataset.shown;
  results.replaceChildren(...latest.childNodes);
  if (ran && latest.dataset.shown) results.scrollIntoView({ block: "nearest" });
}

/** @param {boolean} run whether to run, or only to update the fields */
async function send(run) {
  pending.abort();
  const { signal } = (pending = new AbortController());
  const body = new FormData(form);
  if (!run) body.set("update", "");
  byId("status").textContent = run ? "Running…" : "";
  byId("results").ariaBusy = String(run);
  try {
    const answer = await fetch("/", { method: "POST", body, signal });
    const text = await answer.text();
    const isForm = answer.headers.get("Content-Type")?.startsWith("text/html");
    if (isForm) adopt(new DOMParser().parseFromString(text, "text/html"), run);
    byId("status").textContent = isForm ? "" : text;
  } catch {
    if (signal.aborted) return;
    byId("status").textContent = "No answer. Is gridsweep serve still running?";
  }
  byId("results").ariaBusy = "false";
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send(true);
});

form.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && (target.files?.[0]?.size ?? 0) > Number(target.dataset.limit)) {
    byId("status").textContent = "A resource file may have up to 1 MiB.";
    target.value = "";
  } else if (target instanceof HTMLElement && "decides" in target.dataset) {
    send(false);
  }
});
