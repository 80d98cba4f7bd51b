// The page's address, for a lab that keeps its work there. It is guarded from before Python arrives.
//
// A jump to a heading makes a new entry in the browser's history. Entries that differ only by such jumps
// carry the same tag, so that going Back or Forward among them scrolls the page and leaves the lab alone.
// The entry that the page starts on is tagged too, with or without a lab in its hash.

// Safari allows 100 changes of address in 30 seconds. These numbers allow 90.
const BURST = 30;
const INTERVAL_MILLISECONDS = 500;
const RETRY_MILLISECONDS = 2000;

const namesLab = (hash) => hash.includes("=");
const newTag = () => Math.random().toString(36).slice(2);
// A jump may have replaced the link even before this script ran.
let requested = new URL(performance.getEntriesByType("navigation")[0]?.name ?? location.href, location.href).hash;

// An entry cannot be rewritten once the user has left it, so its latest hash waits in session storage.
function saveLatestHash(tag, hash) {
  try {
    sessionStorage.setItem(`overfitlab entry ${tag}`, hash);
  } catch {} // Where storage is denied, the entry's own hash applies.
}

function takeLatestHash(tag) {
  try {
    const hash = sessionStorage.getItem(`overfitlab entry ${tag}`);
    sessionStorage.removeItem(`overfitlab entry ${tag}`);
    return hash;
  } catch {
    return null;
  }
}

export class AddressBar {
  /** The hash that names the lab, or "" for the lab that the page starts with. */
  hash = "";
  /** What the address is to show. It lags behind `hash` while that is deferred. */
  #displayHash = "";
  #opened;
  #tag = history.state?.overfitlab ?? newTag();
  #seen = location.hash;
  #untagged;
  #busyUntil = 0;
  #timer;
  #listeners = new AbortController();

  /** `opened` is called when the user goes to the address of another lab. */
  constructor(opened) {
    this.#opened = opened;
    if (namesLab(location.hash)) this.#displayHash = location.hash;
    else if (namesLab(requested)) this.#displayHash = this.#untagged = requested;
    requested = "";
    this.hash = takeLatestHash(this.#tag) ?? this.#displayHash;
    const { signal } = this.#listeners;
    addEventListener("hashchange", () => this.#arrive(), { signal });
    for (const kind of ["pagehide", "visibilitychange", "blur"]) addEventListener(kind, () => this.flush(), { signal });
    this.flush();
  }

  /** Shows `hash` at once, or shortly if there have been many changes. */
  write(hash) {
    this.hash = this.#displayHash = hash;
    this.#scheduleFlush();
  }

  /** Assigns `hash` to this history entry without showing it, because its data is not in storage yet. */
  defer(hash) {
    this.hash = hash;
  }

  #scheduleFlush() {
    const wait = this.#busyUntil - performance.now() - BURST * INTERVAL_MILLISECONDS;
    if (wait <= 0) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), wait);
  }

  /** Brings the address up to date now, and says whether that took. A browser may refuse without a word. */
  flush() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (location.hash !== this.#seen) this.#arrive();
    const hash = this.#displayHash || location.hash;
    const shown = () => location.hash === hash && history.state?.overfitlab === this.#tag;
    const isSaved = () => !this.hash || (shown() && this.hash === hash);
    if (shown()) return isSaved();
    this.#busyUntil = Math.max(this.#busyUntil, performance.now()) + INTERVAL_MILLISECONDS;
    try {
      history.replaceState({ ...history.state, overfitlab: this.#tag }, "", location.href.split("#")[0] + hash);
    } catch {} // The check below covers both kinds of refusal.
    this.#seen = location.hash;
    if (!shown()) this.#timer ??= setTimeout(() => this.flush(), RETRY_MILLISECONDS);
    return isSaved();
  }

  close() {
    this.flush();
    clearTimeout(this.#timer);
    this.#listeners.abort();
  }

  #arrive() {
    if (location.hash === this.#seen) return;
    const hash = (this.#seen = location.hash);
    const tag = history.state?.overfitlab;
    if (!tag && hash === this.#untagged) this.#untagged = undefined;
    else if (tag ? tag !== this.#tag : namesLab(hash)) {
      saveLatestHash(this.#tag, this.hash);
      this.#tag = tag ?? newTag();
      this.#displayHash = namesLab(hash) ? hash : "";
      this.hash = takeLatestHash(this.#tag) ?? this.#displayHash;
      this.#opened();
    }
    this.#scheduleFlush();
  }
}
