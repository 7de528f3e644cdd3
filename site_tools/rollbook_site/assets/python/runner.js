// One worker that runs Python, a queue of requests for it, and its status.

import { say } from "../page/language.js";

/**
 * @typedef {object} Config What the build wrote into the page's head.
 * @property {string} edition
 * @property {Record<string, string>} files
 * @property {number} size Compressed bytes that the first roll waits for.
 * @property {string} scripts The folder of the scripts that suit this page.
 * @property {object} lock
 * @property {boolean} preview Whether this is `mkdocs serve`, where the reader is the author.
 * @property {boolean} [isSecond] For the worker that takes long odds, which saves nothing.
 *
 * @typedef {object} Status
 * @property {"idle" | "loading" | "ready" | "working" | "failed"} phase
 * @property {number} [progress] From 0 to 1, while loading.
 * @property {string} message
 *
 * @typedef {"network" | "outdated" | "browser" | "rules"} Fault Why Python did not start.
 *
 * @typedef {{type: "loading", progress: number} | {type: "ready"} | {type: "working", text?: string}
 *   | {type: "downloading"} | {type: "warm"}
 *   | {type: "reply", reply: string, memory: number} | {type: "crashed", cause: string}
 *   | {type: "failed", fault: Fault, cause?: string}} Report What the worker sends.
 *
 * @typedef {object} Job
 * @property {string} request
 * @property {unknown} lane
 * @property {boolean} [isDropped]
 * @property {(reply: object | null) => void} resolve
 */

const WORKING_AFTER_MS = 300;
const GIVE_WAY_AFTER_MS = 1000;
const SILENCE_MS = 8000;
const LIMIT_MS = 60_000;
const MAX_MEMORY = 150_000_000;

/** A preview has none while a rule is broken. @returns {Config | null} */
export function pageConfig() {
  return JSON.parse(document.querySelector("meta[name=rollbook]")?.getAttribute("content") ?? "null");
}

/** A change of plug-in asks for the odds of every widget on the page. @param {Job} job */
function isInView({ lane }) {
  const box = lane instanceof Element && lane.getBoundingClientRect();
  return box && box.bottom > 0 && box.top < innerHeight;
}

/** It tells of a `change` of status, when it has `settled` all that was first asked, and when it is `warm`. */
export class Runner extends EventTarget {
  /** @type {Status} */
  status = { phase: "idle", message: "" };
  /** Whether the worker has loaded what exact odds need, or has tried to. */
  isWarm = false;
  isOutdated = false;
  /** @type {Job[]} */
  #queue = [];
  /** @type {{job: Job, timers: ReturnType<typeof setTimeout>[], text: string, slow: boolean} | undefined} */
  #running;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #silence;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {{worker: Worker, missed: Event[], edition: string} | undefined} Begun by the page's head. */
  #headStart;
  #isSecond;
  #edition = "";
  #preview = false;
  #settled = false;

  /** @param {boolean} isSecond It runs only when it is asked, and hands back its requests if it cannot. */
  constructor(isSecond) {
    super();
    this.#isSecond = isSecond;
    this.#headStart = isSecond ? undefined : Reflect.get(window, "rollbookHeadStart");
  }

