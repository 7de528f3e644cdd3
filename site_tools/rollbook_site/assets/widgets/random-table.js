// A random table: its roll is marked in its cells, and its chances follow the reader's die and modifier.

import { all, one, readForm } from "../page/dom.js";
import { pageConfig } from "../python/runner.js";
import { TableRoller } from "./roller.js";

/** The site's address. A result may hold links that were written on any page. */
export function root() {
  return import.meta.url.split(pageConfig()?.scripts ?? "assets/rollbook")[0];
}

export class RandomTable extends TableRoller {
  /** Tables that share a grid are side by side in this. @returns {any} */
  get #grid() {
    return this.closest(".rb-random");
  }

  /** @override @param {string} name @param {object} request @param {unknown} [lane] */
  ask(name, request, lane) {
    return super.ask(name, { ...request, root: root() }, lane);
  }

  /** A page may have fifty tables, so only the one in use says how the loading goes. @override */
  showLoading(/** @type {import("../python/python.js").Status} */ status) {
    this.#status = status;
    if (this.last) super.showLoading(status);
  }

  /** @type {import("../python/python.js").Status | undefined} */
  #status;

  /** @override */
  submitted() {
    super.submitted();
    if (this.#status) this.showLoading(this.#status);
  }

  /** @override @param {any} control */
  async changed(control) {
    if (!control?.name || !one(this.form, "[name=die], [name=modifier]")) return;
    const reply = await this.ask("table.chances", { inputs: readForm(this.form) }, this);
    for (const small of reply ? all(this.#grid, `[data-of^="${this.spec.part}."]`) : []) {
      small.textContent = reply.chances?.[small.dataset.of.split(".")[1]] ?? "";
    }
  }

  /** @override */
  mark() {
    const rolled = new Set(this.marks.cells?.split(" "));
    for (const cell of all(this.#grid, "[data-at]")) {
      const isRolled = cell.dataset.at.split(" ").some((/** @type {string} */ name) => rolled.has(name));
      cell.ariaCurrent = isRolled ? "true" : null;
    }
  }
}
