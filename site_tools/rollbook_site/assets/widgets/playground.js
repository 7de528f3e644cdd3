// A playground: an editor, and a roller and odds that follow it. Its code runs only in the sandbox.

import { all, download, element, fillForm, one, readForm } from "../page/dom.js";
import { markRoll, showView } from "../page/figures.js";
import { say } from "../page/language.js";
import { redraw } from "../page/redraw.js";
import * as storage from "../page/storage.js";
import { lull } from "../python/python.js";
import { pageConfig } from "../python/runner.js";
import { draftOf, Drafts } from "./drafts.js";
import { choose, newSource, settleBox } from "./throws.js";
import { Widget } from "./widget.js";

const MOST_LETTERS = 20_000;
const PAUSE_MS = 250;
const ASKED = "ask.";
const NO_QUESTION = { measure: "of", subject: "", vary: "", aim: "" };

/** Only a page with a playground loads these. @param {string} name */
function load(name) {
  return import(
    new URL(`../../${Object(pageConfig()).playground}/playground/${name}.js`, import.meta.url).href
  );
}

/** @param {{stopped?: string, fault?: string}} reply */
function faultOf({ stopped, fault }) {
  return {
    silent: say("This ran for a long time without an answer, so it was stopped. Does a loop never end?"),
    long: say("This took over a minute, so it was stopped."),
    deep: say("This went too deep, so it was stopped. Does a function call itself without end?"),
    big: say("This is too big to work out. Try smaller numbers."),
    crashed: say("The dice stopped while working on this. Try again."),
    unavailable: say("The dice could not load. Check your connection."),
  }[stopped ?? ""] ?? fault ?? "";
}