  get isBusy() {
    return Boolean(this.#running) || this.#queue.length > 0;
  }

  start() {
    // Instant navigation connects a page's widgets just before it swaps in that page's head.
    queueMicrotask(() => this.#advance());
  }

  /** @param {object} request @param {unknown} [lane] @returns {Promise<any>} */
  ask(request, lane) {
    return new Promise((resolve) => {
      this.drop(lane);
      this.#queue.push({ request: JSON.stringify(request), lane, resolve });
      this.start();
    });
  }

  /** What was asked on this lane is no longer wanted. @param {unknown} lane */
  drop(lane) {
    if (!lane) return;
    this.#withdraw((job) => job.lane === lane, null);
    if (this.#running?.job.lane !== lane) return;
    this.#running.job.isDropped = true;
    this.start();
  }

  /** @param {(job: Job) => boolean} test @param {object | null} reply */
  #withdraw(test, reply) {
    for (const { resolve } of this.#queue.filter(test)) resolve(reply);
    this.#queue = this.#queue.filter((job) => !test(job));
  }

  retry() {
    this.#announce({ phase: "idle", message: "" });
    this.start();
  }

  /** @param {Status} status */
  #announce(status) {
    this.status = status;
    this.dispatchEvent(new Event("change"));
  }

  /** Do whatever is now due: start a worker, interrupt it, or give it a request. */
  #advance() {
    const config = pageConfig();
    if (!config) return this.#fail("rules");
    // After a republish, instant navigation can bring a page that needs other scripts, or other rules.
    if (!import.meta.url.includes(config.scripts)) return location.reload();
    const republished = config.edition !== this.#edition;
    if (this.status.phase === "failed" && !republished) return;
    if (republished || this.#isInTheWay()) this.#stop();
    if (!this.#worker && this.#isSecond && !this.isBusy) {
      return this.#announce({ phase: "idle", message: "" });
    }
    if (!this.#worker) return this.#spawn(config);
    if (this.status.phase === "loading" || this.#running) return;

    this.#withdraw(({ lane }) => lane instanceof Element && !lane.isConnected, null);
    const job = this.#queue.find((job) => !job.lane) ?? this.#queue.find(isInView) ?? this.#queue[0];
    if (job) this.#run(this.#worker, job);
    else if (!this.#settled) {
      this.#settled = true;
      this.dispatchEvent(new Event("settled"));
    }
    this.dispatchEvent(new Event("change"));
  }

  #isInTheWay() {
    const job = this.#running?.slow && this.#running.job;
    return job && job.lane && (job.isDropped || this.#queue.some(({ lane }) => !lane));
  }

  /** @param {Config} config */
  #spawn(config) {
    ({ edition: this.#edition, preview: this.#preview } = config);
    this.#settled = this.isWarm = false;
    const early = this.#headStart?.edition === config.edition ? this.#headStart : undefined;
    if (!early) this.#headStart?.worker.terminate();
    this.#headStart = undefined;
    const name = JSON.stringify({ ...config, isSecond: this.#isSecond });
    const own = this.#worker = early?.worker ??
      new Worker(new URL("worker.js", import.meta.url), { type: "module", name });

    /** @param {Event} event */
    const listen = (event) => {
      if (own !== this.#worker) return;
      if (event instanceof MessageEvent) this.#receive(event.data);
      else this.#fail("network");
    };
    own.onmessage = own.onerror = listen;
    this.#receive({ type: "loading", progress: 0 });
    early?.missed.forEach(listen);
  }

  /** @param {Worker} worker @param {Job} job */
  #run(worker, job) {
    this.#queue = this.#queue.filter((other) => other !== job);
    const timers = [
      setTimeout(() => this.#announce({ phase: "working", message: current.text }), WORKING_AFTER_MS),
      setTimeout(() => {
        current.slow = true;
        this.#advance();
      }, GIVE_WAY_AFTER_MS),
      setTimeout(() => this.#abandon(say("This took over a minute, so it was stopped.")), LIMIT_MS),
    ];
    const text = say("Working…");
    const current = this.#running = { job, timers, text, slow: /** @type {boolean} */ (false) };
    this.#expectProgress();
    worker.postMessage(job.request);
  }

  /** Long work reports its progress, so silence means a rule that will not return. */
  #expectProgress() {
    clearTimeout(this.#silence);
    const plain = say(
      "The book's rule does not work for this. Try other numbers, or tell the book's author.",
    );
    const error = `The rule ran for ${SILENCE_MS / 1000} seconds without returning, so it was stopped.`;
    this.#silence = setTimeout(() => this.#abandon(plain, error), SILENCE_MS);
  }

  /** @param {Report} report */
  #receive(report) {
    switch (report.type) {
      case "loading":
        return this.#announce({
          phase: "loading",
          progress: report.progress,
          message: say("Loading the dice…"),
        });
      case "downloading":
        return clearTimeout(this.#silence);
      case "warm":
        this.isWarm = true;
        return void this.dispatchEvent(new Event("warm"));
      case "working":
        if (!this.#running) return;
        this.#running.text = report.text ?? this.#running.text;
        this.#expectProgress();
        if (this.status.phase === "working") {
          this.#announce({ phase: "working", message: this.#running.text });
        }
        return;
      case "failed":
        return this.#fail(report.fault, report.cause);
      case "crashed":
        return this.#abandon(say("The dice stopped while working on this. Try again."), report.cause);
      case "reply":
        this.#answer(JSON.parse(report.reply));
        // WebAssembly never gives memory back.
        if (report.memory > MAX_MEMORY) this.#stop();
    }
    this.#announce({ phase: "ready", message: "" });
    this.#advance();
  }

  /** Forget the running job, and return it. */
  #release() {
    const job = this.#running?.job;
    this.#running?.timers.forEach((timer) => clearTimeout(timer));
    clearTimeout(this.#silence);
    this.#running = undefined;
    return job;
  }

  /**
   * A reader is spared the file and the line of an error.
   * @param {{error?: string, plain?: string, faults?: string[], stopped?: boolean}} reply
   */
  #answer(reply) {
    // A sheet has `faults` too, by control, and those are the player's.
    if (Array.isArray(reply.faults)) { for (const fault of reply.faults) console.warn(fault); }
    if (reply.plain && reply.plain !== reply.error) console.warn(reply.error);
    if (reply.plain && !this.#preview) reply.error = reply.plain;
    const job = this.#release();
    job?.resolve(job.isDropped ? null : reply);
  }

  /** End the worker, which is the only way to interrupt it. A job that is still wanted will run again. */
  #stop() {
    this.#worker?.terminate();
    this.#worker = undefined;
    const job = this.#release();
    if (job?.isDropped) job.resolve(null);
    else if (job) this.#queue.unshift(job);
  }

  /** @param {string} plain For the reader. @param {string} error For the author. */
  #abandon(plain, error = plain) {
    this.#answer({ plain, error, stopped: true });
    this.#stop();
    this.#advance();
  }

  /** @param {Fault} fault @param {string} [cause] */
  #fail(fault, cause) {
    const message = {
      network: say("The dice could not load. Check your connection."),
      outdated: say("The book has been updated since this page was loaded. Reload it to roll."),
      browser: say("The dice could not start in this browser. Updating it may help."),
      rules: "The dice cannot roll until the book's rules build without an error.",
    }[fault];
    if (cause) console.warn(cause);
    this.isOutdated = fault === "outdated";
    this.#stop();
    if (this.#isSecond) {
      this.#withdraw(() => true, { unstarted: true });
      return this.#announce({ phase: "idle", message: "" });
    }
    this.#announce({ phase: "failed", message: this.#preview && cause ? `${message} ${cause}` : message });
  }
}
