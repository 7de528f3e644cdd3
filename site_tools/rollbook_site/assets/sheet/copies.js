// Copies of a character that come and go, as files and links. Nothing is replaced without asking.

import { download } from "../page/dom.js";
import { LOCALE, say } from "../page/language.js";
import * as storage from "../page/storage.js";
import { idOf, parse, Save } from "./saves.js";
import { agrees, isSame, portable, replaced } from "./steps.js";

/**
 * @typedef {import("./steps.js").State} State
 *
 * @typedef {object} Arrival A file or a link on its way in. It loses each part as that is settled.
 * @property {string} [text] Not read yet.
 * @property {State} [copy] Of a character that the reader has,
 * @property {string} [key] here.
 * @property {Record<string, string>} [settings] Those of the game that it comes from.
 *
 * @typedef {object} Question
 * @property {string[]} lines
 * @property {Record<string, string>} answers Each one's label.
 * @property {string} [main] The answer that loses nothing.
 * @property {string} on What it was asked about.
 */

/** @param {Save} save @param {Record<string, string>} settings */
export function exportFile({ key, state, text }, settings) {
  const file = state && { ...portable(state), id: idOf(key), settings };
  download(String(state?.name ?? "save"), "json", file ? `${JSON.stringify(file, null, 2)}\n` : text ?? "");
}

/** To stay short, a link has only as much of the log and the steps as a waiting roll needs. @param {Save} save */
export function linkText({ key, state }) {
  const copy = state && portable(state),
    steps = copy?.roll || copy?.steps?.[0].waiting ? copy.steps : undefined;
  return JSON.stringify({ ...copy, id: idOf(key), steps, log: steps ? copy?.log.slice(-steps.length) : [] });
}

/** @param {State} copy @param {State} own */
export function isSameCopy(copy, own) {
  const isAlike = agrees(copy.character, own.character) || agrees(own.character, copy.character);
  return isAlike && (!copy.roll || isSame(copy.roll, own.roll));
}

/** Whether one's log is the other's and more. A first line is the same for any two namesakes. @param {State} one @param {State} other */
function goesOnFrom({ log = [], id }, other) {
  const lines = other.log ?? [], least = id && id === other.id ? 1 : 2;
  return lines.length >= least && log.length > lines.length && isSame(log.slice(0, lines.length), lines);
}

/** @param {State} state */
function savedAt({ saved }) {
  const when = { dateStyle: /** @type {const} */ ("medium"), timeStyle: /** @type {const} */ ("medium") };
  return saved ? new Date(saved).toLocaleString(LOCALE, when) : say("not known");
}

/** @param {State} copy @param {State} own @returns {[string, string]} The verdict, and the answer that loses nothing. */
function compared(copy, own) {
  const age = copy.saved && own.saved ? copy.saved - own.saved : NaN;
  if (goesOnFrom(copy, own) && !(age < 0)) return [say("This copy is newer than yours."), "update"];
  if (goesOnFrom(own, copy) && !(age > 0) || age < 0 && !copy.log.length) {
    return [say("This copy is older: yours is newer."), "mine"];
  }
  if (!copy.id) return [say("This may be another character of the same name."), "both"];
  return [say("Yours may have changes that this copy lacks."), "both"];
}

/** What is on its way in. The tab holds it until its questions are answered. */
export class Copies {
  #sheet;
  #place;

  /** @param {import("./sheet.js").Sheet} sheet */
  constructor(sheet) {
    this.#sheet = sheet;
    this.#place = `arrivals ${sheet.dataset.sheet}`;
  }

  /** @returns {Arrival[]} */
  get #waiting() {
    return storage.tab.read(this.#place) ?? [];
  }

