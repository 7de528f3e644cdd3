// What this tab has of a character that is not in its save. It lasts through reloads, links and other characters.

import * as storage from "../page/storage.js";

/**
 * @typedef {Record<string, string>} Values
 *
 * @typedef {object} Draft
 * @property {Record<string, Values>} [forms] What is typed in each, by its move.
 * @property {Record<string, Values>} [faults] What is wrong in each.
 * @property {Record<string, boolean>} [folds] Those that the player has opened or shut.
 * @property {Record<string, unknown>} [base] The character that the editor was opened on, if it is open.
 * @property {string} [dice] Typed, and not yet taken by a roll.
 * @property {string} [table] The roll that was on the table when this tab last drew it.
 * @property {string[]} [picked] A pick that more dice wait on, until the player goes on.
 * @property {{text: string, kind: string}} [notice] What came of the last action, unless the save says.
 * @property {import("./steps.js").Roll} [roll] An unfinished roll for a new character, who has no save to hold it.
 */

/** The editor's place among the forms. No move has this name. */
export const EDITOR = " editor";

export class Drafts {
  #key;

  /** @param {string} sheet @param {import("./saves.js").Save} save */
  constructor(sheet, { key, text }) {
    // An open editor outlasts a deletion in another tab.
    this.#key = text || storage.tab.read(`drafts ${key}`)?.base ? `drafts ${key}` : `drafts ${sheet}`;
  }

  /** @returns {Draft} */
  get now() {
    return storage.tab.read(this.#key) ?? {};
  }

  /** @param {Draft} parts */
  set(parts) {
    storage.tab.write(this.#key, { ...this.now, ...parts });
  }

  /** @param {"forms" | "faults" | "folds"} part @param {string} name @param {Values | boolean} [value] */
  put(part, name, value) {
    this.set({ [part]: { ...this.now[part], [name]: value } });
  }

  /** @param {string} text @param {"result" | "need" | "note" | "error"} kind */
  tell(text, kind = "result") {
    this.set({ notice: { text, kind } });
  }

  /** @param {Draft["base"]} [base] With none, it is closed. */
  openEditor(base) {
    this.set({ base });
    this.put("forms", EDITOR);
    this.put("faults", EDITOR);
  }

  clear() {
    storage.tab.write(this.#key, null);
  }
}
