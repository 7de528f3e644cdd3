// The reader's house rules: what the book offers, and which of those they have changed. They are only ever data.

import { one } from "../page/dom.js";
import { inForce } from "../page/in-force.js";
import { say } from "../page/language.js";
import * as storage from "../page/storage.js";

/**
 * @typedef {object} Offer
 * @property {string} name What storage and links call it.
 * @property {string} constant What the engine does.
 * @property {string} label
 * @property {string} [book] Its value in the book.
 * @property {Record<string, string>} [values] Each with its title.
 * @property {[number, number]} [bounds] Of a whole number, where there are no `values`.
 * @property {string} [page] Where it is offered, from the site's root.
 *
 * @typedef {Record<string, string>} Changes Values by their offers' names, in the offers' order.
 */

export const KEY = "house rules";
export const IN_LINKS = "house.";

/** @returns {Offer[]} */
export function offers() {
  return JSON.parse(one(document, "meta[name=rollbook-house]")?.content ?? "[]");
}

/** @param {Offer} offer @param {unknown} text */
export function allows({ values, bounds: [low, high] = [1, 0] }, text) {
  if (typeof text !== "string") return false;
  if (values) return Object.hasOwn(values, text);
  return String(parseInt(text)) === text && low <= +text && +text <= high;
}

/** What the book allows of anyone's data, and whether that is all of it. @param {Record<string, unknown>} given */
export function checked(given) {
  const allowed = offers().filter((offer) => allows(offer, given[offer.name]));
  const changed = allowed.filter(({ name, book = "" }) => given[name] !== book);
  return {
    /** @type {Changes} */
    changes: Object.fromEntries(changed.map(({ name }) => [name, String(given[name])])),
    isWhole: allowed.length === Object.keys(given).length,
  };
}

export function stored() {
  return checked(Object(storage.readJson(KEY)));
}

/** @param {Changes} changes */
export function store(changes) {
  if (Object.keys(changes).length) storage.write(KEY, JSON.stringify(changes));
  else storage.remove(KEY);
}

/** @param {Changes} changes */
export function changedOffers(changes) {
  return offers().filter(({ name }) => Object.hasOwn(changes, name));
}

/** @param {Offer} offer @param {string} text */
export function titleOf(offer, text = offer.book ?? "") {
  return offer.values?.[text] ?? text.replace("-", "−");
}

/** Have every request, link and entry in the log carry the stored rules. @returns {bigint} A bit for each changed offer. */
export function putInForce() {
  const { changes } = stored(), changed = changedOffers(changes);
  const told = changed.map((offer) => `${offer.label} ${titleOf(offer, changes[offer.name])}`).join(", ");
  inForce.constants = told
    ? Object.fromEntries(changed.map((o) => [o.constant, changes[o.name]]))
    : undefined;
  inForce.said = told && say("house rules: {changes}", { changes: told });
  inForce.link = Object.fromEntries(Object.entries(changes).map(([name, text]) => [IN_LINKS + name, text]));
  return offers().reduce(
    (bits, { name }, at) => bits | BigInt(Object.hasOwn(changes, name)) << BigInt(at),
    0n,
  );
}