  /** The latest is dealt with first. @param {Arrival[]} arrivals */
  add(...arrivals) {
    storage.tab.write(this.#place, [...arrivals, ...this.#waiting]);
  }

  /** @param {Arrival} arrival @param {Arrival[]} rest What is left of it. */
  #settle(arrival, ...rest) {
    storage.tab.write(this.#place, this.#waiting.flatMap((each) => isSame(each, arrival) ? rest : [each]));
  }

  /** Take in all that needs no answer. */
  async receive() {
    for (let first; this.#sheet.isConnected && (first = this.#waiting[0]) && !this.question;) {
      const { text, copy, key, settings } = first;
      if (text !== undefined) await this.#read(first);
      else if (copy && key) await this.#keep(copy, key).then(() => this.#settle(first, { settings }));
      else this.#settle(first);
    }
  }

  /** @param {Arrival} arrival */
  async #read(arrival) {
    const sheet = this.#sheet, reply = await sheet.request("view", { save: arrival.text || " " });
    if (!sheet.isConnected) return;
    if (reply.error) {
      this.#settle(arrival);
      return sheet.drafts.tell(`${say("Nothing was imported.")} ${reply.error}`, "error");
    }
    const { id, saved, steps, roll, settings: theirs } = parse(arrival.text ?? "") ?? {};
    const known = { id: typeof id === "string" ? id : undefined, saved: Number(saved) || undefined };
    const copy = portable({ ...reply.file, ...known, steps, roll }),
      settings = arrival.settings ?? Object(theirs);
    // A name proves nothing, so it is gone by only for a file from before there were ids.
    const plain = (/** @type {unknown} */ name) => String(name).trim().toLowerCase();
    const twin = sheet.roster.keys.map((key) => new Save(key)).find(({ key, state }) =>
      state?.character && (copy.id ? idOf(key) === copy.id : plain(state.name) === plain(copy.name))
    );
    if (twin) sheet.open(twin.key);
    if (twin?.state && !isSameCopy(copy, twin.state)) {
      return this.#settle(arrival, { copy, key: twin.key, settings });
    }
    if (twin) {
      sheet.drafts.tell(
        say("You already have {name}, and this copy is the same. There is nothing to update.", {
          name: copy.name,
        }),
      );
    } else await this.#keep(copy, sheet.roster.start);
    this.#settle(arrival, { settings });
  }

  /** As a character of its own. @param {State} copy @param {string} beside Any key of its sheet. */
  async #keep(copy, beside) {
    const save = new Save(storage.newKey(beside.replace(/[^ ]*$/, "")));
    const steps = copy.steps?.map((step) => ({ ...step, isCarried: true }));
    const isStored = await save.commit({ ...copy, steps });
    this.#show(save.key, isStored ? say("{name} is imported.", { name: copy.name }) : "");
  }

  /** A backup has other sheets' characters too. @param {string} key @param {string} success Empty if there was none. */
  #show(key, success) {
    const sheet = this.#sheet;
    if (key.startsWith(sheet.roster.start)) sheet.open(key);
    sheet.drafts.tell(success || storage.NOT_SAVED, success ? "result" : "error");
  }

  /** @returns {Question | undefined} */
  get question() {
    const { copy, key = "", settings = {}, text } = this.#waiting[0] ?? {},
      { state: own, mark } = new Save(key);
    if (copy && own) {
      const [verdict, main] = compared(copy, { ...own, id: idOf(key) });
      const lines = [
        say("You already have {name}. Update from this copy?", { name: own.name }),
        verdict,
        say("This copy was last changed: {when}", { when: savedAt(copy) }),
        say("Yours was last changed: {when}", { when: savedAt(own) }),
      ];
      const answers = { update: say("Update"), mine: say("Keep mine"), both: say("Keep both") };
      return { lines, answers, main, on: `${key} ${mark} ${copy.saved}` };
    }
    const lines = copy || text !== undefined ? [] : this.#sheet.settings.differences(settings);
    return lines.length
      ? {
        lines: [
          this.#sheet.worded(say("This character comes from a game with other settings. Use them?")),
          ...lines,
        ],
        answers: { theirs: say("Use their settings"), mine: say("Keep my settings") },
        on: lines.join(),
      }
      : undefined;
  }

  /** @param {string} answer One of the question's. */
  async answer(answer) {
    const [arrival] = this.#waiting, { copy, key = "", settings = {} } = arrival, save = new Save(key);
    if (answer === "theirs") this.#sheet.settings.adopt(settings);
    if (copy && answer === "both") await this.#keep({ ...copy, id: undefined }, key);
    if (copy && save.state && answer === "update") {
      const isStored = await save.commit(replaced(save.state, copy, say("Update")), false);
      this.#show(key, isStored ? say("{name} is updated.", { name: save.state.name }) : "");
      if (!isStored) return this.#settle(arrival);
    }
    this.#settle(arrival, ...copy ? [{ settings }] : []);
  }
}
