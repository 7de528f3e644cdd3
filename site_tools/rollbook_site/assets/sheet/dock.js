// The foot of the screen: the last result, its dice, any question, and the buttons that are always to hand.

import { all, element, one } from "../page/dom.js";
import { say } from "../page/language.js";
import { redraw } from "../page/redraw.js";
import * as storage from "../page/storage.js";

export class Dock {
  #root;
  /** What each part was last drawn from. @type {Record<string, string>} */
  #drawn = {};

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
  }

  /** @param {string} selector */
  #one(selector) {
    return one(this.#root, selector);
  }

  /** @param {string} part @param {unknown} source */
  #isNew(part, source) {
    const before = this.#drawn[part];
    return (this.#drawn[part] = JSON.stringify(source ?? null)) !== before;
  }

  /** @param {boolean} [isAway] */
  putAway(isAway = !this.#root.hasAttribute("data-away")) {
    this.#one("[data-action=away]").ariaPressed = String(this.#root.toggleAttribute("data-away", isAway));
  }

  /** @param {import("./screen.js").Scene} scene */
  draw(scene) {
    const { play, view, rolled, question } = scene, { table, unfinished, undoable, save } = play;
    const isNew = [this.#drawWords(scene), this.#drawRoll(scene), this.#drawQuestion(question)];
    if (isNew.includes(true)) {
      this.#one(".rb-table-top").scrollTop = question ? this.#one(".rb-table-top").scrollHeight : 0;
      this.putAway(false);
    }
    const prompts = this.#one("[data-part=prompts]"), lead = this.#one("[data-action=lead]");
    redraw(prompts, view.prompts ?? "");
    // They would act on the saved roll, which is not the one on show.
    prompts.inert = Boolean(unfinished && (unfinished.isRepick || rolled.choosing));
    prompts.dataset.on = this.#one(".rb-rolled").dataset.on = table;
    this.#root.toggleAttribute("data-unfinished", Boolean(unfinished));
    Object.assign(lead, { hidden: !view.lead, value: view.lead?.move ?? "" });
    lead.textContent = view.lead ? `${view.lead.title}…` : "";
    this.#one("[data-action=go-on]").hidden = !unfinished || Boolean(rolled.choosing);
    const undo = Object.assign(this.#one("[data-action=undo]"), {
      hidden: !undoable,
      title: undoable?.text ?? "",
    });
    undo.dataset.on = `${save.mark} ${table}`;
    one(undo, "small").textContent = undoable?.what ?? "";
  }

  /** @param {import("./screen.js").Scene} scene */
  #drawWords({ play: { save, unfinished }, drafts, rolled, turn }) {
    const { notice, base } = drafts.now,
      [result, effects] = unfinished || base ? [] : [save.state?.steps?.at(-1)?.said ?? []].flat();
    const lines = notice ? [[notice.kind, notice.text]] : [["result", result], ["note", effects]];
    if (rolled?.error) lines.push(["error", rolled.error]);
    if (save.state?.isTrimmed) {
      lines.push(["error", say("This browser's storage is full, so older changes can no longer be undone.")]);
    }
    if (storage.isUnsaved(save.key)) {
      if (notice?.text !== storage.NOT_SAVED) lines.push(["error", storage.NOT_SAVED]);
      lines.push(["error", say("Export the character to keep it.")]);
    }
    // New nodes for each action, so that the same words are announced again.
    if (!this.#isNew("words", [lines, turn])) return false;
    const said = lines.flatMap(([kind, text]) => text ? [element("p", `rb-${kind}`, text)] : []);
    this.#one(".rb-told").replaceChildren(...said);
    return said.length > 0;
  }

  /** @param {import("./screen.js").Scene} scene */
  #drawRoll({ play, drafts, rolled }) {
    const { notice, picked } = drafts.now, place = this.#one(".rb-rolled");
    // Dice that can no longer be acted on make way for a notice.
    const isWanted = !notice || play.isWaiting || rolled?.html?.includes('data-action="choose"');
    const html = isWanted && rolled?.html || "", wasOpen = "key" in this.#drawn;
    // New dice tumble, even if they match the last.
    const isFresh = this.#isNew("key", play.roll?.key) && wasOpen && !notice;
    if (!this.#isNew("roll", [html, picked]) && !isFresh) return false;
    if (place.toggleAttribute("data-fresh", isFresh)) place.replaceChildren();
    redraw(place, html);
    for (const option of picked ? all(place, "[data-choice]:has(.rb-main) [aria-pressed]") : []) {
      option.ariaPressed = String(picked?.includes(option.value));
    }
    return true;
  }

  /** @param {import("./copies.js").Question | undefined} question */
  #drawQuestion(question) {
    if (!this.#isNew("question", question)) return false;
    this.#one(".rb-questions").replaceChildren();
    if (!question) return false;
    const { lines: [asked, ...lines], answers, main, on } = question,
      buttons = element("div", "rb-buttons", "");
    for (const [value, label] of Object.entries(answers)) {
      const button = element("button", value === main ? "rb-button rb-main" : "rb-button", label);
      Object.assign(button.dataset, { action: "answer", on });
      buttons.append(Object.assign(button, { type: "button", value }));
    }
    const panel = Object.assign(element("div", "rb-question", ""), { role: "group", ariaLabel: asked });
    panel.append(element("p", "rb-need", asked), ...lines.map((line) => element("p", "", line)), buttons);
    this.#one(".rb-questions").append(panel);
    return true;
  }
}
