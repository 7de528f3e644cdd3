// Where a roll's dice come from, and the choices that the reader has made about it.

import { all, one } from "./dom.js";

/** @typedef {{seed?: number, dice?: string, choices?: number[][]}} Source */

/** The faces in a widget's box for real dice or, if it is empty, a new seed. @param {Element} widget @returns {Source} */
export function newSource(widget) {
  const dice = one(widget, "[data-dice]")?.value.trim();
  return dice ? { dice } : { seed: crypto.getRandomValues(new Uint32Array(1))[0] };
}

/** Empty that box once its faces are used, so that the next roll is a new one. @param {Element} widget @param {Source} source */
export function useUp(widget, source) {
  const box = one(widget, "[data-dice]");
  if (box?.value.trim() === source.dice && box) box.value = "";
}

/**
 * Press one option, and give the choices up to its own. Later ones may no longer arise.
 * @param {Element} outcome
 * @param {any} button
 */
export function choose(outcome, button) {
  const groups = all(outcome, "[data-choice]"), group = button.closest("[data-choice]");
  if (group.dataset.choice === "one") all(group, "button").forEach((other) => other.ariaPressed = "false");
  button.ariaPressed = String(button.ariaPressed !== "true");
  return groups.slice(0, groups.indexOf(group) + 1).map((each) =>
    all(each, "[aria-pressed=true]").map((b) => +b.value)
  );
}
