// Works out again each fence and live number that the house rules can move. Until then it is shown as out of date.

import { all, element, fillForm, one, readForm } from "../page/dom.js";
import { offerCells, showView } from "../page/figures.js";
import { say } from "../page/language.js";
import { applyChoices, showPanels } from "../page/plug-ins.js";
import { redraw } from "../page/redraw.js";
import { ask, askOdds } from "../python/python.js";
import { Widget } from "../widgets/widget.js";
import { mark, verdictsOn } from "./marks.js";

/** Tells of each step, so that what is said about the page can keep up. */
export const progress = new EventTarget();

/** @type {WeakMap<Element, Part>} */
const parts = new WeakMap();

/** @param {string} html */
const parsed = (html) => Object.assign(document.createElement("template"), { innerHTML: html }).content;

/** The values that the reader has changed in a form. @param {Element} form */
function touched(form) {
  const served = readForm(parsed(form.outerHTML));
  return Object.fromEntries(Object.entries(readForm(form)).filter(([name, value]) => value !== served[name]));
}

class Part {
  /** The changed offers that it last followed, with their values. */
  #under = "";

  /** @param {HTMLElement} stamp What the build left: the request, and the offers that can move it. */
  constructor(stamp) {
    /** @type {any} */
    this.host = stamp.hidden ? stamp.parentElement : stamp;
    this.request = { ask: stamp.dataset.house, spec: JSON.parse(stamp.dataset.spec ?? "null") };
    this.movers = BigInt(`0x${stamp.dataset.by}`);
    this.book = this.host.innerHTML;
    this.verdict = one(this.host, ".rb-claim")?.dataset.holds;
    this.stamp = stamp.hidden ? stamp.outerHTML : "";
  }

  /** @param {bigint} changed @param {string} rules */
  async follow(changed, rules) {
    const { host } = this, under = changed & this.movers ? rules : "";
    if (under === this.#under) return;
    this.#under = under;
    host.toggleAttribute("data-housed", Boolean(under));
    if (host.localName !== "span") host.dataset.tag = say("House rules");
    this.#setState("waiting");
    // Widgets are defined after this script has run.
    await Promise.resolve();
    const isCurrent = () => under === this.#under;
    const failure = await this.#redo(Boolean(under), isCurrent);
    if (isCurrent() && failure !== null) this.#setState(failure ? "failed" : undefined, failure);
  }

  /** @param {"waiting" | "failed" | undefined} state @param {string} [why] */
  #setState(state, why) {
    const { host } = this;
    one(host, ".rb-unworked")?.remove();
    if (state) host.dataset.stale = state;
    else delete host.dataset.stale;
    if (why) {
      const words = say("By the book’s rules. This was not worked out under yours.");
      const note = element("small", "rb-unworked", host.localName === "span" ? ` (${words})` : words);
      host.append(Object.assign(note, { title: why }));
    }
    const claim = one(host, ".rb-claim");
    if (claim?.toggleAttribute("data-flipped", !state && claim.dataset.holds !== this.verdict)) {
      const words = this.verdict === "yes"
        ? say("By the book’s rules, it holds.")
        : say("By the book’s rules, it does not hold.");
      claim.lastElementChild.append(element("p", "rb-flip", words));
    }
    progress.dispatchEvent(new Event("change"));
  }

