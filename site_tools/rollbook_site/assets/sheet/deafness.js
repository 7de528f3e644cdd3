// A button that has just acted, appeared or moved is deaf for a moment, so the second half of a double tap or a
// bouncing key does nothing, whatever has come under it. It says so with `aria-disabled`.

import { all } from "../page/dom.js";

const AFTER_PRESS_MS = 500;
const AFTER_DRAWING_MS = 300;
const SAME_PLACE_PX = 30;
/** Counters, tracks and tick boxes. Two quick taps on them mean two. */
const COUNTING = "[data-action=set]";

/**
 * All that a button would do. A redraw may keep a button and give it another meaning. `data-of` names the thing that
 * it belongs to, and `data-on`, there or above it, the state that it answers.
 * @param {any} button
 */
export function meaningOf(button) {
  const { action, move, path, of } = button.dataset, form = button.form?.getAttribute("data-move");
  return JSON.stringify([
    action,
    move,
    path,
    of,
    form,
    button.value,
    button.closest("[data-on]")?.dataset.on,
  ]);
}

/** @param {DOMRect} box @returns {[number, number]} */
function middleOf({ x, y, width, height }) {
  return [x + width / 2, y + height / 2];
}

/** @param {DOMRect} box @param {[number, number]} place */
function holds({ left, right, top, bottom }, [x, y]) {
  return left <= x && x <= right && top <= y && y <= bottom;
}

/** @typedef {{box: DOMRect, meaning: string, hasFocus: boolean}} Sight */

export class Deafness {
  #sheet;
  /** When each hears again. It stays known afterwards, since a busy page hears of a tap late. */
  #until = /** @type {WeakMap<Element, number>} */ (new WeakMap());
  /** @type {Set<Element>} */
  #marked = new Set();
  /** @type {{time: number, button?: Element, place?: [number, number]}} The last press that was heard. */
  #last = { time: -Infinity };
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {HTMLElement} sheet */
  constructor(sheet) {
    this.#sheet = sheet;
  }

  /** @param {() => Promise<unknown>} settled Resolves once all that was asked is on show. @param {AbortSignal} signal */
  listen(settled, signal) {
    // On the whole page, which may have moved. A press alone would focus a box, or open a list.
    addEventListener("mousedown", (event) => this.#swallows(event), { capture: true, signal });
    addEventListener("click", (event) => this.#swallows(event), { capture: true, signal });
    this.#sheet.addEventListener("click", async (event) => {
      const target = /** @type {Element} */ (event.target), button = target.closest("button") ?? undefined;
      const before = this.#look(), isDeafened = button && !button.matches(COUNTING);
      // A key has no `detail`, and no place.
      this.#last = {
        time: event.timeStamp,
        button,
        place: event.detail ? [event.clientX, event.clientY] : undefined,
      };
      if (isDeafened) this.#until.set(button, Infinity), this.#marked.add(button);
      await new Promise((resolve) => setTimeout(resolve)); // The sheet hears of a click after this does.
      this.#compare(before);
      await settled();
      if (isDeafened && this.#until.get(button) === Infinity) this.#until.set(button, this.#moment);
      this.#mark();
    }, { capture: true, signal });
    // Nobody types within a double tap.
    this.#sheet.addEventListener("input", (event) => {
      if (!(event instanceof InputEvent)) return;
      for (const button of this.#marked) this.#until.delete(button);
      this.#last = { time: -Infinity };
      this.#mark();
    }, { signal });
  }

  /** @param {() => void} draw @param {boolean} [isAllNew] Whether every button now rests on something else. */
  around(draw, isAllNew) {
    const before = isAllNew ? new Map() : this.#look();
    draw();
    this.#compare(before);
  }

  get #moment() {
    return Math.max(this.#last.time + AFTER_PRESS_MS, performance.now() + AFTER_DRAWING_MS);
  }

  /** @param {MouseEvent} event */
  #swallows(event) {
    const button = /** @type {Element} */ (event.target).closest?.("rollbook-sheet button");
    const { button: pressed, place: [x, y] = [NaN, NaN], time } = this.#last;
    const isNear = pressed && event.detail > 0 &&
      Math.hypot(event.clientX - x, event.clientY - y) < SAME_PLACE_PX;
    // What is not a button, such as a link or a fold, is deaf only where a button has just been tapped.
    const until = button ? this.#until.get(button) : isNear ? time + AFTER_PRESS_MS : 0;
    if (event.timeStamp >= (until ?? 0)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** The buttons that a thumb or a key could reach. @returns {Map<Element, Sight>} */
  #look() {
    const found = new Map(), { place } = this.#last, under = place && document.elementFromPoint(...place);
    for (const button of all(this.#sheet, "button")) {
      const box = button.getBoundingClientRect(), hasFocus = button === document.activeElement;
      if (
        hasFocus || button.contains(under ?? null) ||
        button.contains(document.elementFromPoint(...middleOf(box)))
      ) {
        found.set(button, { box, meaning: meaningOf(button), hasFocus });
      }
    }
    return found;
  }

  /** @param {Map<Element, Sight>} before */
  #compare(before) {
    for (const [button, { box, meaning, hasFocus }] of this.#look()) {
      const old = before.get(button);
      // To be given the focus is to slide under a key.
      const isStill = old?.meaning === meaning && holds(box, middleOf(old.box)) &&
        (old.hasFocus || !hasFocus);
      const isCounting = button.matches(COUNTING) && this.#last.button?.matches(COUNTING);
      if (isStill || isCounting || button === this.#last.button && this.#until.get(button) === Infinity) {
        continue;
      }
      this.#until.set(button, Math.max(this.#until.get(button) ?? 0, this.#moment));
      this.#marked.add(button);
    }
    this.#mark();
  }

  #mark() {
    let next = Infinity;
    for (const button of this.#marked) {
      const left = (this.#until.get(button) ?? 0) - performance.now();
      button.ariaDisabled = left > 0 || button.hasAttribute("data-at-limit") ? "true" : null;
      if (left > 0) next = Math.min(next, left);
      else this.#marked.delete(button);
    }
    clearTimeout(this.#timer);
    if (next < Infinity) this.#timer = setTimeout(() => this.#mark(), next + 1);
  }
}
