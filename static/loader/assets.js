// Fetches the runtime's files from the site or, in the single file, from the page itself.
// What has arrived is kept, so a retry asks only for the rest.

const inline = (name) => document.querySelector(`script[data-overfitlab-asset="${name}"]`);
export const singleFile = inline("python.bin") !== null;
/** Whether the page has the runtime, or is already downloading it. Then there is no reason to wait. */
export const expected = singleFile || document.querySelector("link[data-overfitlab-preload]") !== null;
export const base = singleFile ? "" : new URL(".", import.meta.url).href;

const NAMES = {
  "pyscript.js": "PyScript",
  "pyodide.js": "Pyodide",
  "emscripten.js": "Pyodide",
  "zstd.js": "the decompressor",
  "python.bin": "Python",
  "stdlib.bin": "Python's library",
  "numpy.bin": "numpy",
  "lab.bin": "the lab's code",
};

const ON_DEMAND_NAMES = {
  "workbook.bin": "the workbook reader",
  "text.bin": "the text reader",
  "code.bin": "the code runtime",
  "sandbox.js": "the code runtime",
  "editor.js": "the editor",
};
const getLabel = (name) => NAMES[name] ?? ON_DEMAND_NAMES[name] ?? `the ${name.split(".")[0]} library`;

export const STALL_MILLISECONDS = 15_000;

const arrived = new Map();
const received = new Map();

/** Called whenever more bytes arrive. */
export const listeners = new Set();

/** How much of start-up's download is done, from 0 to 1, and the name of something still awaited. */
export function progress() {
  let done = 0;
  let total = 0;
  let awaited;
  for (const [name, label] of Object.entries(NAMES)) {
    const { size, sent } = MANIFEST.assets[name];
    const share = Math.min(1, (received.get(name) ?? 0) / size);
    done += sent * share;
    total += sent;
    if (share < 1) awaited ??= label;
  }
  return { fraction: done / total, awaited };
}

function count(name, bytes) {
  received.set(name, bytes);
  for (const listener of listeners) listener();
}

/** One try at getting files. Later tries go past the caches, which may hold the fault. */
export class Attempt {
  #controller = new AbortController();
  #requests = new Map();
  #pendingNames = new Set();
  #onProgress;

  /** `onProgress()` is called whenever bytes arrive or a file is complete. */
  constructor(number, onProgress = () => {}) {
    this.number = number;
    this.#onProgress = onProgress;
  }

