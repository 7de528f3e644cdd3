// One saved character as a tab has seen it. A change is stored only on top of what the tab last saw.

import * as storage from "./storage.js";

const UNDO_STEPS = 100;

export class Save {
  /** Earlier texts, for undo. @type {string[]} */
  #history = [];

  /** @param {string} key */
  constructor(key) {
    this.key = key;
    /** @type {string | null} Null until there is a character. */
    this.text = storage.read(key);
    this.isStored = true;
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  /** Take up another tab's change, and say whether there was one. Undo must not reach back past it. */
  refresh() {
    const text = storage.read(this.key);
    if (text === this.text) return false;
    this.text = text;
    this.#history = [];
    return true;
  }

  /**
   * @param {string | null} expected The text that the change was made from.
   * @param {string} text
   * @param {boolean} [amends] Whether it replaces the last change, as a new pick of the same dice does.
   * @returns {boolean} False if another tab got there first, and nothing was written.
   */
  commit(expected, text, amends) {
    if (storage.read(this.key) !== expected) return false;
    if (expected && !amends) this.#history = [...this.#history, expected].slice(-UNDO_STEPS);
    this.text = text;
    this.isStored = storage.write(this.key, text);
    return true;
  }

  undo() {
    const earlier = this.refresh() ? undefined : this.#history.pop();
    return earlier !== undefined && this.commit(this.text, earlier, true);
  }
}
