// The log of rolls from every page.

import { element, one } from "../page/dom.js";
import { inForce } from "../page/in-force.js";
import { LOCALE, say } from "../page/language.js";
import * as storage from "../page/storage.js";

const KEY = "roll ";
const VERSION = 1;
const KEPT = 1000;
/** The reader's own way with dates, if it is of the book's language: English has several. */
const DATES = navigator.language.startsWith(LOCALE) ? navigator.language : LOCALE;

/**
 * Add a roll, or rewrite it when the reader changes a pick.
 * @param {string} key
 * @param {{about: string, faces: string[], text: string}} reply
 * @returns {boolean} Whether it was stored.
 */
export function record(key, { about, faces, text }) {
  storage.keys(KEY).slice(0, 1 - KEPT).forEach(storage.remove);
  const dice = faces.slice(0, 100).join(" ") + (faces.length > 100 ? " …" : "");
  if (inForce.said) about = `${about} — ${inForce.said}`;
  return storage.write(key, JSON.stringify({ version: VERSION, time: Date.now(), about, dice, text }));
}

export class RollLog extends HTMLElement {
  #connection = new AbortController();
  #frame = 0;

  connectedCallback() {
    this.#connection = new AbortController();
    this.#draw();
    storage.watch(KEY, () => {
      cancelAnimationFrame(this.#frame);
      this.#frame = requestAnimationFrame(() => this.#draw());
    }, this.#connection.signal);
    one(this, "[data-action=clear]").onclick = () => {
      if (confirm(say("Clear the log of rolls?"))) storage.keys(KEY).forEach(storage.remove);
    };
  }

  disconnectedCallback() {
    this.#connection.abort();
  }

  #draw() {
    const rows = storage.keys(KEY).reverse().map((key) => {
      const { time, about, dice, text = storage.read(key) } = storage.readJson(key) ?? {};
      const when = time
        ? new Date(time).toLocaleString(DATES, { dateStyle: "short", timeStyle: "short" })
        : "";
      const row = document.createElement("tr");
      row.append(...[when, about, dice, text].map((value) => element("td", "rb-text", value ?? "")));
      return row;
    });
    one(this, "tbody").replaceChildren(...rows);
    one(this, "[role=status]").textContent = rows.length
      ? say("Newest first. The last {count} are kept, in this browser.", {
        count: KEPT.toLocaleString(LOCALE),
      })
      : say("No rolls yet. Rolls from every page appear here.");
  }
}
