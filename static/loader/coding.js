// Fetches what a user's own model needs, none of which a first visit downloads.
import { downloadOnDemand } from "./assets.js";

export const loadScript = (name) => downloadOnDemand((attempt) => attempt.script(name));

/** All that static/sandbox/worker.js needs. The page fetches it, since the sandbox can fetch nothing. */
export const sandboxFiles = () =>
  downloadOnDemand(async (attempt) => {
    const [loader, emscripten, wasm, stdlib, ...packs] = await Promise.all([
      ...["pyodide.js", "emscripten.js"].map((name) => attempt.source(name)),
      attempt.unpacked("python.bin"),
      ...["stdlib", "numpy", "lab", "code"].map((name) => attempt.pack(`${name}.bin`)),
    ]);
    return { loader, emscripten, wasm, stdlib, packs, lock: MANIFEST.lock };
  });

/** Where a lab with the attribute `keep` has its reader's code, in session storage. */
export const keptKey = (lab) => `overfitlab code ${location.pathname} ${lab.id}`;

export function hasKeptCode(lab) {
  try {
    return lab.hasAttribute("keep") && keptKey(lab) in sessionStorage;
  } catch {
    return false; // Storage may be denied.
  }
}
