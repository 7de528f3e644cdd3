// Rollers: the full one, the one on a random table, and the button in a sentence.

import { all, element, fillForm, one, readForm } from "../page/dom.js";
import { markRoll } from "../page/figures.js";
import { say } from "../page/language.js";
import { redraw } from "../page/redraw.js";
import * as storage from "../page/storage.js";
import { followCharacters } from "../sheet/pickers.js";
import { Adjustable } from "./adjustable.js";
import { record } from "./log.js";
import { choose, newSource, settleBox } from "./throws.js";

/** @typedef {import("./throws.js").Source & {inputs: Record<string, string>, reading?: number}} Roll */

/** How notation is read now. A link that names no reading was made under the first. */
const READING = 2;

export class TableRoller extends Adjustable {
  request = "table.roll";
  /** The roll on show, and its key in the log. @type {{roll: Roll, key: string | null, isShort?: boolean} | undefined} */
  last;
  /** @type {Record<string, string>} */
  marks = {};

  /** A roll that nobody sees, as the build tried it. The browser compiles Python as it first runs. @override */
  connected() {
    this.ask(this.request, { inputs: {}, seed: 1 }, this.localName);
  }

  /** @override */
  submitted() {
    this.roll({
      inputs: readForm(this.form),
      ...newSource(this, this.last?.isShort ? this.last.roll : undefined),
    }, storage.newKey("roll "));
  }

  /** @override @returns {Adjustable["actions"]} */
  get actions() {
    return {
      ...super.actions,
      roll: () => this.submitted(),
      choose: (button) => {
        const choices = choose(button);
        if (choices && this.last) this.roll({ ...this.last.roll, choices }, this.last.key);
      },
    };
  }

  /** @param {Roll} roll @param {string | null} key A roll from a link is not the reader's, and has none. */
  async roll(roll, key) {
    const mine = this.last = { roll, key };
    this.closeShare();
    const reply = await this.ask(this.request, roll);
    if (mine !== this.last) return;
    // The log holds what stands: not a roll that was overtaken, nor one whose choice has been taken back.
    if (key && !reply.done) storage.remove(key);
    const isLogged = !reply.done || !key || record(key, reply);
    this.marks = reply.marks ?? {};
    this.mark();
    const focused = this.status.contains(document.activeElement) && document.activeElement;
    if (reply.error) this.fail(reply.error);
    else this.showRoll(reply.html, !roll.choices);
    if (focused) this.#refocus(focused);
    if (key) this.#bringIntoView(Boolean(roll.choices));
    if (reply.error) return;
    this.last.isShort = !reply.done;
    settleBox(this, roll, reply.done);
    if (isLogged) return;
    this.status.append(
      element("span", "rb-error", say("The log: {problem}", { problem: storage.NOT_SAVED })),
    );
  }

  /** A choice is final once more dice land, and its buttons go. The next one takes the focus. @param {any} last */
  #refocus(last) {
    if (this.status.contains(document.activeElement)) return;
    const options = all(all(this.status, "[data-choice]").at(-1) ?? this.status, "button");
    const next = options.find((option) => option.value === last.value) ?? options[0] ?? this.status;
    if (next === this.status) next.tabIndex = -1;
    next.focus({ preventScroll: true });
  }

  /** Scroll no more than it takes, and not at all if the reader has moved on. @param {boolean} isChoosing */
  #bringIntoView(isChoosing) {
    const { top, bottom } = this.getBoundingClientRect();
    if (bottom < 0 || top > innerHeight + 100) return;
    const part = isChoosing ? one(this.status, "button:focus") : this.status.firstElementChild;
    part?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  mark() {
    const isCurrent = JSON.stringify(this.last?.roll.inputs) === JSON.stringify(readForm(this.form));
    markRoll(this, isCurrent ? this.marks : {});
  }

  /** @override */
  get links() {
    if (!this.last) return super.links;
    const { inputs, seed, dice, choices = [], reading = READING } = this.last.roll;
    const rest = {
      ...this.setting.rest,
      [dice ? "dice" : "seed"]: String(dice ?? seed),
      choices: choices.map((c) => c.join(".") || "-").join("_"),
      reading: String(reading),
    };
    return { ...super.links, [say("Link to this result")]: { inputs, rest } };
  }

  /** @override @param {import("../page/links.js").Link} link @param {boolean} isWhole */
  opened(link, isWhole) {
    super.opened(link, isWhole);
    const { seed, dice, choices, reading = "1" } = link.rest;
    if (!isWhole || (seed ?? dice) === undefined) return;
    if (!dice && !/^\d{1,15}$/.test(seed)) return this.fail(say("This link is damaged."));
    const made = choices
      ? choices.split("_").map((choice) => choice === "-" ? [] : choice.split(".").map(Number))
      : [];
    const source = dice ? { dice } : { seed: +seed };
    this.roll({ inputs: readForm(this.form), choices: made, reading: +reading, ...source }, null);
  }
}

export class Roller extends TableRoller {
  /** @override */
  request = "roller.roll";
  /** What the table that was last tapped measures. @type {object | null} */
  #measure = null;

  /** @override */
  connected() {
    super.connected();
    followCharacters(this);
    // The reader's plug-in, or typing that came before this script, may have changed the form already.
    const served = Object.assign(document.createElement("template"), { innerHTML: this.form.outerHTML });
    if (JSON.stringify(readForm(served.content)) !== JSON.stringify(readForm(this.form))) this.#refresh();
  }

  /** @override @param {any} control */
  changed(control) {
    if (control?.name) this.#refresh();
  }

  #refresh() {
    markRoll(this, {});
    this.refreshOdds("roller.odds", { measure: this.#measure });
  }

  /** @override @param {any} reply */
  showOdds(reply) {
    super.showOdds(reply);
    redraw(one(this, ".rb-tapped"), reply.tapped ?? "");
    if (reply.hint) one(this, "[data-dice]").placeholder = reply.hint;
    this.mark();
  }

  /**
   * Take the inputs of a table's cell, and show its figure.
   * @param {Record<string, string>} inputs
   * @param {object | null} measure
   */
  load(inputs, measure = null) {
    this.#measure = measure;
    fillForm(this.form, { ...JSON.parse(this.dataset.defaults ?? "{}"), ...inputs });
    this.reveal();
    one(this, "[type=submit]").focus({ preventScroll: true });
    this.#refresh();
  }
}

export class InlineRoller extends TableRoller {
  /** @override */
  request = "roller.roll";

  /** A sentence has no room for a loading line, so this speaks only once it has been tapped. @override */
  showLoading(/** @type {import("../python/python.js").Status} */ { phase, message }) {
    this.dataset.phase = phase;
    if (this.last && (phase === "loading" || phase === "failed")) this.status.textContent = message;
  }

  /** @override */
  submitted() {
    if (this.dataset.phase !== "ready") this.status.textContent = "…";
    this.actions.retry(this);
    super.submitted();
  }
}
