// A browser may clear a site's storage: Safari does after seven days of use without a visit. This asks it not to,
// and where it will not promise, keeps track of whether the reader has a backup of everything.

import { download } from "../page/dom.js";
import { say, sayCount } from "../page/language.js";
import * as storage from "../page/storage.js";
import { isSameCopy } from "./copies.js";
import { idOf, parse, Save } from "./saves.js";
import { portable } from "./steps.js";

const FORMAT = "rollbook-backup";
const VERSION = 1;
const { CHARACTERS } = storage;
const KEPT = [CHARACTERS, "roll ", "settings ", "slot "];
/** Each character's id, and when it was last changed, as of the last backup. */
export const BACKED_UP = "backed up";

let wasAsked = false, wasGranted = false;

/** Ask once on a page, since Firefox puts the question to the reader. @param {() => void} onAnswer */
export async function askToPersist(onAnswer) {
  if (wasAsked) return;
  wasAsked = true;
  wasGranted = await navigator.storage?.persist?.().catch(() => false);
  onAnswer();
}

/** @param {string} key @param {string | null} text */
function markOf(key, text) {
  return `${key.split(" ").at(-1)} ${parse(text)?.saved}`;
}

/** Whether the browser may clear changes that no backup has. */
export async function isAtRisk() {
  const isGranted = await navigator.storage?.persisted?.().catch(() => false);
  const marks = [storage.readJson(BACKED_UP)].flat();
  return !isGranted && !wasGranted &&
    storage.keys(CHARACTERS).some((key) => !marks.includes(markOf(key, storage.read(key))));
}

/** @param {[string, string][]} items */
function noteBackedUp(items) {
  const marks = items.filter(([key]) => key.startsWith(CHARACTERS)).map(([key, text]) => markOf(key, text));
  storage.write(BACKED_UP, JSON.stringify(marks));
}

/** A damaged save goes as it is. @param {string} key @param {string} text */
function toKeep(key, text) {
  const state = key.startsWith(CHARACTERS) && parse(text);
  return state ? JSON.stringify(portable(state)) : text;
}

/** Every sheet's characters, the log of rolls and the settings, in one file. @param {string} title */
export function backUp(title) {
  /** @type {[string, string][]} */
  const items = KEPT.flatMap(storage.keys).map((key) => [key, toKeep(key, storage.read(key) ?? "")]);
  const file = { format: FORMAT, version: VERSION, items: Object.fromEntries(items) };
  const name = say("{sheet} backup {date}", { sheet: title, date: new Date().toLocaleDateString("sv") });
  download(name, "json", `${JSON.stringify(file, null, 2)}\n`);
  noteBackedUp(items);
}

/** @param {string} text */
export function isBackup(text) {
  return parse(text)?.format === FORMAT;
}

/**
 * Add what this browser lacks. A character that it has in another state is left for the reader to decide.
 * @param {string} text
 * @returns {{told: string, isFailure?: boolean, twins?: import("./copies.js").Arrival[]}}
 */
export function restoreBackup(text) {
  const { version, items } = parse(text);
  if (version !== VERSION || items?.constructor !== Object) {
    return { told: say("This backup is damaged, or from a later edition of the book."), isFailure: true };
  }
  /** @type {[string, string][]} Characters come first, in case there is not room for everything. */
  const kept = KEPT.flatMap((start) =>
    Object.entries(items).filter(([key, item]) => typeof item === "string" && key.startsWith(start))
  );
  const wasEmpty = !storage.keys(CHARACTERS).length, twins = [];
  let restored = 0, isStored = true;
  for (const [key, item] of kept) {
    const isCharacter = key.startsWith(CHARACTERS), start = key.replace(/[^ ]*$/, "");
    const copy = isCharacter && parse(toKeep(key, item)), id = copy?.id ?? key.split(" ").at(-1);
    const own = new Save(isCharacter && storage.keys(start).find((each) => idOf(each) === id) || key);
    const isMissing = own.text === null || storage.isUnsaved(own.key) && own.text === item;
    if (!isMissing && copy?.character && Array.isArray(copy.log) && own.state?.character) {
      if (!isSameCopy(copy, own.state)) twins.push({ key: own.key, copy });
    } else if (isMissing || isCharacter && own.text !== item) {
      // Where one of the two is damaged, both are kept.
      const place = isMissing ? key : storage.newKey(start),
        isKept = storage.write(place, toKeep(key, item), false);
      if (isCharacter) new Save(place).acknowledge();
      isStored &&= isKept;
      restored += Number(isKept && isCharacter);
    }
  }
  if (wasEmpty && isStored) noteBackedUp(kept);
  const count = restored
    ? sayCount("{count} character is restored.", "{count} characters are restored.", restored)
    : "";
  if (!isStored) {
    const told = `${
      say("This browser's storage is full or switched off. Keep the backup, as not all of it fits.")
    } ${count}`;
    return { told, isFailure: true, twins };
  }
  return {
    told: count || (twins.length ? "" : say("You have every character in this backup already.")),
    twins,
  };
}
