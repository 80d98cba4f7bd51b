"""The fits that follow from a state, each worked out when it is first asked for.

All but `family` and the names expect at least one point. In a page, any of them may raise `Unfinished`.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .. import models
from ..arrays import Floats, Mask
from ..core import Fit
from ..dataset import InputError
from ..formatting import counted
from ..models import Family, Sweep
from ..models.code import Code
from ..models.polynomial import fit_of
from ..splitters import Folds, Splitter
from ..work import Work
from .memo import Memo
from .schemes import resolve_scheme, resolve_split
from .state import Points, State


class Sample(NamedTuple):
    x: Floats
    t: Floats


class Level(NamedTuple):
    """One fitted curve: a sweep, and a level's place in it."""

    sweep: Sweep
    place: int

    @classmethod
    def of(cls, memo: Memo, family: Family, index: int, sample: Sample) -> Level:
        """Fitted alone where that is quicker, so that a curve need not wait for all the other levels."""
        if "one level" not in family.offers:
            return cls(memo(swept, family, *sample), index)
        if family.slow_alone:
            for sweep in memo.recent(swept):
                if sweep.x is sample.x and sweep.t is sample.t and sweep.family == family:
                    return cls(sweep, index)
        return cls(memo(_alone, family, index, *sample), 0)


class Analysis:
    def __init__(self, state: State, memo: Memo | None = None, refit: bool = False) -> None:
        """With `refit`, every point that is not sealed trains, whatever the view holds out."""
        self.state, self.settings, self.memo = state, state.settings, memo or Memo()
        settings, points = state.settings, state.points
        self.usable = self.training = self.memo(_usable, points)
        """Every point but the test set, and those of them that the curve is fitted to."""
        self.count = len(self.usable.x)
        self.validation: Sample | None = None
        """The points that are held out, where the view has both them and others to train on."""
        self.held_out: Mask | None = None
        """Which of all the points those are."""
        self.fold = 0
        """The fold that is held out in place of the validation set, if any."""
        self.unused: Mask | None = None
        """Which of all the points come after a forward fold, and so neither train nor validate."""
        if settings.holds_out and not refit:
            held_out, unused = points.held_out, None
            if settings.fold and self.folds and settings.fold <= len(self.folds):
                self.fold = settings.fold
                held_out, unused = self.memo(_in_fold, points.sealed, self.folds, self.fold)
            training, validation = self.memo(_sets, points, held_out, unused)
            if len(training.x) and len(validation.x):
                self.training, self.validation = training, validation
                self.held_out, self.unused = held_out, unused

    @cached_property
    def splitter(self) -> Splitter:
        settings = self.settings
        scheme = self.memo(resolve_scheme, settings.cv_scheme, self.usable.x, self.state.about)
        return Splitter(scheme, settings.folds, settings.seed)

    @property
    def folds(self) -> Folds | None:
        """The k folds of the points that are not sealed, or None if they are too few."""
        return self.memo(Splitter.split, self.splitter, self.usable.x)

    @property
    def split(self) -> str:
        """The `split` setting, with `auto` resolved."""
        return resolve_split(self.settings, self.splitter.scheme)

    @property
    def refitted(self) -> Analysis:
        """The same model, fitted to every point that is not sealed."""
        return self.memo(Analysis._refit, self) if self.validation else self

    def _refit(self) -> Analysis:
        return Analysis(self.state, self.memo, refit=True)

    @property
    def test(self) -> Sample | None:
        """The test set, once it has been revealed."""
        points = self.state.points
        revealed = self.settings.test == "revealed" and points.sealed.any()
        return self.memo(_subset, points, points.sealed) if revealed else None

    @cached_property
    def family(self) -> Family:
        """With any range, knots or scaling taken from the training points alone."""
        settings = self.settings
        if self.validation:
            family = self.refitted.family
            return self.memo(type(family).rebuild, family, self.training.x)
        if settings.is_code:
            return self.memo.run_code(settings.code, settings.level)
        model = settings.chosen_model
        options = {option.key: settings.value(option.key) for option in model.options}
        return settings.family or models.build(model.name, self.usable.x, settings.level, **options)

    @property
    def obstacle(self) -> str:
        """Why there is no curve, if the model is code that is not running."""
        return self.family.obstacle if isinstance(self.family, Code) else ""

    @cached_property
    def index(self) -> int:
        """The chosen level's place among the knob's values."""
        knob, level = self.family.knob, self.settings.level
        if level not in knob.values:
            if self.settings.is_code:  # Its levels change as it is edited.
                return (len(knob.values) - 1) // 2
            raise InputError(f"{knob.name} must be one of {', '.join(map(str, knob.values))}, not {level}.")
        return knob.values.index(level)

    @cached_property
    def sweep(self) -> Sweep:
        """Every level, fitted to the training points."""
        return self.memo(swept, self.family, *self.training)

    @cached_property
    def drawn(self) -> Level:
        """The chosen level, fitted to the training points."""
        if "one level" in self.family.offers:
            sweep, index = Level.of(self.memo, self.family, self.index, self.training)
        else:
            sweep, index = self.sweep, self.index
        if not self.family.can_fail:
            return Level(sweep, index)
        if not sweep.determined[index]:
            self.memo(swept, self.refitted.family, *self.usable)  # Raises if every other level fails too.
        return Level(self.memo(type(sweep).to_strict, sweep), index)

    @property
    def polynomials(self) -> Fit:
        """`sweep`, where the model is the polynomial."""
        fit = fit_of(self.sweep)
        assert fit is not None
        return fit

    @property
    def is_polynomial(self) -> bool:
        return self.family.model.name == "polynomial"

    @property
    def has_prior(self) -> bool:
        """Whether the model's weights can be given a prior or a penalty."""
        return "prior" in self.family.offers

    def level_text(self, index: int) -> str:
        return level_text(self.family, index)

    def level_name(self, index: int) -> str:
        return level_name(self.family, index)

    @property
    def fitted_on(self) -> str:
        """Which points the curve is fitted to, in words."""
        total, used = len(self.state.points.x), len(self.training.x)
        if used == total:
            return f"all {total:,} points" if total > 1 else counted(total, "point")
        held_out = len(self.validation.x) if self.validation else 0
        others = {
            f"in fold {self.fold}" if self.fold else "held out for validation": held_out,
            "after it": self.count - used - held_out,
            "in the test set": total - self.count,
        }
        left_out = ", ".join(f"{count:,} {where}" for where, count in others.items() if count)
        return f"{used:,} of {total:,} points ({left_out})"


