// The character sheet. Every action goes in by `#act`, and changes only the save or this tab's drafts. Then `#draw`
// shows those. Python draws the character and makes its changes.

import { download, one, readForm } from "../page/dom.js";
import { say } from "../page/language.js";
import { address } from "../page/links.js";
import * as storage from "../page/storage.js";
import { choose, newSource } from "../widgets/throws.js";
import { Widget } from "../widgets/widget.js";
import { askToPersist, BACKED_UP, backUp } from "./backup.js";
import { Copies, exportFile, linkText } from "./copies.js";
import { Deafness, meaningOf } from "./deafness.js";
import { Drafts, EDITOR } from "./drafts.js";
import { openFile } from "./files.js";
import { addRow, changedIn, defaultsOf, removeRow, search, SPENDING, stepWithEnter } from "./forms.js";
import { Play } from "./play.js";
import { Roster } from "./roster.js";
import { Overtaken, Save } from "./saves.js";
import { nameOf, Screen } from "./screen.js";
import { Settings } from "./settings.js";

const RETRY_MS = 20;
/** How the name of a form that adds to a list begins. */
const ADDING = "+";

/**
 * What an action rests on, besides the meaning of its button.
 * - `button`: nothing more, as for a counter, unless it turns out to roll dice.
 * - `save`: that no other tab has changed the character or the settings.
 * - `table`: that too, and that no roll has taken the dice or the points that were typed for it.
 * @typedef {"button" | "save" | "table"} Ground
 */

/** Whether the page is in another site's frame. Reading that site's address is then refused. */
function isFramed() {
  try {
    return top?.location.origin !== location.origin;
  } catch {
    return true;
  }
}

