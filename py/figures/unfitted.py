"""The plot without its curve: in an empty lab, during a fit, or while a user's code gives no curve."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from ..lab.analysis import Analysis
from ..lab.state import Points
from .axes import Legend
from .figure import Figure, Viewport
from .marks import Mark
from .sketch import LayoutProbeResult, Sketch

_ONE_POINT = Points(np.zeros(1), np.zeros(1), *np.zeros((3, 1), dtype=bool))


def unfitted(analysis: Analysis, viewport: Viewport, last: tuple[Floats, Floats] | None = None) -> Figure:
    sketch = Sketch(analysis, viewport, (("stale", "stale curve"),) if last else ())
    sketch.truth()
    if last:
        xs, ys = sketch.axes.x(last[0]), sketch.axes.y(last[1])
        sketch.marks.append(Mark("line", "stale", xs, ys))
        sketch.name("stale", ys.item(-1))
    return _add_points(sketch, analysis)


def draw_pending_plot(analysis: Analysis, viewport: Viewport) -> Figure:
    """The points and the true function, which need no fit."""
    settings = analysis.settings._replace(predict_at=None, basis_functions=False)
    analysis = Analysis(analysis.state._replace(settings=settings), analysis.memo)
    sketch = Sketch(analysis, viewport, (("stale", "computing…"),))
    sketch.truth()
    return _add_points(sketch, analysis)


def create_empty_sketch(
    analysis: Analysis, viewport: Viewport, draw_plot: Callable[[Analysis, Viewport], Figure]
) -> Sketch:
    """A sketch with the margins that `draw_plot` uses for one point, so the first click moves no axis."""
    names: Legend = (("curve", analysis.family.model.name),)
    try:
        if not (analysis.settings.family or analysis.obstacle):  # A supplied model may reject one point.
            probe = Analysis(analysis.state._replace(points=_ONE_POINT), analysis.memo)
            draw_plot(probe, viewport._replace(is_probe=True))
    except LayoutProbeResult as layout:
        return Sketch(analysis, viewport, _blank_out(layout.names), _blank_out(layout.legend), layout.direct)
    return Sketch(analysis, viewport, () if analysis.obstacle else _blank_out(names))


def _blank_out(legend: Legend) -> Legend:
    return tuple((style, " " * len(text)) for style, text in legend)


def _add_points(sketch: Sketch, analysis: Analysis) -> Figure:
    sketch.points("training", analysis.training)
    if analysis.validation:
        sketch.points("validation", analysis.validation)
    return sketch.figure()
