"""The residuals of the drawn curve against x, where a pattern that the curve has missed stands out."""

import numpy as np

from ..arrays import Floats
from ..formatting import number
from ..lab import curves
from ..lab.analysis import Analysis, Sample
from ..lab.views import curve_of
from ..work import Work, pausable
from .axes import Horizontal, Vertical, axes
from .figure import Figure, Viewport
from .marks import DataTable, Layer, Mark
from .sketch import LISTED_POINTS, inside, points_mark


def residuals(analysis: Analysis, viewport: Viewport) -> Figure:
    samples, about, frame = analysis.memo(_residuals, analysis), analysis.state.about, viewport.held
    if not frame:
        sizes = abs(np.concatenate([sample.t for sample in samples.values()]))
        # Residuals that are only rounding lie on the zero line.
        rounding = 1e-12 * float(abs(analysis.usable.t).max())
        reach = max(1.15 * float(sizes.max(initial=0.0, where=sizes < 1e300)), rounding, 1e-290)
        across = Horizontal(about.x_title, analysis.state.limits.x, time=about.time)
        frame = axes(viewport.width, viewport.height, across, Vertical("residual", (-reach, reach)))
    x, y = frame.x, frame.y
    marks = [frame.window, Mark("segments", "thin curve", (x.start, x.end), [y(0.0)] * 2)]
    crowd = max(analysis.count, 101 if analysis.count > 30 else 0)
    marks += [points_mark(role, inside(sample, x, y), x, y, crowd) for role, sample in samples.items()]

    def table() -> DataTable:
        rows = zip(*(column[:LISTED_POINTS] for column in samples["training"]), strict=True)
        return DataTable((about.x_title, "Residual"), [list(map(number, row)) for row in rows])

    return Figure(frame, Layer(marks), table)


@pausable
def _residuals(analysis: Analysis) -> Work[dict[str, Sample]]:
    curve, found = curve_of(analysis), {}
    for role, sample in (("training", analysis.training), ("validation", analysis.validation)):
        if sample:
            heights: Floats = yield from curves.heights.start(curve.at, sample.x, analysis.family.block)
            found[role] = Sample(sample.x, sample.t - heights)
    return found
