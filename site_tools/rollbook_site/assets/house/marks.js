// Marks each figure that differs from the book's own, and gives that on a tap.

import { all, one } from "../page/dom.js";
import { numeral, say } from "../page/language.js";

const FIGURES = ".rb-live-number, .rb-value, .rb-headline b, .rb-stats dd, .rb-example .rb-result, " +
  ".rb-claim .rb-note, .rb-chance, figure tbody td:not(.rb-bar), .rb-entries td, .rb-block dd";

/** @param {Node | null | undefined} node */
const textOf = (node) => node?.textContent?.trim() ?? "";

/** A figure's place, in words. @param {any} node @returns {string[]} */
export function placeOf(node) {
  const caption = textOf(node.closest("figure, .rb-block")?.querySelector("figcaption, .rb-title"));
  if (node.matches("dd")) return [caption, textOf(node.previousElementSibling)];
  if (node.matches(".rb-headline b")) return [textOf(node.previousSibling).replace(/\s*:$/, "")];
  if (!node.matches("td")) return [node.title];
  const headings = [...node.closest("table").tHead.rows].at(-1).cells;
  const names = all(node.parentNode, ":scope > :is(:first-child, .rb-variable)").map(textOf)
    .map((row, at) => /^\p{L}/u.test(row) ? row : `${textOf(headings[at])} ${row}`);
  return [caption, ...names, textOf(headings[node.cellIndex])];
}

/** By keys that hold when rows come and go. @param {ParentNode} root @returns {Map<string, HTMLElement>} */
function figuresIn(root) {
  const frames = all(root, "figure");
  return new Map(
    all(root, FIGURES).map((node) => {
      const isInFigure = node.closest("figure"),
        hasPlace = isInFigure || node.closest(".rb-entries, .rb-block");
      const within = hasPlace ? placeOf(node).slice(isInFigure ? 1 : 0) : node.className;
      return [
        `${frames.indexOf(node.closest("figure"))} ${node.dataset.only ?? node.dataset.of} ${within}`,
        node,
      ];
    }),
  );
}

/** @param {Element} root @param {string} html The same part, under the book's rules. */
export function mark(root, html) {
  const book = figuresIn(Object.assign(document.createElement("template"), { innerHTML: html }).content);
  for (const [key, node] of figuresIn(root)) {
    const own = textOf(book.get(key)) || "–";
    for (const name of ["data-book", "data-told", "aria-description"]) node.removeAttribute(name);
    if (own === textOf(node)) continue;
    node.dataset.book = own;
    node.dataset.told = say("book: {figure}", { figure: own });
    node.setAttribute("aria-description", node.dataset.told);
    if (!node.closest("td")) node.tabIndex = 0;
  }
}

/** @param {string} text */
function amountOf(text) {
  const digits = text.replace("−", "-").match(/-?\d[\d.,\s]*/)?.[0] ?? "";
  return parseFloat(digits.replaceAll(numeral(","), "").replace(numeral("."), "."));
}

/** How far a marked figure has moved: a chance in points, and any other as a share of itself. @param {HTMLElement} node */
function sizeOf(node) {
  const [before, now] = [node.dataset.book ?? "", textOf(node)].map(amountOf);
  return Math.abs(now - before) /
    (textOf(node).includes("%") ? 100 : Math.max(Math.abs(now), Math.abs(before)));
}

/** The figure that has moved most in each table or sentence, largest first. @returns {HTMLElement[]} */
export function mostChanged() {
  const found = all(document, "[data-housed]:not([data-stale]) [data-book]").filter((node) =>
    !node.closest("[data-plug-in][hidden], [data-house='mark.value'], .rb-example, .rb-claim, .rb-random") &&
    (node.dataset.only ?? "exactly") === "exactly" && sizeOf(node) > 0
  ).sort((a, b) => sizeOf(b) - sizeOf(a));
  return [...Map.groupBy(found, (node) => node.closest("figure") ?? node).values()].map(([first]) => first);
}

/** What else gives a claim's verdict: the heading and the paragraph over it, and whatever links there. @param {Element} claim */
export function verdictsOn(claim) {
  const heading = all(document, ":is(h2, h3, h4, h5, h6)[id]").findLast((each) =>
    each.compareDocumentPosition(claim) & Node.DOCUMENT_POSITION_FOLLOWING
  );
  const links = all(document, ":is(td, li, p) a[href*='#']").filter((link) =>
    link.hash === `#${heading?.id}` && link.pathname === location.pathname && !link.closest("nav, .rb")
  );
  let lead = claim.parentElement?.previousElementSibling;
  while (lead && one(lead, ".rb-claim")) lead = lead.previousElementSibling;
  return [heading, lead?.matches("p, ul, ol") && lead, ...links.map((link) => link.closest("tr, li, p"))]
    .filter(Boolean);
}

/** The first tap on a cell tells the book's figure, and the next does what it always did. @param {Event} event */
function tell(event) {
  const node = /** @type {any} */ (event.target).closest?.("[data-book]");
  if (!node || (event instanceof KeyboardEvent && (event.key !== "Enter" || event.target !== node))) return;
  if (node.toggleAttribute("data-telling") && one(node, ".rb-cell")) event.stopPropagation();
}

addEventListener("click", tell, { capture: true });
addEventListener("keydown", tell, { capture: true });
