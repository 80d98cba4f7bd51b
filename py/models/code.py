"""The user's own Python as a family. A sweep only names its points, and a runner fits them when asked."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

import numpy as np

from ..arrays import Floats
from ..dataset import InputError
from ..work import Work
from .interface import Family, Knob, Model, Sweep, spans_decades

USUAL_LEVELS = tuple(range(10))
MOST_LEVELS = 100


class NotRun(InputError):
    """There is no curve, because the code has not been run or has failed."""


class Runner(Protocol):
    """Code that is running somewhere. The lab asks it for nothing but heights, and scores those itself."""

    @property
    def levels(self) -> tuple[float, ...]: ...

    def heights(self, sweep: Fits, x: Floats, index: int | None) -> Floats:
        """The curve of one level at `x`, or else those of all levels. Shape (1, G) or (L, G).

        A level that fails gives NaN, unless the sweep `is_strict`. Then it is an error of the code.
        """

    def explain_failure(self, sweep: Fits, x: Floats, index: int) -> str | None:
        """The error that one level raises at `x`."""


@dataclass(frozen=True)
class Code(Family):
    runner: Runner | None = None
    obstacle: str = ""
    """Why there is no runner."""

    can_fail = True
    block = 50_000  # Each block of inputs travels to the sandbox with all the points, so they must be few.

    def fit(self, x: Floats, t: Floats) -> Work[Sweep]:
        yield None
        return Fits(self, x, t, self.runner, self.obstacle)

    def cost(self, count: int) -> float:
        return len(self.knob.values) * (3e-4 + 1e-6 * count)


@dataclass(frozen=True, eq=False)
class Fits(Sweep):
    runner: Runner | None
    obstacle: str
    kept: dict[int, Any] = field(default_factory=dict)
    """The fit of each level so far, for a runner in this interpreter."""
    is_strict: bool = False

    def to_strict(self) -> Self:
        return replace(self, is_strict=True)

    def explain_failure(self, x: Floats, index: int) -> str | None:
        return self.runner.explain_failure(self, x, index) if self.runner else None

    def predict_all(self, x: Floats) -> Floats:
        return self._heights(x, None)

    def predict(self, x: Floats, index: int) -> Floats:
        return np.ravel(self._heights(x, index))

    def _heights(self, x: Floats, index: int | None) -> Floats:
        if self.runner is None:
            raise NotRun(self.obstacle)
        return self.runner.heights(self, x, index)


def build(model: Model, x: Floats, level: float) -> Code:
    """The name alone brings no code, and no permission to run any."""
    return family(model, None, USUAL_LEVELS, "The code has not been run.")


def family(model: Model, runner: Runner | None, levels: Sequence[float], obstacle: str = "") -> Code:
    knob = Knob(model.knob.name, model.knob.label, tuple(levels), spans_decades(levels))
    return Code(model, knob, runner, obstacle)


def checked_levels(values: Sequence[object]) -> tuple[float, ...]:
    numbers = tuple(v for v in values if isinstance(v, int | float) and not isinstance(v, bool))
    usable = {number for number in numbers if abs(number) <= 1e15}
    if not 1 <= len(usable) == len(values) <= MOST_LEVELS:
        raise InputError(f"levels must be a list of 1 to {MOST_LEVELS} different numbers, none above 1e15.")
    return numbers
