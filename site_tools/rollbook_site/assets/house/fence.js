// The `house-rules` fence: a control for each offer, and what the changes do to its page.

import { all, element, fillForm, one, readForm } from "../page/dom.js";
import { inForce } from "../page/in-force.js";
import { say } from "../page/language.js";
import { redraw } from "../page/redraw.js";
import * as storage from "../page/storage.js";
import { Widget } from "../widgets/widget.js";
import { progress } from "./following.js";
import { mostChanged, placeOf } from "./marks.js";
import { choose } from "./notices.js";
import { allows, checked, KEY, offers, stored } from "./rules.js";

const LISTED = 5;

export class HouseRules extends Widget {
  /** What is wrong with the reader's last entry, or with the rules as they have them. */
  #problem = "";

  /** @override */
  connected() {
    storage.watch(KEY, () => this.#show(), this.signal);
    progress.addEventListener("change", () => this.#showEffects(), { signal: this.signal });
    // Instant navigation swaps in the page's head just after this.
    queueMicrotask(() => this.#show());
  }

  /** @param {Element} node */
  #offerOf(node) {
    const constant = node.closest("[data-constant]")?.getAttribute("data-constant");
    return offers().find((offer) => offer.constant === constant);
  }

  async #show() {
    const { changes } = stored(), { constants } = inForce;
    for (const control of all(this.form, "[name]")) {
      const { name = "", book = "" } = this.#offerOf(control) ?? {}, text = changes[name] ?? book;
      if (readForm(control.parentNode)[control.name] !== text) fillForm(this.form, { [control.name]: text });
      control.ariaInvalid = null;
      control.closest("[data-constant]").toggleAttribute("data-changed", text !== book);
    }
    for (const button of all(this, "[data-action=reset], [data-action=share]")) button.disabled = !constants;
    this.#problem = "";
    this.#showEffects();
    const reply = constants && await this.ask("house.load", {}, this);
    if (reply?.error && constants === inForce.constants) this.#complain(reply.error);
  }

  /** The notice above grows and shrinks, and must not move the control from under a finger. @param {import("./rules.js").Changes} changes */
  #choose(changes) {
    const before = this.getBoundingClientRect().top;
    choose(changes);
    scrollBy({ top: this.getBoundingClientRect().top - before, behavior: "instant" });
  }

  /** @param {string} problem */
  #complain(problem) {
    this.#problem = problem;
    this.#showEffects();
  }

  /** @override @param {any} control */
  changed(control) {
    const offer = control?.name && this.#offerOf(control);
    if (!offer) return;
    const typed = readForm(this.form)[control.name], text = offer.bounds && typed ? String(+typed) : typed;
    if (allows(offer, text)) {
      return this.#choose(checked({ ...stored().changes, [offer.name]: text }).changes);
    }
    const [low, high] = offer.bounds ?? [];
    control.ariaInvalid = "true";
    this.#complain(
      say("{input} takes a whole number from {low} to {high}.", { input: offer.label, low, high }),
    );
  }

  #showEffects() {
    const box = element("div", "", "");
    /** @param {string} heading @param {(Node | string)[][]} rows */
    const list = (heading, rows) => {
      const items = element("ul", "rb-changes", "");
      for (const row of rows) items.appendChild(element("li", "", "")).append(...row);
      if (rows.length) box.append(element("p", "rb-heading", heading), items);
    };
    const claims = (/** @type {string} */ holds) =>
      all(document, `.rb-claim[data-flipped][data-holds=${holds}]`).map((
        claim,
      ) => [one(claim, "p").textContent]);
    // Of several fences, those that the reader has used.
    const isTelling = one(this, "[data-changed]") ||
      (!one(document, "[data-changed]") && one(document, this.localName) === this);
    if (this.#problem) box.append(element("p", "rb-error", this.#problem));
    else if (inForce.constants && isTelling) {
      list(
        say("Changed most on this page"),
        mostChanged().slice(0, LISTED).map((node) => [
          `${placeOf(node).filter(Boolean).join(" · ")}: `,
          element("b", "", `${node.dataset.book} → ${node.textContent}`),
        ]),
      );
      list(say("No longer true"), claims("no"));
      list(say("Now true"), claims("yes"));
      if (one(document, "[data-stale=waiting]")) box.append(element("p", "rb-note", say("Working…")));
      else if (!box.firstChild) {
        box.append(element("p", "rb-note", say("No odds on this page have changed.")));
      }
    }
    redraw(this.status, box.innerHTML);
  }

  /** @override @returns {Widget["actions"]} */
  get actions() {
    return { ...super.actions, reset: () => this.#choose({}) };
  }

  /** Every link carries the rules in force. @override */
  get links() {
    return { [say("Link to these house rules")]: { inputs: {}, rest: {} } };
  }

  /** @override */
  opened() {}
}
