// Runs one Python script in Pyodide under Deno. The current folder holds both, and is mounted as /job.

/** @type {{script: string, env: Record<string, string>, packages: string[]}} */
const job = JSON.parse(Deno.args[0]);
const { loadPyodide } = await import(new URL("pyodide.mjs", import.meta.url).href);

const pyodide = await loadPyodide({
  indexURL: Deno.cwd(),
  env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", ...job.env },
  // What worker.js gives to rollbook_worker.py in the browser.
  jsglobals: { report() {}, fetchPart: (/** @type {string} */ part) => Deno.readFileSync(`${part}.bin`) },
});

/** @param {string} root @param {string} path */
function mount(root, path) {
  pyodide.FS.mkdirTree(path);
  pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root }, path);
}

mount(Deno.cwd(), "/job");
job.packages.forEach((folder, index) => mount(folder, `/packages/${index}`));
pyodide.FS.chdir("/job");
try {
  pyodide.runPython(Deno.readTextFileSync(job.script), { filename: job.script });
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  Deno.exit(1);
}
