"""A user's own model as a family: a plain function, or an estimator in the style of scikit-learn."""

import math
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Mask
from ..dataset import InputError
from ..formatting import counted
from ..work import Work
from .interface import Family, Knob, Model, Setting, Sweep, spans_decades

type Curve = Callable[[Floats], ArrayLike]
MOST_LEVELS = 1000
# Each fit predicts this many of its own inputs, since some estimators only fail then.
PROBE_SIZE = 3
MAX_REASON_LENGTH = 300


def from_function(fit: Callable[[Floats, Floats, Any], Curve], levels: Iterable[Any]) -> Family:
    """A family with the knob `level`. `fit(x, t, level)` returns a function from inputs to predictions.

    List the levels with the simplest first, since ties go to the earlier one.
    """
    if not callable(fit):
        raise InputError("The model must be a function fit(x, t, level).")
    return _family("function", "Your function", "level", levels, fit, 2e-4)


def from_estimator(estimator: Any, parameter: str, values: Iterable[Any]) -> Family:
    """A family whose knob is a parameter of a regressor, such as `ridge__alpha` in a pipeline.

    Every fit is made by a copy, which gets x as one column. List the values with the simplest first.
    """
    if isinstance(estimator, type) or not all(
        hasattr(estimator, a) for a in ("fit", "predict", "set_params")
    ):
        raise InputError("The estimator must be an object with fit, predict, get_params and set_params.")
    title, template = type(estimator).__name__, _unfitted(estimator)
    if parameter not in (known := template.get_params()):
        raise InputError(f"{title} has no parameter “{parameter}”. Choose from {', '.join(known)}.")

    def fit(x: Floats, t: Floats, value: Any) -> Curve:
        copy = _unfitted(template)
        copy.set_params(**{parameter: deepcopy(value)})
        try:
            copy.fit(x[:, None], t)
        except ValueError as error:
            if isinstance(error, TypeError):  # scikit-learn's error for a value that no data could suit.
                raise InvalidLevelError(
                    f"{title} cannot be fitted with {parameter} = {value}: {error}"
                ) from error
            raise
        return lambda inputs: np.ravel(copy.predict(inputs[:, None]))

    return _family("estimator", title, parameter, values, fit, 1e-3)


class InvalidLevelError(InputError):
    """A level is invalid for any data, so it is refused and not left as a gap."""


def check_curve(curve: object) -> Curve:
    """`curve`, if it is what a user's `fit` must return."""
    if not callable(curve):
        raise InputError(f"fit(x, t, level) must return a function of x, not {type(curve).__name__}.")
    return curve


def evaluate_curve(curve: Curve, x: Floats) -> Floats:
    """A user's predictions at `x`, checked for type and shape."""
    predictions = np.asarray(curve(x.copy()))
    if predictions.dtype.kind not in "biuf":
        raise InputError(f"The model must predict real numbers, not {predictions.dtype.name} values.")
    if predictions.shape != x.shape:
        raise InputError(
            f"The model must give one prediction for each x: shape {x.shape}, not {predictions.shape}."
        )
    return predictions.astype(float)


def check_predictions(predictions: Floats, x: Floats) -> Floats:
    if (is_missing := np.isnan(predictions)).any():
        raise InputError(f"The model predicts NaN for x = {x[is_missing][0]:g}.")
    return predictions