export class Sheet extends Widget {
  #name = this.dataset.sheet ?? "";
  roster = new Roster(this, this.#name);
  settings = new Settings(this.form, this.#name);
  copies = new Copies(this);
  deafness = new Deafness(this);
  #key = this.roster.lastKey;
  #screen = new Screen(this);
  /** @type {Promise<unknown>} */
  #steps = Promise.resolve();
  #unbegun = 0;
  #turn = 0;
  /** How many changes have come from other tabs. */
  #news = 0;
  /** What the player sees. */
  #shown = { save: this.#save, table: new Play(this.#save, this).table, news: 0, link: "", character: {} };

  get #save() {
    return new Save(this.#key);
  }

  get drafts() {
    return new Drafts(this.#name, this.#save);
  }

  /** @override */
  get form() {
    return one(this, "form[data-settings]");
  }

  /** @param {string} name @param {object} request @param {unknown} [lane] @returns {Promise<any>} */
  request(name, request, lane) {
    return this.ask(
      `sheet.${name}`,
      { settings: this.settings.values, save: this.#save.file(), ...request },
      lane,
    );
  }

  /** In the author's own words, for a sheet that is not a character's. @param {string} message */
  worded(message) {
    const words = Object.entries(JSON.parse(this.dataset.words ?? "{}"));
    return words.reduce((text, [old, own]) => text.replaceAll(old, () => own), message);
  }

  /** @override @param {string} message */
  fail(message) {
    this.#queue(() => this.drafts.tell(message, "error"));
  }

  /** @override */
  connected() {
    this.deafness.listen(() => this.#steps, this.signal);
    stepWithEnter(this, this.signal);
    storage.watch("", (key, elsewhere) => this.#heard(key, elsewhere), this.signal);
    one(this, ".rb-framed").hidden = !isFramed();
    this.#offerOwnTab();
    if (this.#save.text) this.#screen.clear(); // Otherwise the served forms can be filled in while Python loads.
    this.#screen.collect();
    this.#screen.fill();
    this.roster.show(this.#save);
    this.#queue();
  }

  /** @override */
  rulesChanged() {
    this.#queue();
  }

  /** @param {string} key @param {boolean} elsewhere */
  #heard(key, elsewhere) {
    const isCharacter = key.startsWith(storage.CHARACTERS), before = JSON.stringify(this.settings.values);
    if (isCharacter && !elsewhere) askToPersist(() => this.roster.show(this.#save));
    if (key === BACKED_UP) this.roster.show(this.#save);
    if (key === this.settings.key && elsewhere) {
      this.settings.load();
      if (JSON.stringify(this.settings.values) !== before) this.#news++;
    }
    if (elsewhere && (isCharacter || key === this.settings.key)) this.#queue();
  }

  /** Each step starts from what the one before it left, and ends with that on show. @param {() => unknown} [step] */
  #queue(step) {
    if (!step && this.#unbegun) return; // That one will draw.
    this.#unbegun++;
    this.ariaBusy = "true";
    this.#steps = this.#steps.then(async () => {
      this.#unbegun--;
      if (!this.isConnected) return;
      this.#screen.collect();
      const after = await step?.();
      await this.copies.receive();
      await this.#draw();
      if (after instanceof Function) this.deafness.around(() => after());
    }).catch(reportError).finally(() => this.ariaBusy = this.#unbegun ? "true" : null);
  }

  /**
   * The one way in. An action is made only if what it rests on is still as the player saw it.
   * @param {HTMLElement} button
   * @param {Ground} ground
   * @param {(play: Play, isAsSeen: boolean) => unknown} work It may give a function, to call once all is drawn.
   */
  #act(button, ground, work) {
    const seen = this.#shown, meaning = meaningOf(button);
    this.#queue(async () => {
      for (;;) {
        if (this.#save.text !== this.#shown.save.text || this.#news !== this.#shown.news) await this.#draw();
        const now = this.#shown, isAsSeen = now.news === seen.news;
        const isMeant = now.save.key === seen.save.key && button.isConnected && meaningOf(button) === meaning;
        this.#turn++;
        if (!isMeant || ground !== "button" && !isAsSeen || ground === "table" && now.table !== seen.table) {
          return this.#refuse(isAsSeen);
        }
        if (isAsSeen) this.drafts.set({ notice: undefined });
        try {
          return await work(new Play(now.save, this), isAsSeen);
        } catch (error) {
          if (!(error instanceof Overtaken)) throw error;
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        }
      }
    });
  }

  /** @param {boolean} isOwnDoing */
  #refuse(isOwnDoing) {
    const cause = isOwnDoing
      ? say("The sheet was still changing.")
      : this.worded(say("This character was changed in another tab."));
    this.drafts.tell(`${cause} ${say("Nothing was done: look, and try again.")}`, "need");
  }

  /** The one way out. */
  async #draw() {
    const save = this.#save, drafts = this.drafts, play = new Play(save, this), { base, table } = drafts.now;
    if (save.acknowledge()) {
      this.#news++;
      drafts.tell(this.worded(say("This character was changed in another tab.")), "note");
      // What was typed for one roll is not for another.
      drafts.set({ picked: undefined, ...table !== play.table && { dice: "" } });
    }
    drafts.set({ table: play.table });
    const news = this.#news;
    const [view, rolled] = await Promise.all([
      this.request(base ? "edit" : "view", { base }),
      play.onTable(),
    ]);
    if (!this.isConnected) return;
    // The engine's own refusal has a path. It means that a new edition's sheet no longer fits the open editor.
    if (base && view.path && view.path[0] !== "settings") {
      drafts.openEditor();
      drafts.tell(view.error, "error");
      return void await this.#draw();
    }
    if (view.error && save.state?.house) view.error += ` (${save.state.house})`;
    const link = address(this.id, this.#link);
    this.#screen.collect();
    this.deafness.around(() => {
      this.roster.remember(save);
      this.roster.show(save);
      if (link !== this.#shown.link) this.closeShare();
      this.#offerOwnTab();
      this.#screen.draw({ play, drafts, view, rolled, question: this.copies.question, turn: this.#turn });
    }, news !== this.#shown.news);
    this.#shown = {
      save,
      table: play.table,
      news,
      link,
      character: view.file?.character ?? save.state?.character,
    };
  }

  /** That tab has storage of its own, so the character goes along. */
  #offerOwnTab() {
    one(this, ".rb-framed a").href = this.#save.state ? address(this.id, this.#link) : location.href;
  }

  /** It is on show once the step is over. @param {string} [key] With none, a new character is begun. */
  open(key = this.roster.newKey()) {
    if (key !== this.#key) this.#screen.clear();
    this.#key = key;
    this.#save.acknowledge();
    this.drafts.set({ notice: undefined });
  }

  /** @override @param {any} control */
  changed(control) {
    const { form, value, files } = control;
    if (control.matches("[data-characters]")) this.#queue(() => this.open(value));
    else if (files?.length) {
      const [file] = files;
      control.value = "";
      this.#queue(() => (this.#turn++, this.drafts.set({ notice: undefined }), openFile(this, file)));
    } else if (form === this.form) {
      if (this.settings.store()) this.#queue();
    } else {
      if (control.type === "search") search(control);
      this.#screen.collect();
      this.#screen.fill();
    }
  }

  /** @override @param {HTMLFormElement} form */
  submitted(form) {
    if (form !== this.form) this.#send(one(form, "[type=submit]"), form);
  }

  /** @param {HTMLElement} button @param {HTMLFormElement} form @param {Record<string, string>} [given] By the button. */
  #send(button, form, given) {
    const name = nameOf(form), isEdit = name === EDITOR, source = isEdit ? {} : newSource(this);
    const change = { inputs: { ...readForm(form), ...given }, settings: this.settings.values, ...source };
    const spends = !isEdit && (source.dice || changedIn(form, SPENDING).length);
    // An edit is laid over the character as it is by then.
    const ground = spends ? "table" : form.hasAttribute("data-answers") ? "save" : "button";
    this.#act(button, ground, async (play, isAsSeen) => {
      const { drafts } = this, { base } = drafts.now;
      const reply = await play.make(isEdit ? { ...change, base } : { ...change, move: name }, isAsSeen);
      if (reply.isStale) return this.#refuse(false);
      if (reply.done && isEdit) drafts.openEditor(), drafts.set({ notice: undefined });
      else if (reply.done) this.#spend(reply.made);
      if (!reply.done || play.save.text) drafts.put("faults", name, reply.faults);
      return reply.faults && (() => this.#screen.goToFault(form));
    });
  }

  /** What a move was paid leaves its form, but what has been typed since stays. @param {import("./steps.js").Change} [made] */
  #spend({ move = "", inputs = {} } = {}) {
    const form = this.#screen.formFor(move);
    if (!form || !this.#shown.save.text) return;
    this.#screen.collect();
    const typed = readForm(form), drawn = defaultsOf(form);
    for (const { name } of changedIn(form, move.startsWith(ADDING) ? "[name]" : SPENDING)) {
      if (typed[name] === inputs[name]) typed[name] = drawn[name];
    }
    form.querySelectorAll("[type=search]").forEach((box) => search(Object.assign(box, { value: "" })));
    this.#screen.keep(form, typed);
    this.#screen.fill();
  }

  /** @param {HTMLElement} button @param {Play} play */
  async #choose(button, play) {
    const choices = choose(button);
    if (choices) return this.#spend((await play.choose(choices)).made);
    const pressed = button.closest("[data-choice]")?.querySelectorAll("[aria-pressed=true]") ?? [];
    this.drafts.set({ picked: [...pressed].map((option) => option.getAttribute("value") ?? "") });
  }

  /** @param {HTMLElement} button */
  #delete(button) {
    const name = one(this, "[data-characters]").selectedOptions[0].text;
    if (!confirm(say("Delete {name}? This cannot be undone.", { name }))) return;
    this.#act(button, "save", async ({ save }) => {
      const { drafts } = this;
      await save.commit(null);
      drafts.clear();
      this.open(this.roster.keys[0]);
    });
  }

  /** @override @returns {Widget["actions"]} */
  get actions() {
    const chooseFile = () => one(this, "[type=file]").click(), settings = this.settings.values;
    return {
      ...super.actions,
      new: () => this.#queue(() => this.open()),
      import: chooseFile,
      restore: chooseFile,
      export: () => exportFile(this.#save, settings),
      download: () => download("save", "json", this.#save.text ?? ""),
      backup: () => backUp(one(this, ".rb-title").textContent),
      delete: (button) => this.#delete(button),
      answer: (button) =>
        this.#act(button, "button", () => {
          if (this.copies.question?.on !== button.dataset.on) return this.#refuse(false);
          return this.copies.answer(button.value);
        }),
      edit: (button) =>
        this.#act(
          button,
          "button",
          (play) => play.isHeldUp() || this.drafts.openEditor(this.#shown.character),
        ),
      cancel: (button) => this.#act(button, "button", () => this.drafts.openEditor()),
      add: (button) => (addRow(button), this.#screen.collect()),
      remove: (button) => (removeRow(button), this.#screen.collect()),
      undo: (button) => this.#act(button, "table", (play) => play.undo()),
      away: () => this.#screen.dock.putAway(),
      "go-on": (button) => {
        const { dice = "" } = newSource(this);
        this.#act(button, "table", async (play) => this.#spend((await play.goOn(dice)).made));
      },
      lead: ({ value }) => this.#screen.goTo(value),
      tap: (button) => {
        const { move, input } = button.dataset;
        this.#send(button, this.#screen.formFor(move), { [input]: button.value });
      },
      // The button is read at its turn, so that each of several quick taps goes on from the last.
      set: (button) =>
        this.#act(button, button.dataset.by ? "button" : "save", (play) => {
          const { path, to, by, atLimit } = button.dataset;
          return atLimit === undefined && play.make({ tap: { path, to, by }, settings });
        }),
      item: (button) =>
        this.#act(button, "save", (play) => {
          const { path, to } = button.dataset;
          return play.make({ tap: { path, to, do: button.value }, settings });
        }),
      choose: (button) => this.#act(button, "save", (play) => this.#choose(button, play)),
    };
  }

  get #link() {
    return { inputs: this.settings.values, rest: { character: linkText(this.#save) } };
  }

  /** @override */
  get links() {
    return { [this.worded(say("Link to a copy of this character"))]: this.#link };
  }

  /** @override @param {import("../page/links.js").Link} link */
  opened({ inputs, rest: { character = "" } }) {
    this.settings.load(); // The link's own were put in the form, but they are only an offer.
    history.replaceState(history.state, "", `#${this.id}`); // So that a reload does not bring it in again.
    this.copies.add({ text: character, settings: inputs });
    this.#queue();
  }
}