def level_text(family: Family, index: int) -> str:
    value = family.knob.values[index]
    return f"{value:.3g}" if isinstance(value, float) and value < 1000 else str(value)


def level_name(family: Family, index: int) -> str:
    """Such as "order 3", "4 knots" or "k = 5"."""
    name, value = family.knob.name.replace("-", " "), family.knob.values[index]
    if len(name) == 1 or family.model.name not in models.MODELS:
        return f"{name} = {level_text(family, index)}"
    if name.endswith("s") and isinstance(value, int):
        return counted(value, name[:-1])
    return f"{name} {level_text(family, index)}"


def swept(family: Family, x: Floats, t: Floats) -> Work[Sweep]:
    """`models.sweep` for a state's own points, which were checked on their way in."""
    return family.fit(x, t)


def _alone(family: Family, index: int, x: Floats, t: Floats) -> Work[Sweep]:
    return family.only(index).fit(x, t)


def _usable(points: Points) -> Sample:
    return _subset(points, ~points.sealed) if np.count_nonzero(points.sealed) else Sample(points.x, points.t)


def _in_fold(sealed: Mask, folds: Folds, fold: int) -> tuple[Mask, Mask | None]:
    """Among all the points, those that `fold` (from 1) validates, and any that it does not use."""
    indices, (training, validation) = (~sealed).nonzero()[0], folds[fold - 1]
    held_out, unused = np.zeros_like(sealed), ~sealed
    held_out[indices[validation]] = True
    unused[indices[training]] = unused[indices[validation]] = False
    return held_out, unused if unused.any() else None


def _sets(points: Points, held_out: Mask, unused: Mask | None) -> tuple[Sample, Sample]:
    excluded = points.sealed if unused is None else points.sealed | unused
    return _subset(points, ~(held_out | excluded)), _subset(points, held_out)


def _subset(points: Points, chosen: Mask) -> Sample:
    return Sample(points.x[chosen], points.t[chosen])
