// A game's settings. Only the reader changes them: a link or a file that has others must ask.

import { all, fillForm, one, readForm } from "../page/dom.js";
import { say } from "../page/language.js";
import { applyChoices, rememberChoice, SETTINGS } from "../page/plug-ins.js";
import * as storage from "../page/storage.js";
import { defaultsOf, inWords, labelOf } from "./forms.js";

export class Settings {
  #form;
  #defaults;
  /** The last that were valid. @type {Record<string, string>} */
  values = {};

  /** @param {HTMLFormElement} form @param {string} sheet */
  constructor(form, sheet) {
    this.#form = form;
    this.key = SETTINGS + sheet;
    this.#defaults = defaultsOf(form);
    this.load();
  }

  load() {
    fillForm(this.#form, { ...this.#defaults, ...storage.readJson(this.key) });
    applyChoices(this.#form);
    this.values = readForm(this.#form);
  }

  /** Rollers follow what is stored, so that is only what the reader has ever changed. @returns {boolean} */
  store() {
    if (all(this.#form, ":invalid").length) return false; // A number that is being retyped is not a setting yet.
    this.values = readForm(this.#form);
    const stored = storage.readJson(this.key) ?? {};
    const chosen = Object.entries(this.values).filter(([name, value]) =>
      value !== this.#defaults[name] || Object.hasOwn(stored, name)
    );
    storage.write(this.key, JSON.stringify(Object.fromEntries(chosen)));
    return true;
  }

  /** A line for each setting that another player has otherwise. @param {Record<string, unknown>} theirs */
  differences(theirs) {
    return all(this.#form, "[name]")
      .filter(({ name }) => typeof theirs[name] === "string" && theirs[name] !== this.values[name])
      .map((control) =>
        say("{setting}: theirs is {theirs}, and yours is {yours}.", {
          setting: labelOf(control),
          theirs: inWords(control, String(theirs[control.name])),
          yours: inWords(control, this.values[control.name]),
        })
      );
  }

  /** @param {Record<string, string>} theirs */
  adopt(theirs) {
    for (const [name, value] of Object.entries(theirs)) {
      fillForm(this.#form, { [name]: value });
      const select = one(this.#form, `[data-slot][name="${CSS.escape(name)}"]`);
      if (select) rememberChoice(select);
    }
    if (!this.store()) this.load();
  }
}
