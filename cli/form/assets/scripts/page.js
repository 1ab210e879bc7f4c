// The parts of the page that the other scripts share.

export const form = document.forms[0];

/** @param {string} id @param {Document} page */
export const byId = (id, page = document) => /** @type {HTMLElement} */ (page.getElementById(id));

/** Shows a line beside the Run button. @param {string} text */
export function say(text) {
  if (byId("status").textContent !== text) byId("status").textContent = text;
}

/** Puts the focus in a control, even one that is folded away. @param {Element | null} control */
export function reveal(control) {
  control?.closest("details")?.setAttribute("open", "");
  if (control instanceof HTMLElement) control.focus();
}
