"""The curve that a view draws. Whatever describes, predicts with or exports a curve goes through this."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .. import core, normal_equations, precise, prediction, synthetic
from ..arrays import Floats
from ..dataset import Recipe, range_of
from ..equation import Equation, equation
from ..models.polynomial import as_family
from ..numerics import bases
from ..numerics.series import PolynomialSeries
from ..splitters import count_groups
from ..work import Work, pausable
from . import bayesian, penalised
from .analysis import Analysis

if TYPE_CHECKING:  # The opening view needs no penalty, so the page must not load these at start-up.
    from ..numerics.factorisation import Functions
    from ..ridge import Curves

type Function = Callable[[Floats], Floats]


class Weights(NamedTuple):
    basis: str
    """What they are the weights of."""
    values: Sequence[float | None]
    errors: Sequence[float | None]
    """Their standard errors."""


class Curve(NamedTuple):
    name: str
    at: Function
    interval: Callable[[Floats], tuple[Floats, Floats]] | None = None
    """The ends of the 95% interval for a new observation."""
    equation: Callable[[], Equation] | None = None
    weights: Callable[[], Weights] | None = None
    is_level: bool = False
    """Whether it is the model's own fit at the chosen level, with no penalty."""
    log_penalty: Callable[[], float] | None = None
    """The ln λ at which it is cross-validated, if it is penalised."""
    series: PolynomialSeries | None = None
    """Its weights and their basis, if it is a polynomial other than the least-squares one."""


def fitted(analysis: Analysis) -> Curve:
    """The chosen model at the chosen level, with no penalty."""
    (sweep, index), offers = analysis.drawn, analysis.family.offers

    def interval(x: Floats) -> tuple[Floats, Floats]:
        if _interpolates_groups(analysis):
            return np.full(len(x), np.nan), np.full(len(x), np.nan)
        found = prediction.predict_intervals(sweep, index, x)
        return found.low, found.high

    def formula() -> Equation:
        if analysis.is_polynomial:
            return equation(analysis.polynomials, index, estimate(analysis).weights)
        return sweep.equation(index)

    def weights() -> Weights:
        if analysis.is_polynomial:
            return Weights(
                sweep.describe_basis(index), estimate(analysis).weights, estimate(analysis).standard_errors
            )
        return _bare(sweep.describe_basis(index), sweep.weights(index))

    return Curve(
        "least squares" if analysis.is_polynomial else analysis.family.model.name,
        lambda x: sweep.predict(x, index),
        interval if "intervals" in offers else None,
        formula if "equation" in offers else None,
        weights if "weights" in offers else None,
        is_level=True,
    )


def _interpolates_groups(analysis: Analysis) -> bool:
    """Whether least squares meets the mean at every x. Its residuals then say nothing of any other x."""
    (sweep, index), splitter = analysis.drawn, analysis.splitter
    if "least squares" not in analysis.family.offers or splitter.scheme == "shuffled":
        return False
    return bool(sweep.degrees_of_freedom[index] >= count_groups(splitter.assign_groups(analysis.training.x)))


def estimate(analysis: Analysis) -> precise.Estimate:
    """A polynomial's least-squares weights to full precision, which is too slow for a drag."""
    return analysis.memo(precise.estimate, *analysis.training, analysis.index)


def solution(analysis: Analysis, order: int | None = None) -> normal_equations.Solution:
    """The textbook solver's answer, by default for the chosen order."""
    return analysis.memo(
        normal_equations.solve, *analysis.training, analysis.index if order is None else order
    )


def solution_check(analysis: Analysis) -> normal_equations.Check:
    return analysis.memo(normal_equations.Solution.check, solution(analysis), analysis.polynomials)


def textbook(analysis: Analysis) -> Curve | None:
    """The textbook solver's curve, unless its powers overflow."""
    found = solution(analysis)
    if found.failed or not np.isfinite(found.predict(np.array(range_of(analysis.usable.x)))).all():
        return None
    series = PolynomialSeries(bases.Basis("power", 0.0, 1.0, analysis.index), found.weights)
    curve = _build_curve("textbook solver", found.predict, series, analysis)
    return curve._replace(weights=lambda: _bare(analysis.sweep.describe_basis(analysis.index), found.weights))


def posterior_mean(analysis: Analysis) -> Curve:
    posterior = bayesian.posterior(analysis)

    def interval(x: Floats) -> tuple[Floats, Floats]:
        found = posterior.observation_interval(x)
        return found.low, found.high

    def weights() -> Weights:
        errors = [
            error if error < np.inf else None for error in np.sqrt(posterior.covariance.diagonal()).tolist()
        ]
        return Weights(_describe_basis(analysis, posterior.basis), posterior.weights.tolist(), errors)

    curve = _build_penalised_curve("posterior mean", bayesian.mean_curve(analysis), analysis)
    return curve._replace(
        interval=interval, weights=weights, log_penalty=partial(bayesian.tied_ln_lambda, analysis)
    )


