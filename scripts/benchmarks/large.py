"""Large files in the page: how long they take, how that grows, and how long input has to wait."""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import expect

from overfitlab.lab.settings import VIEWS
from overfitlab.models import MODELS

from .pages import fresh_page, hosted, launched, our_files, visit
from .programs import sample_file
from .report import Row, duration, growth
from .usage import Usage

HEAP = "import pyodide_js; pyodide_js._module.HEAP8.length"


def run() -> Iterator[Row]:
    opened, grown = {}, {}
    with launched() as browser, hosted(our_files()) as host, tempfile.TemporaryDirectory() as folder:
        for count in (20_000, 100_000, 200_000):
            with fresh_page(browser) as page:
                visit(page, host.url)
                usage = Usage(page)
                heap = usage.python(HEAP)
                opened[count] = _open(usage, sample_file(Path(folder), count))
                grown[count] = usage.python(HEAP) - heap
                assert page.locator("overfit-lab").first.evaluate("lab => lab.results.count") == count
                if count == 200_000:
                    yield from _blocking(usage, sample_file(Path(folder), count))
        with fresh_page(browser) as page:
            visit(page, host.url)
            usage = Usage(page)
            usage.show("view=resample&data=sine80")
            page.locator("#sample-size").first.focus()
            wait = usage.longest_task(lambda: page.keyboard.press("End"))
            yield Row(
                "Longest wait for input, resampling at N = 250",
                duration(wait),
                "–",
                "–",
                "50 ms",
                wait <= 0.05,
            )
            yield from _each_model(usage)
    seconds = opened[100_000]
    yield Row(
        "Open 100,000 rows in the page, readers not yet loaded",
        duration(seconds),
        "–",
        "–",
        "2 s",
        seconds <= 2,
    )
    what = f"Open 200,000 rows in the page (heap +{grown[200_000] / 1e6:.0f} MB)"
    yield growth(what, opened[200_000], opened[20_000])


def _each_model(usage: Usage) -> Iterator[Row]:
    """Until every panel in view is complete. The first, small dataset pays for loading the model."""
    for name, model in MODELS.items():
        seconds = []
        for count in (model.most_points // 100, model.most_points, model.most_points // 10):
            started = time.perf_counter()
            usage.show(f"data=generated&function=runge&spacing=random&size={count}&model={name}")
            seconds.append(time.perf_counter() - started)
        yield growth(f"`{name}` in the page, {model.most_points:,} points", *seconds[1:])


def _open(usage: Usage, path: Path) -> float:
    lab = usage.page.locator("overfit-lab").first
    lab.evaluate("lab => { window.opened = false; lab.onchange = () => (window.opened = true); }")
    started = time.perf_counter()
    lab.locator("[type=file]").set_input_files(path)
    usage.page.wait_for_function("window.opened")
    usage.idle()
    return time.perf_counter() - started


def _blocking(usage: Usage, path: Path) -> Iterator[Row]:
    lab = usage.page.locator("overfit-lab").first
    usage.page.wait_for_url("**#stored=*")

    def drag() -> None:
        usage.grab("#plot")
        usage.move(5)
        usage.release()

    def press(does: str) -> Callable[[], None]:
        return lambda: lab.locator(f"[data-do='{does}']").first.dispatch_event("click")

    lab.evaluate("lab => lab.setAttribute('locked', 'off')")
    for view in VIEWS.words:
        started = time.perf_counter()
        wait = usage.longest_task(press(f"view {view}"))
        seconds = time.perf_counter() - started - 0.8
        for action in (drag, press("undo")):
            wait = max(wait, usage.longest_task(action))
        expect(lab).not_to_contain_text("Something went wrong")
        what = f"200,000 points in `{view}`"
        yield Row(
            what,
            f"complete in {duration(seconds)}",
            "–",
            f"input waits {duration(wait)}",
            "200 ms",
            wait <= 0.2,
        )

    press("view fit")()
    wait = usage.longest_task(press("show export"))
    for button in lab.locator("#drawer [data-do^=export]").all():
        wait = max(wait, usage.longest_task(button.click))
    yield Row("200,000 points, each export", "–", "–", f"input waits {duration(wait)}", "200 ms", wait <= 0.2)
    wait = usage.longest_task(lambda: _open(usage, path))
    yield Row("200,000 points, opening", "–", "–", f"input waits {duration(wait)}", "200 ms", wait <= 0.2)
