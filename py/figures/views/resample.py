"""The figures of the `resample` view."""

import math
from functools import lru_cache

import numpy as np

from ... import resampling
from ...arrays import Floats, Indices
from ...formatting import counted, number
from ...lab import criteria, ensembles, penalised
from ...lab.analysis import Analysis
from ...lab.views import resample
from ...validation import best_order
from ..axes import BOTTOM, ROW, Horizontal, Legend, baseline, blank, lay_out_legend, shortened
from ..by_level import MSE, Series, chart, error_axes, errors_chart, levels, pick_level
from ..figure import Axes, Figure, Viewport
from ..marks import DataTable, Label, Layer, Mark, window
from ..scales import Linear
from ..sketch import CURVE_POINTS, WIDE, Sketch
from ..styles import CHARACTER, SHADES

# Each of the many faint curves has fewer corners than a curve that is meant to be followed, and in
# a gesture fewer still.
FAINT_POINTS = 56
TOO_SLOW = "This model would take too many fits"
# The map's shades start at these multiples of its lowest error.
MAP_STEPS = (1.05, 1.1, 1.2, 1.5, 2, 3, 5, 10, 100)
MAP_LEGEND: Legend = (("shade 0", "least"), ("shade 5", "2×"), ("shade 9", "100×"))


def plot(analysis: Analysis, viewport: Viewport) -> Figure:
    count = ensembles.gesture_datasets(analysis) if viewport.moving else ensembles.datasets(analysis)
    kind = penalised.method(analysis) or ("" if analysis.state.about.recipe else "bootstrap")
    points = counted(
        ensembles.sample_size(analysis), "new point" if ensembles.has_new_inputs(analysis) else "point"
    )
    each = f"{count:>3} {f'{kind} fits'.strip()}"
    if viewport.width >= WIDE and not viewport.moving:  # A change to the key redraws the axes.
        each += f", each to {points}"
    names = (("mean fit", "mean fit"), ("thin curve", f"fit to these {analysis.count:,}"))
    sketch = Sketch(analysis, viewport, names, (("few resampled", each),))
    heights = (ensembles.gesture_curves if viewport.moving else ensembles.curves)(analysis, sketch.inputs)
    enough = FAINT_POINTS + 2 * analysis.index if analysis.is_polynomial else CURVE_POINTS // 2
    corners = _corners(enough * 2 // 3 if viewport.moving else enough)
    style = "few resampled" if count <= ensembles.GESTURE_DATASETS else "resampled"
    sketch.lines(style, sketch.inputs[corners], heights[:, corners])
    sketch.points("training", analysis.usable)
    sketch.curve("mean fit", heights.mean(axis=0), exits=True)
    sketch.curve("thin curve", resample.view(analysis).curve(analysis).at(sketch.inputs))
    sketch.truth()
    return sketch.figure()


def tradeoff(analysis: Analysis, viewport: Viewport) -> Figure:
    if not (parts := ensembles.decomposition(analysis)):
        return errors_chart(
            analysis, viewport, "variance", [Series("training", "variance", ensembles.variance(analysis))]
        )
    series = [
        Series("true", "noise", np.full(len(parts.variance), parts.noise)),
        Series("loo", "bias²", parts.bias_squared),
        Series("training", "variance", parts.variance),
        Series("validation", "their sum", parts.total, best_order(parts.total)),
    ]
    # Bias² falls to almost nothing, and would squeeze the curves that matter.
    scaled = [line._replace(values=parts.variance / 3) if line.name == "bias²" else line for line in series]
    return chart(analysis, error_axes(analysis, viewport, MSE, scaled), series)


def error_map(analysis: Analysis, viewport: Viewport) -> Figure:
    if (errors := ensembles.error_map(analysis)) is None:
        return blank(
            viewport, TOO_SLOW if analysis.state.about.recipe else "This needs a known true function"
        )
    labelled = (2, 5, 10, 20, 50, 100, 200, 500) if viewport.height > 200 else (2, 10, 50, 200)
    names = tuple(str(count) if count in labelled else "" for count in resampling.COUNTS)
    across = levels(analysis)
    frame = _cell_axes(viewport.width, viewport.height, across, "points N", names, MAP_LEGEND)
    marks = analysis.memo(_shaded, errors, frame.x, frame.y)
    size = ensembles.sample_size(analysis)
    row = min(range(len(resampling.COUNTS)), key=lambda n: abs(math.log(resampling.COUNTS[n] / size)))
    edges = (-0.5, 0.5)
    here = Mark(
        "boxes", "chosen", [frame.x(analysis.index + d) for d in edges], [frame.y(row + d) for d in edges]
    )

    def table() -> DataTable:
        rows = [
            [name, *map(number, values)] for name, values in zip(names, errors.tolist(), strict=True) if name
        ]
        return DataTable(["N", *map(analysis.level_name, range(len(across.names)))], rows)

    def pick(across: float, down: float) -> dict[str, str]:
        count = resampling.COUNTS[min(max(round(frame.y.value_at(down)), 0), len(resampling.COUNTS) - 1)]
        return {**pick_level(analysis, frame.x)(across, down), **resample.sized(analysis, count)}

    return Figure(frame, Layer([*marks, here]), table, pick)


def picks(analysis: Analysis, viewport: Viewport) -> Figure:
    if (found := ensembles.counted_picks(analysis)) is None:
        return blank(viewport, TOO_SLOW)
    datasets, across = int(found["training"].sum()), levels(analysis)
    titles = criteria.TITLES | {"validation": f"{ensembles.split(analysis)} split"}
    # A chart too low for a row each leaves out the criteria that say least.
    fitting = int((viewport.height - BOTTOM - ROW - 6) / 13)
    kept = sorted(found, key=lambda name: name in ("training", "aic"))[: max(fitting, 4)]
    names = tuple(titles[name] for name in found if name in kept)[::-1]
    shares = np.array([found[name] for name in found if name in kept])[::-1] / datasets
    frame = _cell_axes(viewport.width, viewport.height, across, f"% of {datasets} datasets", names, ())
    # The darkest shades would hide the numbers.
    marks = _cells(frame.x, frame.y, np.ceil(shares * (SHADES - 4)) - (shares == 0))
    labels = []
    wide = frame.x(1.0) - frame.x(0.0) >= 21
    for row, values in enumerate(shares.tolist()):
        if not any(values):
            labels.append(Label("too few points", frame.x.start + 4, frame.y(float(row))))
        for index, share in enumerate(values):
            if share >= 0.005 and (wide or index == values.index(max(values))):
                at = frame.pixel(index, row)
                labels.append(Label(f"{max(100 * share, 1):.0f}", *at, "middle", "ink", share == max(values)))
    column = [frame.x(analysis.index + edge) for edge in (-0.5, 0.5)]
    marks.append(Mark("boxes", "axis", column, (frame.y.end, frame.y.start)))

    def table() -> DataTable:
        rows = [[titles[name], *(f"{n / datasets:.0%}" for n in counts)] for name, counts in found.items()]
        return DataTable(["Criterion", *map(analysis.level_name, range(len(across.names)))], rows)

    return Figure(frame, Layer(marks, labels), table, pick_level(analysis, frame.x))


@lru_cache(maxsize=32)
def _corners(count: int) -> Indices:
    """That many of a curve's points, evenly spread."""
    return np.linspace(0, CURVE_POINTS - 1, count).round().astype(np.intp)


def _shaded(errors: Floats, x: Linear, y: Linear) -> list[Mark]:
    known = errors < np.inf
    least = max(errors.min(initial=np.inf, where=known), 1e-12 * errors.max(initial=0, where=known), 1e-300)
    shades = np.where(known, np.searchsorted(MAP_STEPS, errors / least), -1)
    best = [best_order(row) or 0 for row in errors]
    centres = y(np.arange(float(len(resampling.COUNTS))))
    return [
        *_cells(x, y, shades),
        Mark("points", "total dot", x(np.array(best, dtype=float)), centres),
    ]


def _cells(x: Linear, y: Linear, shades: Floats | Indices) -> list[Mark]:
    """One mark for each shade, of the cells that have it. A shade of −1 is left blank."""
    marks = []
    for shade in range(SHADES):
        rows, columns = (shades == shade).nonzero()
        xs, ys = np.concatenate([columns - 0.5, columns + 0.5]), np.concatenate([rows - 0.5, rows + 0.5])
        marks.append(Mark("boxes", f"shade {shade}", x(xs).round(), y(ys).round()))
    return marks


@lru_cache(maxsize=8)
def _cell_axes(
    width: float, height: float, across: Horizontal, title: str, rows: tuple[str, ...], legend: Legend
) -> Axes:
    """Axes with a column for each level and a named row for each of `rows`, from the bottom up."""
    left = max(38, max(map(len, rows)) * CHARACTER + 4)
    x = Linear(*across.limits, left, width - 10)
    y = Linear(-0.5, len(rows) - 0.5, height - BOTTOM, ROW + 6)
    labels = [Label(shortened(title, width), 0, ROW / 2)]
    labels += [Label(name, left - 7, y(float(row)), "end") for row, name in enumerate(rows) if name]
    marks, legend_labels = baseline(across, x, y.start, width)
    if legend:
        swatches, names, _ = lay_out_legend(
            (*legend, ("total dot", "best")), len(title) * CHARACTER + 8, width + 4
        )
        marks, legend_labels = marks + swatches, legend_labels + names
    return Axes(width, height, x, y, window(0, 0, width, height), Layer(marks, labels + legend_labels))
