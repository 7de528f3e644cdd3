// From one save to the next: the engine makes each change, and this stores it or takes it back. It draws nothing.

import { inForce } from "../page/in-force.js";
import { say } from "../page/language.js";
import * as storage from "../page/storage.js";
import { record } from "../widgets/log.js";
import { Save } from "./saves.js";
import { advanced, agrees, fileOf, isSame, rewound, rollOnTable, timeAfter, undone } from "./steps.js";

/** @typedef {import("./steps.js").Change} Change @typedef {import("./steps.js").Roll} Roll */

export class Play {
  #sheet;
  #drafts;

  /** @param {Save} save @param {import("./sheet.js").Sheet} sheet */
  constructor(save, sheet) {
    this.save = save;
    this.#sheet = sheet;
    this.#drafts = sheet.drafts;
    const { state } = save, step = state?.steps?.[rollOnTable(state)];
    /** @type {Roll | undefined} It must be seen through, or undone, before anything else. */
    this.unfinished = state ? state.roll : this.#drafts.now.roll;
    /** @type {Roll | undefined} The roll on show. */
    this.roll = this.unfinished ?? (step?.change && { change: step.change, key: step.key, isRepick: true });
    this.isWaiting = Boolean(this.unfinished ?? step?.waiting);
    /** Tells those dice from any others. */
    this.table = `${this.roll?.key} ${this.roll?.change.dice}`;
  }