export class Playground extends Widget {
  // These are found once, so that nothing from the sandbox can pass for one of them.
  #parts = Object.fromEntries(all(this, "[data-part]").map((part) => [part.dataset.part, part]));
  #buttons = Object.fromEntries(
    all(this, ".rb-draft-tools button").map((each) => [each.dataset.action, each]),
  );
  #consent = one(this, ".rb-consent");
  #whose = one(this, ".rb-whose");
  #placeholder = one(this, ".rb-editor pre");
  #drafts = new Drafts(this.id, this.#placeholder.textContent);
  #name = this.dataset.name ?? "";
  /** @type {Promise<import("../playground/sandbox.js").Sandbox> | undefined} */
  #sandbox;
  /** @type {Awaited<ReturnType<import("../playground/editor.js").editorFor>> | undefined} */
  #editor;
  #isLoading = false;
  #line = 0;
  /** Counts changes, so that a late reply is known for one. */
  #version = 0;
  /** Code from a link, until the reader has answered. @type {import("./drafts.js").Draft | undefined} */
  #offer;
  /** @type {{source: import("./throws.js").Source, isShort?: boolean} | undefined} */
  #last;

  /** @override */
  connected() {
    const { signal } = this, { current, isChanged } = this.#drafts;
    const isTouched = isChanged || Object.keys({ ...current.inputs, ...current.question }).length > 0;
    const near = new IntersectionObserver((seen) => {
      if (!seen.some((each) => each.isIntersecting)) return;
      near.disconnect();
      this.#loadEditor();
      if (isTouched && !this.#version) this.#refresh();
    }, { rootMargin: "200px" });
    near.observe(this);
    this.#show();
    if (isTouched) this.#dim("odds", "difference", "charts");
    this.addEventListener("focusin", async ({ target }) => {
      if (target instanceof HTMLTextAreaElement) (await this.#open())?.start();
    }, { signal });
    storage.watch(this.#drafts.key, (key, elsewhere) => {
      if (!elsewhere || key !== this.#drafts.key) return;
      if (this.#drafts.current.isLinked) this.#close(); // What it left behind could pass for the book's.
      this.#drafts.load();
      this.#show();
      this.#refresh();
    }, signal);
    signal.addEventListener("abort", () => {
      near.disconnect();
      this.#close();
    });
  }

  /** The book's own Python is not this widget's, but the editor gives way to it. @override */
  showLoading(/** @type {import("../python/python.js").Status} */ { phase }) {
    if (phase === "ready" || phase === "failed") lull.then(() => this.#loadEditor());
  }

  async #loadEditor() {
    if (this.#isLoading) return;
    this.#isLoading = true;
    try {
      const label = say("The rule, in Python. Press Escape and then Tab to leave.");
      this.#editor = await (await load("editor")).editorFor(
        this.#placeholder,
        label,
        (/** @type {string} */ code) => {
          if (code === this.#drafts.current.code) return;
          this.#drafts.current.code = code;
          this.#changed();
        },
      );
      this.#editor?.mark(this.#line);
    } catch {
      this.#parts.error.textContent = say(
        "The editor could not load. Check your connection, and reload the page.",
      );
    }
  }

  #open() {
    /** @param {"loading" | "working" | "ready"} phase */
    const onPhase = (phase) => {
      const message = { loading: say("Loading the dice…"), working: say("Working…"), ready: "" }[phase];
      super.showLoading({ phase, message });
    };
    this.#sandbox ??= load("sandbox").then(({ Sandbox }) => new Sandbox(this, pageConfig(), onPhase));
    return this.#sandbox.catch(() => this.#sandbox = undefined);
  }

  #close() {
    this.#sandbox?.then((sandbox) => sandbox.close(), () => {});
  }

  /** @param {string} want @param {object} more @returns {Promise<any>} Null if it has been overtaken. */
  async #ask(want, more = {}) {
    const version = this.#version, { code, inputs } = this.#drafts.current, sandbox = await this.#open();
    if (version !== this.#version) return null;
    const request = { ask: "playground", spec: this.spec, want, code, inputs, ...more };
    const reply = sandbox ? await sandbox.ask(request, want) : { stopped: "unavailable" };
    if (reply?.doubt) console.warn(reply.doubt);
    return version === this.#version ? reply : null;
  }

  /** Make the controls agree with the current draft. */
  #show() {
    const { current, isChanged, aside } = this.#drafts;
    if (this.#editor) this.#editor.set(current.code);
    else this.#placeholder.textContent = current.code;
    fillForm(this.#parts.question, { ...NO_QUESTION, ...current.question });
    this.#buttons.reset.hidden = this.#whose.hidden = !isChanged;
    this.#buttons.earlier.hidden = !aside.length;
    this.toggleAttribute("data-linked", current.isLinked);
    this.#whose.textContent = current.isLinked
      ? say("This code came from a link. It is not the book's, and nor are its figures.")
      : say("Your draft. It is not the book's rule.");
  }

  #changed() {
    const isSaved = this.#drafts.save();
    this.#show();
    if (!isSaved) this.#whose.append(" ", storage.NOT_SAVED);
    this.#refresh();
  }

  /** Another draft has been put in place. It must not meet anything that the last one left behind. */
  #switched() {
    this.#close();
    this.#parts.form.replaceChildren();
    this.#changed();
  }

  /** @param {string[]} names */
  #dim(...names) {
    for (const name of names) {
      this.#parts[name].ariaBusy = "true";
      delete this.#parts[name].dataset.rough;
    }
  }

  /** @param {string} name @param {any} reply */
  #draw(name, reply) {
    const part = this.#parts[name], views = all(part, "figure").map((figure) => figure.dataset.view);
    redraw(part, reply[name] ?? "");
    if (!(name in reply) && faultOf(reply)) part.append(element("p", "rb-error", faultOf(reply)));
    all(part, "figure:has([data-action=view])").forEach((figure, at) =>
      showView(figure, views[at] ?? "exactly")
    );
    part.ariaBusy = null;
    delete part.dataset.rough;
  }

  /** Slow odds show an estimate meanwhile, which stays if they have to be stopped. @param {number} version */
  async #view(version) {
    const first = await this.#ask("view", { pace: "again" }), { odds } = this.#parts;
    if (!first?.unfinished) return first;
    const hasEstimate = "odds" in first && !faultOf(first);
    if (hasEstimate) {
      this.#complain(first);
      this.#draw("odds", first);
      odds.ariaBusy = "true";
      odds.dataset.rough = "";
    }
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS)); // The reader may still be typing.
    const whole = version === this.#version ? await this.#ask("view") : null;
    if (whole && faultOf(whole)) delete odds.dataset.rough;
    return hasEstimate && ["long", "deep", "crashed"].includes(whole?.stopped) ? first : whole;
  }

  async #refresh() {
    const version = ++this.#version;
    this.#last = undefined;
    this.status.replaceChildren();
    this.closeShare();
    this.#buttons.try.hidden = true;
    for (const part of all(this, ".rb-trying")) part.hidden = false;
    this.#dim("odds", "difference", "charts", "answer");
    (await this.#open())?.forget();
    const reply = await this.#view(version);
    if (!reply) return;
    const { inputs, question } = this.#drafts.current;
    this.#name = reply.name || this.#name;
    if ("form" in reply) {
      redraw(this.#parts.form, reply.form);
      fillForm(this.#parts.form, inputs);
    }
    if (this.#complain(reply)) return; // The last good odds stay, dimmed, so that typing moves nothing.
    for (const name of ["odds", "difference"]) this.#draw(name, reply);
    const asked = { ...NO_QUESTION, ...question };
    const isAsked = JSON.stringify(asked) !== JSON.stringify(NO_QUESTION);
    if (isAsked) this.#parts.question.parentNode.open = true;
    // These take longer, and would hold up the next keystroke's odds.
    await new Promise((resolve) => setTimeout(resolve, isAsked || "charts" in this.spec ? PAUSE_MS : 0));
    if (version !== this.#version) return;
    for (const [name, isWanted] of Object.entries({ answer: isAsked, charts: "charts" in this.spec })) {
      const more = isWanted ? await this.#ask(name, { question: asked }) : {};
      if (!more) return;
      this.#draw(name, more);
    }
  }

  /** @param {any} reply */
  #complain(reply) {
    this.#editor?.mark(this.#line = reply.line ?? 0);
    return this.#parts.error.textContent = faultOf(reply);
  }

  /** @override @param {any} control */
  changed(control) {
    const { current } = this.#drafts;
    if (this.#parts.question.contains(control)) current.question = readForm(this.#parts.question);
    else if (!this.#parts.form.contains(control)) return;
    else current.inputs[control.name] = readForm(control.parentNode)[control.name];
    this.#changed();
  }

  /** @override */
  submitted() {
    this.#roll(newSource(this, this.#last?.isShort ? this.#last.source : undefined));
  }

  /** It is not logged, as it is no roll of the book's. @param {import("./throws.js").Source} source */
  async #roll(source) {
    const reply = await this.#ask("roll", source);
    if (!reply) return;
    this.#last = { source, isShort: !reply.done };
    markRoll(this.#parts.odds, reply.marks ?? {});
    if (faultOf(reply)) return this.fail(faultOf(reply));
    this.showRoll(reply.roll ?? "", !source.choices);
    settleBox(this, source, reply.done);
  }

  /** @override @returns {Widget["actions"]} */
  get actions() {
    /** @param {() => void} change */
    const switching = (change) => () => {
      change();
      this.#switched();
      this.#buttons.download.focus({ preventScroll: true });
    };
    return {
      ...super.actions,
      try: () => {
        this.#refresh();
        one(this.form, "button").focus({ preventScroll: true });
      },
      reset: switching(() => this.#drafts.replace(draftOf({ code: this.#drafts.start }))),
      earlier: switching(() => this.#drafts.back()),
      accept: switching(() => this.#drafts.replace(this.#answered() ?? this.#drafts.current)),
      decline: () => this.#answered(),
      download: () => download(this.#name, "py", `${this.#drafts.current.code.trimEnd()}\n`, "_"),
      choose: (button) => {
        const choices = choose(button);
        if (choices && this.#last) this.#roll({ ...this.#last.source, choices });
      },
    };
  }

  /** A reload should not ask again. */
  #answered() {
    this.#consent.hidden = true;
    history.replaceState(history.state, "", location.href.split("#")[0]);
    return this.#offer;
  }

  /** @override */
  get links() {
    const { code, inputs, question } = this.#drafts.current;
    const fields = Object.entries({ inputs, question }).map((
      [key, value],
    ) => [ASKED + key, JSON.stringify(value)]);
    return { [say("Link to this draft")]: { inputs: {}, rest: { code, ...Object.fromEntries(fields) } } };
  }

  /** Nothing in it is run, or even highlighted, until the reader agrees. @override @param {import("../page/links.js").Link} link */
  opened({ rest }) {
    try {
      if (rest.code.length > MOST_LETTERS) throw new RangeError();
      const [inputs, question] = ["inputs", "question"].map((key) => JSON.parse(rest[ASKED + key] ?? "{}"));
      this.#offer = draftOf({
        code: rest.code,
        inputs,
        question,
        isLinked: rest.code !== this.#drafts.start,
      });
    } catch {
      this.#parts.error.textContent = say("This link is damaged.");
      return;
    }
    one(this.#consent, "pre").textContent = rest.code;
    this.#consent.hidden = !this.#offer.isLinked;
    if (!this.#offer.isLinked) this.actions.accept(null);
  }
}
