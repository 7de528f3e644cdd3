// The Web Worker that runs Python. Each message to it is a request.

import { boot } from "./boot.js";
import { Downloads, Unavailable } from "./downloads.js";

/** @import { Config, Report } from "./runner.js" */

const QUIET_MS = 250;
const MAX_SNAPSHOT = 64_000_000;

/** @param {Report} report */
const post = (report) => self.postMessage(report);

// The page's config comes as the worker's name. A message would wait until the theme had finished starting.
start(JSON.parse(self.name));

/** @param {Config} config */
async function start(config) {
  const downloads = new Downloads(config, (progress) => post({ type: "loading", progress }));
  try {
    await serve(config, downloads);
  } catch (error) {
    if (error instanceof Unavailable) return post(error.report);
    // If something that was saved is to blame, a retry should not meet it again.
    if (!config.isSecond) await downloads.forget();
    post({ type: "failed", fault: "browser", cause: lastLine(error) });
  }
}

/** @param {Config} config @param {Downloads} downloads */
async function serve(config, downloads) {
  const interpreter = await downloads.interpreter();
  const { snapshot } = interpreter;
  const jsglobals = {
    report: (/** @type {string} */ text) => post({ type: "working", text }),
    /** @param {string} role */
    fetchPart(role) {
      try {
        post({ type: "downloading" });
        const part = downloads.part(role);
        post({ type: "working" });
        return part;
      } catch (error) {
        // Told to the page directly, since a rule could catch the exception and carry on without.
        if (error instanceof Unavailable) post(error.report);
        throw error;
      }
    },
  };
  const [rules, pyodide] = await Promise.all([
    snapshot ? undefined : downloads.rules(),
    // With a fixed seed, a set has one order for every reader, so a shared roll has one result.
    boot(interpreter, { jsglobals, lockFileContents: config.lock, env: { PYTHONHASHSEED: "0" } }),
  ]);
  const python = pyodide.pyimport("rollbook_worker");
  if (rules) {
    const paths = ["/lib/book", "/lib/engine"];
    paths.forEach((path, index) => pyodide.FS.writeFile(path, new Uint8Array(rules[index])));
    python.start(...paths);
  } else python.restore();

  const memory = () => pyodide._module.HEAP8.length;
  let saved = Boolean(config.isSecond), hasHouseRules = false;
  const save = async () => {
    saved = true;
    try {
      if (snapshot || await downloads.prefetch("later")) {
        while (python.warm_a_little()) await new Promise((resolve) => setTimeout(resolve));
      }
      post({ type: "warm" });
      const worthKeeping = !snapshot && !hasHouseRules && memory() < MAX_SNAPSHOT;
      await downloads.save(worthKeeping ? pyodide.makeMemorySnapshot() : undefined);
    } catch (error) {
      post({ type: "warm" });
      console.warn("The next visit will be slower:", error);
    }
  };
  // Saving waits for a lull, so that it does not hold up the first roll.
  let lull = saved ? undefined : setTimeout(save, QUIET_MS);

  /** @param {MessageEvent<string>} event */
  self.onmessage = ({ data: request }) => {
    clearTimeout(lull);
    hasHouseRules ||= "house" in JSON.parse(request);
    try {
      post({ type: "reply", reply: python.answer(request), memory: memory() });
      if (!saved) lull = setTimeout(save, QUIET_MS);
    } catch (error) {
      post({ type: "crashed", cause: lastLine(error) });
    }
  };
  post({ type: "ready" });
}

/** The end of a Python traceback, or a JavaScript error's message. @param {unknown} error */
function lastLine(error) {
  return String(error).trim().replace(/^[^]*\n/, "");
}
