// The reader's choice of plug-in for each slot, and the game's settings from its sheet. Every widget and table
// follows them, on every page.

import { all, fillForm, onEachPage, readForm } from "./dom.js";
import * as storage from "./storage.js";

const SLOT = "slot ";
export const SETTINGS = "settings ";

/** A name within its group: `rulings.strictly_under` and `strictly_under` are one setting. @param {string} name */
const lastPart = (name) => name.split(".").at(-1);

/** @param {any} control @param {unknown} choice @returns {boolean} Whether it moved. */
function move(control, choice) {
  const held = () => readForm(control.parentNode)[control.name], before = held();
  if (typeof choice === "string") fillForm(control.parentNode, { [control.name]: choice });
  return held() !== before;
}

/** Set each switch under `root` to the reader's choice, and give those that moved. @param {ParentNode} root */
export function applyChoices(root) {
  const stored = storage.keys(SETTINGS).flatMap((key) => Object.entries(storage.readJson(key) ?? {}));
  const settings = new Map(stored.map(([name, value]) => [lastPart(name), value]));
  const ruled = all(root, "rollbook-roller :is([type=checkbox][name], [name*='.']:not([data-slot]))")
    .filter((control) => move(control, settings.get(lastPart(control.name))));
  // The reader should see why the odds have moved.
  for (const control of ruled) control.closest("details")?.toggleAttribute("open", true);
  const switches = all(root, "select[data-slot]");
  return [...switches.filter((select) => move(select, storage.read(SLOT + select.dataset.slot))), ...ruled];
}

/** Make a switch's plug-in the reader's choice. @param {HTMLSelectElement} select */
export function rememberChoice(select) {
  const key = SLOT + select.dataset.slot;
  if (storage.read(key) !== select.value) storage.write(key, select.value);
}

export function showPanels() {
  for (const panel of all(document, ".rb-switched > [data-plug-in]")) {
    panel.hidden = panel.dataset.plugIn !== panel.parentNode.querySelector("select").value;
  }
}

function follow() {
  for (const control of applyChoices(document)) control.dispatchEvent(new Event("input", { bubbles: true }));
  showPanels();
}

// Before any widget hears of it, since what a widget stores makes every switch follow the choice on record.
document.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLSelectElement && target.dataset.slot) rememberChoice(target);
}, { capture: true });
storage.watch(SLOT, follow);
storage.watch(SETTINGS, follow);
// Widgets set their own as they connect, and a link may then overrule them.
onEachPage(() => {
  all(document, ".rb-switched, .rb-switcher").forEach(applyChoices);
  showPanels();
});
