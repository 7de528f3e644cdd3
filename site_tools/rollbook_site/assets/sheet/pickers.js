// Rollers and saved characters. While her name stands over a roller's inputs, they are her numbers. A result can be kept.

import { all, fillForm, one } from "../page/dom.js";
import { say } from "../page/language.js";
import { linkFor } from "../page/links.js";
import * as storage from "../page/storage.js";

/** @param {import("../widgets/widget.js").Widget} roller */
export function followCharacters(roller) {
  for (const select of all(roller, "select[data-sheet]")) follow(roller, select);
  roller.addEventListener("click", (/** @type {any} */ { target }) => {
    if (target.matches("[data-action=keep]")) keep(target);
  }, { signal: roller.signal });
}

/** As a new character, which its sheet opens next. @param {any} button */
function keep(button) {
  const file = JSON.parse(button.dataset.file), key = storage.newKey(storage.charactersOf(file.sheet));
  const isStored = storage.write(key, JSON.stringify({ ...file, saved: Date.now() }), false);
  button.textContent = isStored
    ? say("{name} is kept, and is on the sheet’s list.", { name: file.name })
    : storage.NOT_SAVED;
  button.disabled = isStored;
  if (!isStored) return;
  storage.write(`open ${file.sheet}`, key);
  storage.tab.write(`open ${file.sheet}`, { key });
}

/** @param {import("../widgets/widget.js").Widget} roller @param {HTMLSelectElement} select */
function follow(roller, select) {
  const { sheet = "", input } = select.dataset, { signal } = roller;
  const group = /** @type {HTMLElement} */ (select.closest("fieldset"));
  const memory = `picked ${location.pathname} ${roller.id} ${input}`;
  const name = one(group, `[name="${input}.name"]`);
  let isFilling = false;

  /** @param {string} key */
  function list(key) {
    const options = storage.characterOptions(sheet);
    select.replaceChildren(
      new Option(options.length ? say("Choose…") : say("None saved yet"), ""),
      ...options,
    );
    select.value = options.some((option) => option.value === key) ? key : "";
  }

  /** @param {Record<string, string>} inputs */
  function show(inputs) {
    fillForm(group, inputs);
    isFilling = true;
    one(group, "[name]").dispatchEvent(new Event("input", { bubbles: true }));
    isFilling = false;
  }

  /** The numbers stay, but are nobody's now. @param {EventTarget | null} [typedIn] */
  function release(typedIn) {
    select.value = "";
    storage.tab.write(memory, null);
    if (name && name !== typedIn) name.value = name.defaultValue;
  }

  async function fill() {
    const key = select.value;
    storage.tab.write(memory, key);
    const reply = key && await roller.ask("roller.fill", { input, save: storage.read(key) });
    if (key !== select.value) return;
    if (!reply.inputs) release();
    show(reply.inputs ?? {});
    if (reply.error) roller.fail(reply.error);
  }

  list(linkFor(roller.id) ? "" : storage.tab.read(memory));
  if (select.value) fill();
  group.addEventListener("input", ({ target }) => {
    if (target === select) fill();
    else if (select.value && !isFilling) release(target);
  }, { signal });
  storage.watch(storage.charactersOf(sheet), (key) => {
    const picked = select.value;
    list(picked);
    if (picked && (key === picked || !select.value)) fill();
  }, signal);
}
