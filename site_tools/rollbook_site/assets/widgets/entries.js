// Sorting and filtering a table of entries, or their stat blocks. It needs no Python.

import { all, element, one } from "../page/dom.js";
import { LOCALE, numeral, say } from "../page/language.js";

const collator = new Intl.Collator(LOCALE, { numeric: true, sensitivity: "base" });

/** Text as it is searched: without case or accents. @param {string} text */
function plain(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").replaceAll("−", "-").toLowerCase();
}

/** @typedef {{text: string, rank?: number}} Key What a cell held before any of its dice were rolled. */

/** @param {any} cell @returns {Key} */
function keyOf(cell) {
  return { text: cell.textContent.trim(), rank: cell.dataset.rank && Number(cell.dataset.rank) };
}

/** Numbers come before words, and empty cells are last either way. @param {Key} a @param {Key} b @param {number} way */
function compare(a, b, way) {
  if (!a.text || !b.text) return Number(!a.text) - Number(!b.text);
  if (a.rank === undefined && b.rank === undefined) return way * collator.compare(a.text, b.text);
  return way * ((a.rank ?? Infinity) - (b.rank ?? Infinity));
}

export class Entries extends HTMLElement {
  /** In the author's order. @type {{node: HTMLElement, keys: Key[], text: string}[]} */
  #entries = [];

  connectedCallback() {
    if (this.#entries.length) return;
    this.#read();
    this.#fit();
    const box = one(this, "input");
    if (!box) return;
    box.addEventListener("input", () => this.#filter(box.value));
    for (const heading of all(this, "thead th")) {
      const button = Object.assign(element("button", "rb-sort", heading.textContent), { type: "button" });
      button.addEventListener("click", () => this.#sort(heading));
      heading.replaceChildren(button);
    }
  }

  /** Show them as other rules have them. The reader's filter and order stay. @param {ParentNode} fresh */
  replaceEntries(fresh) {
    one(this, "tbody, .rb-blocks").replaceWith(one(fresh, "tbody, .rb-blocks"));
    this.#read();
    const heading = one(this, "[aria-sort]");
    if (heading) this.#arrange(heading);
  }

  #read() {
    this.#entries = all(this, "tbody > tr, .rb-block").map((node) => {
      const keys = all(node, "th, td, .rb-title, dl > div").map(keyOf);
      return { node, keys, text: plain(keys.map((key) => key.text).join("\n")) };
    });
    const headings = all(this, "thead th").map((heading) => heading.textContent);
    for (const cell of all(this, "tbody td")) cell.dataset.label = headings[cell.cellIndex];
    const typed = one(this, "input")?.value;
    if (typed) this.#filter(typed);
  }

  /** A table that is too wide for a phone gives each entry several lines, so that no dice are cut short. */
  #fit() {
    const frame = one(this, ".rb-scroll");
    if (!frame) return;
    let width = 0;
    new ResizeObserver(() =>
      requestAnimationFrame(() => {
        if (width === (width = this.clientWidth)) return;
        frame.classList.remove("rb-stacked");
        frame.classList.toggle("rb-stacked", frame.scrollWidth > frame.clientWidth + 1);
      })
    ).observe(this);
  }

  /** Keep the entries that have every word. @param {string} typed */
  #filter(typed) {
    const words = plain(typed).split(/\s+/).filter(Boolean);
    for (const { node, text } of this.#entries) node.hidden = !words.every((word) => text.includes(word));
    const count = numeral(String(this.#entries.filter(({ node }) => !node.hidden).length));
    const total = numeral(String(this.#entries.length));
    one(this, ".rb-finder [role=status]").textContent = words.length
      ? say("{count} of {total}", { count, total })
      : "";
  }

  /** Each press of a heading goes on: upwards, downwards, and then as the author had them. @param {any} heading */
  #sort(heading) {
    const next = heading.ariaSort === "ascending" ? "descending" : heading.ariaSort ? null : "ascending";
    for (const each of heading.parentNode.cells) each.ariaSort = each === heading ? next : null;
    this.#arrange(heading);
  }

  /** @param {any} heading */
  #arrange(heading) {
    const column = heading.cellIndex, way = heading.ariaSort === "descending" ? -1 : 1;
    const sorted = [...this.#entries];
    if (heading.ariaSort) sorted.sort((a, b) => compare(a.keys[column], b.keys[column], way));
    one(this, "tbody").append(...sorted.map(({ node }) => node));
  }
}
