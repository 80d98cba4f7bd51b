"""Charts of anything against ln λ. Clicking one chooses the penalty."""

import math
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..formatting import lowered, number, power_of_ten
from ..lab import ensembles, penalised
from ..lab.analysis import Analysis
from ..lab.settings import LN_LAMBDA
from ..lab.truth import get_valid_recipe
from ..lab.views import regularise
from ..validation import best_order
from .axes import Horizontal, Legend, Vertical, axes, blank
from .by_level import MSE, Series, error_scale, lines
from .figure import Axes, Figure, Viewport
from .marks import DataTable, Label, Layer, Mark
from .styles import text_colour

ACROSS = Horizontal("penalty ln λ", (LN_LAMBDA.low, LN_LAMBDA.high))
# The lasso's weights turn sharp corners, which the errors' own values of ln λ would cut.
FINE = np.linspace(LN_LAMBDA.low, LN_LAMBDA.high, 201)
WEIGHT_STYLES = ("training", "validation", "evidence", "kfold", "loo", "total")


def errors(analysis: Analysis, viewport: Viewport) -> Figure:
    found = penalised.path(analysis)
    series = [
        Series("training", "these points", found.training_mse),
        Series("loo", penalised.held_out_name(analysis), found.cv_mse),
    ]
    if get_valid_recipe(analysis) and (true := penalised.true_mse(analysis, found)) is not None:
        series.append(Series("validation", "new points", true))
    # The errors of a flat line, at the right, set the scale.
    values = np.array([line.values for line in series])
    up = error_scale(analysis, MSE, np.fmax(values, values[0, -1] / 1000).ravel(), values[:, -1])
    frame, rings = _axes(viewport, up, series), []
    if best := regularise.find_best_penalty(analysis):
        rings.append(Mark("points", "best", (frame.x(best[0]),), frame.heights([best[1]])))
    return _chart(analysis, frame, found.log_penalties, series, Layer(rings))


def tradeoff(analysis: Analysis, viewport: Viewport) -> Figure:
    """PRML Figure 3.6."""
    log_penalties, variance, parts = ensembles.by_penalty(analysis)
    series, usual = [Series("training", "variance", variance)], variance
    if parts:
        total = Series("validation", "total", parts.total, best_order(parts.total))
        series, usual = [Series("loo", "bias²", parts.bias_squared), *series, total], parts.total
    # Both parts fall to almost nothing, which would squeeze the curves where they cross.
    values = np.fmax(np.array([line.values for line in series]), usual[: 1 if parts else None].max() / 300)
    up = error_scale(analysis, "MSE" if parts else "variance", values.ravel(), usual[:1] if parts else usual)
    return _chart(analysis, _axes(viewport, up, series), log_penalties, series, Layer())


def weights(analysis: Analysis, viewport: Viewport) -> Figure:
    """The path of each penalised weight, on an axis that is linear near zero and logarithmic beyond."""
    first = int(analysis.settings.prior().is_centred)
    paths, now = penalised.weights(analysis, FINE).T[first:], penalised.fit(analysis).weights[first:]
    if not abs(paths).max(initial=0) > 0:
        return blank(viewport, "There is no weight to shrink")
    unit = math.floor(math.log10(abs(analysis.usable.t - analysis.usable.t.mean() * first).max() or 1)) - 2

    def squeezed(values: Floats) -> Floats:
        return np.asarray(np.arcsinh(values / (2 * 10.0**unit)) / math.log(10))

    reach = math.ceil(abs(squeezed(paths)).max() + 0.1)
    step = math.ceil(reach / max(int((viewport.height - 70) / 44), 1))
    ticks = [(float(n), power_of_ten(unit + n)) for n in range(step, reach + 1, step)]
    ticks += [(0.0, "0"), *((-place, f"−{text}") for place, text in ticks)]
    up = Vertical("weights, on a log scale each way", (-reach, reach), ticks=tuple(ticks))
    # The axis leaves out the penalties that are too light to move any weight.
    moved = (abs(squeezed(paths) - squeezed(paths[:, :1])) > 0.02).any(axis=0)
    start = max(5 * math.floor(FINE.item(moved.argmax()) / 5 - 0.2), LN_LAMBDA.low)
    frame = viewport.held or axes(
        viewport.width, viewport.height, ACROSS._replace(limits=(start, LN_LAMBDA.high)), up, 10
    )
    series = [
        Series(WEIGHT_STYLES[j % len(WEIGHT_STYLES)], f"w{lowered(j)}", path)
        for j, path in enumerate(paths, first)
    ]
    here, labels = _here(analysis, frame), list[Label]()
    marks = [
        Mark("line", f"{line.style} line", frame.x(FINE), frame.y(squeezed(line.values))) for line in series
    ]
    # Each weight that is not zero has a dot at the chosen λ and, where there is room, its name.
    for line, value, height in zip(series, now, frame.y(squeezed(now)).tolist(), strict=True):
        if value:
            marks.append(Mark("points", f"{line.style} dot", (here,), (height,)))
            if all(abs(height - 7 - label.y) >= 13 for label in labels):
                left = min(here + 7, frame.x.end - 20)
                labels.append(
                    Label(line.name, left, height - 7, "start", text_colour(f"{line.style} line"), True)
                )
    figure = _chart(analysis, frame, FINE, (), Layer(marks, labels))
    return figure._replace(table=lambda: _table(FINE, series))


def _axes(viewport: Viewport, up: Vertical, series: Sequence[Series]) -> Axes:
    legend: Legend = tuple((f"{line.style} line", line.name) for line in series)
    return viewport.held or axes(viewport.width, viewport.height, ACROSS, up, 10, legend)


def _here(analysis: Analysis, frame: Axes) -> float:
    """The pixel of the chosen λ, or of the nearer end of the axis."""
    return frame.x(min(max(penalised.ln_lambda(analysis), frame.x.low), frame.x.high))


def _chart(
    analysis: Analysis, frame: Axes, log_penalties: Floats, series: Sequence[Series], over: Layer
) -> Figure:
    """Lines, with the chosen λ shaded and each line's own choice ringed."""
    xs, here = frame.x(log_penalties).tolist(), _here(analysis, frame)
    marks = [frame.window, Mark("boxes", "current", (here - 5, here + 5), (frame.y.end, frame.y.start))]
    marks += lines(frame, xs, series, dots=False)[0]

    def pick(across: float, _: float) -> dict[str, str]:
        return penalised.choice_of(analysis, f"{frame.x.value_at(across):.1f}")

    return Figure(
        frame, Layer([*marks, *over.marks], over.labels), lambda: _table(log_penalties, series), pick
    )


def _table(log_penalties: Floats, series: Sequence[Series]) -> DataTable:
    rows = list(zip(log_penalties, *(line.values for line in series), strict=True))
    return DataTable(
        ("ln λ", *(line.name for line in series)),
        [list(map(number, row)) for row in rows[:: len(rows) // 20]],
    )