def ridge(analysis: Analysis) -> Curve:
    """Ridge has no interval of its own. It takes the posterior's, widened by the gap between their curves."""
    curve = _build_penalised_curve("ridge", bayesian.ridge_fit(analysis), analysis)

    def interval(x: Floats) -> tuple[Floats, Floats]:
        posterior = bayesian.posterior(analysis)
        found, gap = posterior.observation_interval(x), curve.at(x) - posterior.predict(x).mean
        return found.low + np.minimum(gap, 0), found.high + np.maximum(gap, 0)

    return curve._replace(interval=interval, log_penalty=partial(bayesian.ln_lambda, analysis))


def with_penalty(analysis: Analysis) -> Curve:
    """Ridge, or the lasso, which has no interval."""
    if not penalised.is_lasso(analysis):
        return ridge(analysis)
    curve = _build_penalised_curve("lasso", penalised.fit(analysis), analysis)
    return curve._replace(log_penalty=partial(penalised.ln_lambda, analysis))


def handles(analysis: Analysis, count: int = 0) -> Floats:
    """The inputs at which the user sets the heights of the hand-made curve."""
    low, high = range_of(analysis.usable.x)
    count = count or len(analysis.settings.hand or ())
    return low + (high - low) * (np.arange(count) + 0.5) / count


def by_hand(analysis: Analysis) -> Curve | None:
    if not (heights := analysis.settings.hand):
        return None
    through = core.fit(handles(analysis), heights, len(heights) - 1)
    return Curve("your curve", lambda x: through.predict(x, len(heights) - 1))


def predictions(curve: Curve, analysis: Analysis, x: Floats) -> prediction.Predictions:
    flat, inputs = x.ravel(), analysis.training.x
    value = curve.at(flat)
    low, high = curve.interval(flat) if curve.interval else np.full((2, len(flat)), np.nan)
    value, low, high = (
        np.where(np.isfinite(row) & (flat == flat), row, np.nan).reshape(x.shape)
        for row in (value, low, high)
    )
    return prediction.Predictions(value, low, high, (x < inputs.min()) | (x > inputs.max()))


@pausable
def heights(at: Function, x: Floats, block: int) -> Work[Floats]:
    """A curve at inputs that may be many."""
    values = np.empty(len(x))
    for start in range(0, len(x), block):
        yield start / len(x)
        values[start : start + block] = at(x[start : start + block])
    return values


def mse(curve: Curve, x: Floats, t: Floats) -> float:
    return float(np.mean(np.square(curve.at(x) - t)))


def r_squared(curve: Curve, analysis: Analysis) -> float | None:
    """The share of the training targets' variance that the curve explains."""
    x, t = analysis.training
    if t.min() == t.max():
        return None
    return 1 - float(np.mean(np.square(heights(curve.at, x, analysis.family.block) - t)) / t.var())


def true_mse(at: Function, recipe: Recipe) -> Floats:
    """The expected squared error on a new point, of a polynomial curve."""
    return synthetic.true_error_of(at, recipe, as_family(0))


def _bare(basis: str, weights: Floats) -> Weights:
    return Weights(basis, [w if abs(w) < np.inf else None for w in weights.tolist()], [None] * len(weights))


def _describe_basis(analysis: Analysis, basis: Functions) -> str:
    return (
        basis.describe()
        if isinstance(basis, bases.Basis)
        else bayesian.designs(analysis)[analysis.index].describe()
    )


def _build_penalised_curve(name: str, fit: Curves, analysis: Analysis) -> Curve:
    series = PolynomialSeries(fit.basis, fit.weights) if isinstance(fit.basis, bases.Basis) else None
    curve = _build_curve(name, fit.predict, series, analysis)
    return curve._replace(weights=lambda: _bare(_describe_basis(analysis, fit.basis), fit.weights))


def _build_curve(name: str, at: Function, series: PolynomialSeries | None, analysis: Analysis) -> Curve:
    if series is None:
        return Curve(name, at)

    def formula() -> Equation:
        """A polynomial is its own least-squares fit, on any inputs that are well spread."""
        order, (low, high) = series.degree, range_of(analysis.usable.x)
        x = low + (high - low) * (1 - np.cos(np.linspace(0, np.pi, 2 * order + 2))) / 2
        return equation(core.fit(x, at(x), order), order, series.expand(), series.expand)

    return Curve(name, at, equation=formula, series=series)
