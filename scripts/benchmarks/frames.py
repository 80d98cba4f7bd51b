"""Frames a second while dragging a point or a slider, in every view, at full speed and slowed fourfold.

A frame counts only if the panel was really redrawn, so work that is put off lowers the figure.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from overfitlab.lab.settings import VIEWS
from overfitlab.models import MODELS

from .pages import fresh_page, hosted, launched, our_files, visit
from .report import Row
from .usage import Usage

# Each name, with its link. A file has no true function, so `resample` bootstraps it.
DATA = {
    "N = 80, order 9": "data=generated&spacing=random&size=80&order=9",
    "N = 1,000, order 25": "data=generated&spacing=random&size=1000&order=25",
    "file of 1,000, order 25": "order=25",
}
# The other models are held to the same rates, on the first of those datasets.
FAMILIES = {
    f"N = 80, `{name}`": f"data=generated&spacing=random&size=80&model={name}"
    for name in MODELS
    if name not in ("polynomial", "code")
}
# How many times the CPU is slowed, and the frames a second that the plot and the side panels should keep.
GOALS = ((1, 60, 15), (4, 30, 10))
SECONDS = 1.5
# The screen allows no more than 60, so one missed frame a second still counts as keeping up with it.
KEEPING_UP = 59
# Every redraw starts by clearing its canvas.
_COUNT = """() => {
    const { prototype } = CanvasRenderingContext2D, { clearRect } = prototype;
    window.counts = new Map();
    const count = (key) => counts.set(key, (counts.get(key) ?? 0) + 1);
    prototype.clearRect = function (...box) {
        count(this.canvas.getAttribute("part"));
        clearRect.apply(this, box);
    };
    addEventListener("input", () => count("changes"), true);
}"""
_IN_VIEW = "(c) => c.clientHeight > 0 && c.getBoundingClientRect().top + c.clientHeight / 2 < innerHeight"


def run() -> Iterator[Row]:
    with launched() as browser, hosted(our_files()) as host, fresh_page(browser) as page:
        host.files["own.csv"] = _skewed_file(1000)
        visit(page, host.url)
        page.evaluate(_COUNT)
        usage = Usage(page)
        usage.wait_for_rehearsal()
        views = [view for view in VIEWS.words if view != "compare"]
        for (name, link), view, (slowing, goal, side_goal) in (
            *product(FAMILIES.items(), views, GOALS),
            *product([next(iter(DATA.items()))], ["compare"], GOALS),
            *product(DATA.items(), views, GOALS),
        ):
            if "data=" not in link:
                page.evaluate("document.querySelector('overfit-lab').setAttribute('data', 'own.csv')")
                page.wait_for_function("document.querySelector('overfit-lab').results.x_title === 'income'")
            drag, *sliders = _rates(usage, f"{link}&view={view}", slowing)
            plot, side = (min(rates) for rates in zip(*sliders, strict=True))
            yield Row(
                f"`{view}`, {name}" + (", CPU slowed 4x" if slowing > 1 else ""),
                f"plot: drag {drag[0]:.0f}, slowest slider {plot:.0f}",
                "–",
                f"slowest panel in view: drag {drag[1]:.0f}, slider {side:.0f}",
                f"{goal} and {side_goal}",
                round(min(drag[0], plot)) >= min(goal, KEEPING_UP) and round(min(drag[1], side)) >= side_goal,
            )


def _skewed_file(count: int) -> bytes:
    """Inputs with a long tail, so that a few points have nearly all the leverage."""
    draws = np.random.default_rng(0)
    x = draws.lognormal(10, 0.5, count)
    rows = [f"{a:.0f},{b:.3f}" for a, b in zip(x, np.log(x) + draws.normal(0, 0.2, count), strict=True)]
    return "\n".join(["income,score", *rows]).encode()


def _rates(usage: Usage, link: str, slowing: int) -> Iterator[tuple[float, float]]:
    """For a point and then each slider, the frames a second of the plot and of the slowest panel in view."""
    usage.show(link)
    lab = usage.page.locator("overfit-lab").first
    parts = [
        canvas.get_attribute("part") for canvas in lab.locator("canvas").all() if canvas.evaluate(_IN_VIEW)
    ]
    for name in ("", *(str(slider.get_attribute("id")) for slider in lab.locator("[type=range]").all())):
        usage.show(link)
        if not name:
            usage.grab_point()
        usage.frames_a_second(f"#{name or 'plot'}", SECONDS / 3)
        usage.cdp.send("Emulation.setCPUThrottlingRate", {"rate": slowing})
        usage.page.evaluate("counts.clear()")
        rate = usage.frames_a_second(f"#{name or 'plot'}", SECONDS)
        counts = usage.page.evaluate("Object.fromEntries(counts)")
        usage.cdp.send("Emulation.setCPUThrottlingRate", {"rate": 1})
        usage.release()
        shares = [min(counts.get(part, 0) / counts.get("changes", counts["frames"]), 1) for part in parts]
        yield rate * shares[0], rate * min(shares)
