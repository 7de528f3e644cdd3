// The reader's language, as in the engine's core/language.py. It needs no page, so a worker can use it too.

/** @typedef {Record<string, string | number>} Values */

/**
 * The build writes the book's catalogue here. English is the empty one.
 * @type {{code?: string, messages?: Record<string, string[]>, plurals?: string, decimal?: string, group?: string, percent?: string}}
 */
const CATALOGUE = {};

/** For dates and `Intl`. */
export const LOCALE = CATALOGUE.code ?? "en";

/** Whether `1.125` may be over a thousand. */
export const GROUPS_WITH_POINT = CATALOGUE.group === ".";

/** @param {string} text @param {Values} values */
function fill(text, values) {
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** A whole sentence or label. @param {string} text @param {Values} values */
export function say(text, values = {}) {
  return fill(CATALOGUE.messages?.[text]?.[0] ?? text, values);
}

/** @param {string} one @param {string} many @param {number} count @param {Values} values */
export function sayCount(one, many, count, values = {}) {
  const form = Number(CATALOGUE.plurals?.[count < 200 ? count : 100 + count % 100]);
  const forms = CATALOGUE.messages?.[one];
  const text = forms?.[form] ?? forms?.at(-1) ?? (count === 1 ? one : many);
  return fill(text, { count: numeral(String(count)), ...values });
}

/** A number that JavaScript has formatted, with this language's marks. @param {string} english */
export function numeral(english) {
  return english.replace(/[.,]/g, (mark) => (mark === "." ? CATALOGUE.decimal : CATALOGUE.group) ?? mark);
}

/** `62.5` may be `62,5 %`. @param {string} english */
export function percentage(english) {
  return (CATALOGUE.percent ?? "{}%").replace("{}", numeral(english));
}
