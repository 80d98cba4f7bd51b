"""Whether long use, with changes of model and runs of code, grows the page's memory."""

from collections.abc import Iterator
from itertools import cycle, islice

from overfitlab.lab.settings import VIEWS
from overfitlab.models import MODELS

from .large import HEAP
from .pages import fresh_page, hosted, launched, our_files, visit
from .report import Row
from .usage import Usage

# The changes go through every model in every view, on two datasets, twice.
MOVES, CHANGES = 18_000, 180
# Real moves arrive one a frame, which is too slow, so these are dispatched during a real press.
_MOVES = """(canvas, count) => {
    const { left, top } = canvas.getBoundingClientRect();
    for (let n = 0; n < count; n++) {
        const place = { clientX: left + 300 + 40 * Math.sin(n), clientY: top + 150 + 60 * Math.cos(n) };
        canvas.dispatchEvent(new PointerEvent("pointermove", { ...place, pointerId: 1, buttons: 1 }));
    }
}"""
_PROXIES = (
    "import gc, pyodide.ffi; gc.collect(); sum(isinstance(o, pyodide.ffi.JsProxy) for o in gc.get_objects())"
)


def run() -> Iterator[Row]:
    with launched() as browser, hosted(our_files()) as host, fresh_page(browser) as page:
        visit(page, host.url)
        usage = Usage(page)
        usage.wait_for_rehearsal()
        _use(usage, MOVES // 4)
        before = _measure(usage)
        _use(usage, MOVES)
        after = _measure(usage)
    for name, old in before.items():
        what = f"{name} after {MOVES:,} moves and {CHANGES} changes of model, view and data"
        change = after[name] / old - 1
        yield Row(
            what,
            f"{after[name]:,.0f}",
            f"after warm-up: {old:,.0f}",
            f"{change:+.1%}",
            "no growth",
            change <= 0.02,
        )


def _use(usage: Usage, moves: int) -> None:
    cases = zip(cycle(("sine80", "sine10")), cycle(VIEWS.words), cycle(MODELS))
    lab = usage.page.locator("overfit-lab").first
    for number, (data, view, model) in enumerate(islice(cases, CHANGES)):
        lab.evaluate("(lab, link) => lab.configure(link)", f"data={data}&view={view}&model={model}")
        if model == "code":
            _run_code(usage, number)
        usage.grab("#plot")
        usage.page.locator("#plot").first.evaluate(_MOVES, moves // CHANGES)
        usage.release()
    usage.show("")
    usage.page.wait_for_timeout(800)


def _run_code(usage: Usage, number: int) -> None:
    """New code each time. Every other run never ends and is stopped, which replaces the sandbox."""
    lab, endless = usage.page.locator("overfit-lab").first, number % 2
    body = "while True: pass" if endless else f"return lambda x: 0 * x + t.mean() + {number}"
    lab.locator(".cm-content").fill(f"def fit(x, t, level):\n    {body}\n")
    lab.get_by_role("button", name="Run", exact=True).click()
    if endless:
        usage.page.wait_for_timeout(500)
        lab.get_by_role("button", name="Stop").click()
    else:
        usage.page.wait_for_function("document.querySelector('overfit-lab').results.code_status === 'ready'")


def _measure(usage: Usage) -> dict[str, float]:
    proxies, targets = usage.python(_PROXIES), usage.cdp.send("Target.getTargets")["targetInfos"]
    for _ in range(3):
        usage.cdp.send("HeapProfiler.collectGarbage")
    return {
        "Bytes of wasm memory": usage.python(HEAP),
        "Python objects": usage.python("import gc; len(gc.get_objects())"),
        "Bytes of JavaScript heap": usage.metric("JSHeapUsedSize"),
        "Live proxies and listeners": proxies + usage.metric("JSEventListeners"),
        "DOM nodes": usage.metric("Nodes"),
        "Frames and workers": len(usage.page.frames) + sum(target["type"] == "worker" for target in targets),
    }
