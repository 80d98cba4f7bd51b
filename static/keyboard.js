// Divides the keyboard between a lab and its page. The page gets exactly the keys that the lab does not use.
//
// A page's shortcuts usually skip form fields by checking `document.activeElement`, but for a field in a
// shadow root that is the host. So the lab stops the propagation of its own keys.

export const TEXT_FIELDS = "textarea, input:not([type=range], [type=checkbox], [type=radio], [type=file]), [contenteditable]";

const NAVIGATION_KEYS = /^(Arrow|Page|Home$|End$)/;
const VERTICAL_KEYS = /^(Arrow(Up|Down)$|Page)/;
const EDITING_SHORTCUTS = /^([acvxyz]|Backspace|Delete|Insert|Home|End|Arrow.*)$/i;
const MODIFIER_KEYS = /^(Shift|Control|Alt|AltGraph|Meta)$/;
const FOCUS_AND_FUNCTION_KEYS = /^(Tab|Escape|F\d+)$/;

/** Whether the browser, or the code editor, acts on this `keydown` within the lab. */
function isUsedByTarget(event, target) {
  const { key, ctrlKey, metaKey, altKey } = event;
  if (event.defaultPrevented || event.isComposing) return true;
  // In the code editor, Escape makes the next Tab move the focus.
  if (FOCUS_AND_FUNCTION_KEYS.test(key)) return key === "Escape" && target.isContentEditable;
  if (MODIFIER_KEYS.test(key)) return false;
  // Windows reports AltGr as Ctrl with Alt.
  if (target.matches(TEXT_FIELDS)) return !(metaKey || (ctrlKey && !altKey)) || EDITING_SHORTCUTS.test(key);
  if (ctrlKey || metaKey || altKey) return false;
  if (target.matches("select, option")) return true;
  if (target.type === "range") return NAVIGATION_KEYS.test(key);
  if (key === " " && target.matches("button, input")) return true;
  if (key === "Enter") return target.matches("button, a");
  return NAVIGATION_KEYS.test(key) && findScrollContainer(target, /Left|Right/.test(key)) !== null;
}

/** The search includes `element`, and stops at a shadow root. */
function findScrollContainer(element, isHorizontal) {
  for (; element; element = element.parentElement) {
    const { overflowX, overflowY } = getComputedStyle(element);
    const excess = isHorizontal ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
    if (excess > 1 && /auto|scroll/.test(isHorizontal ? overflowX : overflowY)) return element;
  }
  return null;
}

/** Scrolls as the key does by default. A form control suppresses that default, even after `blur()`. */
function scrollPage(host, { key, shiftKey }) {
  const container = findScrollContainer(host, false);
  const pageHeight = 0.875 * Math.min(container?.clientHeight ?? Infinity, innerHeight);
  const distances = { ArrowDown: 40, ArrowUp: -40, PageDown: pageHeight, PageUp: -pageHeight, End: 1e7, Home: -1e7 };
  const top = key === " " ? (shiftKey ? -pageHeight : pageHeight) : (distances[key] ?? 0);
  (container?.matches(":not(html, body)") ? container : window).scrollBy({ top });
}

/** The part of the lab's layout that holds `element`. Scrolling within it does not count as leaving it. */
const getSection = (element) => element.closest("#parts > *") ?? element;

function isInViewport(element) {
  const { top, right, bottom, left } = element.getBoundingClientRect();
  const isRendered = element.checkVisibility?.({ checkOpacity: true }) ?? true; // Slides fade out in place.
  return isRendered && bottom > 0 && top < innerHeight && right > 0 && left < innerWidth;
}

const hasUncommittedText = (element) => element?.matches(TEXT_FIELDS) && (element.localName !== "input" || element.value !== element.defaultValue);

/** Whether a key is meant for the page, given that `target` has the focus but is not on screen. */
function isPageKey({ key }, target) {
  // Typing scrolls a text field back into view.
  if (target.matches(TEXT_FIELDS)) return target.localName === "input" && VERTICAL_KEYS.test(key);
  // Tab and then Enter may be quicker than a page's smooth scrolling.
  return key !== "Tab" && !MODIFIER_KEYS.test(key) && (key !== "Enter" || target.id === "plot");
}

/**
 * `onKeyDown(event)` gets each key that is addressed to the lab, and returns whether it used the key.
 * A key for which `isReserved(event)` is true always goes to the page.
 */
export function routeKeys(root, { listen, signal }, { onKeyDown, isReserved }) {
  const isFramed = window !== top;
  const usedCodes = new Set();
  let hiddenSection = null;

  function releaseFocus() {
    root.activeElement?.blur();
    if (isFramed) parent.focus();
  }

  // A key that is sent to a frame never reaches its page, so there the focus must leave before the key comes.
  // Only an observer can tell that a frame's content has been scrolled out of the page around it.
  if (isFramed) {
    let visibleSection = null;
    const observer = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) {
        const wasVisible = target === root.host || target === visibleSection;
        if (target !== root.host) [visibleSection, hiddenSection] = isIntersecting ? [target, null] : [null, target];
        if (wasVisible && !isIntersecting && document.hasFocus() && !hasUncommittedText(root.activeElement)) releaseFocus();
      }
    });
    observer.observe(root.host);
    listen(root, "focusin", ({ target }) => {
      visibleSection = hiddenSection = null;
      observer.disconnect();
      for (const element of [root.host, getSection(target)]) observer.observe(element);
    });
    signal.addEventListener("abort", () => observer.disconnect());
  }

  listen(root, "keydown", (event) => {
    const { target } = event;
    usedCodes.delete(event.code);
    if (!event.key || isReserved(event)) return; // Autofill sends events without a key.
    const section = getSection(target);
    if ((section === hiddenSection || !isInViewport(section)) && isPageKey(event, target)) {
      releaseFocus();
      if (target.matches("input, select") && isUsedByTarget(event, target)) {
        event.preventDefault();
        scrollPage(root.host, event);
      }
    } else if (onKeyDown(event)) {
      usedCodes.add(event.code);
      event.preventDefault();
      event.stopPropagation();
    }
  });

  // These run in the bubble phase, after the code editor has had the event.
  const listenOnBubble = (type, handler) => root.addEventListener(type, handler, { signal });
  listenOnBubble("keydown", (event) => {
    if (!event.key || !root.activeElement || isReserved(event) || !isUsedByTarget(event, event.target)) return;
    usedCodes.add(event.code);
    event.stopPropagation();
  });
  for (const type of ["keypress", "keyup"]) listenOnBubble(type, (event) => usedCodes.has(event.code) && event.stopPropagation());
}
