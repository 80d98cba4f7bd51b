"""What the lab asks of a model.

A family fits all L levels of its complexity at once, and the result is a sweep. Levels are known by their
position in `family.knob.values`. A family that gives `fit`, and a sweep that gives `predict_all`, can be
scored in every way by refitting. The other methods are extras, which `Family.offers` lists.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices, Mask
from ..core import check_shapes
from ..dataset import MAX_POINTS, InputError, range_of
from ..numerics.groups import runs
from ..numerics.quadrature import quadrature
from ..work import Work, pausable

if TYPE_CHECKING:
    from ..equation import Equation

type Level = Hashable
"""A number, except where a user's own model has other values."""
type Extra = Literal[
    "many targets",  # `fit` takes targets of shape (sets, N), and every result gains that first axis.
    "one level",  # `Family.only`
    "leave-one-out",  # `Sweep.leave_one_out`
    "quick refits",  # The same method, but its time grows as that of refitting does, so it is priced as such.
    "k-fold",  # `Sweep.k_fold`
    "variance",  # `Sweep.variance`
    "freedom",  # `Sweep.degrees_of_freedom`
    "least squares",  # `Sweep.rss`, and the degrees of freedom count fitted weights, so AIC and BIC apply.
    "weights",  # `Sweep.weights` and `Sweep.describe_basis`
    "equation",  # `Sweep.equation`
    "intervals",  # `Sweep.uncertainty`
    "evidence",  # `Sweep.log_evidence`
    "posterior",  # `Sweep.band` and `Sweep.samples`
    "norm",  # `Sweep.norms` and `Sweep.threshold`
    "jumps",  # `Sweep.jumps`
    "training",  # The levels are the moments of one run of training, which can be played and stopped early.
    "designs",  # `linear.Linear.designs`: each level is a weighted sum of a few fixed functions.
    "prior",  # The weights can be given a prior, by `bayes.py` and `ridge.py`.
]

# The most refitting that one result may take, in the seconds of `Family.cost`.
BUDGET = 5.0


class Setting(NamedTuple):
    """A number that the user sets: a model's knob, or one of its options."""

    name: str
    label: str
    low: float
    high: float
    default: float
    whole: bool = True
    log: bool = False
    """Whether its values are best shown on a logarithmic axis."""

    @property
    def key(self) -> str:
        """The name as Python and the results spell it."""
        return self.name.replace("-", "_")

    def checked(self, value: float | None) -> float:
        """The value if it is allowed, or the default for None."""
        if value is None:
            return self.default
        if not self.low <= value <= self.high or (self.whole and value != int(value)):
            kind = "a whole number" if self.whole else "a number"
            raise InputError(f"{self.name} must be {kind} from {self.low:g} to {self.high:g}, not {value:g}.")
        return int(value) if self.whole else float(value)

    def knob(self, grid: Iterable[float], level: float, falling: bool = False) -> Knob:
        """A knob with the values of `grid` and `level`. If `falling`, the largest is the simplest."""
        return Knob(self.name, self.label, tuple(sorted({*grid, level}, reverse=falling)), self.log)


def spans_decades(values: Sequence[object]) -> bool:
    """Whether a user's own levels are best shown on a logarithmic axis."""
    numbers = [value for value in values if isinstance(value, int | float) and value > 0]
    return len(numbers) == len(values) and max(numbers) >= 100 * min(numbers)


class Model(NamedTuple):
    """What is known about a family before its file is loaded."""

    name: str
    title: str
    knob: Setting
    most_points: int = MAX_POINTS
    options: tuple[Setting, ...] = ()

    def check(self, count: int) -> None:
        """Refuse more points than the model can take."""
        if count > (most := self.most_points):
            raise InputError(
                f"The model “{self.name}” takes at most {most:,} points, and there are {count:,}."
            )


class Knob(NamedTuple):
    """The levels that a family fits."""

    name: str
    label: str
    values: tuple[Level, ...]
    """The simplest first."""
    log: bool = False


