// The page's side of Python. One worker does all that is quick. Long odds go to a second, so no roll waits for them.

import { inForce } from "../page/in-force.js";
import { say } from "../page/language.js";
import { Runner } from "./runner.js";

/** @typedef {import("./runner.js").Status} Status */

const HEAD_START_MS = 60;
const LONG_MS = 1000;

const first = new Runner(false), second = new Runner(true);
/** @type {Status} */
let status = first.status;
/** @type {Set<(status: Status) => void>} */
const watchers = new Set();
/** @type {WeakMap<Element, object>} What was last asked on each lane. */
const latest = new WeakMap();
/**
 * The lanes whose work the second worker has begun, and can go on from. Long work is worth a sharper estimate.
 * @type {WeakMap<Element, {isLong: boolean}>}
 */
const slow = new WeakMap();

for (const runner of [first, second]) runner.addEventListener("change", announce);

/** Call back once a worker has answered all that the page first asked of it. @param {() => void} callback */
export function whenSettled(callback) {
  first.addEventListener("settled", callback);
}

/** For what can wait behind the page's first roll, though not for long. */
export const lull = new Promise((resolve) => {
  whenSettled(() => resolve(true));
  setTimeout(resolve, "rollbookHeadStart" in window ? 2 * LONG_MS : 0);
});

/** Begin loading Python, unless that has begun. */
export function start() {
  first.start();
}

/**
 * Send a request to the engine. One with a lane waits for those without, and resolves to null if a newer
 * request on its lane makes it pointless.
 * @param {object} request
 * @param {unknown} [lane]
 * @returns {Promise<any>}
 */
export function ask(request, lane) {
  return first.ask({ house: inForce.constants, ...request }, lane);
}

/**
 * The same, for a request that works out odds. If they are slow, `early` is given an estimate meanwhile.
 * @param {object} given
 * @param {Element} lane
 * @param {(reply: any) => void} [early]
 * @returns {Promise<any>}
 */
export async function askOdds(given, lane, early) {
  const request = { house: inForce.constants, ...given };
  latest.set(lane, request);
  for (const runner of [first, second]) runner.drop(lane);
  const isWanted = () => latest.get(lane) === request;
  /** @type {any} */
  let rough;
  let isAnswered = false;
  /** @param {Runner} runner @param {string} [pace] */
  const from = async (runner, pace) => isWanted() ? await runner.ask({ ...request, pace }, lane) : null;
  /** @param {string} pace */
  const hurried = async (pace, runner = first) => {
    const found = await from(runner, pace);
    const isSharper = !rough || runner === second;
    if (found?.unfinished && found.html && isSharper && !isAnswered && isWanted()) early?.(rough = found);
    return found;
  };

  const known = slow.get(lane);
  if (!known) {
    let found = await hurried("first");
    if (found?.cold) {
      if (!first.isWarm) await new Promise((go) => first.addEventListener("warm", go, { once: true }));
      found = await hurried("again");
    }
    if (!found?.unfinished) return isWanted() ? found : null;
  }
  const timer = setTimeout(() => known && early && hurried("rough"), HEAD_START_MS);
  if (!known) slow.set(lane, { isLong: true });
  if (early && known?.isLong !== false) await hurried("patient", second);
  const began = Date.now();
  let found = await from(second);
  if (found) slow.set(lane, { isLong: Date.now() - began > LONG_MS });
  if (found?.unstarted) found = await from(first);
  // The try for exact odds may have taken too long, or too much memory.
  else if (found?.stopped && isWanted()) {
    const estimated = await from(second, "estimated");
    found = estimated?.stopped || estimated?.unstarted ? rough ?? found : estimated;
  }
  clearTimeout(timer);
  isAnswered = true;
  return isWanted() ? found : null;
}

/**
 * Call back with the status, now and whenever it changes, until the returned function is called.
 * @param {(status: Status) => void} callback
 */
export function watch(callback) {
  watchers.add(callback);
  callback(status);
  return () => void watchers.delete(callback);
}

/** Try again after a failure to load. */
export function retry() {
  if (status.phase !== "failed") return;
  if (first.isOutdated) location.reload();
  else first.retry();
}

function announce() {
  const message = second.status.phase === "working" ? second.status.message : say("Working…");
  /** @type {Status} */
  const next = first.status.phase === "ready" && second.isBusy ? { phase: "working", message } : first.status;
  if (JSON.stringify(next) === JSON.stringify(status)) return;
  status = next;
  for (const callback of watchers) {
    try {
      callback(status);
    } catch (error) {
      reportError(error);
    }
  }
}
