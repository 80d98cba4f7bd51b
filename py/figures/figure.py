"""A figure, its axes, and the viewport that it is drawn in."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from .marks import DataTable, Layer, Mark, Pick
from .scales import Linear


class Axes(NamedTuple):
    """The part of a figure that holds still during a drag."""

    width: float
    height: float
    x: Linear
    y: Linear
    """On a log axis, this maps exponents, and `heights` maps values."""
    window: Mark
    """Clips marks to the plotting area."""
    backdrop: Layer
    floor: float | None = None
    """On a log axis that has one, the height that stands for exact zero."""
    logarithmic: bool = False

    def heights(self, values: Iterable[float]) -> list[float]:
        """On a log axis with a floor, tiny values rest just above it. Without, they run off."""
        if not self.logarithmic:
            return [self.y(value) for value in values]
        low, high, foot, top = self.y
        slope, log10 = (top - foot) / (high - low), math.log10
        zero, lowest = (math.inf, math.inf) if self.floor is None else (self.floor, foot)
        # These lists are short, and for them plain Python is quicker than numpy.
        return [
            (height if (height := foot + slope * (log10(value) - low)) < lowest else lowest) if value > 0
            else zero if value == 0 else math.nan
            for value in values
        ]  # fmt: skip

    def pixel(self, x: float, y: float) -> tuple[float, float]:
        return self.x(x), self.y(y)


class Viewport(NamedTuple):
    width: float
    height: float
    held: Axes | None = None
    """The axes to keep, during a drag."""
    moving: bool = False
    """Whether a drag or a slide is under way."""
    is_probe: bool = False
    """Whether only the plot's layout is needed. `Sketch` then raises `LayoutProbeResult`."""


class Figure(NamedTuple):
    axes: Axes
    layer: Layer
    table: Callable[[], DataTable]
    pick: Pick | None = None
