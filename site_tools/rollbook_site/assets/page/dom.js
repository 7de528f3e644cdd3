// Small steps on the page that several widgets take.

/** @typedef {HTMLInputElement & {options?: HTMLOptionsCollection}} Control Or a select or a textarea. */

/** @param {ParentNode} root @param {string} selector @returns {any[]} */
export function all(root, selector) {
  return [...root.querySelectorAll(selector)];
}

/** @param {ParentNode} root @param {string} selector @returns {any} */
export function one(root, selector) {
  return root.querySelector(selector);
}

/** @param {string} name @param {string} className @param {string} text */
export function element(name, className, text) {
  return Object.assign(document.createElement(name), { className, textContent: text });
}

/** A form's values, as text. @param {ParentNode | null} form @returns {Record<string, string>} */
export function readForm(form) {
  return Object.fromEntries(
    (form ? all(form, "[name]") : []).map((/** @type {Control} */ control) => [
      control.name,
      control.type === "checkbox" ? (control.checked ? "yes" : "no") : control.value,
    ]),
  );
}

/**
 * @param {ParentNode} form
 * @param {Record<string, string>} values
 * @returns {string[]} The names that the form has no place for.
 */
export function fillForm(form, values) {
  const controls = new Map(all(form, "[name]").map((control) => [control.name, control]));
  return Object.entries(values).filter(([name, value]) => {
    /** @type {Control | undefined} */
    const control = controls.get(name);
    if (!control || (control.options && ![...control.options].some((option) => option.value === value))) {
      return true;
    }
    if (control.type === "checkbox") control.checked = value === "yes";
    else control.value = value;
    return false;
  }).map(([name]) => name);
}

/** @param {string} name @param {string} ending @param {string} text @param {string} joiner For the name's words. */
export function download(name, ending, text, joiner = "-") {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = `${
    name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").replaceAll("-", joiner).slice(0, 80) || "book"
  }.${ending}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Call back now, and for each page that Material's instant navigation brings. @param {() => void} callback */
export function onEachPage(callback) {
  const pages = /** @type {any} */ (globalThis).document$;
  if (pages) pages.subscribe(callback);
  else callback();
}
