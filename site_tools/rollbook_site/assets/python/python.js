// The page's side of Python: one worker, a queue of requests for it, and its status.

import { inForce } from "../page/in-force.js";
import { say } from "../page/language.js";

/**
 * @typedef {object} Config What the build wrote into the page's head.
 * @property {string} edition
 * @property {Record<string, string>} files
 * @property {number} size Compressed bytes that the first roll waits for.
 * @property {string} scripts The folder of the scripts that suit this page.
 * @property {object} lock
 * @property {boolean} preview Whether this is `mkdocs serve`, where the reader is the author.
 *
 * @typedef {object} Status
 * @property {"idle" | "loading" | "ready" | "working" | "failed"} phase
 * @property {number} [progress] From 0 to 1, while loading.
 * @property {string} message
 *
 * @typedef {"network" | "outdated" | "browser" | "rules"} Fault Why Python did not start.
 *
 * @typedef {{type: "loading", progress: number} | {type: "ready"} | {type: "working", text?: string}
 *   | {type: "downloading"}
 *   | {type: "reply", reply: string, memory: number} | {type: "crashed", cause: string}
 *   | {type: "failed", fault: Fault, cause?: string}} Report What the worker sends.
 *
 * @typedef {object} Job
 * @property {string} request
 * @property {unknown} lane
 * @property {(reply: object | null) => void} resolve
 */

const WORKING_AFTER_MS = 300;
const GIVE_WAY_AFTER_MS = 1000;
const SILENCE_MS = 8000;
const LIMIT_MS = 60_000;
const MAX_MEMORY = 150_000_000;

/** @type {Job[]} */
let queue = [];
/** @type {{job: Job, timers: ReturnType<typeof setTimeout>[], text: string, slow: boolean} | undefined} */
let running;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let silence;
/** @type {Worker | undefined} */
let worker;
/** @type {{worker: Worker, missed: Event[], edition: string} | undefined} Begun by the page's head. */
let headStart = Reflect.get(window, "rollbookHeadStart");
/** @type {Status} */
let status = { phase: "idle", message: "" };
/** @type {Set<(status: Status) => void>} */
const watchers = new Set();
let edition = "";
let preview = false;
let outdated = false;
let settled = false;
let onSettled = () => {};

/** A preview has none while a rule is broken. @returns {Config | null} */
export function pageConfig() {
  return JSON.parse(document.querySelector("meta[name=rollbook]")?.getAttribute("content") ?? "null");
}

/** Call back once a worker has answered all that the page first asked of it. @param {() => void} callback */
export function whenSettled(callback) {
  onSettled = callback;
}

/** Begin loading Python, unless that has begun. */
export function start() {
  // Instant navigation connects a page's widgets just before it swaps in that page's head.
  queueMicrotask(advance);
}

/**
 * Send a request to the engine. One with a lane waits for those without, and resolves to null if a newer
 * request on its lane makes it pointless.
 * @param {object} request
 * @param {unknown} [lane]
 * @returns {Promise<any>}
 */
export function ask(request, lane) {
  return new Promise((resolve) => {
    const stale = queue.find((job) => lane && job.lane === lane);
    stale?.resolve(null);
    const text = JSON.stringify({ house: inForce.constants, ...request });
    queue = [...queue.filter((job) => job !== stale), { request: text, lane, resolve }];
    start();
  });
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
  if (outdated) return location.reload();
  announce({ phase: "idle", message: "" });
  start();
}

