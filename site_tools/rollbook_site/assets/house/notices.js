// What the top of each page says: that house rules are on, or that a link would change them.

import { all, element, one } from "../page/dom.js";
import { inForce } from "../page/in-force.js";
import { say, sayCount } from "../page/language.js";
import { ROOT } from "../page/storage.js";
import { changedOffers, checked, IN_LINKS, store, stored, titleOf } from "./rules.js";

/** @typedef {import("./rules.js").Changes} Changes */

const OF_A_ROLL = ["seed", "dice", "choices"];

const fieldsOfAddress = () => new URLSearchParams(location.hash.slice(1));

/** The rules that the page's link was made under, unless they are the reader's own or it does not matter. */
export function otherRules() {
  const fields = fieldsOfAddress(), own = [...fields].filter(([name]) => name.startsWith(IN_LINKS));
  if (!fields.has("rollbook") || !(own.length || OF_A_ROLL.some((name) => fields.has(name)))) {
    return undefined;
  }
  const found = checked(Object.fromEntries(own.map(([name, text]) => [name.slice(IN_LINKS.length), text])));
  return found.isWhole && JSON.stringify(found.changes) === JSON.stringify(stored().changes)
    ? undefined
    : found;
}

/** The reader's own change. A link that brought them here no longer describes the page. @param {Changes} changes */
export function choose(changes) {
  if (fieldsOfAddress().has("rollbook")) history.replaceState(history.state, "", location.href.split("#")[0]);
  store(changes);
}

/** @param {string} text @param {(event: any) => void} onclick @param {string} [more] Classes. */
function button(text, onclick, more = "") {
  return Object.assign(element("button", `rb-button ${more}`, text), { type: "button", onclick });
}

/** @param {Changes} changes */
function listed(changes) {
  const list = element("ul", "rb-changes", "");
  for (const offer of changedOffers(changes)) {
    const item = element("li", "", `${offer.label} `);
    const own = say("book: {figure}", { figure: titleOf(offer) });
    item.append(
      element("b", "", titleOf(offer, changes[offer.name])),
      element("span", "rb-note", ` (${own})`),
    );
    list.append(item);
  }
  return list;
}

/** @param {string} kind @param {string} title @param {Node[]} body @param {Node[]} buttons */
function put(kind, title, body, buttons) {
  const box = element("aside", `rb rb-house ${kind}`, ""), row = element("div", "rb-buttons", "");
  box.ariaLabel = title;
  row.append(...buttons);
  box.append(element("p", "rb-title", title), ...body, row);
  const text = one(document, "article:not(.rb *)") ?? one(document, "[role=main], main") ?? document.body;
  text.prepend(box);
  return box;
}

function showBanner() {
  const { changes, isWhole } = stored(), [first] = changedOffers(changes);
  const lapsed = isWhole
    ? []
    : [element("p", "rb-note", say("The book no longer offers some that you chose, so those are off."))];
  const back = button(say("Back to the book’s rules"), () => choose({}), "rb-main");
  if (!first) return void (lapsed.length && put("rb-on", say("House rules"), lapsed, [back]));
  const change = Object.assign(element("a", "rb-button", say("Change them")), {
    href: `${ROOT}${first.page ?? ""}#house-rules`,
  });
  const compare = button(say("Show the book’s figures"), () => {
    compare.ariaPressed = String(document.body.toggleAttribute("data-telling"));
  });
  compare.ariaPressed = String(document.body.hasAttribute("data-telling"));
  const state = Object.assign(element("p", "rb-note rb-state", ""), { role: "status" });
  put("rb-on", say("House rules are on"), [listed(changes), ...lapsed, state], [back, change, compare]);
}

function showQuestion() {
  const fields = fieldsOfAddress(), other = otherRules();
  if (!other) return;
  const goOn = () => dispatchEvent(new HashChangeEvent("hashchange"));
  const decline = () => {
    const kept = [...fields].filter(([name]) => !name.startsWith(IN_LINKS) && !OF_A_ROLL.includes(name));
    history.replaceState(history.state, "", `#${new URLSearchParams(kept)}`);
    goOn();
  };
  const accept = () => (store(other.changes), goOn());
  const keep = inForce.constants ? say("Keep my house rules") : say("Keep the book’s rules");
  const title = !other.isWhole
    ? say("This link has house rules that the book does not offer")
    : Object.keys(other.changes).length
    ? say("This link comes with house rules")
    : say("This roll was made under the book’s rules");
  const buttons = [button(say("Use those rules"), accept, "rb-main"), button(keep, decline)];
  put("rb-asking", title, other.isWhole ? [listed(other.changes)] : [], buttons.slice(other.isWhole ? 0 : 1))
    .scrollIntoView({ block: "center" });
}

export function showNotices() {
  for (const old of all(document, "aside.rb-house")) old.remove();
  showBanner();
  showQuestion();
}

/** @param {string} problem Why Python is not running, if it is not. */
export function showState(problem) {
  const line = one(document, ".rb-house .rb-state"),
    flipped = all(document, ".rb-claim[data-flipped]").length;
  const text = one(document, "[data-stale=waiting]")
    ? problem || say("Faded figures are still the book’s. They are being worked out again…")
    : flipped
    ? sayCount(
      "{count} claim on this page comes out differently.",
      "{count} claims on this page come out differently.",
      flipped,
    )
    : say("Tap a marked figure for the book’s own. The text is as its author wrote it.");
  if (line && line.textContent !== text) line.textContent = text;
}
