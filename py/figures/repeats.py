"""The learning curve, and the validation error of several random splits."""

import numpy as np

from ..formatting import number
from ..lab import repeats
from ..lab.analysis import Analysis
from ..validation import best_order
from .axes import Horizontal, axes, blank
from .by_level import MSE, Series, chart, error_scale, level_axes, level_pixels, lines
from .figure import Figure, Viewport
from .marks import DataTable, Layer, Mark

TOO_SLOW = "That is too many refits"


def learning_curve(analysis: Analysis, viewport: Viewport) -> Figure:
    if (found := repeats.learning_curve(analysis)) is None:
        folds = analysis.settings.folds
        few = analysis.folds is None or analysis.count < repeats.FEWEST_POINTS
        return blank(viewport, f"Too few points for {folds:,} folds" if few else TOO_SLOW)
    series = [
        Series("training", "training", found.training_mse[:, analysis.index]),
        Series("validation", "held out", found.held_out_mse[:, analysis.index]),
    ]
    values = np.array([line.values for line in series])
    if np.isnan(values).all():
        return blank(viewport, f"Too few points for {analysis.level_name(analysis.index)}")
    frame = viewport.held or axes(
        viewport.width,
        viewport.height,
        Horizontal("training points N", (0.0, 1.04 * found.sizes.item(-1))),
        error_scale(analysis, MSE, values.ravel(), values[:, -1]),
        10,
        tuple((f"{line.style} line", line.name) for line in series),
    )
    marks = [frame.window, *lines(frame, frame.x(found.sizes.astype(float)).tolist(), series, dots=True)[0]]

    def table() -> DataTable:
        rows = [[f"{size:,}", *map(number, pair)] for size, pair in zip(found.sizes, values.T, strict=True)]
        return DataTable(("N", *(line.name for line in series)), rows)

    return Figure(frame, Layer(marks), table)


def splits(analysis: Analysis, viewport: Viewport) -> Figure:
    """ISLP Figure 5.2."""
    if (errors := repeats.splits(analysis)) is None:
        return blank(
            viewport,
            "Too few points to split"
            if analysis.count < repeats.FEWEST_POINTS or np.ptp(analysis.usable.x) == 0
            else TOO_SLOW,
        )
    seed = analysis.settings.seed
    series = [Series("validation", f"seed {seed + n}", row, best_order(row)) for n, row in enumerate(errors)]
    usual = errors[:, (errors == errors).any(axis=0).argmax()]
    up = error_scale(
        analysis,
        f"MSE of {len(errors)} random {analysis.settings.training_share:.0%} splits",
        errors.ravel(),
        usual,
    )
    frame = viewport.held or level_axes(analysis, viewport, up, legend=(("total dot", "best"),))
    xs, figure = level_pixels(frame.x), chart(analysis, frame, series)
    best = [(xs[line.best], line.values.item(line.best)) for line in series if line.best is not None]
    marks = [
        *chart(analysis, frame, ()).layer.marks,
        Mark("line", "split", xs, frame.heights(errors.ravel().tolist())),
        Mark("points", "total dot", [x for x, _ in best], frame.heights(error for _, error in best)),
    ]
    return figure._replace(layer=Layer(marks))
