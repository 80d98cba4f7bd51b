// Written into the site's pages. Each still figure but the first comes in a <noscript>, which a browser that runs
// scripts reads as mere text. This shows one when it comes near, or is to be printed.
(function () {
  "use strict";
  const labs = () => [...document.getElementsByTagName("overfit-lab")];

  function show(lab) {
    const holder = lab.querySelector(":scope > noscript");
    holder?.remove();
    if (!holder || lab.shadowRoot?.querySelector(".lab")) return;
    const root = lab.shadowRoot ?? lab.attachShadow({ mode: "open" });
    const { content } = Object.assign(document.createElement("template"), { innerHTML: holder.textContent });
    root.prepend(content.querySelector("template").content);
    root.querySelector("slot.fallback")?.remove();
    if (root.adoptedStyleSheets?.length) root.querySelector("[data-first-paint]").remove();
  }

  const nearby = new IntersectionObserver(
    (entries) => entries.forEach(({ isIntersecting, target }) => isIntersecting && show(target)),
    { rootMargin: "100%" },
  );
  // On a slow link the page arrives bit by bit. A lab is whole once something follows it.
  const watch = () => labs().forEach((lab) => lab.nextSibling && nearby.observe(lab));
  const parsing = new MutationObserver(watch);
  parsing.observe(document, { childList: true, subtree: true });
  document.addEventListener("readystatechange", () => (watch(), parsing.disconnect()), { once: true });
  addEventListener("beforeprint", () => labs().forEach(show));
})();
