// A playground's drafts, as this browser keeps them. One that makes way for another is set aside, and not lost.

import * as storage from "../page/storage.js";

/**
 * @typedef {object} Draft
 * @property {string} code
 * @property {Record<string, string>} inputs Only those that the reader has set.
 * @property {Record<string, string>} question
 * @property {boolean} isLinked Whether it began as code from a link.
 */

const MOST_ASIDE = 10;

/** @param {unknown} value @returns {Record<string, string>} */
const texts = (value) =>
  Object.fromEntries(Object.entries(value ?? {}).filter(([, v]) => typeof v === "string"));

/** From storage or a link, either of which may be damaged. @param {any} data @returns {Draft} */
export function draftOf(data) {
  const { code, inputs, question, isLinked } = data;
  return {
    code: String(code ?? ""),
    inputs: texts(inputs),
    question: texts(question),
    isLinked: isLinked === true,
  };
}

export class Drafts {
  key;
  start;
  /** @type {Draft} */
  current;
  /** Newest first. @type {Draft[]} */
  aside = [];

  /** @param {string} id @param {string} start The book's own code. */
  constructor(id, start) {
    const page = location.pathname.slice(storage.ROOT.pathname.length).replace(/index\.html$/, "");
    this.key = `draft ${page} ${id}`;
    this.start = start;
    this.current = this.load();
  }

  get isChanged() {
    return this.current.isLinked || this.current.code !== this.start;
  }

  load() {
    const kept = storage.readJson(this.key);
    this.aside = Array.isArray(kept?.aside) ? kept.aside.filter(Boolean).map(draftOf) : [];
    // Code that was never changed follows the book into its next edition.
    return this.current = draftOf({ ...kept, code: kept?.code ?? this.start });
  }

  /** @returns {boolean} Whether it was stored. */
  save() {
    const code = this.isChanged ? this.current.code : null;
    return storage.write(this.key, JSON.stringify({ ...this.current, code, aside: this.aside }));
  }

  /** @param {Draft} draft */
  replace(draft) {
    if (this.isChanged && this.current.code !== draft.code) {
      this.aside = [this.current, ...this.aside].slice(0, MOST_ASIDE);
    }
    this.current = draft;
  }

  /** Each comes round in turn. */
  back() {
    if (this.isChanged) this.aside.push(this.current);
    this.current = this.aside.shift() ?? this.current;
  }
}
