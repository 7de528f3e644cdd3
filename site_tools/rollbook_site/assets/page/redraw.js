// Shows the engine's new HTML by changing only what differs. A reply can come at any moment, and replacing a
// control would lose the reader's selection, open list or half-made press.

import { all, fillForm, readForm } from "./dom.js";

/**
 * Keeps what the reader has done to the part: focus, open folds, and the values in forms that have a key.
 * @param {Element} part
 * @param {string} html
 */
export function redraw(part, html) {
  /** @param {any} node */
  const nameOf = (node) => `${node.closest("[data-key]")?.dataset.key} ${node.localName} ${node.name ?? ""}`;
  const focused = part.contains(document.activeElement) && nameOf(document.activeElement);
  const lists = all(part, "form[data-key] select").map((list) => [list.form, readForm(list.parentNode)]);
  patchChildren(part, Object.assign(document.createElement("template"), { innerHTML: html }).content);
  for (const [form, chosen] of lists) fillForm(form, chosen); // A new option may have come selected.
  if (focused && !part.contains(document.activeElement)) {
    all(part, "button, input, select, summary").find((node) => nameOf(node) === focused)?.focus();
  }
}

/** Siblings of one kind are paired in order. A form with no key pairs with none. @param {Node} node */
function kindOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  if (node.localName === "form" && !node.hasAttribute("data-key")) return node;
  const names = node.hasAttribute("data-house") ? ["data-house", "data-spec"] : ["data-key", "name", "value"];
  const marks = names.map((name) => node.getAttribute(name));
  return `${node.nodeName} ${marks}`;
}

/** @param {Node} old @param {Node} fresh */
function patchChildren(old, fresh) {
  const spare = Map.groupBy(old.childNodes, kindOf);
  const wanted = [...fresh.childNodes].map((node) => {
    const kept = spare.get(kindOf(node))?.shift();
    if (kept && !kept.isEqualNode(node)) patch(kept, node);
    return kept ?? node;
  });
  for (const node of [...spare.values()].flat()) old.removeChild(node);
  let place = old.firstChild;
  for (const node of wanted) {
    if (node === place) place = node.nextSibling;
    else old.insertBefore(node, place);
  }
}

/** A form's inputs hide its properties of the same name, such as `attributes`. @param {Node} old @param {any} fresh */
function patch(old, fresh) {
  if (!(old instanceof Element)) return void (old.nodeValue = fresh.nodeValue);
  const hasOwnRequest = Element.prototype.matches.call(old, "form[data-move] .rb-preview, [data-house]");
  if (hasOwnRequest) return;
  if (old instanceof HTMLDetailsElement) fresh.open = old.open;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
  patchChildren(old, fresh);
}
