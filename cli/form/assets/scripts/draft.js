// Each entry of the tab's history has a draft of the form, which outlasts a reload and the server.

import { form } from "./page.js";

const name = history.state?.draft ?? `draft-${crypto.randomUUID()}`;
history.replaceState({ draft: name }, "");

export function saveDraft() {
  const draft = JSON.stringify([...new FormData(form)].filter(([, value]) => typeof value === "string"));
  try {
    try {
      sessionStorage.setItem(name, draft);
    } catch {
      sessionStorage.clear(); // it is full of older drafts
      sessionStorage.setItem(name, draft);
    }
  } catch {
    // Storage is turned off. The address still leads to the last result and its set-up.
  }
}

/** @returns {FormData | undefined} */
export function loadDraft() {
  try {
    const draft = new FormData();
    for (const [field, value] of JSON.parse(sessionStorage.getItem(name) ?? "")) draft.append(field, value);
    return draft;
  } catch {
    return undefined;
  }
}
