// Starts the page's one Python interpreter under PyScript, and tells the widgets how that is going.
import { Attempt, STALL_MILLISECONDS, base, downloadOnDemand, listeners, progress, singleFile } from "./assets.js";
import { install, startPython } from "./interpreter.js";

const PROGRESS_MILLISECONDS = 200;
const ENTRY = "overfitlab.browser.widget";

/** Each is called with `status` when it changes. */
export const watchers = new Set();
/** `message` and `fraction` while loading; then `mount` when ready, or `failed` and `retry` if not. */
export let status = { message: "Loading Python", fraction: 0 };

const libraries = new Map();
let attempt;
let stallTimer;
let progressTimer;
let starting;
let pyodide;
let scriptDone;
let handOver;
const handedOver = new Promise((resolve) => (handOver = resolve));

/** What PyScript calls to get its interpreter. It cannot retry, so it waits for the attempt that succeeds. */
export const loadPyodide = () => handedOver;

export function start() {
  if (attempt) return;
  const supported = "DecompressionStream" in globalThis && globalThis.WebAssembly?.Tag;
  if (!supported) {
    report({ failed: true, message: "This browser is too old to run the lab, so the figure stays still." });
  } else if (Symbol.for("@pyscript/core") in globalThis) {
    report({ failed: true, message: "This page runs its own PyScript. Embed the lab in an iframe instead." });
  } else {
    listeners.add(downloading);
    addEventListener("online", () => status.retry?.());
    retry();
  }
}

/** Makes the packages that pyscript.toml lists under `on_demand` importable. */
export function load(name) {
  if (!libraries.has(name)) {
    const loading = downloadOnDemand((download) => download.pack(`${name}.bin`)).then((files) => {
      install(pyodide.FS, files);
      pyodide.runPython("__import__('sys').path_importer_cache.clear()");
    });
    libraries.set(name, loading);
    loading.catch(() => libraries.delete(name));
  }
  return libraries.get(name);
}

async function report(next) {
  status = next;
  for (const watcher of watchers) {
    watcher(status);
    // Mounting takes a while, so the first widget gets to answer the pointer before the next begins.
    if (status.mount) await new Promise((resolve) => setTimeout(resolve));
  }
}

/** A stall is reported but not cut short: if the bytes come after all, loading carries on. */
function downloading() {
  if (attempt.abandoned) return;
  clearTimeout(stallTimer);
  stallTimer = setTimeout(() => {
    const { awaited } = progress();
    report({ failed: true, message: awaited ? `The download of ${awaited} has stalled.` : "Python has not started. If that lasts, reload the page.", retry });
  }, STALL_MILLISECONDS);
  // Repainting for every chunk would slow the start.
  progressTimer ??= setTimeout(showProgress, PROGRESS_MILLISECONDS);
}

function showProgress() {
  progressTimer = undefined;
  if (attempt.abandoned) return;
  const { fraction, awaited } = progress();
  report({ message: awaited ? `Loading Python: ${Math.floor(100 * fraction)}%` : "Starting Python", fraction });
}

async function retry() {
  attempt?.abandon();
  const current = (attempt = new Attempt(attempt ? attempt.number + 1 : 0));
  showProgress();
  downloading();
  let outcome;
  try {
    outcome = { mount: await boot(current) };
  } catch (error) {
    if (!current.abandoned) console.warn(error, error.cause ?? "");
    const message = error.cause ? error.message : `Python could not start: ${lastLine(error)}`;
    outcome = { failed: true, message, retry };
  }
  if (current.abandoned) return;
  current.abandon();
  clearTimeout(stallTimer);
  await report(outcome);
  // What start-up made lives as long as the page, so later collections need not look through it.
  pyodide?.runPython("import gc; gc.freeze(); gc.enable()");
}

export const lastLine = (error) => String(error?.message ?? error).trim().split("\n").pop();

async function boot(attempt) {
  // Each download waits for those that are needed sooner, so that Python works while the rest arrives.
  const first = Promise.all([attempt.download("python.bin"), attempt.download("stdlib.bin")]);
  const numpy = first.then(() => attempt.download("numpy.bin"));
  const lab = numpy.then(() => attempt.download("lab.bin"));
  const script = addScript();
  await Promise.all([startUp(attempt, numpy, lab), lab, attempt.script("pyscript.js")]);
  handOver(pyodide);
  await script;
  performance.mark("overfitlab:imported");
  // PyScript only logs an exception. Asking for the module again raises it here.
  return pyodide.pyimport(ENTRY).mount;
}

async function startUp(attempt, numpy, lab) {
  pyodide = await (starting ?? startInterpreter(attempt));
  await numpy;
  install(pyodide.FS, await attempt.pack("numpy.bin"));
  pyodide.runPython("import numpy");
  performance.mark("overfitlab:numpy");
  await lab;
  install(pyodide.FS, await attempt.pack("lab.bin"));
}

async function startInterpreter(attempt) {
  const [loader, emscripten, module, files] = await Promise.all([
    attempt.script("pyodide.js"),
    attempt.script("emscripten.js"),
    attempt.wasm("python.bin"),
    attempt.pack("stdlib.bin"),
  ]);
  performance.mark("overfitlab:downloaded");
  const options = { indexURL: base || "file:///", lockFileContents: MANIFEST.lock };
  // A retry for the sake of another file may come while Python is starting, and must not start a second one.
  starting ??= startPython(loader, emscripten, module, files, options);
  starting.catch(() => (starting = undefined));
  const started = await starting;
  performance.mark("overfitlab:interpreter");
  return started;
}

/** Adds the script that PyScript runs, and leaves nothing in the page once it has run. */
function addScript() {
  return (scriptDone ??= new Promise((resolve) => {
    const script = document.createElement("script");
    // The single file's import map leads from this address back to this module.
    const site = singleFile ? location.href : import.meta.url;
    const named = new URL(MANIFEST.config.interpreter, site).href;
    const interpreter = !singleFile && named === `${base}embed.js` ? site : named;
    const config = JSON.stringify({ ...MANIFEST.config, interpreter });
    // PyScript loads its plugins for MicroPython too, unless that has a configuration which says not to.
    const microPython = Object.assign(document.createElement("mpy-config"), { textContent: config });
    script.type = "py";
    script.setAttribute("async", "false");
    script.setAttribute("config", config);
    script.textContent = `import ${ENTRY}`;
    script.addEventListener("py:done", () => {
      for (const element of [script.target, script, microPython]) element.remove();
      resolve();
    });
    document.head.append(microPython, script);
  }));
}