/** @param {Status} next */
function announce(next) {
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

/** Do whatever is now due: start a worker, interrupt it, or give it a request. */
function advance() {
  const config = pageConfig();
  if (!config) return fail("rules");
  // After a republish, instant navigation can bring a page that needs other scripts, or other rules.
  if (!import.meta.url.includes(config.scripts)) return location.reload();
  const republished = config.edition !== edition;
  if (status.phase === "failed" && !republished) return;
  if (republished || isInTheWay()) stop();
  if (!worker) return spawn(config);
  if (status.phase === "loading" || running) return;

  const gone = queue.filter(({ lane }) => lane instanceof Element && !lane.isConnected);
  queue = queue.filter((job) => !gone.includes(job));
  for (const { resolve } of gone) resolve(null);

  const job = queue.find((job) => !job.lane) ?? queue.find(isInView) ?? queue[0];
  if (job) run(worker, job);
  else if (!settled) {
    settled = true;
    onSettled();
  }
}

/** A change of plug-in asks for the odds of every widget on the page. @param {Job} job */
function isInView({ lane }) {
  const box = lane instanceof Element && lane.getBoundingClientRect();
  return box && box.bottom > 0 && box.top < innerHeight;
}

function isInTheWay() {
  const lane = running?.slow && running.job.lane;
  return lane && queue.some((job) => !job.lane || job.lane === lane);
}

/** @param {Config} config */
function spawn(config) {
  ({ edition, preview } = config);
  settled = false;
  const own = worker = headStart?.edition === edition ? headStart.worker : newWorker(config);
  const missed = own === headStart?.worker ? headStart.missed : [];
  if (own !== headStart?.worker) headStart?.worker.terminate();
  headStart = undefined;

  /** @param {Event} event */
  const listen = (event) => {
    if (own !== worker) return;
    if (event instanceof MessageEvent) receive(event.data);
    else fail("network");
  };
  own.onmessage = own.onerror = listen;
  receive({ type: "loading", progress: 0 });
  missed.forEach(listen);
}

/** @param {Config} config */
function newWorker(config) {
  return new Worker(new URL("worker.js", import.meta.url), { type: "module", name: JSON.stringify(config) });
}

/** @param {Worker} worker @param {Job} job */
function run(worker, job) {
  queue = queue.filter((other) => other !== job);
  const timers = [
    setTimeout(() => announce({ phase: "working", message: current.text }), WORKING_AFTER_MS),
    setTimeout(() => {
      current.slow = true;
      advance();
    }, GIVE_WAY_AFTER_MS),
    setTimeout(abandon, LIMIT_MS, say("This took over a minute, so it was stopped.")),
  ];
  const current = running = { job, timers, text: say("Working…"), slow: /** @type {boolean} */ (false) };
  expectProgress();
  worker.postMessage(job.request);
}

/** Long work reports its progress, so silence means a rule that will not return. */
function expectProgress() {
  clearTimeout(silence);
  silence = setTimeout(
    abandon,
    SILENCE_MS,
    say("The book's rule does not work for this. Try other numbers, or tell the book's author."),
    `The rule ran for ${SILENCE_MS / 1000} seconds without returning, so it was stopped.`,
  );
}

/** @param {Report} report */
function receive(report) {
  switch (report.type) {
    case "loading":
      return announce({ phase: "loading", progress: report.progress, message: say("Loading the dice…") });
    case "downloading":
      return clearTimeout(silence);
    case "working":
      if (!running) return;
      running.text = report.text ?? running.text;
      expectProgress();
      if (status.phase === "working") announce({ phase: "working", message: running.text });
      return;
    case "failed":
      return fail(report.fault, report.cause);
    case "crashed":
      return abandon(say("The dice stopped while working on this. Try again."), report.cause);
    case "reply":
      answer(JSON.parse(report.reply));
      // WebAssembly never gives memory back.
      if (report.memory > MAX_MEMORY) stop();
  }
  announce({ phase: "ready", message: "" });
  advance();
}

/** Forget the running job, and return it. */
function release() {
  const job = running?.job;
  running?.timers.forEach((timer) => clearTimeout(timer));
  clearTimeout(silence);
  running = undefined;
  return job;
}

/** @param {Job} job */
function isSuperseded({ lane }) {
  return Boolean(lane) && queue.some((other) => other.lane === lane);
}

/** A reader is spared the file and the line of an error. @param {{error?: string, plain?: string}} reply */
function answer(reply) {
  if (reply.plain && reply.plain !== reply.error) console.warn(reply.error);
  if (reply.plain && !preview) reply.error = reply.plain;
  const job = release();
  job?.resolve(isSuperseded(job) ? null : reply);
}

/** End the worker, which is the only way to interrupt it. A job that is still wanted will run again. */
function stop() {
  worker?.terminate();
  worker = undefined;
  const job = release();
  if (job && isSuperseded(job)) job.resolve(null);
  else if (job) queue.unshift(job);
}

/** @param {string} plain For the reader. @param {string} error For the author. */
function abandon(plain, error = plain) {
  answer({ plain, error });
  stop();
  advance();
}

/** @param {Fault} fault @param {string} [cause] */
function fail(fault, cause) {
  const message = {
    network: say("The dice could not load. Check your connection."),
    outdated: say("The book has been updated since this page was loaded. Reload it to roll."),
    browser: say("The dice could not start in this browser. Updating it may help."),
    rules: "The dice cannot roll until the book's rules build without an error.",
  }[fault];
  if (cause) console.warn(cause);
  outdated = fault === "outdated";
  stop();
  announce({ phase: "failed", message: preview && cause ? `${message} ${cause}` : message });
}
