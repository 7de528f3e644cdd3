// Draws the whole sheet from a scene, without losing the reader's place, and takes what is typed back to the drafts.

import { all, element, one, readForm } from "../page/dom.js";
import { say } from "../page/language.js";
import { redraw } from "../page/redraw.js";
import * as storage from "../page/storage.js";
import { Dock } from "./dock.js";
import { EDITOR } from "./drafts.js";
import { changedIn, defaultsOf, inWords, labelOf, restore, showFaults } from "./forms.js";
import { isSame } from "./steps.js";

/**
 * @typedef {object} Scene All that is drawn. It follows from the save, the settings and this tab's drafts.
 * @property {import("./play.js").Play} play
 * @property {import("./drafts.js").Drafts} drafts
 * @property {any} view The engine's drawing of the character, or of its editor.
 * @property {any} rolled And of the roll on the table.
 * @property {import("./copies.js").Question | undefined} question
 * @property {number} turn How many actions there have been.
 */

/** What is pinned, with the dock and the theme's header, may cover this much of the screen. */
const MOST_COVERED = 0.6;
const HEADER_PX = 48;

/** A form's name in the drafts. @param {Element} form */
export function nameOf(form) {
  return form.getAttribute("data-move") ?? EDITOR;
}

export class Screen {
  #sheet;
  #live;
  #body;
  #card;
  #dice;
  /** The drafts of the character on show. */
  #drafts;
  /** @type {string | undefined} The card as the engine last drew it. */
  #html;
  /** What each form, and the box for dice, held when it last matched the drafts. @type {WeakMap<Element, any>} */
  #held = new WeakMap();
  /** The faults that the editor was opened with. @type {Record<string, string> | undefined} */
  #faults;

