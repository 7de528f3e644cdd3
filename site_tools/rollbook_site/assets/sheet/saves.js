// One saved character. A change is stored only on top of the save that it was made from.

import * as storage from "../page/storage.js";
import { fileOf, fromTable } from "./steps.js";

const CLAIM_MS = 2000;

/** The claims that this tab holds. @type {Set<string>} */
const held = new Set();

/**
 * Claim the right to replace one text of one save. Another tab's write takes a moment to show in this one, so
 * reading first is not enough. A claim outlasts that moment. There are no locks on plain HTTP.
 * @param {string} name
 * @returns {Promise<boolean> | true}
 */
function claim(name) {
  if (held.has(name) || !navigator.locks) return true;
  return new Promise((resolve) => {
    navigator.locks.request(name, { ifAvailable: true }, async (lock) => {
      resolve(Boolean(lock));
      if (!lock) return;
      held.add(name);
      await new Promise((done) => setTimeout(done, CLAIM_MS));
      held.delete(name);
    }).catch(() => resolve(true));
  });
}

/** The JSON in a save, if it is an object. @param {string | null} text @returns {any} */
export function parse(text) {
  try {
    const found = JSON.parse(text ?? "");
    return found?.constructor === Object ? found : null;
  } catch {
    return null;
  }
}

/** What tells a character from others on every device. A save from before there were ids goes by its key. */
export function idOf(/** @type {string} */ key) {
  return storage.readJson(key)?.id ?? key.split(" ").at(-1);
}

/** Another tab wrote first, and nothing was written. */
export class Overtaken extends Error {}

/** A save as it stood at one moment. */
export class Save {
  /** @param {string} key */
  constructor(key) {
    this.key = key;
    /** @type {string | null} Null until there is a character. */
    this.text = storage.read(key);
    /** @type {import("./steps.js").State | null} Null too if the save is damaged. */
    this.state = parse(this.text);
    /** Tells it from the save's other moments. */
    this.mark = `${this.state?.saved} ${this.text?.length}`;
  }

  /** The save as the engine reads it. A damaged one goes as it is. */
  file() {
    const { state, text } = this;
    return state ? JSON.stringify(fileOf(state)) : text;
  }

  /** Note that this tab knows of it. @returns {boolean} Whether another tab has changed it since this one last did. */
  acknowledge() {
    if (storage.isUnsaved(this.key)) return false;
    const known = storage.tab.read(`known ${this.key}`);
    storage.tab.write(`known ${this.key}`, this.mark);
    return known !== null && known !== this.mark;
  }

  /**
   * @param {import("./steps.js").State | null} state Made from this one. Null deletes the character.
   * @param {boolean} [isHeld] Whether play goes on from it, for as long as the page lives, if it cannot be stored.
   * @returns {Promise<boolean>} Whether it was stored.
   */
  async commit(state, isHeld = true) {
    const { key, text } = this;
    if (!await claim(`${key} ${text}`) || storage.read(key) !== text) throw new Overtaken();
    /** @param {object} parts @param {boolean} isHeld */
    const write = (parts, isHeld) =>
      storage.write(key, JSON.stringify({ ...state, id: state?.id ?? idOf(key), ...parts }), isHeld);
    if (!state) storage.remove(key);
    // If storage is short, play matters more than the way back. What replaces a character must have a way back.
    const isStored = !state || write({ isTrimmed: undefined }, isHeld) ||
      isHeld && write({ steps: fromTable(state, 1), isTrimmed: true }, false);
    new Save(key).acknowledge();
    return isStored;
  }
}
