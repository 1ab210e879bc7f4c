// Makes the page like the server's answer, changing only what differs. The elements that both have stay as they are,
// and so do the focus, the caret, scrolling, open folds and the page of results.

import { byId, reveal } from "./page.js";

/** @param {Element} old @param {Element} fresh */
function copyAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}

/** @param {Element} old @param {Element} fresh */
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  copyAttributes(old, fresh);
  const spare = [...old.children];
  const wanted = [...fresh.childNodes].map((node) => {
    if (!(node instanceof Element)) return node;
    const at = spare.findIndex(({ id, tagName }) => id === node.id && tagName === node.tagName);
    if (at < 0) return node;
    const [kept] = spare.splice(at, 1);
    morph(kept, node);
    return kept;
  });
  const stays = new Set(wanted);
  for (const node of [...old.childNodes]) if (!stays.has(node)) node.remove();
  let next = old.firstChild;
  for (const node of wanted) {
    if (node === next) next = node.nextSibling;
    else old.insertBefore(node, next);
  }
}

/** Returns what gives the focus and caret back to a field that has since moved, and so lost them. */
function rememberFocus() {
  const focused = /** @type {HTMLInputElement} */ (document.activeElement);
  const { id, selectionStart, selectionEnd, selectionDirection } = focused;
  return () => {
    const control = /** @type {HTMLInputElement | null} */ (id ? byId(id) : null);
    if (!control || control === document.activeElement) return;
    reveal(control);
    if (control.type === "text") control.setSelectionRange(selectionStart, selectionEnd, selectionDirection ?? "none");
  };
}

/** @param {Document} page the server's answer to the entries as they are now */
export function adopt(page) {
  const restoreFocus = rememberFocus();
  const controls = /** @type {NodeListOf<HTMLInputElement>} */ (page.querySelectorAll("input[id], select"));
  const states = [...controls].map(({ id, value, checked }) => ({ id, value, checked }));
  for (const id of ["presets", "fields", "results"]) morph(byId(id), byId(id, page));
  // A control that has been used no longer follows its attributes.
  for (const { id, value, checked } of states) {
    const control = /** @type {HTMLInputElement} */ (byId(id));
    if (control.value !== value) control.value = value;
    if (control.type === "checkbox") control.checked = checked;
  }
  restoreFocus();
}