@dataclass(frozen=True)
class Family(ABC):
    """A model with everything fixed but the points. Equal families give equal fits."""

    model: Model
    knob: Knob

    offers: ClassVar[frozenset[Extra]] = frozenset()
    hint: ClassVar[str] = ""
    """One sentence on how the model works, and what to try."""
    block: ClassVar[int] = 512
    """How many inputs `predict_all` can handle between two pauses."""
    panels: ClassVar[int] = 16
    """Into how many pieces a range of x is cut, to average the curves over it."""
    slow_alone: ClassVar[bool] = False
    """Whether a finished sweep should stand in for `only`. The two must then agree to the last digit."""
    can_fail: ClassVar[bool] = False
    """Whether a NaN prediction is a failed fit, which `Sweep.explain_failure` describes, and no overflow."""

    @abstractmethod
    def fit(self, x: Floats, t: Floats) -> Work[Sweep]:
        """Fit every level to points that `sweep` has checked."""

    def only(self, index: int) -> Self:
        """The family with just one of its levels, which gives the same curve sooner."""
        return replace(self, knob=self.knob._replace(values=(self.knob.values[index],)))

    def rebuild(self, x: Floats) -> Self:
        """The same levels for a training subset `x`, with any range, knots or scaling taken from it alone."""
        return self

    def to_tolerant(self) -> Self:
        """The family for other datasets than the user's, on which even the failure of all levels is a gap."""
        return self

    def find_influential_folds(self, x: Floats, fold_numbers: Indices) -> Indices:
        """The folds without which `rebuild` gives another family, so that no short cut may score them."""
        return np.empty(0, dtype=np.intp)

    def cost(self, count: int) -> float:
        """Roughly the seconds that a laptop takes to fit and score `count` points.

        It is a formula and not a measurement, so that every machine gives the same results.
        """
        return 3e-4 + 1e-5 * count

    def affords(self, fits: int, count: int) -> bool:
        """Whether it is reasonable to fit `count` points that many times."""
        return fits * self.cost(count) <= BUDGET

    def replace_overflow(self, errors: Floats) -> Floats:
        """`errors`, with ∞ for the NaN that ∞ − ∞ gives. The NaN of a failed fit stays."""
        return errors if self.can_fail else np.asarray(np.fmin(errors, np.inf))

    def quadrature(self, x_range: tuple[float, float]) -> tuple[Floats, Floats]:
        """Inputs and weights that turn the mean of an error over a range of x into a weighted sum."""
        return quadrature(x_range, self.panels)

    def blocks(self, count: int, t: Floats | None = None) -> Iterator[slice]:
        """Runs of `count` inputs, each short enough to handle between two pauses, for every set in `t`."""
        sets = len(t) if t is not None and t.ndim == 2 else 1
        return runs(count, self.block, sets)


@dataclass(frozen=True)
class RangeScaledFamily(Family):
    """A family that scales x to the range of its training inputs."""

    x_range: tuple[float, float]

    def rebuild(self, x: Floats) -> Self:
        return replace(self, x_range=range_of(x))

    def find_influential_folds(self, x: Floats, fold_numbers: Indices) -> Indices:
        return fold_numbers[[x.argmin(), x.argmax()]]


