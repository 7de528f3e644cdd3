// The Web Worker that runs Python. Its first message is the page's config, and the rest are requests.

import { Downloads, Unavailable } from "./downloads.js";

/** @import { Config, Report } from "./python.js" */

const QUIET_MS = 250;
const MAX_SNAPSHOT = 64_000_000;
const WASM_PAGE = 65_536;

/** @param {Report} report */
const post = (report) => self.postMessage(report);

// Python's monotonic clock reads this, and must not run backwards when its memory is restored.
const sinceStart = performance.now.bind(performance);
performance.now = () => performance.timeOrigin + sinceStart();

/** @param {MessageEvent<Config>} event */
self.onmessage = async ({ data: config }) => {
  const downloads = new Downloads(config, (progress) => post({ type: "loading", progress }));
  try {
    await serve(config, downloads);
  } catch (error) {
    if (error instanceof Unavailable) return post(error.report);
    // If something that was saved is to blame, a retry should not meet it again.
    await downloads.forget();
    post({ type: "failed", cause: `The dice could not start in this browser: ${lastLine(error)}` });
  }
};

/** @param {Config} config @param {Downloads} downloads */
async function serve(config, downloads) {
  const { files, snapshot, modules: [{ loadPyodide }, glue] } = await downloads.essentials();
  const pyodide = await withFiles(files, snapshot?.byteLength ?? 0, () =>
    loadPyodide({
      indexURL: "/",
      createPyodideModule: glue.default,
      lockFileContents: config.lock,
      jsglobals: {
        report: (/** @type {string} */ text) => post({ type: "working", text }),
        fetchExtras() {
          try {
            return downloads.extras();
          } catch (error) {
            // Told to the page directly, since a rule could catch the exception and carry on without.
            if (error instanceof Unavailable) post(error.report);
            throw error;
          }
        },
      },
      _makeSnapshot: !snapshot,
      _loadSnapshot: snapshot,
    }));
  pyodide.FS.writeFile("/lib/engine.zip", new Uint8Array(files.engine));
  pyodide.FS.writeFile("/lib/book.zip", new Uint8Array(files.book));
  if (!snapshot) pyodide.runPython("import sys; sys.path.append('/lib/engine.zip')");
  const python = pyodide.pyimport("rollbook_worker");
  python[snapshot ? "unpack" : "start"]("/lib/book.zip");

  const memory = () => pyodide._module.HEAP8.length;
  let saved = false;
  const save = async () => {
    saved = true;
    const worthKeeping = !snapshot && memory() < MAX_SNAPSHOT;
    try {
      if (worthKeeping) python.warm("/lib/engine.zip");
      await downloads.save(worthKeeping ? pyodide.makeMemorySnapshot() : undefined);
    } catch (error) {
      console.warn("The next visit will be slower:", error);
    }
  };
  // Saving waits for a lull, so that it does not hold up the first roll.
  let lull = setTimeout(save, QUIET_MS);

  /** @param {MessageEvent<string>} event */
  self.onmessage = ({ data: request }) => {
    clearTimeout(lull);
    try {
      post({ type: "reply", reply: python.answer(request), memory: memory() });
      if (!saved) lull = setTimeout(save, QUIET_MS);
    } catch (error) {
      post({ type: "crashed", cause: lastLine(error) });
    }
  };
  post({ type: "ready" });
}

/**
 * Run Pyodide's loader on files that are already in memory. It has no option for that: it always fetches
 * its wasm, waits for ever if that does not compile, and makes no room for a snapshot of grown memory.
 * @param {Record<string, ArrayBuffer>} files
 * @param {number} memoryNeeded
 * @param {() => Promise<any>} load
 */
async function withFiles(files, memoryNeeded, load) {
  const { fetch } = self;
  self.fetch = (url) => Promise.resolve(new Response(`${url}`.endsWith(".zip") ? files.stdlib : null));
  try {
    const module = await WebAssembly.compile(files.wasm);
    WebAssembly.instantiateStreaming = async (_, imports) => {
      const instance = await WebAssembly.instantiate(module, imports);
      const memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
      memory.grow(Math.max(0, Math.floor((memoryNeeded - memory.buffer.byteLength) / WASM_PAGE)));
      return { instance, module };
    };
    return await load();
  } finally {
    self.fetch = fetch;
  }
}

/** The end of a Python traceback, or a JavaScript error's message. @param {unknown} error */
function lastLine(error) {
  return String(error).trim().replace(/^[^]*\n/, "");
}
