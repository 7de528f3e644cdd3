// What the reader does to a sheet's forms without the engine: rows, drafts, Enter, and messages beside controls.

import { all, element, fillForm, one, readForm } from "../page/dom.js";
import { say } from "../page/language.js";

/** @param {any} list @param {string} number */
function insertRow(list, number) {
  const template = one(list, ":scope > template"), { list: path } = list.dataset;
  template.insertAdjacentHTML(
    "beforebegin",
    template.innerHTML.replaceAll(`="${path}.#`, `="${path}.${number}`),
  );
  list.dataset.length = Math.max(+list.dataset.length, +number + 1);
  return template.previousElementSibling;
}

/** @param {Element} button */
export function addRow(button) {
  const list = /** @type {HTMLElement} */ (button.closest("[data-list]"));
  const control = one(insertRow(list, list.dataset.length ?? "0"), "[name]:not([type=hidden])");
  control?.focus();
  control?.select?.();
}

/** @param {Element} button */
export function removeRow(button) {
  const list = /** @type {Element} */ (button.closest("[data-list]"));
  button.closest("[data-row]")?.remove();
  one(list, ":scope > [data-action=add]")?.focus({ preventScroll: true });
}

/** Narrow the menu before a box to what is typed there, and choose the first that is left. @param {any} box */
export function search(box) {
  const plain = (/** @type {string} */ text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const menu = box.previousElementSibling, words = plain(box.value).split(/\s+/).filter(Boolean);
  const options = [...menu.options].filter((option) => option.value);
  // Safari shows a hidden option, but greys it if it is disabled.
  for (const option of options) {
    option.hidden = option.disabled = !words.every((word) => plain(option.text).includes(word));
  }
  const left = options.filter((option) => !option.hidden);
  const best = left.find((option) => plain(option.text).startsWith(words[0])) ?? left[0];
  if (words.length) menu.value = (best ?? one(menu, "[selected]") ?? menu.options[0]).value;
}

/** Give a form, as the engine drew it, the rows and the values of a draft. */
export function restore(/** @type {Element} */ form, /** @type {Record<string, string>} */ typed) {
  for (const row of all(form, "[data-row]")) if (!(row.dataset.row in typed)) row.remove();
  // An outer row is named before the lists in it, so those are there by the time that they are needed.
  for (const name of Object.keys(typed)) {
    const [, path, number] = name.match(/^(.+)\.(\d+)$/) ?? [];
    const list = path && one(form, `[data-list="${CSS.escape(path)}"]:has(> template)`);
    if (list && !one(list, `[data-row="${CSS.escape(name)}"]`)) insertRow(list, number);
  }
  // A box that is right already is left alone, with its caret and its selection.
  const now = readForm(form), wanted = { ...defaultsOf(form), ...typed };
  const differing = Object.entries(wanted).filter(([name, value]) => now[name] !== value);
  const unfit = fillForm(form, Object.fromEntries(differing)); // Such as an item that has left its list.
  fillForm(
    form,
    Object.fromEntries(Object.entries(defaultsOf(form)).filter(([name]) => unfit.includes(name))),
  );
}

/** The values that the engine drew. @param {Element} form @returns {Record<string, string>} */
export function defaultsOf(form) {
  return Object.fromEntries(
    all(form, "[name]").map((control) => [
      control.name,
      control.options
        ? (one(control, "[selected]") ?? control.options[0])?.value ?? ""
        : control.type === "checkbox"
        ? (control.defaultChecked ? "yes" : "no")
        : control.defaultValue,
    ]),
  );
}

/** The controls that the player has changed. @param {Element} form @param {string} selector */
export function changedIn(form, selector) {
  const now = readForm(form), drawn = defaultsOf(form);
  return all(form, selector).filter(({ name }) => now[name] !== drawn[name]);
}

/** A form's fields, as Enter steps through them. @param {Element} form */
function fieldsOf(form) {
  return all(form, "[name]:not([type=hidden])").filter((field) => !field.closest("form details:not([open])"));
}

/** Enter goes to a form's next field, and sends it only from the last. @param {HTMLElement} sheet @param {AbortSignal} signal */
export function stepWithEnter(sheet, signal) {
  /** @param {any} field */
  const after = (field) => fieldsOf(field.form)[fieldsOf(field.form).indexOf(field) + 1];
  sheet.addEventListener("focusin", (/** @type {any} */ { target }) => {
    if (target.matches("form input")) target.enterKeyHint = after(target) ? "next" : "go";
  }, { signal });
  sheet.addEventListener("keydown", (event) => {
    const field = /** @type {any} */ (event.target);
    if (event.key !== "Enter" || event.isComposing || field.matches("textarea")) return;
    if (event.repeat) return event.preventDefault();
    if (field.matches("[data-dice]")) return one(sheet, "[data-action=go-on]").click();
    if (field.matches("form [type=search]")) {
      return event.preventDefault(), field.previousElementSibling.focus();
    }
    if (!field.matches("form [name]")) return;
    event.preventDefault();
    const next = after(field);
    if (!next) return one(field.form, "[type=submit]")?.click();
    next.focus();
    if (next.matches("input")) next.select();
  }, { signal });
}

/** @param {Element} control */
function clearFault(control) {
  control.ariaInvalid = control.ariaDescription = null;
  control.closest("label")?.querySelector(".rb-fault")?.remove();
}

/** @param {Element} form @param {Record<string, string>} faults */
export function showFaults(form, faults = {}) {
  all(form, "[aria-invalid]").forEach(clearFault);
  const wrong = all(form, "label [name]").filter((control) => Object.hasOwn(faults, control.name));
  for (const control of wrong) {
    Object.assign(control, { ariaInvalid: "true", ariaDescription: faults[control.name] });
    control.closest("label").append(element("span", "rb-fault", faults[control.name]));
  }
}

/** What is paid for one roll, and must not be paid again unawares. A number such as a difficulty stays. */
export const SPENDING = "input[name]:not([type=number]), [type=number][value='0'], textarea";

/** @param {any} control @param {string} value */
export function inWords(control, value) {
  if (control.type === "checkbox") return value === "yes" ? say("yes") : say("no");
  return [...control.options ?? []].find((option) => option.value === value)?.text ?? value;
}

/** @param {Element} control @returns {string} */
export function labelOf(control) {
  return one(control.closest("label") ?? control, ".rb-label").textContent;
}
