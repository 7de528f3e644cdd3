// Widgets that only redraw their odds: the comparison and the dice calculator.

import { all, one } from "../page/dom.js";
import { Adjustable } from "./adjustable.js";

export class Comparison extends Adjustable {
  /** Much of the work for the starting charts serves the next ones too. @override */
  connected() {
    this.ask("comparison", { inputs: {}, pace: "again" }, this);
  }

  /** @override */
  async changed() {
    for (const slider of all(this, ".rb-slider")) one(slider, "b").textContent = one(slider, "input").value;
    this.status.textContent = (await this.refreshOdds("comparison"))?.said ?? "";
  }
}

export class Calculator extends Adjustable {
  /** @override */
  changed() {
    this.closeShare();
  }

  /** Not on each key, because half-typed notation is mostly wrong. @override */
  async submitted() {
    this.status.textContent = "";
    this.status.textContent = (await this.refreshOdds("calculator"))?.said ?? "";
  }

  /** @override @param {import("../page/links.js").Link} link @param {boolean} isWhole */
  opened(link, isWhole) {
    super.opened(link, isWhole);
    this.submitted();
  }
}
