// Reports what the user does, as the plain events that py/ui/events.py answers.
import { TEXT_FIELDS, routeKeys } from "./keyboard.js";

/** The share of an element's height, or of the window's if that is less, that is scrolled into view. */
function shareInView(element) {
  const { top, bottom, height } = element.getBoundingClientRect();
  return (Math.min(bottom, innerHeight) - Math.max(top, 0)) / Math.min(height, innerHeight);
}

const valueOf = (field) => (field.type === "checkbox" ? (field.checked ? "on" : "off") : field.value);
const describe = (field) => ({
  name: field.name,
  value: valueOf(field),
  // A text area can hold much work, so Escape leaves it alone.
  edited: field.localName === "input" && field.value !== field.defaultValue,
});

/** `view` is what static/view.js shares: `report`, `listen`, `signal`, `quietly` and the state of the user's input. */
export function reportEvents(root, view, { page, remote }) {
  const { report, listen } = view;
  const { host } = root;
  const onPlot = (kinds, handler) => listen(root, kinds, (event) => event.target.id === "plot" && handler(event));

  onPlot("pointerdown", (event) => {
    if (event.button) return;
    const { pointerId: pointer, pointerType: device, shiftKey: shift, offsetX: x, offsetY: y } = event;
    const { busy } = view;
    view.busy = null;
    view.quietly(() => busy?.blur());
    try {
      event.target.setPointerCapture(pointer);
    } catch {} // The pointer may already be gone.
    report({ type: "down", pointer, device, shift, x, y, field: busy?.name && describe(busy) });
  });
  onPlot("pointermove", ({ pointerId: pointer, pointerType: device, offsetX: x, offsetY: y }) =>
    report({ type: "move", pointer, device, x, y }),
  );
  listen(root, "pointerup lostpointercapture", (event) => report({ type: "up", pointer: event.pointerId }));
  onPlot("pointercancel", (event) => report({ type: "cancel", pointer: event.pointerId }));
  // From afar, the request to hold the page still comes after the touch has begun.
  onPlot(`touchstart contextmenu${remote ? " touchmove" : ""}`, (event) => {
    if (view.holding && event.cancelable) event.preventDefault();
  });

  // A slide show takes a horizontal drag for a swipe, unless it never sees the movement.
  for (const type of ["pointermove", "touchmove"]) {
    const isDrag = ({ target }) => view.holding || target.type === "range";
    root.addEventListener(type, (event) => isDrag(event) && event.stopPropagation(), { signal: view.signal, passive: true });
  }

  listen(root, "click", ({ target, detail: clicks, offsetX: x, offsetY: y }) => {
    const button = target.closest("[data-do]");
    const panel = target.localName === "canvas" && target.closest("[id^=panel-]");
    if (panel) report({ type: "pick", panel: panel.id.slice("panel-".length), clicks, x, y });
    else if (button && button.getAttribute("aria-disabled") !== "true") {
      report({ type: "click", does: button.dataset.do, label: button.textContent, clicks });
    }
  });

  listen(root, "input", ({ target }) => {
    const slider = target.type === "range";
    view.discarded = null;
    if (!target.name || !(slider || target.matches(TEXT_FIELDS))) return;
    if (remote || !slider) view.busy = target;
    report({ type: "input", name: target.name, value: target.value, slider });
  });
  listen(root, "change", ({ target }) => {
    view.busy = null;
    if (target.type === "file") {
      offer(target.files[0]);
      target.value = "";
    } else if (target.name && target !== view.discarded) report({ type: "change", ...describe(target) });
  });
  listen(root, "pointerup pointercancel touchend focusout", ({ type, target }) => {
    if (target === view.busy && (type === "focusout" || target.type === "range")) view.busy = null;
    if (target.type === "range") report({ type: "release", name: target.name });
  });

  routeKeys(root, view, {
    // These run a notebook's cell.
    isReserved: (event) => remote && event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey),
    onKeyDown(event) {
      const { key, target, shiftKey: shift } = event;
      const [control, plot, typing] = [event.ctrlKey || event.metaKey, target.id === "plot", target.matches(TEXT_FIELDS)];
      if (event.altKey || event.isComposing || (typing && key !== "Escape" && key !== "Enter")) return false;
      if (target.localName === "input" && typing) view.busy = null;
      // From afar the answer comes too late, so the plot claims its keys unasked.
      view.handled = remote && (control ? !typing && /^[zy]$/i.test(key) : plot && !/^(Tab|Escape|F\d+)$/.test(key));
      report({ type: "key", key, shift, control, plot, field: typing && describe(target) });
      return view.handled;
    },
  });
  listen(document, "keydown", (event) => {
    if (event.key === "Escape" && !event.composedPath().includes(host)) report({ type: "leave" });
  });
  listen(host, "fullscreenchange", () => document.fullscreenElement || report({ type: "leave" }));

  function offer(file) {
    if (file) report({ type: "file", name: (view.file = file).name, size: file.size });
  }
  listen(root, "dragover drop", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") offer(event.dataTransfer.files[0]);
  });
  // The page's own lab takes a paste from anywhere, while it is in sight. Any other leaves its page alone.
  listen(page ? document : root, "paste", (event) => {
    const inSight = shareInView(host) > 1 / 3 && (window === top || !view.offScreen.has(host));
    const another = event.target.localName === host.localName && page && event.target !== host;
    if (!inSight || another || event.composedPath()[0].closest?.(TEXT_FIELDS)) return;
    const content = event.clipboardData.getData("text/plain");
    if (!content) return offer(event.clipboardData.files[0]);
    event.preventDefault();
    report({ type: "open", content });
  });
}