  /** A change may come from a file, so only its own parts are sent. @param {import("./steps.js").State | null} state @param {Change} change */
  #ask(state, { settings, move, inputs, seed, dice, choices, tap, base } = {}) {
    const save = state && JSON.stringify(fileOf(state));
    return this.#sheet.request("play", { settings, move, inputs, seed, dice, choices, tap, base, save });
  }

  /** The number of steps that came before a roll. @param {Roll} roll */
  #placeOf({ isRepick }) {
    return isRepick ? rollOnTable(this.save.state) : this.save.state?.steps?.length ?? 0;
  }

  /** Nothing is stored. @param {Roll} roll @returns {Promise<any>} The engine's reply. */
  #attempt(roll) {
    return this.#ask(rewound(this.save.state, this.#placeOf(roll)), roll.change);
  }

  /** The roll on show, as the engine draws it. @returns {Promise<any>} */
  async onTable() {
    const { roll, unfinished, save } = this, reply = roll && await this.#attempt(roll);
    if (!roll || unfinished) return reply;
    // A new edition's rules may no longer give what was saved.
    const after = rewound(save.state, this.#placeOf(roll) + 1);
    return reply.done && agrees(reply.file.character, after?.character) ? reply : undefined;
  }

  /** Whether a roll must be seen through first. If so, the player is told. */
  isHeldUp() {
    if (this.unfinished) this.#drafts.tell(say("Finish this roll first, or undo it."), "need");
    return Boolean(this.unfinished);
  }

  /**
   * @param {Change} change
   * @param {boolean} [mayRoll] If not, a change that turns out to need dice gives `isStale`.
   * @returns {Promise<any>} The engine's reply.
   */
  async make(change, mayRoll = true) {
    const short = this.unfinished?.change;
    if (short && change.dice && change.move === short.move && isSame(change.inputs, short.inputs)) {
      return this.goOn(change.dice);
    }
    if (this.isHeldUp()) return {};
    const roll = { change, key: storage.newKey("roll ") }, reply = await this.#attempt(roll);
    return !mayRoll && reply.rolled ? { isStale: true } : this.#store(roll, reply, change.dice);
  }

  /** Carry on a roll with more typed dice. They never start one, as it might not be the one meant. @param {string} typed */
  async goOn(typed) {
    const roll = this.unfinished, taken = roll?.change.dice;
    if (!roll) {
      if (typed) {
        this.#drafts.tell(say("What are these dice for? Choose a move, and it will use them."), "need");
      }
      return {};
    }
    const having = (/** @type {string | undefined} */ dice) => ({
      ...roll,
      change: { ...roll.change, dice },
    });
    const longer = having(taken && `${taken} ${typed}`.trim()), reply = await this.#attempt(longer);
    // All the roll's dice may have been typed again, from the first.
    const whole = reply.error && taken && typed.startsWith(`${taken} `) && await this.#attempt(having(typed));
    if (whole?.done) return this.#store(having(typed), whole, typed);
    if (!reply.error && !reply.done && (reply.choosing || !typed)) {
      if (reply.choosing && (await this.#attempt(roll)).choosing) return this.isHeldUp(), {};
      if (!typed) {
        return this.#drafts.tell(say("Type the dice that are missing, or undo the roll."), "need"), {};
      }
    }
    return this.#store(longer, reply, typed);
  }

  /** @param {number[][]} choices For the roll on show. */
  async choose(choices) {
    const roll = this.roll && { ...this.roll, change: { ...this.roll.change, choices } };
    return roll ? this.#store(roll, await this.#attempt(roll)) : {};
  }

  /** @param {Roll} roll @param {any} reply @param {string} [typed] What it was given from the box for dice. */
  async #store(roll, reply, typed) {
    const { save } = this, { state } = save, drafts = this.#drafts, at = this.#placeOf(roll);
    if (reply.error) return drafts.tell(reply.error, "error"), reply;
    let next = reply.done ? advanced(rewound(state, at), roll, reply) : state && { ...state, roll };
    // What was done since the roll is done again, on top of its new result.
    for (const step of reply.done ? state?.steps?.slice(at + 1) ?? [] : []) {
      const again = await this.#ask(next, step.change);
      if (!again.done || again.rolled) {
        return drafts.tell(say("Undo “{move}” first.", { move: step.what }), "error"), {};
      }
      next = advanced(next, step, again);
    }
    // What house rules allow, the book's may not. So they are played on a copy, which remembers them.
    const house = this.#sheet.closest("[data-housed]") ? inForce.said : undefined;
    const copy = house && state && !state.house ? new Save(this.#sheet.roster.newKey()) : undefined;
    const marks = { saved: timeAfter(state), ...house && { house }, ...copy && { id: undefined } };
    if (next) await (copy ?? save).commit({ ...next, ...marks });
    if (reply.done && roll.key && reply.faces.length) record(roll.key, { ...reply, about: reply.file.name });
    // Dice that were taken are in the roll, and leave the box.
    if ((reply.rolled || !reply.done) && drafts.now.dice?.trim() === typed) drafts.set({ dice: "" });
    drafts.set({ picked: undefined, roll: next ? undefined : roll });
    if (next && !state) drafts.clear();
    if (copy) {
      this.#sheet.open(copy.key);
      const told = say("House rules are on, so play goes on with a copy. The original is unchanged.");
      this.#sheet.drafts.tell(told, "note");
    }
    return { ...reply, made: reply.done && (!roll.isRepick) ? roll.change : undefined };
  }

  /** What Undo would take back, in short and in full. */
  get undoable() {
    if (this.unfinished) return { what: say("This roll"), text: say("This roll") };
    const last = this.save.state && undone(this.save.state);
    // Taking back a character's making gives back the form, so it needs what was typed there.
    return last && (last.left || last.step.change) ? { what: last.step.what, text: last.text } : undefined;
  }

  async undo() {
    const { save, unfinished } = this, { state } = save, last = !unfinished && state && undone(state);
    const left = last ? last.left : state && { ...state, roll: undefined };
    if (state) await save.commit(left && { ...left, saved: timeAfter(state) });
    const { drafts } = this.#sheet, { move = "", inputs } = last && last.step.change || {};
    drafts.set({ roll: undefined, picked: undefined, ...unfinished && { dice: "" } });
    if (last && !left) drafts.put("forms", move, inputs);
    drafts.tell(last ? say("Undone: {change}", { change: last.text }) : say("Undone."));
  }
}