  /** The label of a file that has been requested and is not complete. */
  get pendingLabel() {
    return [...this.#pendingNames].map(getLabel)[0];
  }

  get abandoned() {
    return this.#controller.signal.aborted;
  }

  abandon() {
    this.#controller.abort();
  }

  script(name) {
    return this.#once(name, async () => {
      // A browser remembers a failed import for as long as the page lives, so a retry needs a new address.
      const suffix = this.number ? `?attempt=${this.number}` : "";
      const module = await import(singleFile ? await blobAddress(name) : address(name) + suffix);
      count(name, MANIFEST.assets[name].size);
      return module;
    });
  }

  /** The text of a script, for the sandbox. Only the browser's cache keeps it. */
  source(name) {
    return this.#explained(name, () => this.#read(name, () => {}));
  }

  download(name) {
    return this.#once(name, () => this.#read(name, count));
  }

  /** The content of a `.bin` file, which is compressed with Zstandard. */
  async unpacked(name) {
    const [{ ZSTDDecoder }, sent] = await Promise.all([this.script("zstd.js"), this.download(name)]);
    return this.#explained(name, async () => {
      const decoder = new ZSTDDecoder();
      await decoder.init();
      const { whole } = MANIFEST.assets[name];
      const content = decoder.decode(sent, whole);
      if (content.length === whole) return content;
      arrived.delete(name);
      throw fault(`${name} does not decompress`, "The file arrived damaged.");
    });
  }

  async wasm(name) {
    const content = await this.unpacked(name);
    return this.#explained(name, () => WebAssembly.compile(content));
  }

  /** The [path, bytes] pairs of a pack, which scripts/runtime/assets.py describes. */
  async pack(name) {
    const { buffer } = await this.unpacked(name);
    let offset = 4;
    const take = (size) => new Uint8Array(buffer, (offset += size) - size, size);
    const index = JSON.parse(new TextDecoder().decode(take(new DataView(buffer).getUint32(0, true))));
    return index.map(([path, size]) => [path, take(size)]);
  }

  /** Within one try, callers share a request. */
  async #once(name, get) {
    if (!arrived.has(name)) {
      if (!this.#requests.has(name)) this.#requests.set(name, this.#explained(name, get));
      arrived.set(name, await this.#requests.get(name));
    }
    return arrived.get(name);
  }

  async #explained(name, get) {
    this.#pendingNames.add(name);
    try {
      return await get();
    } catch (cause) {
      const what = getLabel(name);
      if (cause instanceof WebAssembly.CompileError) {
        throw new Error(`This browser could not compile ${what}. It may be too old, or the page may forbid WebAssembly.`, { cause });
      }
      const advice = cause.advice ?? "Check your connection.";
      throw new Error(`Could not download ${what}. ${advice}`, { cause });
    } finally {
      this.#pendingNames.delete(name);
      this.#onProgress();
    }
  }

  async #read(name, tell) {
    const bytes = new Uint8Array(MANIFEST.assets[name].size);
    const reader = (await this.#fetch(name)).body.getReader();
    let size = 0;
    for (let chunk; (chunk = (await reader.read()).value); tell(name, (size += chunk.length))) {
      if (size + chunk.length <= bytes.length) bytes.set(chunk, size);
      this.#onProgress();
    }
    if (size !== bytes.length) throw fault(`${name} has ${size} bytes`, "The file arrived incomplete.");
    return bytes;
  }

  async #fetch(name) {
    if (singleFile) return new Response(embedded(name));
    const cache = this.number ? "reload" : "default";
    const response = await fetch(address(name), { cache, signal: this.#controller.signal });
    if (response.ok) return response;
    const update = response.status === 404 ? " If the site has been updated, reload the page." : "";
    throw fault(response.url, `The server answered ${response.status}.${update}`);
  }
}

let failureCount = 0;

/**
 * Resolves to `request(attempt)`, for files that start-up does not need. A download may take any time, but
 * is rejected after `STALL_MILLISECONDS` without progress. After a failure, later calls bypass the caches.
 */
export function downloadOnDemand(request) {
  let timer, attempt;
  return new Promise((resolve, reject) => {
    function restartTimer() {
      clearTimeout(timer);
      if (attempt.abandoned) return;
      timer = setTimeout(() => {
        reject(new Error(`The download of ${attempt.pendingLabel} has stalled. Check your connection, and try again.`));
      }, STALL_MILLISECONDS);
    }
    attempt = new Attempt(failureCount, restartTimer);
    restartTimer();
    request(attempt).then(resolve, reject);
  })
    .catch((error) => {
      failureCount += 1;
      throw error;
    })
    .finally(() => {
      attempt.abandon();
      clearTimeout(timer);
    });
}

const address = (name) => base + MANIFEST.assets[name].path;
const fault = (message, advice) => Object.assign(new Error(message), { advice });

/** A file as a server would send it. The page holds each in Ascii85, and gzips the scripts. */
function embedded(name) {
  const { body } = new Response(fromAscii85(inline(name).textContent));
  return name.endsWith(".bin") ? body : body.pipeThrough(new DecompressionStream("gzip"));
}

/** Five characters from ! to u spell four bytes. The last group may be short. */
function fromAscii85(text) {
  const digits = new TextEncoder().encode(`${text}uuuu`);
  const words = new DataView(new ArrayBuffer(Math.ceil(text.length / 5) * 4));
  for (let at = 0; at < text.length; at += 5) {
    let word = 0;
    for (let n = at; n < at + 5; n++) word = word * 85 + digits[n] - 33;
    words.setUint32((at / 5) * 4, word);
  }
  return new Uint8Array(words.buffer, 0, Math.floor((text.length * 4) / 5));
}

async function blobAddress(name) {
  const response = new Response(embedded(name), { headers: { "content-type": "text/javascript" } });
  return URL.createObjectURL(await response.blob());
}
