"""Frames a second while dragging a point of the notebook widget, in JupyterLab with a local kernel."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser

from overfitlab.api import Lab
from overfitlab.figures import panels
from overfitlab.figures.figure import Viewport
from overfitlab.lab.analysis import Analysis
from overfitlab.models import MODELS
from scripts import jupyter

from .pages import fresh_page, launched
from .report import Row

SECONDS, GOAL = 4.0, 30
# The pointer moves once in each frame of the screen. A frame counts if the plot was redrawn since the last.
_DRAG = """async (plot, [x, y, seconds]) => {
    const context = plot.getContext("2d"), { clearRect } = context, start = performance.now();
    let redrawn = false, frames = 0;
    context.clearRect = (...box) => ((redrawn = true), clearRect.apply(context, box));
    for (let now = start; now < start + 1000 * seconds; now = await new Promise(requestAnimationFrame)) {
        frames += redrawn;
        redrawn = false;
        const place = { clientX: x + 40 * Math.sin(now / 200), clientY: y + 40 * Math.cos(now / 200) };
        plot.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, pointerType: "mouse", ...place }));
    }
    return frames / seconds;
}"""


def run() -> Iterator[Row]:
    with launched() as browser:
        for name in MODELS:
            if name != "code":
                yield _drag(browser, {"order": 9} if name == "polynomial" else {"model": name})


def _drag(browser: Browser, settings: dict[str, Any]) -> Row:
    cell = f'from overfitlab.api import Lab\nLab.preset("sine80", **{settings})'
    with (
        fresh_page(browser) as page,
        tempfile.TemporaryDirectory() as folder,
        jupyter.notebook(page, Path(folder), [cell]),
    ):
        jupyter.run_all(page)
        page.locator("#still-plot text").first.wait_for()
        plot = page.locator("[part=plot]")
        plot.scroll_into_view_if_needed()
        box, state = plot.bounding_box(), Lab.preset("sine80", **settings).state
        assert box
        axes = panels.draw("plot", Analysis(state), Viewport(box["width"], box["height"])).axes
        x, y = axes.pixel(state.points.x.item(40), state.points.t.item(40))
        page.mouse.move(box["x"] + x, box["y"] + y)
        page.mouse.down()
        rate = plot.evaluate(_DRAG, [box["x"] + x, box["y"] + y, SECONDS])
    what = f"The widget in JupyterLab, N = 80, `{state.settings.model}`"
    return Row(what, f"drag {rate:.0f}", "–", f"plot at {rate:.0f} a second", str(GOAL), rate >= GOAL)
