"""From navigation until the page answers the pointer, against the plain port."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from scripts.static_host import StaticHost

from .levers import without_each_lever
from .pages import baseline_files, fresh_page, hosted, launched, our_files, visit
from .report import Row, duration, saving, speed_up

RIVAL = "baseline"
SLOW_LINK = {"offline": False, "latency": 40, "downloadThroughput": 10e6 / 8, "uploadThroughput": 1e6 / 8}
# The loader marks the end of each phase but the last.
PHASES = {
    "downloaded": "page, download and compile",
    "interpreter": "starting Pyodide",
    "numpy": "importing numpy",
    "imported": "PyScript, and importing the lab",
    "ready": "first fit and paint",
}
# In every frame, moves the slider to its end. Notes the time once the verdict for that has been painted.
_NOTE_ANSWER = """
requestAnimationFrame(function slide() {
    const root = document.querySelector("overfit-lab")?.shadowRoot;
    if (root?.querySelector(".verdict")?.textContent.includes("Overfitting")) {
        return setTimeout(() => (window.answeredAt = performance.now()));
    }
    const slider = root?.getElementById("order");
    if (slider) {
        slider.value = slider.max;
        slider.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    }
    if (root || document.readyState === "loading") requestAnimationFrame(slide);
});
"""


def run(rounds: int = 15) -> Iterator[Row]:
    with launched() as browser, hosted(our_files()) as ours, hosted(baseline_files()) as theirs:
        yield _transfer(browser, ours, theirs)
        yield from _cold(browser, ours, theirs, rounds)
        yield from _slow_link(browser, ours, theirs, rounds=min(rounds, 3))
        yield _repeat(browser, ours, theirs, rounds=min(rounds, 3))
        yield _single_file(browser, rounds=min(rounds, 3))
        yield from _levers(browser, ours, rounds)


def _first_visit(browser: Browser, address: str) -> float:
    with fresh_page(browser) as page:
        return visit(page, address)


def _transfer(browser: Browser, ours: StaticHost, theirs: StaticHost) -> Row:
    """Comes first, so that the hosts have gzipped their files before anything is timed."""
    sizes = []
    for host in (ours, theirs):
        with fresh_page(browser) as page:
            page.add_init_script("delete Navigator.prototype.serviceWorker")  # It saves more, once ready.
            visit(page, host.url)
        sizes.append(sum(size for _, size in host.sent) / 1e6)
    figure = f"{sizes[1] / sizes[0]:.1f}x smaller"
    what, against = "Gzipped transfer until ready", f"{RIVAL}: {sizes[1]:.2f} MB"
    return Row(what, f"{sizes[0]:.2f} MB", against, figure, "at most 5.5 MB", sizes[0] <= 5.5)


def _cold(browser: Browser, ours: StaticHost, theirs: StaticHost, rounds: int) -> Iterator[Row]:
    timelines, rival = [], []
    for _ in range(rounds):
        with fresh_page(browser) as page:
            ready = visit(page, ours.url)
            marks = dict(
                page.evaluate("performance.getEntriesByType('mark').map(m => [m.name, m.startTime])")
            )
        timelines.append([0, *(marks[f"overfitlab:{name}"] / 1000 for name in list(PHASES)[:-1]), ready])
        rival.append(_first_visit(browser, theirs.url))
    ends = [median(times) for times in zip(*timelines, strict=True)]
    yield speed_up("Cold start", ends[-1], RIVAL, median(rival), goal=2.5)
    for phase, (start, end) in zip(PHASES.values(), pairwise(ends), strict=True):
        yield Row(f"… {phase}", duration(end - start), "–", f"{(end - start) / ends[-1]:.0%}", "–", None)


def _slow_link(browser: Browser, ours: StaticHost, theirs: StaticHost, rounds: int) -> Iterator[Row]:
    turns = [(*_slow_visit(browser, ours), _slow_visit(browser, theirs)[0]) for _ in range(rounds)]
    ready, answer, rival = (median(times) for times in zip(*turns, strict=True))
    yield speed_up("Cold start at 10 Mbit/s, 40 ms away", ready, RIVAL, rival, goal=2.4)
    yield speed_up("… until the slider answers", answer, f"{RIVAL} ready", rival, goal=10)


def _slow_visit(browser: Browser, host: StaticHost) -> tuple[float, float]:
    """The seconds until the page is ready, and until its slider has answered."""
    with fresh_page(browser) as page:
        devtools = page.context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", SLOW_LINK)
        page.add_init_script(_NOTE_ANSWER)
        ready = visit(page, host.url)
        return ready, page.evaluate("(window.answeredAt ?? Infinity) / 1000")


def _repeat(browser: Browser, ours: StaticHost, theirs: StaticHost, rounds: int) -> Row:
    with fresh_page(browser) as our_page, fresh_page(browser) as their_page:
        visit(our_page, ours.url)
        our_page.wait_for_function("navigator.serviceWorker.controller")
        visit(their_page, theirs.url)
        turns = [(visit(our_page, ours.url), visit(their_page, theirs.url)) for _ in range(rounds)]
    mine, rival = (median(times) for times in zip(*turns, strict=True))
    return speed_up("Repeat visit", mine, RIVAL, rival)


def _single_file(browser: Browser, rounds: int) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "overfitlab.html")
        size = path.write_bytes(our_files()[path.name]) / 1e6
        seconds = median(_first_visit(browser, path.as_uri()) for _ in range(rounds))
    return Row("Single file from disk", duration(seconds), "–", f"{size:.1f} MB", "at most 11 MB", size <= 11)


def _levers(browser: Browser, ours: StaticHost, rounds: int) -> Iterator[Row]:
    """Each lever is worth the time that is added by switching it alone off."""
    with ExitStack() as stack:
        hosts = {lever: stack.enter_context(hosted(files)) for lever, files in without_each_lever()}
        turns = [
            [_first_visit(browser, host.url) for host in (ours, *hosts.values())] for _ in range(rounds + 1)
        ]
    with_all, *others = zip(*turns[1:], strict=True)  # The first turn waits for the hosts to gzip.
    for lever, without in zip(hosts, others, strict=True):
        yield saving(f"Lever: {lever}", with_all, without)
