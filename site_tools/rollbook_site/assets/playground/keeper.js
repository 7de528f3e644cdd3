// A worker that stands between the page and the sandbox. It fetches what the sandbox cannot, and passes on one
// checked reply for each request. Whatever else the sandbox sends takes this thread's time, and not the page's.

import { Downloads } from "../python/downloads.js";
import { checked } from "./checking.js";

const MAX_MEMORY = 200_000_000;
const PROGRESS_MS = 1000;

const config = JSON.parse(self.name);
const { port1: port, port2: theirs } = new MessageChannel();
let isAsked = false;
let progressAt = 0;

/** @param {unknown} cause */
function fail(cause) {
  port.close();
  self.postMessage({ failed: `The playground stopped: ${String(cause).slice(-500)}` });
}

/**
 * A frame with no origin can start only a classic worker, whose address is no base for another.
 * @param {string} name
 * @param {string} module One of Pyodide's.
 */
function asClassic(name, module) {
  const body = module.replaceAll(/import\.meta\.url/g, "location")
    .replace(/\bexport(?: default (\w+)|\s*\{\s*(\w+) as loadPyodide[^}]*\})/, "return $1$2");
  return `self.${name} = ((location) => {"use strict";\n${body}\n})("memory://sandbox/");\n`;
}

async function start() {
  const own = fetch(new URL("inmate.js", import.meta.url)).then((file) => file.text());
  // It is never given the saved memory of the book's worker, which has seen the reader's characters.
  const { loader, glue, files } = await new Downloads(config, () => {}).asBytes();
  // Pyodide refuses to start where this works, and trying it would put an error in the console.
  const script = `self.importScripts = undefined;\n${asClassic("loadPyodide", loader)}${
    asClassic("glue", glue)
  }`;
  self.postMessage({ script: script + await own }, { transfer: [theirs] });
  port.postMessage({ files, lock: config.lock }, Object.values(files));
  port.onmessage = ({ data }) => {
    if (data !== "ready") return fail(data);
    port.onmessage = listen;
    self.postMessage({ ready: true });
  };
}

/** From here on, nothing that it says is trusted. @param {MessageEvent} event */
function listen({ data }) {
  if (!isAsked) return fail("It spoke out of turn.");
  if (data === "working") {
    if (performance.now() < progressAt + PROGRESS_MS) return;
    progressAt = performance.now();
    return self.postMessage({ working: true });
  }
  isAsked = false;
  try {
    self.postMessage({ reply: checked(data.reply), isSpent: !(data.memory < MAX_MEMORY) });
  } catch (error) {
    fail(typeof data === "string" ? data : error);
  }
}

self.onmessage = ({ data: request }) => {
  isAsked = true;
  port.postMessage(request);
};
start().catch(fail);
