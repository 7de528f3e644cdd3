// Gets the worker its files: compressed from the site at first, and ready to use from Cache Storage later.

import { AVOIDS_GC } from "./boot.js";
import { checksum } from "./checksum.js";
import { withoutZeros, withZeros } from "./sparse.js";

/** @import { Config, Report } from "./runner.js" */

const ASSETS = new URL("../..", import.meta.url);
// Every book on a host shares this, as each file in it is named by its content.
const CACHE = "rollbook python";
const KEPT = ["stdlib", "wasm", "snapshot"];
/** Of each of those. Losing one costs only a slower start. */
const VERSIONS_KEPT = 2;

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

/**
 * A damaged download may have gone into the browser's cache, so the second try goes past that.
 * @template T
 * @param {(cache: RequestCache) => Promise<T>} get
 */
function twice(get) {
  return get("default").catch(() => get("reload"));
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
      // A blob knows its size, so it is copied only once.
      this.#read("snapshot").then(async (file) => file && withZeros(await (await file.blob()).arrayBuffer())),
      this.#import("loader"),
      this.#import("glue"),
    ]);
    return { stdlib, wasm, snapshot, loadPyodide, glue };
  }

  /** The book's rules and the engine, which can arrive while Python starts. A snapshot has both. */
  rules() {
    return Promise.all(this.#unpack("book", "engine").map(async (file) => (await file).arrayBuffer()));
  }

  /** All that another Python needs, where it can fetch nothing for itself. */
  async asBytes() {
    const packed = ["stdlib", "wasm", "book", "engine"], rare = ["later", "extras"];
    /** @param {string} role */
    const script = async (role) => {
      const response = await fetch(this.#url(role));
      return response.ok ? response.text() : unreachable();
    };
    const [loader, glue, ...files] = await Promise.all([
      script("loader"),
      script("glue"),
      ...this.#unpack(...packed).map(async (file) => (await file).arrayBuffer()),
      ...rare.map((role) => this.prefetch(role).then(() => this.part(role))),
    ]);
    return {
      loader,
      glue,
      files: Object.fromEntries([...packed, ...rare].map((role, at) => [role, files[at]])),
    };
  }

  /**
   * A part that the first roll does not need, still compressed. An import cannot await, so this blocks.
   * @param {string} role
   */
  part(role) {
    return this.#prefetched.get(role) ?? this.#blocking(role, false) ?? this.#blocking(role, true) ??
      unreachable();
  }

  /**
   * Keep this edition's files for the next visit, in place of the oldest.
   * @param {Uint8Array<ArrayBuffer>} [snapshot] Python's memory, with the engine and the rules loaded.
   */
  async save(snapshot) {
    if (snapshot) this.#unsaved.set(this.#key("snapshot"), withoutZeros(snapshot));
    const cache = await this.#cache;
    if (!cache) return;
    // A book built by an earlier release keeps a copy of its own.
    for (const name of await caches.keys()) if (name.startsWith(`${CACHE} `)) await caches.delete(name);
    const saved = await cache.keys();
    for (const role of KEPT) {
      const others = saved.filter(({ url }) => url.includes(`/${role}.`) && url !== this.#key(role));
      for (const old of others.reverse().slice(VERSIONS_KEPT - 1)) await cache.delete(old);
    }
    for (const [url, content] of this.#unsaved) await cache.put(url, asFile(content)).catch(() => {});
    this.#unsaved.clear();
  }

  /** Fetch a part before it is needed, and say whether it came. @param {string} role */
  prefetch(role) {
    return twice(async (cache) => {
      const content = await (await fetch(this.#url(role), { priority: "low", cache })).arrayBuffer();
      if (!this.#isWhole(role, checksum(new Uint8Array(content)))) unreachable();
      this.#prefetched.set(role, content);
      return true;
    }).catch(() => false); // The import that needs it will ask again.
  }

  async forget() {
    if (await this.#cache) await caches.delete(CACHE);
  }

  /** @param {string} role */
  #url(role) {
    return new URL(this.#config.files[role], ASSETS).href;
  }

  /** A file's name ends in its checksum. @param {string} role @param {number} sum */
  #isWhole(role, sum) {
    return this.#url(role).endsWith(`${sum.toString(16).padStart(8, "0")}.bin`);
  }

  /** @param {string} role @param {boolean} afresh @returns {ArrayBuffer | undefined} */
  #blocking(role, afresh) {
    const request = new XMLHttpRequest();
    request.open("GET", this.#url(role), false);
    request.responseType = "arraybuffer";
    if (afresh) request.setRequestHeader("Cache-Control", "no-cache");
    try {
      request.send();
    } catch {
      unreachable();
    }
    if (request.status !== 200) throw new Unavailable(request.status);
    return this.#isWhole(role, checksum(new Uint8Array(request.response))) ? request.response : undefined;
  }

  /** Not the file's own URL: the service worker would take this for the compressed file. @param {string} role */
  #key(role) {
    // A snapshot suits only the way in which Python was started, which an update of the browser can change.
    const name = this.#config.files[role] ?? `${role}.${this.#config.edition}.${AVOIDS_GC}`;
    return new URL(`/rollbook-unpacked/${name}`, ASSETS).href;
  }

  /** @param {string} role */
  async #read(role) {
    return (await this.#cache)?.match(this.#key(role)).catch(() => undefined);
  }

  /** @param {string} role */
  #import(role) {
    const url = this.#url(role);
    return import(url).catch(async () => {
      await (await fetch(url, { cache: "reload" })).arrayBuffer();
      return import(`${url}#again`); // A worker remembers each import that failed.
    }).catch(unreachable);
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
    const content = await twice(async (cache) => {
      const [decoder, stream] = await Promise.all([
        this.#import("decoder"),
        this.#download(role, cache),
        turn,
      ]);
      return new Response(new decoder.default.XzReadableStream(stream)).arrayBuffer().catch(unreachable);
    });
    if (KEPT.includes(role)) this.#unsaved.set(this.#key(role), content);
    return asFile(content);
  }

  /** @param {string} role @param {RequestCache} cache */
  async #download(role, cache) {
    const response = await fetch(this.#url(role), { cache }).catch(unreachable);
    if (!response.ok || !response.body) throw new Unavailable(response.status);
    let sum = 0;
    /** @type {Transformer<Uint8Array, Uint8Array>} */
    const counter = {
      transform: (chunk, output) => {
        this.#received += chunk.length;
        this.#onProgress(Math.floor(100 * Math.min(1, this.#received / this.#config.size)) / 100);
        sum = checksum(chunk, sum);
        output.enqueue(chunk);
      },
      flush: () => void (this.#isWhole(role, sum) || unreachable()),
    };
    // With no limit on the queue, a file keeps arriving while it waits for the decoder.
    return response.body.pipeThrough(new TransformStream(counter, {}, { highWaterMark: Infinity }));
  }
}
