// The life of one <overfit-lab>: waiting to be seen, loading, and handing its shadow root to Python.
import { connect } from "../view.js";
import widgetStyles from "../widget.css";
import { AddressBar } from "./address.js";
import { STALL_MILLISECONDS, base } from "./assets.js";
import { hasKeptCode, keptKey, loadScript, sandboxFiles } from "./coding.js";
import { rememberFields } from "./handover.js";
import loaderStyles from "./loader.css";
import { followPhrase } from "./phrases.js";
import { lastLine, load, start, status, watchers } from "./python.js";
import { forget, suit } from "./surroundings.js";

// The element sets these itself.
const OWN_ATTRIBUTES = ["state", "style", "around", "docked", "elsewhere"];
const host = { connect, base, keptKey, load, loadScript, sandboxFiles };
let sheet;

export class OverfitLab extends HTMLElement {
  #widget = null;
  #savedWork;
  #savedAttributes;
  #pendingFields;
  #notice;
  #address;
  #nearby = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.#wake(), {
    rootMargin: "400px",
  });
  #attributes = new MutationObserver((records) => this.#forward(records));
  #watcher = (status) => this.#show(status);

  constructor() {
    super();
    const root = this.shadowRoot ?? this.attachShadow({ mode: "open" });
    // An older browser leaves a prerendered figure in its template.
    const unused = this.querySelector(":scope > template[shadowrootmode]");
    if (unused) root.append(unused.content);
    if (!root.querySelector(".lab")) root.append(create("slot", { className: "fallback" }));
    const styles = loaderStyles + widgetStyles;
    if (root.adoptedStyleSheets) {
      if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(styles);
      root.adoptedStyleSheets = [sheet];
      for (const early of root.querySelectorAll("[data-first-paint]")) early.remove();
    } else {
      root.append(create("style", { textContent: styles }));
    }
  }

  /** The results object as plain data, or null until the widget is ready. */
  get results() {
    this.#forward(this.#attributes.takeRecords());
    return this.#widget && JSON.parse(this.#widget.results_json());
  }

  /** Starts again from the attributes, overridden by `fields`, which are spelt as in a link. */
  configure(fields) {
    this.#pendingFields = this.#widget ? undefined : fields;
    if (this.#widget) this.#widget.configure(fields);
    else if (this.isConnected) this.#wake();
  }

  connectedCallback() {
    this.setAttribute("state", "loading");
    this.#address = this.hasAttribute("link") ? new AddressBar(() => this.#follow()) : undefined;
    document.addEventListener("click", followPhrase, true);
    // A still figure would show the author's code in place of the reader's, for instance in print.
    if (this.#savedWork === undefined && !hasKeptCode(this)) this.#nearby.observe(this);
    else this.#wake();
  }

  disconnectedCallback() {
    forget(this);
    this.#address?.close();
    this.#nearby.disconnect();
    watchers.delete(this.#watcher);
    this.#forward(this.#attributes.takeRecords());
    this.#attributes.disconnect();
    const widget = this.#widget;
    if (!widget) return;
    this.#widget = null;
    this.setAttribute("state", "loading");
    this.#savedAttributes = this.#readAttributes();
    // With the $, this is the Python method. Without, it is the proxy's own, which lets go of the object.
    this.#savedWork = widget.$destroy();
    widget.destroy();
  }

  #follow() {
    // Back and Forward lead to entries that the lab has tagged, and restore their own scroll.
    if (!history.state?.overfitlab) this.scrollIntoView({ block: "nearest" });
    if (watchers.has(this.#watcher)) this.#show(status);
    else this.#widget?.address_changed();
  }

  #readAttributes() {
    return new Map([...this.attributes].map(({ name, value }) => [name, value]));
  }

  #wake() {
    this.#nearby.disconnect();
    suit(this);
    watchers.add(this.#watcher);
    this.#show(status);
    start();
  }

  #show(status) {
    if (status.mount) return this.#mount(status.mount);
    this.#notice ??= createNotice();
    // In a still lab with a header, it stands in for controls that cannot work yet.
    const frame = !status.failed && !this.hasAttribute("elsewhere") && this.shadowRoot.querySelector(".still #header")?.parentNode;
    const place = frame || this.shadowRoot;
    if (this.#notice.parentNode !== place) place.append(this.#notice);
    const [text, bar, button] = this.#notice.children;
    text.textContent = status.message;
    // Only a failure is announced: a screen reader need not read out every percentage.
    text.setAttribute("role", status.failed ? "alert" : "none");
    bar.hidden = Boolean(status.failed);
    bar.value = status.fraction ?? 0;
    button.hidden = !status.retry;
    button.onclick = status.retry;
    this.setAttribute("state", status.failed ? "failed" : "loading");
  }

  #mount(mount) {
    watchers.delete(this.#watcher);
    if (this.released) return void this.released.then(() => this.isConnected && !this.#widget && this.#mount(mount));
    const handOver = rememberFields(this.shadowRoot);
    try {
      this.#widget = mount(this, host, this.#address, this.#savedWork);
    } catch (error) {
      console.error(error);
      const message = `The lab could not start: ${lastLine(error)}`;
      return this.#show({ failed: true, message, retry: () => this.#mount(mount) });
    }
    this.#notice?.remove();
    this.#notice = undefined;
    for (const early of this.shadowRoot.querySelectorAll("slot.fallback, #levels")) early.remove();
    if (!this.hasAttribute("elsewhere") && this.#pendingFields === undefined) handOver();
    this.removeAttribute("elsewhere");
    this.#attributes.observe(this, { attributes: true });
    if (this.#savedAttributes) {
      // Saved work outranks attributes, except those that changed while the element was out of the page.
      const [then, now] = [this.#savedAttributes, this.#readAttributes()];
      this.#tell([...then.keys(), ...now.keys()].filter((name) => then.get(name) !== now.get(name)));
    }
    if (this.#pendingFields !== undefined) this.configure(this.#pendingFields);
    this.#announce(this.#widget);
  }

  /** A widget whose first data is still on its way is ready when that arrives, fails or stalls. */
  async #announce(widget) {
    const { opening } = widget;
    if (opening) {
      this.setAttribute("state", "loading");
      const patience = new Promise((resolve) => setTimeout(resolve, STALL_MILLISECONDS));
      await Promise.race([opening, patience]).catch(() => {}); // The widget reports its own faults.
    }
    if (this.#widget === widget) this.setAttribute("state", "ready");
  }

  #forward(records) {
    this.#tell(records.map((record) => record.attributeName));
  }

  #tell(names) {
    for (const name of new Set(names)) {
      // Python sees undefined as None, and null as something else.
      if (!OWN_ATTRIBUTES.includes(name)) this.#widget?.attribute_changed(name, this.getAttribute(name) ?? undefined);
    }
  }
}

const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

function createNotice() {
  const notice = create("div", { className: "loader" });
  const bar = create("progress");
  bar.setAttribute("aria-label", "Loading Python");
  notice.append(create("span"), bar, create("button", { type: "button", textContent: "Retry" }));
  return notice;
}
