// What a reader keeps. Each thing has a key of its own, so that two tabs never rewrite one list.

import { say } from "./language.js";

/** Where this book is. What it keeps is named for that, so that books on one host stay apart. */
export const ROOT = new URL("../../../..", import.meta.url);
const BY_PATH = `rollbook ${ROOT.pathname} `;
const PREFIX = prefixFor(document.querySelector("meta[name=rollbook-storage]")?.getAttribute("content"));

export const CHARACTERS = "character ";
export const NOT_SAVED = say("This browser's storage is full or switched off, so this was not saved.");

/** The author may give a name instead, or the path that the book used to have. @param {string | null} [name] */
function prefixFor(name) {
  if (!name) return BY_PATH;
  const isPath = name.startsWith("/");
  return `rollbook ${isPath ? new URL(name.replace(/\/?$/, "/"), ROOT).pathname : encodeURIComponent(name)} `;
}

/** What storage refused, kept for as long as the page lives. @type {Map<string, string>} */
const unsaved = new Map();
/** @type {Map<string, string>} */
const unsavedInTab = new Map();
const changes = new EventTarget();

/** @param {string} key @param {boolean} elsewhere */
function announce(key, elsewhere) {
  changes.dispatchEvent(new CustomEvent("change", { detail: { key, elsewhere } }));
}

addEventListener("storage", ({ key }) => {
  if (!key?.startsWith(PREFIX)) return;
  unsaved.delete(key.slice(PREFIX.length)); // Or this tab would one day write it over the other's.
  announce(key.slice(PREFIX.length), true);
});

// A page that Back brings out of the browser's cache has missed those events.
addEventListener("pageshow", ({ persisted }) => persisted && keys("").forEach((key) => announce(key, true)));

// A book that has just been given a name takes over what was kept under its path.
attempt(() => {
  for (
    const old of Object.keys(localStorage).filter((key) => PREFIX !== BY_PATH && key.startsWith(BY_PATH))
  ) {
    const key = PREFIX + old.slice(BY_PATH.length);
    if (localStorage.getItem(key) !== null) continue;
    localStorage.setItem(key, localStorage[old]);
    localStorage.removeItem(old);
  }
});

/** Merely naming `localStorage` throws where it is switched off. @template T @param {() => T} use */
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** @param {string} key */
export function read(key) {
  return unsaved.get(key) ?? attempt(() => localStorage.getItem(PREFIX + key));
}

/** The JSON under a key, or null if there is none or it is damaged. @param {string} key @returns {any} */
export function readJson(key) {
  return attempt(() => JSON.parse(read(key) ?? ""));
}

/**
 * @param {string} key
 * @param {string} text
 * @param {boolean} [isHeld] Whether the page holds on to it if storage will not.
 * @returns {boolean} Whether it was stored.
 */
export function write(key, text, isHeld = true) {
  const stored = attempt(() => localStorage.setItem(PREFIX + key, text)) !== null;
  if (stored) unsaved.delete(key);
  else if (isHeld) unsaved.set(key, text);
  announce(key, false);
  return stored;
}

/** Whether what `read` gives would be gone after a reload. @param {string} key */
export function isUnsaved(key) {
  return unsaved.has(key);
}

/** @param {string} key */
export function remove(key) {
  unsaved.delete(key);
  attempt(() => localStorage.removeItem(PREFIX + key));
  announce(key, false);
}

/** The keys that begin this way, oldest first. @param {string} start */
export function keys(start) {
  const stored = attempt(() => Object.keys(localStorage)) ?? [];
  const own = stored.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return [...new Set([...own, ...unsaved.keys()])].filter((key) => key.startsWith(start)).sort();
}

/** A key that no other tab will make, and that sorts by age. @param {string} start */
export function newKey(start) {
  return `${start}${Date.now()}-${crypto.getRandomValues(new Uint32Array(1))[0]}`;
}

/**
 * Call back when a key that begins this way changes, until `signal` is aborted.
 * @param {string} start
 * @param {(key: string, elsewhere: boolean) => void} callback
 * @param {AbortSignal} [signal]
 */
export function watch(start, callback, signal) {
  changes.addEventListener("change", (event) => {
    const { key, elsewhere } = /** @type {CustomEvent} */ (event).detail;
    if (key.startsWith(start)) callback(key, elsewhere);
  }, { signal });
}

/** What this tab alone remembers, as JSON, through reloads and links. */
export const tab = {
  /** @param {string} key @returns {any} */
  read: (key) => JSON.parse(unsavedInTab.get(key) ?? attempt(() => sessionStorage[PREFIX + key]) ?? "null"),
  /** @param {string} key @param {unknown} value Null forgets it. */
  write(key, value) {
    unsavedInTab.delete(key);
    const text = JSON.stringify(value ?? null);
    if (attempt(() => sessionStorage.setItem(PREFIX + key, text)) === null) unsavedInTab.set(key, text);
  },
};

/** The start of the keys of one sheet's characters. @param {string} sheet */
export function charactersOf(sheet) {
  return `${CHARACTERS}${encodeURIComponent(sheet)} `;
}

/** Options that name a sheet's saved characters. Namesakes are numbered. @param {string} sheet */
export function characterOptions(sheet) {
  const counts = new Map();
  return keys(charactersOf(sheet)).map((key) => {
    const save = readJson(key), own = String(save?.name ?? say("Unreadable save")).trim() || say("Unnamed");
    const name = save?.house ? say("{name} (house rules)", { name: own }) : own;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return new Option(counts.get(name) > 1 ? `${name} (${counts.get(name)})` : name, key);
  });
}
