// What every widget that talks to Python has: a loading line, actions, links, and odds that follow its form.

import { all, element, fillForm, one, readForm } from "../page/dom.js";
import { offerCells, showView } from "../page/figures.js";
import { inForce } from "../page/in-force.js";
import { say } from "../page/language.js";
import { inputsOf, linkFor, sharePanel } from "../page/links.js";
import { applyChoices } from "../page/plug-ins.js";
import { ask, askOdds, retry, start, watch } from "../python/python.js";
import { redraw } from "../page/redraw.js";

/** @typedef {import("../page/links.js").Link} Link */
/** @typedef {import("../python/python.js").Status} Status */

export class Widget extends HTMLElement {
  spec = JSON.parse(this.dataset.spec ?? "{}");
  #connection = new AbortController();
  #unanswered = 0;
  /** @type {Status} */
  #python = { phase: "idle", message: "" };

  /** Aborted when the widget leaves the page. */
  get signal() {
    return this.#connection.signal;
  }

  get form() {
    return one(this, "form");
  }

  get status() {
    return one(this, "[role=status], output");
  }

  connectedCallback() {
    this.#connection = new AbortController();
    const { signal } = this;
    this.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submitted(/** @type {HTMLFormElement} */ (event.target));
    }, { signal });
    this.addEventListener("input", ({ target }) => this.changed(target), { signal });
    this.addEventListener("click", ({ target }) => {
      const button = /** @type {any} */ (target).closest("[data-action]");
      if (button) this.actions[button.dataset.action]?.(button);
    }, { signal });
    addEventListener("hashchange", () => this.#follow(), { signal });
    signal.addEventListener("abort", watch((status) => this.#heed(status)));
    applyChoices(this);
    this.connected();
    this.#follow();
    for (const form of all(this, "form[data-early]")) {
      delete form.dataset.early;
      this.submitted(form);
    }
    start();
  }

  disconnectedCallback() {
    this.#connection.abort();
  }

  connected() {}

  /** @param {HTMLFormElement} _form */
  submitted(_form) {}

  /** @param {any} _control */
  changed(_control) {}

  /** Other rules are now in force. The odds are seen to by whoever changed them. */
  rulesChanged() {}

  /** What each button does, by its `data-action`. @returns {Record<string, (button: any) => unknown>} */
  get actions() {
    return { retry, share: (button) => this.#share(button) };
  }

  /** The links on offer, by label. @returns {Record<string, Link>} */
  get links() {
    return { [say("Link to these inputs")]: { inputs: readForm(this.form), rest: {} } };
  }

  /** @param {any} button */
  #share(button) {
    const open = one(this, ".rb-share");
    button.ariaExpanded = String(!open);
    if (open) return open.remove();
    const { links } = this;
    for (const link of Object.values(links)) link.rest = { ...link.rest, ...inForce.link };
    button.closest(".rb-actions, form").after(sharePanel(this.id, links));
  }

  /** A link that is on show would no longer match the widget. */
  closeShare() {
    if (one(this, ".rb-share")) this.#share(one(this, "[data-action=share]"));
  }

  #follow() {
    const link = linkFor(this.id);
    if (!link || !inForce.admits()) return;
    const unused = fillForm(this.form, inputsOf(link, this.form));
    this.reveal();
    this.opened(link, unused.length === 0);
    if (unused.length) {
      this.fail(
        say("This link has inputs that the book no longer takes: {names}.", { names: unused.join(", ") }),
      );
    }
  }

  /** @param {Link} _link @param {boolean} _isWhole */
  opened(_link, _isWhole) {
    this.changed(one(this.form, "[name]"));
  }

  /** Open any fold or tab that hides the widget, and bring it into view. */
  reveal() {
    for (let node = this.parentElement; node; node = node.parentElement) {
      if (node instanceof HTMLDetailsElement) node.open = true;
      const tabs = node.matches(".tabbed-block") && node.parentElement;
      if (tabs) {
        all(node.closest(".tabbed-set") ?? node, ":scope > input")[[...tabs.children].indexOf(node)]?.click();
      }
    }
    requestAnimationFrame(() => this.scrollIntoView());
  }

  /** Work that only other widgets wait for is not shown here. @param {Status} status */
  #heed(status) {
    this.#python = status;
    this.showLoading(
      status.phase === "working" && !this.#unanswered ? { phase: "ready", message: "" } : status,
    );
  }

  /** @param {Status} status */
  showLoading({ phase, message, progress }) {
    const line = one(this, "[data-loader]");
    this.dataset.phase = phase;
    // Only a download can say how far it has got.
    const isMeasured = progress !== undefined && progress > 0 && progress < 1;
    line.style.setProperty("--progress", String(isMeasured ? progress : 0.3));
    line.toggleAttribute("data-unmeasured", !isMeasured && ["loading", "working"].includes(phase));
    if (line.firstChild?.textContent === message) return;
    line.replaceChildren(message);
    if (phase !== "failed") return;
    const button = Object.assign(element("button", "rb-button", say("Try again")), { type: "button" });
    button.dataset.action = "retry";
    line.append(button);
  }

  /** @param {string} html @param {boolean} isFresh New dice tumble and are announced, even if they match the last. */
  showRoll(html, isFresh) {
    if (this.status.toggleAttribute("data-fresh", isFresh)) this.status.replaceChildren();
    redraw(this.status, html);
  }

  /** @param {string} message */
  fail(message) {
    this.status.replaceChildren(element("span", "rb-error", message));
  }

  /** @param {string} name @param {object} request @param {unknown} [lane] */
  ask(name, request, lane) {
    return this.#awaiting(ask({ ask: name, spec: this.spec, ...request }, lane));
  }

  /** @param {Promise<any>} coming */
  async #awaiting(coming) {
    this.#unanswered++;
    if (this.#python.phase === "working") this.#heed(this.#python);
    const reply = await coming;
    this.#unanswered--;
    if (this.#python.phase === "working") this.#heed(this.#python);
    return reply;
  }

  /**
   * Work out the odds for the form as it stands. The old ones are dimmed until those or an estimate come.
   * @param {string} name
   * @param {object} request
   */
  async refreshOdds(name, request = {}) {
    const odds = one(this, ".rb-odds");
    odds.ariaBusy = "true";
    delete odds.dataset.rough;
    this.closeShare();
    const detail = { ask: name, spec: this.spec, inputs: readForm(this.form), ...request };
    const reply = await this.#awaiting(askOdds(detail, this, (estimate) => {
      odds.dataset.rough = "";
      this.showOdds(estimate);
    }));
    if (!reply) return undefined;
    odds.ariaBusy = null;
    delete odds.dataset.rough;
    this.showOdds(reply);
    this.dispatchEvent(new CustomEvent("rollbook-odds", { bubbles: true, detail }));
    return reply;
  }

  /** @param {any} reply */
  showOdds(reply) {
    const odds = one(this, ".rb-odds"), views = all(odds, "figure").map((figure) => figure.dataset.view);
    if (reply.error) {
      odds.replaceChildren(Object.assign(element("p", "rb-error", reply.error), { role: "alert" }));
    } else redraw(odds, reply.html);
    all(odds, "figure").forEach((figure, index) => showView(figure, views[index] ?? "exactly"));
    offerCells(odds);
  }
}
