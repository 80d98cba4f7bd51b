"""The marks that every picture of points and curves is made from."""

from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from .. import prediction, synthetic
from ..arrays import Floats, Mask
from ..dataset import LARGEST_T, About, Dataset, Recipe
from ..formatting import number, with_minus
from ..lab import curves
from ..lab.analysis import Analysis, Level, Sample
from ..lab.curves import Curve
from ..lab.limits import Limits, Range, between, reaching
from ..lab.views import curve_of
from . import extras
from .axes import Horizontal, Legend, Vertical, axes, end_labels
from .figure import Axes, Figure, Viewport
from .marks import DataTable, Label, Layer, Mark
from .scales import Linear
from .styles import CHARACTER

CURVE_POINTS = 200
# From this width up, curves are named at their ends. Narrower plots get a key.
WIDE = 520
# Beyond this many points, those that would land on the same spot are drawn once.
CROWD = 1500
LISTED_POINTS = 40
NEW_POINTS = 40
# A curve is also evaluated at this many points, or on both sides of this many jumps.
MOST_CORNERS = 600


@lru_cache(maxsize=16)
def grid(extent: Range, count: int = CURVE_POINTS) -> Floats:
    return np.linspace(*extent, count)


def thinned(sample: Sample, step: int) -> Sample:
    """Every so many of the points, whose marks would only paint over each other."""
    return Sample(sample.x[::step], sample.t[::step])


def inside(sample: Sample, x: Linear, y: Linear) -> Sample:
    """The points that are within the axes."""
    kept = (sample.x >= x.low) & (sample.x <= x.high) & (sample.t >= y.low) & (sample.t <= y.high)
    return Sample(sample.x[kept], sample.t[kept])


