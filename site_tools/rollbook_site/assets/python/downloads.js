// Gets the worker its files: compressed from the site at first, and ready to use from Cache Storage later.

import { AVOIDS_GC } from "./boot.js";
import { withoutZeros, withZeros } from "./sparse.js";

/** @import { Config, Report } from "./python.js" */

const ASSETS = new URL("../..", import.meta.url);
// Named for where this book is, so that books on one host stay apart.
const CACHE = `rollbook python ${ASSETS}`;
const KEPT = ["stdlib", "wasm", "snapshot"];

/** A file that could not be downloaded. */
export class Unavailable extends Error {
  /** @param {number} [status] */
  constructor(status) {
    super("A file could not be downloaded.");
    /** @type {Report} */
    this.report = { type: "failed", fault: status === 404 ? "outdated" : "network" };
  }
}

/** @returns {never} */
function unreachable() {
  throw new Unavailable();
}

/** Compiling from a stream takes no other type, and nothing else reads the type. @param {BodyInit} content */
function asFile(content) {
  return new Response(content, { headers: { "Content-Type": "application/wasm" } });
}

export class Downloads {
  #config;
  #onProgress;
  #received = 0;
  /** Storage is missing without HTTPS, and may be refused in a private window. */
  #cache = globalThis.caches?.open(CACHE).catch(() => undefined);
  /** @type {Map<string, BodyInit>} */
  #unsaved = new Map();
  /** @type {Map<string, ArrayBuffer>} */
  #prefetched = new Map();

  /** @param {Config} config @param {(fraction: number) => void} onProgress */
  constructor(config, onProgress) {
    this.#config = config;
    this.#onProgress = onProgress;
  }

  /** What Python needs in order to start, all fetched at once. */
  async interpreter() {
    const [stdlibFile, wasmFile] = this.#unpack("stdlib", "wasm");
    const [stdlib, wasm, snapshot, { loadPyodide }, { default: glue }] = await Promise.all([
      stdlibFile.then((file) => file.arrayBuffer()),
      wasmFile.then((file) => WebAssembly.compileStreaming(file)),
      this.#read("snapshot").then(async (file) => file && withZeros(await file.arrayBuffer())),
      this.#import("loader"),
      this.#import("glue"),
    ]);
    return { stdlib, wasm, snapshot, loadPyodide, glue };
  }

  /** The book's rules and the engine, which can arrive while Python starts. A snapshot has both. */
  rules() {
    return Promise.all(this.#unpack("book", "engine").map(async (file) => (await file).arrayBuffer()));
  }

  /**
   * A part that the first roll does not need, still compressed. An import cannot await, so this blocks.
   * @param {string} role
   */
  part(role) {
    if (this.#prefetched.has(role)) return this.#prefetched.get(role);
    const request = new XMLHttpRequest();
    request.open("GET", this.#url(role), false);
    request.responseType = "arraybuffer";
    try {
      request.send();
    } catch {
      unreachable();
    }
    if (request.status !== 200) throw new Unavailable(request.status);
    return request.response;
  }

  /**
   * Keep this edition's files for the next visit, in place of any other's.
   * @param {Uint8Array<ArrayBuffer>} [snapshot] Python's memory, with the engine and the rules loaded.
   */
  async save(snapshot) {
    if (snapshot) this.#unsaved.set(this.#key("snapshot"), withoutZeros(snapshot));
    const cache = await this.#cache;
    const current = KEPT.map((role) => this.#key(role));
    for (const old of await cache?.keys() ?? []) if (!current.includes(old.url)) await cache?.delete(old);
    for (const [url, content] of this.#unsaved) await cache?.put(url, asFile(content)).catch(() => {});
    this.#unsaved.clear();
  }

  /** Fetch a part before it is needed, and say whether it came. @param {string} role */
  async prefetch(role) {
    try {
      const response = await fetch(this.#url(role), { priority: "low" });
      if (response.ok) this.#prefetched.set(role, await response.arrayBuffer());
    } catch {
      // The import that needs it will ask again.
    }
    return this.#prefetched.has(role);
  }

  async forget() {
    if (await this.#cache) await caches.delete(CACHE);
  }

  /** @param {string} role */
  #url(role) {
    return new URL(this.#config.files[role], ASSETS).href;
  }

  /** Not the file's own URL: the service worker would take this for the compressed file. @param {string} role */
  #key(role) {
    // A snapshot suits only the way in which Python was started, which an update of the browser can change.
    const name = this.#config.files[role] ?? `${role}.${this.#config.edition}.${AVOIDS_GC}`;
    return new URL(`unpacked/${name}`, ASSETS).href;
  }

  /** @param {string} role */
  async #read(role) {
    return (await this.#cache)?.match(this.#key(role)).catch(() => undefined);
  }

  /** @param {string} role */
  #import(role) {
    return import(this.#url(role)).catch(unreachable);
  }

  /** The decoder takes one stream at a time, so the smaller file should come first. @param {string[]} roles */
  #unpack(...roles) {
    /** @type {Promise<unknown>} */
    let turn = Promise.resolve();
    return roles.map((role) => turn = this.#unpacked(role, turn));
  }

  /** @param {string} role @param {Promise<unknown>} turn */
  async #unpacked(role, turn) {
    // No other is looked up, as that would hold up its download until Python had started.
    const saved = KEPT.includes(role) && await this.#read(role);
    if (saved) return saved;
    const [decoder, stream] = await Promise.all([this.#import("decoder"), this.#download(role), turn]);
    const content = await new Response(new decoder.default.XzReadableStream(stream)).arrayBuffer()
      .catch(unreachable);
    if (KEPT.includes(role)) this.#unsaved.set(this.#key(role), content);
    return asFile(content);
  }

  /** @param {string} role */
  async #download(role) {
    const response = await fetch(this.#url(role)).catch(unreachable);
    if (!response.ok || !response.body) throw new Unavailable(response.status);
    /** @type {Transformer<Uint8Array, Uint8Array>} */
    const counter = {
      transform: (chunk, output) => {
        this.#received += chunk.length;
        this.#onProgress(Math.floor(100 * Math.min(1, this.#received / this.#config.size)) / 100);
        output.enqueue(chunk);
      },
    };
    // With no limit on the queue, a file keeps arriving while it waits for the decoder.
    return response.body.pipeThrough(new TransformStream(counter, {}, { highWaterMark: Infinity }));
  }
}
