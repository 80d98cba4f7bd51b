"""What each change to a module of Python, Pyodide or numpy saves at start-up."""

from collections.abc import Iterator
from contextlib import ExitStack

from playwright.sync_api import Browser

from scripts.static_host import StaticHost

from .levers import without_each_patch
from .pages import fresh_page, hosted, launched, our_files, visit
from .report import Row, saving


def run(rounds: int = 15) -> Iterator[Row]:
    """Each visit without a change has a visit with it just before, since the machine's speed drifts."""
    with launched() as browser, hosted(our_files()) as ours, ExitStack() as stack:
        for change, files in without_each_patch():
            other = stack.enter_context(hosted(files))
            turns = [[_starting(browser, host) for host in (ours, other)] for _ in range(rounds + 1)]
            with_it, without = zip(*turns[1:], strict=True)  # The first turn waits for the hosts to gzip.
            extra = sum(size for _, size in other.sent) - sum(size for _, size in ours.sent)
            yield saving(f"Patch: {change} ({extra / 1000:.0f} kB)", with_it, without)


def _starting(browser: Browser, host: StaticHost) -> float:
    """The seconds from the end of the interpreter's download until ready."""
    host.sent.clear()
    with fresh_page(browser) as page:
        page.add_init_script("delete Navigator.prototype.serviceWorker")  # It would download more.
        ready = visit(page, host.url)
        downloaded = page.evaluate("performance.getEntriesByName('overfitlab:downloaded')[0].startTime")
    return ready - float(downloaded) / 1000
