// The page's side of the sandbox, in which code that no one vouches for is run.
//
//   page <-> keeper.js, a worker that checks every reply <-> inmate.js, a worker inside a frame with no origin
//
// The frame has no storage, and its policy allows no request. The inmate can speak only to the keeper.

/** @typedef {{stopped: "silent" | "long" | "deep" | "crashed" | "unavailable"}} Stopped */
/** @typedef {{request: object, lane: string, resolve: (reply: any) => void}} Job */

const SILENCE_MS = 8000;
const LIMIT_MS = 60_000;

/** A frame can navigate itself, so its script starts the worker and never listens to it. */
const FRAME_SCRIPT = [
  `addEventListener("message", ({ source, data, ports }) => {`,
  `if (source !== parent || self.inmate) return;`,
  `self.inmate = new Worker(URL.createObjectURL(new Blob([data], { type: "text/javascript" })));`,
  `inmate.postMessage(null, ports);`,
  `});`,
].join("\n");

function newFrame() {
  const nonce = crypto.getRandomValues(new Uint32Array(4)).join("");
  const policy = `default-src 'none'; script-src 'nonce-${nonce}' 'wasm-unsafe-eval'; worker-src blob:`;
  const frame = Object.assign(document.createElement("iframe"), { hidden: true });
  frame.setAttribute("sandbox", "allow-scripts");
  frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${policy}">` +
    `<script nonce="${nonce}">${FRAME_SCRIPT}</script>`;
  return frame;
}

/** Each holds a whole Python, so a page has one at a time. @type {Sandbox | undefined} */
let live;

export class Sandbox {
  #parent;
  #config;
  #onPhase;
  /** @type {{keeper: Worker, frame: HTMLIFrameElement, startMs: number} | undefined} */
  #cell;
  /** @type {Job[]} */
  #queue = [];
  /** @type {{job: Job, isSlow: boolean, timers: ReturnType<typeof setTimeout>[]} | undefined} */
  #running;

  /** @param {Element} parent @param {object} config @param {(phase: "loading" | "working" | "ready") => void} onPhase */
  constructor(parent, config, onPhase) {
    this.#parent = parent;
    this.#config = config;
    this.#onPhase = onPhase;
  }

  /** Resolves to null if a newer request on its lane makes it pointless. @param {object} request @param {string} lane */
  ask(request, lane) {
    return new Promise((resolve) => {
      this.#queue.find((job) => job.lane === lane)?.resolve(null);
      this.#queue = [...this.#queue.filter((job) => job.lane !== lane), { request, lane, resolve }];
      this.start();
    });
  }

  /** Drop what is waiting, as the code has changed. */
  forget() {
    for (const job of this.#queue.splice(0)) job.resolve(null);
  }

  start() {
    if (this.#running?.isSlow && this.#queue.some((job) => job.lane === "view")) this.#end(null);
    if (!this.#cell) return this.#open();
    if (!this.#cell.startMs || this.#running) return;
    const job = this.#queue.shift();
    if (!job) return this.#onPhase("ready");
    const timers = [
      setTimeout(() => this.#end({ stopped: "silent" }), SILENCE_MS),
      setTimeout(() => this.#end({ stopped: "long" }), LIMIT_MS),
      setTimeout(() => this.#onPhase("working"), 300),
      setTimeout(() => {
        running.isSlow = true;
        this.start();
      }, Math.max(1000, this.#cell.startMs)), // Sooner, waiting would be quicker than starting again.
    ];
    const running = this.#running = { job, timers, isSlow: /** @type {boolean} */ (false) };
    this.#cell.keeper.postMessage(JSON.stringify(job.request));
  }

  /** Nothing of the code that has run is left. */
  close() {
    this.forget();
    this.#end(null);
  }

  #open() {
    if (live !== this) live?.close();
    live = this;
    const name = JSON.stringify(this.#config), frame = newFrame();
    const keeper = new Worker(new URL("keeper.js", import.meta.url), { type: "module", name });
    const cell = this.#cell = { keeper, frame, startMs: 0 }, began = Date.now();
    const loaded = new Promise((resolve) => frame.onload = resolve);
    this.#parent.append(frame);
    this.#onPhase("loading");
    keeper.onerror = () => this.#fail();
    keeper.onmessage = async ({ data, ports }) => {
      if (data.script) await loaded;
      if (cell !== this.#cell) return;
      if (data.script) return frame.contentWindow?.postMessage(data.script, "*", [...ports]);
      if (data.failed) {
        console.warn(data.failed);
        // The browser's stack can run out before Python's does.
        const stopped = /call stack size|too much recursion/.test(data.failed) ? "deep" : "crashed";
        return cell.startMs ? this.#end({ stopped }) : this.#fail();
      }
      if (data.working && this.#running) {
        clearTimeout(this.#running.timers[0]);
        this.#running.timers[0] = setTimeout(() => this.#end({ stopped: "silent" }), SILENCE_MS);
      }
      if (data.ready) cell.startMs = Math.max(1, Date.now() - began);
      if (data.reply) this.#finish(data.reply);
      if (data.isSpent) this.#end(null);
      if (this.#cell) this.start();
    };
  }

  #fail() {
    for (const job of this.#queue.splice(0)) job.resolve({ stopped: "unavailable" });
    this.#end(null);
  }

  /** @param {object | null} reply */
  #finish(reply) {
    this.#running?.timers.forEach((timer) => clearTimeout(timer));
    this.#running?.job.resolve(reply);
    this.#running = undefined;
  }

  /** Removing the frame is the only way to stop what runs in it. @param {Stopped | null} reply */
  #end(reply) {
    this.#finish(reply);
    this.#cell?.keeper.terminate();
    this.#cell?.frame.remove();
    this.#cell = undefined;
    this.#onPhase("ready");
    if (this.#queue.length) queueMicrotask(() => this.start());
  }
}
