// The worker inside the sandbox: the book's Python, started afresh from files that the keeper hands it.

import { boot } from "../python/boot.js";

/** The keeper puts Pyodide's two scripts in front of this one. */
const { loadPyodide, glue } = /** @type {any} */ (self);

const MOST_BYTES = 600_000_000;
const WASM_PAGE = 65_536;

// More workers would have more memory and more cores.
Reflect.deleteProperty(self, "Worker");

// Python then raises MemoryError, long before the browser would close the tab.
const { grow } = WebAssembly.Memory.prototype;
WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
  if (this.buffer.byteLength + pages * WASM_PAGE > MOST_BYTES) {
    throw new RangeError("The playground has no more memory.");
  }
  return grow.call(this, pages);
};

/** @param {MessagePort} port @param {{files: Record<string, ArrayBuffer>, lock: object}} given */
async function serve(port, { files, lock }) {
  let isReady = false;
  const jsglobals = {
    report: () => isReady && port.postMessage("working"),
    fetchPart: (/** @type {string} */ role) => files[role],
  };
  const wasm = await WebAssembly.compile(files.wasm), quiet = () => {};
  const pyodide = await boot(
    { stdlib: files.stdlib, wasm, snapshot: undefined, loadPyodide, glue },
    { jsglobals, lockFileContents: lock, env: { PYTHONHASHSEED: "0" }, stdout: quiet, stderr: quiet },
  );
  const python = pyodide.pyimport("rollbook_worker");
  for (const role of ["book", "engine"]) pyodide.FS.writeFile(`/lib/${role}`, new Uint8Array(files[role]));
  python.start("/lib/book", "/lib/engine");
  // A first answer takes far longer than the rest, and would be taken for a rule that does not end.
  python.answer(JSON.stringify({ ask: "playground", spec: {}, want: "view" }));
  isReady = true;
  port.onmessage = ({ data: request }) => {
    try {
      port.postMessage({ reply: python.answer(request), memory: pyodide._module.HEAP8.length });
    } catch (error) {
      port.postMessage(String(error));
    }
  };
  port.postMessage("ready");
}

self.onmessage = ({ ports: [port] }) => {
  port.onmessage = ({ data }) => serve(port, data).catch((error) => port.postMessage(String(error)));
};