@dataclass(frozen=True, eq=False)
class Sweep(ABC):
    """The fits of every level to the points (x, t)."""

    family: Family
    x: Floats
    t: Floats

    @abstractmethod
    def predict_all(self, x: Floats) -> Floats:
        """The curves of all levels, at inputs of shape (G,). Shape (L, G)."""

    def predict(self, x: Floats, index: int) -> Floats:
        """The curve of one level. Shape (G,)."""
        return self.predict_all(x)[..., index, :]

    def compute_losses(self, x: Floats, t: Floats) -> Floats:
        """The squared error of every level at each held-out point. Shape (L, G)."""
        return np.square(self.predict_all(x) - t[..., None, :])

    def explain_failure(self, x: Floats, index: int) -> str | None:
        """Why one level of a family that `can_fail` has no prediction at some of `x`."""
        return None

    def to_strict(self) -> Self:
        """The same fits for the curve that is drawn. A family may report a failure there as an error."""
        return self

    @property
    def determined(self) -> Mask:
        """Which levels the points are enough for. The others have a curve, but no score. Shape (L,)."""
        return np.ones(len(self.family.knob.values), dtype=bool)

    def masked(self, scores: Floats) -> Floats:
        """`scores`, with NaN for the levels that are not determined."""
        return np.where(self.determined, scores, np.nan)

    def compact(self) -> Self:
        """The same curves in as little memory as may be. Only the predictions and `determined` must work."""
        return self

    def first(self, count: int) -> Self:
        """The fits to that many of the sets of targets. Only a family that is `slow_alone` needs this."""
        raise NotImplementedError

    def leave_one_out(self) -> Work[tuple[Floats, Mask]]:
        """Each point's squared error without it, shape (N, L), and the points that need a refit after all."""
        raise NotImplementedError

    def k_fold(self, fold_numbers: Indices) -> Work[tuple[Floats, Mask]]:
        """Each fold's RSS without it, shape (folds, L), and the folds that need a refit after all."""
        raise NotImplementedError

    def variance(self, x: Floats, noise_sd: Floats) -> Work[Floats]:
        """The curves' variance at `x` if each target has that noise. Shape (L, G).

        Only for curves that are linear in the targets, so that the mean fit is the fit to the mean targets.
        """
        raise NotImplementedError

    @property
    def degrees_of_freedom(self) -> Floats:
        """Σ ∂y(xₙ)/∂tₙ: the number of weights, or what amounts to it. Shape (L,)."""
        raise NotImplementedError

    @property
    def rss(self) -> Floats:
        """Σ (y(xₙ) − tₙ)² over the sweep's own points. Shape (L,)."""
        raise NotImplementedError

    def weights(self, index: int) -> Floats:
        """The weights of one level."""
        raise NotImplementedError

    def describe_basis(self, index: int) -> str:
        """The functions that those weights multiply, in enough detail to evaluate the curve."""
        raise NotImplementedError

    def equation(self, index: int) -> Equation:
        """The curve of one level as a formula."""
        raise NotImplementedError

    def uncertainty(self, x: Floats, index: int) -> tuple[Floats, int]:
        """The scale, shape (G,), and degrees of freedom of Student's t for a new observation at each x."""
        raise NotImplementedError

    @property
    def log_evidence(self) -> Floats:
        """ln p(t | level). Shape (L,)."""
        raise NotImplementedError

    def band(self, x: Floats, index: int) -> tuple[Floats, Floats]:
        """The posterior SD of the curve itself, and of a new observation. Shapes (G,)."""
        raise NotImplementedError

    def samples(self, x: Floats, index: int, count: int = 6, seed: int = 0) -> Floats:
        """Curves drawn from the posterior. Shape (count, G)."""
        raise NotImplementedError

    def jumps(self, index: int) -> Floats:
        """The inputs at which the curve of one level may jump, rising."""
        raise NotImplementedError

    @property
    def norms(self) -> Floats:
        """‖w‖. Shape (L,)."""
        raise NotImplementedError

    @property
    def threshold(self) -> int:
        """The knob's value from which the curve can meet the mean target at every input."""
        raise NotImplementedError


@pausable
def sweep(family: Family, x: ArrayLike, t: ArrayLike) -> Work[Sweep]:
    """Fit every level of `family` to inputs `x` and targets `t`, both of shape (N,)."""
    inputs, targets = np.asarray(x, dtype=float), np.asarray(t, dtype=float)
    check_shapes(inputs, targets[0] if targets.ndim == 2 and "many targets" in family.offers else targets)
    family.model.check(len(inputs))
    if not (np.isfinite(inputs).all() and np.isfinite(targets).all()):
        raise InputError("Every x and t must be a finite number.")
    return (yield from family.fit(inputs, targets))
