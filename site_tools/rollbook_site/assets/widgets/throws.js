// Where a roll's dice come from, and the choices that the reader has made about it.

import { all, one } from "../page/dom.js";

/** @typedef {{seed?: number, dice?: string, choices?: number[][]}} Source */

/**
 * The faces in a widget's box for real dice or, if it is empty, a new seed.
 * @param {Element} widget
 * @param {Source} [unfinished] A roll that was short of dice. More faces or mended ones carry it on, with the
 * choices that were made before the first face that has changed.
 * @returns {Source}
 */
export function newSource(widget, unfinished) {
  const dice = one(widget, "[data-dice]")?.value.trim();
  if (!dice) return { seed: crypto.getRandomValues(new Uint32Array(1))[0] };
  const [now, before] = [dice, unfinished?.dice ?? ""].map((text) => text.match(/[^\s,;]+/g) ?? []);
  const same = [...before, ""].findIndex((word, at) => word !== now[at]);
  if (!same) return { dice };
  const stand = all(widget, "[data-choice]").filter((choice) => +(choice.dataset.after ?? 0) <= same);
  return { dice, choices: unfinished?.choices?.slice(0, stand.length) };
}

/**
 * Empty that box once its faces are used, so that the next roll is a new one. Put them back if more are needed.
 * @param {Element} widget
 * @param {Source} source
 * @param {boolean} isDone
 */
export function settleBox(widget, { dice }, isDone) {
  const box = one(widget, "[data-dice]");
  if (dice && isDone && box.value.trim() === dice) box.value = "";
  if (dice && !isDone && !box.value) box.value = `${dice} `;
}

/**
 * Press one option, and give the choices up to its own, as later ones may no longer arise. A pick that more
 * dice depend on gives nothing until the reader goes on.
 * @param {any} button
 * @returns {number[][] | undefined}
 */
export function choose(button) {
  const group = button.closest("[data-choice]"), options = all(group, "[aria-pressed]");
  if (options.includes(button) && group.dataset.choice === "one") {
    options.forEach((option) => option.ariaPressed = String(option === button));
  } else if (options.includes(button)) button.ariaPressed = String(button.ariaPressed !== "true");
  if (options.includes(button) && one(group, ".rb-main")) return undefined;
  return [
    ...JSON.parse(group.dataset.earlier),
    all(group, "[aria-pressed=true]").map((option) => +option.value),
  ];
}
