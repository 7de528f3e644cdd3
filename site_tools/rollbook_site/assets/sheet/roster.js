// A sheet's saved characters: which one a tab has open, the list to choose from, and what can be done with them.

import { one } from "../page/dom.js";
import { say } from "../page/language.js";
import * as storage from "../page/storage.js";
import { isAtRisk } from "./backup.js";

export class Roster {
  #root;
  #sheet;

  /** @param {Element} root @param {string} sheet */
  constructor(root, sheet) {
    this.#root = root;
    this.#sheet = sheet;
    this.start = storage.charactersOf(sheet);
  }

  get keys() {
    return storage.keys(this.start);
  }

  newKey() {
    return storage.newKey(this.start);
  }

  /** Each tab keeps to its own character, or the one that it is making. A new tab starts with the last one opened. */
  get lastKey() {
    const { keys } = this, own = storage.tab.read(`open ${this.#sheet}`);
    if (own?.isNew) return own.key;
    const lastOpened = storage.read(`open ${this.#sheet}`);
    return [own?.key, lastOpened, keys[0]].find((key) => keys.includes(key)) ?? this.newKey();
  }

  /** @param {import("./saves.js").Save} save */
  remember({ key, text }) {
    storage.tab.write(`open ${this.#sheet}`, { key, isNew: !text });
    if (text && storage.read(`open ${this.#sheet}`) !== key) storage.write(`open ${this.#sheet}`, key);
  }

  /** @param {import("./saves.js").Save} save The one that is open. */
  async show({ key, text }) {
    const select = one(this.#root, "[data-characters]"), options = storage.characterOptions(this.#sheet);
    const wanted = [...options, ...text ? [] : [new Option(say("New…"), key)]];
    // A list that the reader has open would shut.
    if (wanted.map((option) => option.outerHTML).join("") !== select.innerHTML) {
      select.replaceChildren(...wanted);
    }
    select.value = key;
    for (const action of ["export", "share", "delete"]) {
      one(this.#root, `[data-action=${action}]`).disabled = !text;
    }
    one(this.#root, "[data-action=restore]").hidden = options.length > 0;
    one(this.#root, ".rb-live").toggleAttribute("data-at-risk", await isAtRisk());
  }
}