@dataclass(frozen=True, eq=False)
class Custom(Family):
    fit_level: Callable[[Floats, Floats, Any], Curve]
    overhead: float
    """A guess at the seconds that one level takes on a few points."""
    is_tolerant: bool = False
    """Whether `fit` returns even if every level fails, as it may on a subset of the levels or the points."""

    offers = frozenset({"one level"})
    can_fail = True
    # The levels can be anything, even lists, so such a family equals only itself.
    __eq__, __hash__ = object.__eq__, object.__hash__

    def fit(self, x: Floats, t: Floats) -> Work[Sweep]:
        curves: list[Curve | Exception] = []
        probe = x[:PROBE_SIZE]
        for level in self.knob.values:
            yield len(curves) / len(self.knob.values)
            try:
                curve = check_curve(self.fit_level(x.copy(), t.copy(), level))
                check_predictions(evaluate_curve(curve, probe), probe)
                curves.append(curve)
            except InvalidLevelError:
                raise
            except Exception as error:
                curves.append(error)
        sweep = Functions(self, x, t, curves)
        if not (self.is_tolerant or sweep.determined.any()):
            raise InputError(sweep.explain_failure(probe, 0)) from cast(Exception, curves[0])
        return sweep

    def only(self, index: int) -> Self:
        return replace(super().only(index), is_tolerant=True)

    def rebuild(self, x: Floats) -> Self:
        return self.to_tolerant()

    def to_tolerant(self) -> Self:
        return self if self.is_tolerant else self._tolerant_copy

    def cost(self, count: int) -> float:
        return len(self.knob.values) * (self.overhead + 1e-6 * count)

    @cached_property
    def _tolerant_copy(self) -> Self:
        """Cached, because results are keyed by the family's identity."""
        return replace(self, is_tolerant=True)


@dataclass(frozen=True, eq=False)
class Functions(Sweep):
    curves: list[Curve | Exception]
    """For each level, the fitted function, or the error that its fit raised."""

    @property
    def determined(self) -> Mask:
        return np.array([not isinstance(curve, Exception) for curve in self.curves])

    def predict_all(self, x: Floats) -> Floats:
        return np.array([self.predict(x, index) for index in range(len(self.curves))])

    def predict(self, x: Floats, index: int) -> Floats:
        outcome = self._evaluate(x, index)
        return np.full(len(x), np.nan) if isinstance(outcome, Exception) else outcome

    def explain_failure(self, x: Floats, index: int) -> str | None:
        outcome, knob = self._evaluate(x, index), self.family.knob
        try:
            if not isinstance(outcome, Exception):
                check_predictions(outcome, x)
                return None
        except InputError as error:
            outcome = error
        reason = outcome if isinstance(outcome, InputError) else f"{type(outcome).__name__}: {outcome}"
        points = counted(len(self.x), "point")
        return f"{str(reason)[:MAX_REASON_LENGTH]} (at {knob.name} = {knob.values[index]}, with {points})"

    def _evaluate(self, x: Floats, index: int) -> Floats | Exception:
        if isinstance(curve := self.curves[index], Exception):
            return curve
        try:
            return evaluate_curve(curve, x) if len(x) else np.empty(0)
        except Exception as error:
            return error


def _family(
    name: str, title: str, knob: str, levels: Iterable[Any], fit: Callable[..., Curve], overhead: float
) -> Family:
    if isinstance(levels, str) or not isinstance(levels, Iterable):
        raise InputError(f"The values of {knob} must be a list, not {levels!r}.")
    first = (level for _, level in zip(range(MOST_LEVELS + 1), levels, strict=False))
    values = tuple(level.item() if isinstance(level, np.generic) else level for level in first)
    if not 1 <= len(values) <= MOST_LEVELS:
        raise InputError(f"Give from 1 to {MOST_LEVELS:,} values of {knob}.")
    if any(isinstance(value, np.ndarray) for value in values):
        raise InputError(f"A value of {knob} cannot be an array. Use a tuple.")
    if any(value in values[:index] for index, value in enumerate(values)):
        raise InputError(f"The values of {knob} must all differ.")
    log = spans_decades(values)
    whole, default = all(isinstance(value, int) for value in values), values[(len(values) - 1) // 2]
    setting = Setting(knob, knob, -math.inf, math.inf, default, whole, log)
    return Custom(Model(name, title, setting), Knob(knob, knob, values, log), fit, overhead)


def _unfitted(estimator: Any) -> Any:
    """What `sklearn.clone` gives, without importing scikit-learn."""
    return estimator.__sklearn_clone__() if hasattr(estimator, "__sklearn_clone__") else deepcopy(estimator)
