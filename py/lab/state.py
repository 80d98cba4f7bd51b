"""All that a lab holds. A state never changes: an action makes the next one."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .. import synthetic
from ..arrays import Floats, Mask
from ..dataset import LARGEST_T, LARGEST_X, About, Dataset, Recipe
from .limits import Limits, Range, between, reaching
from .settings import Settings

# The names of the two sources that are not presets.
GENERATED = "generated"
OWN = "own"
_CLEARED = About("Your points")


@dataclass(frozen=True, eq=False)
class Source:
    """The data as it was loaded, which Reset returns to."""

    name: str
    dataset: Dataset


@dataclass(frozen=True, eq=False)
class Points:
    """The points as edited, and the set that each belongs to. Every array has shape (N,)."""

    x: Floats
    t: Floats
    held_out: Mask
    """In the validation set. Only the `validate` view holds them out."""
    sealed: Mask
    """In the test set, which no view fits to."""
    swapped: Mask
    """Put in its set by hand, so that splitting again leaves it there."""

    def same_as(self, other: Points) -> bool:
        return all(map(np.array_equal, self.columns, other.columns, strict=True))

    @property
    def columns(self) -> tuple[Floats, Floats, Mask, Mask, Mask]:
        return self.x, self.t, self.held_out, self.sealed, self.swapped


@dataclass(frozen=True, eq=False)
class Pin:
    """A curve that is kept for comparison, as its heights at evenly spaced inputs."""

    name: str
    x_range: Range
    heights: Floats


class State(NamedTuple):
    source: Source
    points: Points
    extent: Limits
    """The part of the plane that suits the points. It follows them, except during a drag."""
    settings: Settings
    cleared: bool = False
    """Whether the loaded points have all gone, so that any there now are the user's own."""
    pin: Pin | None = None

    @property
    def data(self) -> str:
        """Where the points are from: a preset's name, `GENERATED` or `OWN`."""
        return OWN if self.cleared else self.source.name

    @property
    def about(self) -> About:
        about = _CLEARED if self.cleared else self.source.dataset.about
        return _without_truth(about) if about.recipe and self.settings.hiding else about

    @property
    def visible(self) -> Mask:
        """The points that a user may see and touch."""
        sealed = self.points.sealed
        return np.ones_like(sealed) if self.settings.test == "revealed" else ~sealed

    @property
    def limits(self) -> Limits:
        """What the plot shows: the extent, widened for new inputs or a prediction, with any set ends."""
        settings, (x, t) = self.settings, self.extent
        if settings.new_inputs and settings.view == "resample" and (recipe := self.about.recipe):
            inputs, heights = _reach(recipe)
            x, t = reaching(x, inputs, LARGEST_X), reaching(t, heights, LARGEST_T)
        if settings.predict_at is not None:
            x = reaching(x, [settings.predict_at], LARGEST_X)
        return Limits(between(x, settings.x_min, settings.x_max), between(t, settings.t_min, settings.t_max))

    @property
    def snug_limits(self) -> Limits:
        """The limits that suit the visible points best."""
        visible = self.visible
        return Limits.around(self.points.x[visible], self.points.t[visible])


@lru_cache(maxsize=4)
def _reach(recipe: Recipe) -> Limits:
    """Where new points may fall, however few the lab's own are."""
    x = np.linspace(*synthetic.domain(recipe), 101)
    return Limits(synthetic.domain(recipe), Limits.around(x, synthetic.truth(recipe, x)).t)


@lru_cache(maxsize=4)
def _without_truth(about: About) -> About:
    """Even the name of a sample can give its function away."""
    return About("The exercise's points", about.x_title, about.t_title)
