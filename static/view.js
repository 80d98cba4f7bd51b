// The browser's half of a lab, in a page or in a notebook: it reports events and applies frames.
// py/ui/app.py is the other half.
import { reportEvents } from "./events.js";
import { paint, paintPicture } from "./paint.js";
import { operations, restore } from "./patches.js";

// Less of a panel than this shows only its heading.
const SLIVER = 0.15;

/**
 * Puts a lab in the shadow root `root`. `send(json, buffer)` gets each event; only a file has a buffer.
 * Options: `page`, if the lab is the page's own; `remote`, if frames arrive after `send` has returned.
 * Returns `apply(json, numbers)`, for a frame and its Float64Array, and `close()`.
 */
export function connect(root, send, options = {}) {
  const lab = document.createElement("div");
  root.querySelector(".lab")?.remove();
  root.prepend(lab);
  const listeners = new AbortController();
  const canvases = new Map();
  const look = { pens: {}, font: "", colours: {} };
  const offScreen = new WeakSet();
  let panels = [], measured, timer, numbers, quiet;

  const view = {
    offScreen,
    signal: listeners.signal,
    report(event, ...buffer) {
      if (!listeners.signal.aborted) send(JSON.stringify(event), ...buffer);
    },
    listen(target, kinds, handler) {
      const settings = { signal: listeners.signal, capture: true, passive: false };
      for (const kind of kinds.split(" ")) target.addEventListener(kind, (event) => void (quiet || handler(event)), settings);
    },
    // The events that changing the page sets off are not the user's.
    quietly(action) {
      quiet = true;
      try {
        action();
      } finally {
        quiet = false;
      }
    },
  };
  const { report, listen } = view;
  const byId = (id) => root.getElementById(id);

  function measure() {
    const boxes = {};
    for (const panel of panels) {
      const canvas = panel.querySelector("canvas");
      // A style may hide a panel only because it has nothing in it yet.
      const shown = (panel.firstChild ? panel : panel.parentElement)?.getClientRects().length;
      if (!shown || panel.closest("details:not([open])")) continue;
      const size = canvas ? [panel.clientWidth, panel.clientHeight] : [0, 0];
      boxes[panel.id.slice("panel-".length)] = [...size, !offScreen.has(panel)];
    }
    const event = { type: "measure", panels: boxes, window: [innerWidth, innerHeight], density: devicePixelRatio };
    if (measured === (measured = JSON.stringify(event))) return;
    report(event);
  }
  // Drawing may resize a panel in turn, which is not allowed while its observer is being told.
  const sizes = new ResizeObserver(() => setTimeout(measure));
  const sights = new IntersectionObserver(
    (entries) => {
      for (const { target, intersectionRatio, isIntersecting } of entries) {
        const seen = target === root.host ? isIntersecting : intersectionRatio >= SLIVER;
        offScreen[seen ? "delete" : "add"](target);
      }
      measure();
    },
    { threshold: [0, SLIVER] },
  );

  function readColours() {
    const style = getComputedStyle(lab);
    look.colours = new Proxy({}, { get: (known, name) => (known[name] ??= style.getPropertyValue(`--${name}`).trim()) });
  }

  function save(name, blob) {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  const requests = {
    pens: (pens, font) => Object.assign(look, { pens, font }),
    watch(names) {
      panels = names.map((name) => byId(`panel-${name}`));
      for (const observer of [sizes, sights]) {
        observer.disconnect();
        for (const panel of panels) observer.observe(panel);
      }
      sights.observe(root.host); // Only an observer can tell that a frame has been scrolled out of its page.
      for (const name of canvases.keys()) if (!canvases.get(name).context.canvas.isConnected) canvases.delete(name);
      measured = undefined;
    },
    again(seconds) {
      clearTimeout(timer);
      if (seconds !== null) timer = setTimeout(report, Math.ceil(1000 * seconds), { type: "tick" });
    },
    handled: () => (view.handled = true),
    hold: (holding) => (view.holding = holding),
    focus(id) {
      // Left to itself, a browser centres the element, and takes the plot off a phone's screen.
      byId(id)?.focus({ preventScroll: true });
      byId(id)?.scrollIntoView({ block: "nearest" });
    },
    restore(name) {
      for (const field of root.querySelectorAll(`:is(input, select)[name="${CSS.escape(name)}"]`)) {
        if (field !== view.busy) restore(field);
      }
    },
    // A browser may still fire `change` when the restored field loses the focus, so events.js ignores that.
    discardInput() {
      if (view.busy) restore((view.discarded = view.busy));
      view.busy = null;
    },
    // An iPhone has no full screen, and a browser may refuse it. The lab still fills the window.
    fullscreen(wanted) {
      if (wanted) root.host.requestFullscreen?.().catch(() => {});
      else if (root.host.getRootNode().fullscreenElement === root.host) document.exitFullscreen();
    },
    browse: () => root.querySelector("input[type=file]").click(),
    read({ file } = view) {
      const { name } = file;
      file.arrayBuffer().then((buffer) => report({ type: "open", name }, buffer), () => report({ type: "unreadable", name }));
    },
    submit: (id) => queueMicrotask(() => report({ type: "open", content: byId(id).value })),
    async copy(id) {
      byId(id).select();
      const done = await navigator.clipboard?.writeText(byId(id).value).then(() => true, () => false);
      report({ type: "copied", done: done === true });
    },
    download: (name, type, start, length) => save(name, new Blob([new Uint8Array(numbers.buffer, numbers.byteOffset + start, length)], { type })),
    picture: async (name, size, scale, colours, layers) => save(name, await paintPicture(size, scale, layers, numbers, { ...look, colours })),
    log: (text) => console.error(text),
  };

  function patch([operation, [id, ...places], ...rest]) {
    const element = places.reduce((parent, place) => parent?.children[place], id ? byId(id) : lab);
    if (element) operations[operation](element, rest, view.busy);
    if (element === lab && rest[0] === "data-theme") readColours();
  }

  function repaint([name, place, plan]) {
    if (plan) canvases.set(name, { plan, context: byId(`panel-${name}`).querySelector("canvas").getContext("2d") });
    const known = canvases.get(name);
    paint(known.context, known.plan, numbers, place, look);
  }

  reportEvents(root, view, options);
  readColours();
  listen(window, "resize", measure);
  listen(root, "toggle", measure);
  // A window that moves to another screen is not resized.
  for (const density of [1, 1.5, 2]) listen(matchMedia(`(max-resolution: ${density}dppx)`), "change", measure);
  const recolour = () => (readColours(), report({ type: "recolour" }));
  for (const query of ["(prefers-color-scheme: dark)", "(forced-colors: active)", "print"]) listen(matchMedia(query), "change", recolour);
  listen(root.host, "recolour", recolour);

  return {
    apply(json, buffer) {
      const [patches, paints, asked] = JSON.parse(json);
      const focused = root.activeElement;
      numbers = buffer;
      view.quietly(() => {
        // Canvases go before the panels' words: text on one makes the browser restyle what has changed.
        for (const step of patches) if (!step[1][0]) patch(step);
        paints.forEach(repaint);
        for (const step of patches) if (step[1][0]) patch(step);
        if (focused && focused !== root.activeElement) (byId(focused.id) ?? byId("plot"))?.focus({ preventScroll: true });
        if (view.busy && !view.busy.isConnected) view.busy = null;
        for (const [name, ...rest] of asked) requests[name](...rest);
      });
      numbers = undefined;
      // New elements may have moved the panels. Measuring now redraws them before the browser paints.
      if (patches.some(([operation, [id]]) => !id && operation !== "attribute") || !measured) queueMicrotask(measure);
    },
    close() {
      listeners.abort();
      sizes.disconnect();
      sights.disconnect();
      clearTimeout(timer);
    },
  };
}
