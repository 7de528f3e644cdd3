// House rules. Only a book that offers some has this script.

import { onEachPage } from "../page/dom.js";
import { inForce } from "../page/in-force.js";
import * as storage from "../page/storage.js";
import { watch } from "../python/python.js";
import { HouseRules } from "./fence.js";
import { flagVerdicts, follow, progress, putRollsAway } from "./following.js";
import { otherRules, showNotices, showState } from "./notices.js";
import { KEY, putInForce } from "./rules.js";

let problem = "", changed = 0n;

const followAll = () => follow(changed, JSON.stringify(inForce.constants));

function apply() {
  changed = putInForce();
  showNotices();
  followAll();
  showState(problem);
}

inForce.admits = () => !otherRules();
putInForce();
storage.watch(KEY, () => {
  const before = inForce.said;
  apply();
  if (inForce.said !== before) putRollsAway();
});
// Back may bring a page out of the browser's cache, from before the rules were put away.
addEventListener("pageshow", ({ persisted }) => persisted && apply());
addEventListener("hashchange", apply);
document.addEventListener("rollbook-drawn", followAll);
progress.addEventListener("change", () => {
  flagVerdicts();
  showState(problem);
});
watch(({ phase, message }) => showState(problem = phase === "failed" ? message : ""));
onEachPage(apply);
customElements.define("rollbook-house-rules", HouseRules);