def points_mark(role: str, sample: Sample, x: Linear, y: Linear, crowd: int) -> Mark:
    """Markers get smaller as `crowd`, the number of points in the picture, grows."""
    xs, ys = x(sample.x), y(sample.t)
    if len(xs) > CROWD:
        columns = int(x.end) // 2 + 1
        taken = np.zeros(columns * (int(y.start) // 2 + 1), dtype=bool)
        taken[(ys * 0.5).astype(np.intp) * columns + (xs * 0.5).astype(np.intp)] = True
        rows, places = np.divmod(taken.nonzero()[0], columns)
        xs, ys = places * 2.0 + 1, rows * 2.0 + 1
    return Mark(
        "points", f"{role} {'point' if crowd <= 100 else 'dot' if crowd <= CROWD else 'tiny'}", xs, ys
    )


class _Ground(NamedTuple):
    """What a plot has before any point or curve."""

    axes: Axes
    inputs: Floats
    xs: Floats
    truth: Floats | None
    names: dict[str, str]
    """Of the curves that are named at their ends, by style."""


def _ground(
    width: float,
    height: float,
    named: Legend,
    legend: Legend,
    about: About,
    extent: Limits,
    truth: bool,
    direct: bool,
) -> _Ground:
    recipe = about.recipe if truth else None
    named += (("truth", "true function"),) if recipe else ()
    names = dict(named) if direct or width >= WIDE else {}
    right = max([8, *(len(name) * CHARACTER + 6 for name in names.values())])
    across, up = (
        Horizontal(about.x_title, extent.x, time=about.time),
        Vertical(about.t_title, extent.t),
    )
    frame, inputs = (
        axes(width, height, across, up, right, legend if names else named + legend),
        grid(extent.x),
    )
    heights = frame.y(synthetic.truth(recipe, inputs)) if recipe else None
    return _Ground(frame, inputs, frame.x(inputs), heights, names)


def _prediction(analysis: Analysis) -> prediction.Predictions | None:
    if (at := analysis.settings.predict_at) is None or not analysis.count or analysis.obstacle:
        return None
    return curves.predictions(curve_of(analysis), analysis, np.array([at]))


def _new_points(recipe: Recipe, seed: int) -> Dataset:
    """Fresh points from the true function, which no curve has seen. No lab's own data has their seed."""
    return synthetic.sample(replace(recipe, count=NEW_POINTS, spacing="random", seed=-1 - seed))


class LayoutProbeResult(Exception):
    """Ends a plot function before it evaluates a curve. Holds the `Sketch` arguments that set margins."""

    def __init__(self, names: Legend, legend: Legend, direct: bool) -> None:
        self.names, self.legend, self.direct = names, legend, direct


class Sketch:
    """Collects the marks of one main plot. Later marks cover earlier ones."""

    def __init__(
        self, analysis: Analysis, viewport: Viewport, names: Legend, legend: Legend = (), direct: bool = False
    ) -> None:
        """`names` has the style and name of each curve that may be drawn, and `legend` of other marks.

        If `direct`, the curves are named at their ends however narrow the plot is.
        """
        if viewport.is_probe:
            raise LayoutProbeResult(names, legend + extras.basis_legend(analysis), direct)
        state, settings, memo = analysis.state, analysis.settings, analysis.memo
        self._analysis, self._state, limits = analysis, state, state.limits
        self._prediction = _prediction(analysis)
        if held := viewport.held:
            limits = Limits(held.x[:2], held.y[:2])
        elif found := self._prediction:
            reached = reaching(limits.t, [found.value.item(), found.low.item(), found.high.item()], LARGEST_T)
            limits = limits._replace(t=between(reached, settings.t_min, settings.t_max))
        self._cropped = limits != state.extent

        recipe, sealed = (
            state.about.recipe if settings.new_points else None,
            len(state.points.x) - analysis.count,
        )
        names += (("pinned", state.pin.name),) if state.pin else ()
        legend += (("new point", "new points"),) if recipe else ()
        legend += (basis := extras.basis_legend(analysis))
        if sealed:
            legend += (
                ("test point", "test")
                if analysis.test
                else ("hidden point", f"{sealed:,} sealed, not shown"),
            )
        self._ground = ground = memo(
            _ground,
            viewport.width,
            viewport.height,
            names,
            legend,
            state.about,
            limits,
            settings.truth,
            direct,
        )
        self.axes, self.inputs, self.xs = ground.axes, ground.inputs, ground.xs
        self.marks: list[Mark] = [self.axes.window]
        self.labels: list[Label] = []
        self._ends: list[tuple[float, str, str]] = []
        if basis:
            self.lines("basis function", self.inputs, extras.weighted_basis(analysis, self.inputs))
        if pin := state.pin:
            heights = self.axes.y(pin.heights)
            self.marks.append(Mark("line", "pinned", self.axes.x(grid(pin.x_range, len(heights))), heights))
            self.name("pinned", heights.item(-1))
        if recipe:
            new = memo(_new_points, recipe, settings.seed)
            self.marks.append(Mark("points", "new point", self.axes.x(new.x), self.axes.y(new.t)))

    def through(self, x: Floats) -> None:
        """Also evaluate curves at these inputs, so that a steep one still visibly meets its points."""
        analysis = self._analysis
        if "jumps" in analysis.family.offers:
            self.at_jumps(analysis.drawn)
        elif len(x) <= (LISTED_POINTS if analysis.is_polynomial else MOST_CORNERS):
            self._also_at(x)

    def at_jumps(self, fit: Level) -> None:
        """Evaluate the next curve on both sides of each of its jumps, so that they are drawn upright."""
        self.inputs, self.xs, (low, high) = self._ground.inputs, self._ground.xs, self.axes.x[:2]
        if "jumps" in fit.sweep.family.offers:
            jumps, step = fit.sweep.jumps(fit.place), 1e-6 * (high - low)
            jumps = jumps[(jumps > low) & (jumps < high)]
            jumps = jumps[:: len(jumps) // MOST_CORNERS + 1]
            self._also_at(np.concatenate([jumps - step, jumps + step]))

    def _also_at(self, x: Floats) -> None:
        self.inputs = np.concatenate([self.inputs, x])
        self.inputs.sort(kind="stable")  # Much the quickest on a list that is nearly sorted.
        self.xs = self.axes.x(self.inputs)

    def truth(self) -> None:
        if (heights := self._ground.truth) is not None:
            self.marks.append(Mark("line", "truth", self._ground.xs, heights))
            self.name("truth", heights.item(-1))

    def curve(self, style: str, values: Floats, exits: bool = False) -> None:
        ys = self.axes.y(values)
        self.marks.append(Mark("line", style, self.xs, ys))
        self.name(style, ys.item(-1))
        if exits:
            self._exits("above", ys < self.axes.y.end, values, self.axes.y.end + 5)
            self._exits("below", ys > self.axes.y.start, values, self.axes.y.start - 8)

    def band(self, style: str, x: Floats, low: Floats, high: Floats) -> None:
        self.marks.append(Mark("area", style, self.axes.x(x), self.axes.y(np.concatenate([high, low]))))

    def lines(self, style: str, x: Floats, rows: Floats) -> None:
        """A curve for each of `rows`, with no name at its end."""
        self.marks.append(Mark("line", style, self.axes.x(x), self.axes.y(rows.ravel())))

    def name(self, style: str, end: float) -> None:
        if name := self._ground.names.get(style):
            self._ends.append((end, style, name))

    def points(self, role: str, sample: Sample) -> None:
        sample = inside(sample, self.axes.x, self.axes.y) if self._cropped else sample
        self.marks.append(points_mark(role, sample, self.axes.x, self.axes.y, len(self._state.points.x)))

    def residuals(self, curve: Curve) -> None:
        sample = thinned(self._analysis.usable, self._analysis.count // CROWD + 1)
        fitted = curve.at(sample.x)
        xs, y = self.axes.x(sample.x), self.axes.y
        self.marks.append(Mark("segments", "residual", np.tile(xs, 2), y(np.concatenate([sample.t, fitted]))))

    def figure(self) -> Figure:
        if test := self._analysis.test:
            self.points("test", test)
        if self._prediction:
            self._predict(self._prediction)
        layer = Layer(self.marks, self.labels + end_labels(self.axes, self._ends))
        return Figure(self.axes, layer, self._table)

    def _predict(self, found: prediction.Predictions) -> None:
        x, y = self.axes.x, self.axes.y
        at, (value, low, high) = (
            x(self._state.settings.predict_at or 0.0),
            (found.value.item(), found.low.item(), found.high.item()),
        )
        ends = [y(low), y(high)]
        self.marks += [
            Mark(
                "segments",
                "prediction",
                [at, at - 5, at - 5, at, at + 5, at + 5],
                [ends[0], *ends, ends[1], *ends],
            ),
            Mark("points", "total point", (at,), (y(value),)),
        ]
        if y.low <= value <= y.high and x.start <= at <= x.end:
            self.labels.append(self._beside(number(value), at, y(value)))

    def _beside(self, text: str, at: float, height: float) -> Label:
        """A label next to a place, on whichever side of it hides least of the points and the curves."""
        x, y, half = self.axes.x, self.axes.y, len(text) * CHARACTER / 2
        marks = [m for m in self.marks if m.shape in ("points", "line") and len(m.xs) == len(m.ys)]

        def cost(centre: tuple[float, float]) -> float:
            across, down = centre
            if not (x.start <= across - half and across + half <= x.end and y.end <= down <= y.start):
                return np.inf
            hidden = 0.0
            for mark in marks:
                near = (abs(np.subtract(mark.xs, across)) < half + 6) & (abs(np.subtract(mark.ys, down)) < 12)
                hidden += float(near.sum()) * (100 if mark.shape == "points" else 1)
            return hidden

        centres = [(at + side * (half + 10), height + rise) for rise in (0, -16, 16) for side in (-1, 1)]
        return Label(text, *min(centres, key=cost), "middle", "ink", True)

    def _exits(self, style: str, outside: Mask, values: Floats, edge: float) -> None:
        """An arrowhead wherever the curve leaves the frame, with how far it goes if it comes back."""
        if not np.count_nonzero(outside):
            return
        crossings: list[int] = (outside[1:] != outside[:-1]).nonzero()[0].tolist()
        edges, places = [0] * outside.item(0) + [n + 1 for n in crossings], []
        # For each stretch outside: where it starts, where the curve is back, and where it next leaves.
        for start, stop, following in zip_longest(edges[::2], edges[1::2], edges[2::2]):
            if stop is None:
                places.append(self.xs.item(start) - 11 if start else self.xs.item(len(outside) // 2))
                break
            if start == 0:
                places.append(self.xs.item(stop - 1) + 11)
                continue
            run = values[start:stop]
            peak = start + int(run.argmax() if style == "above" else run.argmin())
            places.append(at := self.xs.item(peak))
            height = values.item(peak)
            text = with_minus(f"{height:.1f}") if 1 <= abs(height) < 100 else number(height)
            # A curve that barely leaves, or soon leaves again, would run through its own label.
            far = abs(self.axes.y(height) - edge) > 30
            left = max(self.xs.item(stop), at + 3) + 6
            limit = self.xs.item(following or -1)
            if far and left + len(text) * CHARACTER + 6 < limit:
                self.labels.append(Label(text, round(left), edge))
        self.marks.append(Mark("points", style, places, [edge] * len(places)))

    def _table(self) -> DataTable:
        state = self._state
        x, t = (column[state.visible] for column in (state.points.x, state.points.t))
        rows = [[number(a), number(b)] for a, b in zip(x[:LISTED_POINTS], t[:LISTED_POINTS], strict=True)]
        if len(x) > LISTED_POINTS:
            rows.append([f"and {len(x) - LISTED_POINTS:,} more", "listed under Points"])
        return DataTable((state.about.x_title, state.about.t_title), rows)


def brushed(figure: Figure, extent: Range) -> Figure:
    """`figure` with a range of x highlighted."""
    frame: Axes = figure.axes
    band = Mark("boxes", "brush", [frame.x(end) for end in extent], (frame.y.end, frame.y.start))
    return figure._replace(layer=Layer([band, *figure.layer.marks], figure.layer.labels))