  /**
   * @param {boolean} isMoved
   * @param {() => boolean} isCurrent
   * @returns {Promise<string | null | undefined>} Why it cannot be done, or null if it was overtaken.
   */
  async #redo(isMoved, isCurrent) {
    const { host, request } = this,
      widgets = all(host, "[data-spec]").filter((each) => each instanceof Widget);
    if (request.ask === "fence.random-table") return this.#redoChances(isCurrent);
    widgets[0]?.rulesChanged();
    if (!request.spec) return isMoved ? say("House rules") : undefined;
    const isLive = widgets.length || one(host, "rollbook-entries");
    const widget = request.ask !== "fence.sheet" && widgets[0];
    let isRedone = false;
    /** A widget asks for its own odds. A verdict from a few rolls would mislead. @param {any} reply */
    const early = ({ html }) => {
      if (!isCurrent() || isRedone) return;
      isRedone = true;
      if (widget) this.#redoWidget(widget, parsed(html ?? ""));
      else if (!this.verdict) this.#draw(html);
    };
    const reply = isMoved || isLive ? await askOdds(request, host, early) : { html: this.book };
    if (!reply || !isCurrent()) return null;
    if (widget) return void early(reply);
    this.#draw(reply.error ? this.book : reply.html);
    if (request.ask === "fence.sheet" && widgets.length) return; // It says for itself what is wrong.
    if (isMoved && !reply.error) mark(host, this.book);
    return reply.error;
  }

  /** @param {string} html */
  #draw(html) {
    const { host } = this, views = all(host, "figure").map((figure) => figure.dataset.view);
    // Where the whole book is on one page, a widget is its odds alone. A sheet draws all but its blank.
    const selector = [".rb-blank", ".rb-odds"].find((each) => one(host, each));
    const entries = one(host, "rollbook-entries");
    if (entries) entries.replaceEntries(parsed(html));
    else if (selector) redraw(one(host, selector), one(parsed(html), selector).innerHTML);
    else redraw(host, html === this.book ? html : html + this.stamp);
    if (selector === ".rb-blank") return;
    all(host, "figure").forEach((figure, index) => showView(figure, views[index] ?? "exactly"));
    applyChoices(host);
    showPanels();
    offerCells(host);
  }

  /** A default, a bound or a label may have moved too. What the reader has set stays. @param {any} widget @param {ParentNode} fresh */
  #redoWidget(widget, fresh) {
    const own = touched(widget.form), olds = all(widget.form, "label [name]");
    for (const control of all(fresh, "form label [name]")) {
      const old = olds.find(({ name }) => name === control.name), label = old?.closest("label");
      if (old && !old.isEqualNode(control)) label.replaceWith(control.closest("label"));
    }
    fillForm(widget.form, own);
    Object.assign(widget.dataset, one(fresh, "[data-defaults]")?.dataset);
    widget.changed({ name: true });
  }

  /** @param {() => boolean} isCurrent */
  async #redoChances(isCurrent) {
    const forms = all(this.host, "form");
    for (const [part, table] of this.request.spec.entries()) {
      const smalls = all(this.host, `[data-of^="${part}."]`);
      const reply = await ask({ ask: "table.chances", spec: { table }, inputs: readForm(forms[part]) });
      if (!isCurrent()) return null;
      if (reply.error) return this.#under && reply.error;
      for (const small of smalls) small.textContent = reply.chances[small.dataset.of.split(".")[1]];
    }
    const isAsPrinted = forms.every((form) => !Object.keys(touched(form)).length);
    mark(this.host, isAsPrinted ? this.book : this.host.innerHTML);
  }
}

/** @param {bigint} changed A bit for each changed offer. @param {string} rules */
export function follow(changed, rules) {
  for (const stamp of all(document, "[data-house]")) {
    const host = stamp.hidden ? stamp.parentElement : stamp;
    if (!parts.has(host) && changed) parts.set(host, new Part(stamp));
    parts.get(host)?.follow(changed, rules);
  }
}

/** A roll that is on show was made under other rules. */
export function putRollsAway() {
  for (
    const widget of all(document, "[data-spec], .rollbook-dice").filter((each) => each instanceof Widget)
  ) {
    widget.closeShare();
    if (!Reflect.get(widget, "last")) continue;
    Object.assign(widget, { last: undefined, marks: {} });
    widget.status.replaceChildren();
    /** @type {any} */ (widget).mark();
  }
}

/** Flag whatever gives the verdict on a claim that has flipped, or that may have. */
export function flagVerdicts() {
  for (const node of all(document, "[data-doubt]")) delete node.dataset.doubt;
  const flags = {
    "[data-stale] > .rb-claim": "",
    ".rb-claim[data-flipped]": say("By the book’s rules, not yours"),
  };
  for (const [selector, flag] of Object.entries(flags)) {
    for (const node of all(document, selector).flatMap(verdictsOn)) {
      (node.cells ? [...node.cells].at(-1) : node).dataset.doubt = flag;
    }
  }
}

// A widget's odds follow its form, so the book's own must be asked for each time.
document.addEventListener("rollbook-odds", async (/** @type {any} */ { target: widget, detail }) => {
  const odds = one(widget, ".rb-odds"), asked = odds.asked = detail;
  const reply = widget.closest("[data-housed]") &&
    await askOdds({
      ...detail,
      inputs: widget.localName === "rollbook-roller" ? touched(widget.form) : detail.inputs,
      house: undefined,
    }, odds);
  if (reply?.html && asked === odds.asked) mark(odds, reply.html);
  progress.dispatchEvent(new Event("change"));
});
