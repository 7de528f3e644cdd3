// Dice in running text. A page may have hundreds, so each costs next to nothing until it is tapped.

import { all, one } from "../page/dom.js";
import { say } from "../page/language.js";
import { start } from "../python/python.js";
import { root } from "./random-table.js";
import { InlineRoller } from "./roller.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** The one that the Tab key stops at. The arrow keys lead from it to the rest. @type {HTMLElement | undefined} */
let stop;

export class Tap extends HTMLElement {
  connectedCallback() {
    this.role = "button";
    this.tabIndex = -1;
    if (stop?.isConnected) return;
    stopAt(this);
    start();
  }

  /** Its result goes beside it. */
  roll() {
    if (!(this.nextSibling instanceof Tapped)) {
      const result = new Tapped();
      result.spec = { text: this.dataset.roll ?? this.textContent, of: owner(this) };
      result.className = "rollbook-dice";
      result.append(document.createElement("output"));
      this.after(result);
    }
    /** @type {Tapped} */ (this.nextSibling).submitted();
  }
}

export class Tapped extends InlineRoller {
  /** @override */
  request = "tap";

  /** Its buttons are not those of the table that it may be in. @override */
  connected() {
    this.addEventListener("click", (event) => {
      if (/** @type {any} */ (event.target).closest("[data-action]")) event.stopPropagation();
    }, { signal: this.signal });
  }

  /** @override @param {string} name @param {object} request @param {unknown} [lane] */
  ask(name, request, lane) {
    return super.ask(name, { ...request, root: root() }, lane);
  }

  /** @override */
  get status() {
    return one(this, "output");
  }
}

/** Whose dice they are, in a list of entries. @param {HTMLElement} tap */
function owner(tap) {
  const entry = tap.closest("rollbook-entries :is(tr, .rb-block)");
  return entry ? one(entry, "th, td, .rb-title").textContent : undefined;
}

/** @param {Element} tap */
function isShown(tap) {
  return tap.checkVisibility?.() ?? !tap.closest("[hidden]");
}

/** @param {HTMLElement} tap */
function stopAt(tap) {
  stop?.setAttribute("tabindex", "-1");
  stop?.removeAttribute("aria-description");
  stop = tap;
  tap.tabIndex = 0;
  tap.setAttribute("aria-description", say("The arrow keys lead to the page's other dice."));
}

/** A filter, a fold or a tab may have hidden the stop. After a filter, it is one of the entries that are left. */
function keepInReach() {
  const entries = document.activeElement?.closest(".rb-finder")?.closest("rollbook-entries");
  if (!stop || (isShown(stop) && (!entries || entries.contains(stop)))) return;
  const first = [...all(entries ?? document, "rollbook-tap"), ...all(document, "rollbook-tap")].find(isShown);
  if (first) stopAt(first);
}

document.addEventListener("click", ({ target }) => {
  const tap = target instanceof Element && target.closest("rollbook-tap");
  if (!(tap instanceof Tap)) return;
  stopAt(tap);
  tap.roll();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Tab") return keepInReach();
  const tap = event.target, step = Reflect.get(STEPS, event.key);
  if (!(tap instanceof Tap) || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Enter" || event.key === " ") tap.roll();
  else if (step) {
    const taps = all(document, "rollbook-tap").filter(isShown);
    stopAt(taps[taps.indexOf(tap) + step] ?? tap);
    stop?.focus();
  } else return;
  event.preventDefault();
});