  /** @param {import("./sheet.js").Sheet} sheet */
  constructor(sheet) {
    this.#sheet = sheet;
    this.#live = one(sheet, ".rb-live");
    this.#body = one(sheet, ".rb-body");
    this.#card = one(sheet, "[data-part=card]");
    this.#dice = one(sheet, "[data-dice]");
    this.#drafts = sheet.drafts;
    this.dock = new Dock(one(sheet, ".rb-dock"));
    new ResizeObserver(() => this.#measure()).observe(one(sheet, ".rb-dock"));
    this.#card.addEventListener("toggle", (/** @type {any} */ { target }) => {
      if (target.dataset.key) this.#drafts.put("folds", target.dataset.key, target.open);
    }, { capture: true });
    this.#live.addEventListener("click", (/** @type {any} */ { target }) => {
      for (const menu of all(this.#card, ".rb-menu[open]")) menu.open = menu.contains(target);
    });
  }

  get #heightKey() {
    return `height ${this.#sheet.dataset.sheet} ${innerWidth}`;
  }

  /** Wherever on the sheet they are. @returns {HTMLFormElement[]} */
  get #forms() {
    return all(this.#live, "form:not([data-settings])");
  }

  /** No form carries one character's numbers over to another. The room is held, so that the page does not jump. */
  clear() {
    this.collect();
    this.#body.style.minHeight = storage.read(this.#heightKey) ?? "";
    this.#card.replaceChildren(element("p", "rb-note", this.#sheet.worded(say("Opening your character…"))));
    one(this.#live, "[data-part=prompts]").replaceChildren();
    this.#html = "";
  }

  /** Take all that has been typed into the drafts. */
  collect() {
    const drafts = this.#drafts, dice = this.#dice.value;
    if (dice !== (this.#held.get(this.#dice) ?? "")) drafts.set({ dice });
    this.#held.set(this.#dice, dice);
    for (const form of this.#forms) {
      const typed = readForm(form), held = this.#held.get(form) ?? defaultsOf(form), name = nameOf(form);
      if (isSame(typed, held)) continue;
      this.#held.set(form, typed);
      const faults = Object.entries(drafts.now.faults?.[name] ?? (name === EDITOR && this.#faults || {}));
      drafts.put("faults", name, Object.fromEntries(faults.filter(([key]) => typed[key] === held[key])));
      this.keep(form, typed);
    }
  }

  /** An input that moves share has one value in all their forms. @param {Element} form @param {Record<string, string>} values */
  keep(form, values) {
    const shares = (/** @type {Element} */ each) => each.getAttribute("data-shares")?.split(" ") ?? [];
    for (const other of this.#forms.filter((other) => other !== form)) {
      const shared = shares(form).filter((name) => shares(other).includes(name)).map((
        name,
      ) => [name, values[name]]);
      const own = this.#drafts.now.forms?.[nameOf(other)];
      if (shared.length) this.#drafts.put("forms", nameOf(other), { ...own, ...Object.fromEntries(shared) });
    }
    this.#drafts.put("forms", nameOf(form), values);
  }

  /** Make every form and the box for dice hold what the drafts do. @param {boolean} [isNew] Whether the character is. */
  fill(isNew) {
    const { forms = {}, faults = {}, dice = "" } = this.#drafts.now, riders = new Set();
    if (this.#dice.value !== dice) this.#dice.value = dice;
    this.#held.set(this.#dice, dice);
    for (const form of this.#forms) {
      const name = nameOf(form);
      restore(form, Object.hasOwn(forms, name) ? forms[name] : defaultsOf(form));
      showFaults(form, faults[name] ?? (name === EDITOR ? this.#faults : {}));
      const typed = readForm(form), preview = one(form, ".rb-preview");
      this.#held.set(form, typed);
      if (preview && (isNew || !isSame(typed, this.#held.get(preview)))) this.#preview(form, preview, typed);
      // A tap on an item plays a form that may be out of sight.
      const filled = form.getAttribute("data-tapped");
      for (const control of filled ? changedIn(form, `[name]:not([name="${CSS.escape(filled)}"])`) : []) {
        riders.add(`${labelOf(control)} ${inWords(control, typed[control.name])}`);
      }
    }
    one(this.#live, ".rb-riders").textContent = riders.size
      ? say("Your next tap uses: {inputs}", { inputs: [...riders].join(", ") })
      : "";
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { play: { save }, drafts, view: { card = "", file, faults, error } } = scene;
    const mode = drafts.now.base ? "editing" : !save.text ? "making" : error ? "unreadable" : "playing";
    const hadFocus = this.#live.contains(document.activeElement),
      isNewMode = this.#live.dataset.mode !== mode;
    const isFresh = isNewMode || this.#html === "";
    this.#drafts = drafts;
    this.#faults = faults;
    this.#live.dataset.mode = mode;
    if (isNewMode) this.#card.replaceChildren();
    if (error) this.#drawUnreadable(error, Boolean(save.text));
    else if (card !== this.#html || isNewMode) redraw(this.#card, card);
    this.#html = card;
    document.dispatchEvent(new Event("rollbook-drawn")); // A layout's live numbers follow house rules.
    for (const fold of isFresh ? all(this.#card, "details[data-key]") : []) {
      fold.open = drafts.now.folds?.[fold.dataset.key] ?? fold.open;
    }
    this.dock.draw(scene);
    this.fill(true);
    one(this.#live, ".rb-log").replaceChildren(
      ...(file?.log ?? []).toReversed().map((/** @type {string} */ line) => element("li", "", line)),
    );
    this.#body.style.minHeight = "";
    this.#measure();
    if (file) storage.write(this.#heightKey, `${this.#body.offsetHeight}px`);
    if (hadFocus) this.#keepPlace(isNewMode);
  }

  /** So that what is scrolled to stays clear of the dock and of what is pinned, and they leave room to play. */
  #measure() {
    const [pinned, docked] = [".rb-pinned", ".rb-dock"].map((part) =>
      one(this.#live, part)?.offsetHeight ?? 0
    );
    const isCramped = HEADER_PX + pinned + docked > MOST_COVERED * innerHeight;
    this.#live.toggleAttribute("data-cramped", isCramped);
    this.#live.style.setProperty("--pinned", `${isCramped ? 0 : pinned}px`);
    this.#live.style.setProperty("--docked", `${docked}px`);
  }

  /** @param {boolean} isNewMode */
  #keepPlace(isNewMode) {
    if (isNewMode && this.#sheet.getBoundingClientRect().top < 0) this.#sheet.scrollIntoView();
    if (this.#live.contains(document.activeElement)) return;
    (isNewMode ? this.#body : this.#sheet.status).focus({ preventScroll: true });
  }

  /** @param {string} cause @param {boolean} isSaved */
  #drawUnreadable(cause, isSaved) {
    const button = Object.assign(element("button", "rb-button", say("Download the save")), {
      type: "button",
    });
    button.dataset.action = "download";
    this.#card.replaceChildren(
      element("p", "rb-error", isSaved ? `${cause} ${say("The save is kept as it is.")}` : cause),
      isSaved ? button : "",
    );
  }

  /** @param {Element} form @param {Element} preview @param {Record<string, string>} inputs */
  async #preview(form, preview, inputs) {
    const move = nameOf(form), sheet = this.#sheet;
    this.#held.set(preview, inputs);
    preview.ariaBusy = "true";
    const reply = await sheet.request("preview", { move, inputs }, `${sheet.id} ${move}`);
    if (!reply) return;
    preview.ariaBusy = null;
    sheet.deafness.around(() => {
      if (reply.error) preview.replaceChildren(element("p", "rb-note", reply.error));
      else redraw(preview, reply.html);
    });
  }

  /** @param {string} move @returns {HTMLFormElement} */
  formFor(move) {
    return one(this.#live, `form[data-move="${CSS.escape(move)}"]`);
  }

  /** Bring a move to the player's thumb: the list whose items play it, or else its form. @param {string} move */
  goTo(move) {
    const form = this.formFor(move),
      list = one(this.#card, `.rb-listing:has([data-move="${CSS.escape(move)}"])`);
    const place = list ?? form.closest("details") ?? form;
    if (place.matches("details")) place.open = true;
    this.dock.putAway(true);
    this.#measure();
    place.scrollIntoView();
    one(place, "button, summary").focus({ preventScroll: true });
  }

  /** @param {Element} form */
  goToFault(form) {
    const first = one(form, "[aria-invalid]");
    first?.focus({ preventScroll: true });
    first?.scrollIntoView({ block: "center" });
  }
}
