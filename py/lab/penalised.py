"""The curve that a penalty on the weights gives, whether the penalty is ridge or the lasso."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from .. import cross_validation, lasso, penalties, ridge
from ..arrays import Floats
from ..cross_validation import CrossValidation
from ..dataset import range_of
from ..formatting import with_minus
from ..models import Family, linear
from ..numerics import bases, designs
from ..splitters import Folds, Splitter
from ..work import Work
from . import bayesian, criteria
from .analysis import Analysis

if TYPE_CHECKING:
    from ..numerics.factorisation import Factorisation, Functions

TITLES = {"ridge": "Ridge", "lasso": "Lasso"}


def method(analysis: Analysis) -> str | None:
    """Which of `TITLES` the view's curve has, if either."""
    chosen = analysis.settings.penaliser
    return chosen if chosen in TITLES and analysis.has_prior else None


def is_lasso(analysis: Analysis) -> bool:
    return method(analysis) == "lasso"


def ln_lambda(analysis: Analysis) -> float:
    """Until the user sets it, ridge follows α/β and the lasso follows cross-validation."""
    if is_lasso(analysis) and analysis.settings.ln_lambda is None:
        return path(analysis).best_log_penalty or 0.0
    return bayesian.ln_lambda(analysis)


def choice_of(analysis: Analysis, value: str) -> dict[str, str]:
    """The settings that choose a value of ln λ, and show the curve that it gives."""
    setting = "penalty" if analysis.settings.view == "resample" else "method"
    return {"ln-lambda": value, setting: method(analysis) or "ridge"}


def name(analysis: Analysis) -> str:
    return with_minus(f"{method(analysis)} at ln λ = {ln_lambda(analysis):.1f}")


def fit(analysis: Analysis) -> ridge.PenalisedFit:
    if is_lasso(analysis):
        return analysis.memo(lasso.lasso, *bayesian.chosen(analysis), ln_lambda(analysis))
    return bayesian.ridge_fit(analysis)


def path(analysis: Analysis) -> ridge.Path:
    """The view's penalty at each ln λ, cross-validated under the lab's scheme."""
    return compute_path(analysis, is_lasso(analysis))


def compute_path(analysis: Analysis, uses_lasso: bool) -> ridge.Path:
    spectrum, order = bayesian.chosen(analysis)
    if analysis.splitter.scheme == "shuffled":
        return analysis.memo(lasso.path if uses_lasso else ridge.path, spectrum, order)
    scores = _refit_folds(analysis, uses_lasso, tuple(ridge.LOG_PENALTIES.tolist()))
    return analysis.memo(_build_path, spectrum, order, uses_lasso, scores)


def get_folds(analysis: Analysis, uses_lasso: bool | None = None) -> Folds | None:
    """Only ridge on single points has a closed form, so any other penalty gets at most ten folds."""
    scheme, x = analysis.splitter.scheme, analysis.usable.x
    uses_lasso = is_lasso(analysis) if uses_lasso is None else uses_lasso
    if scheme == "forward":
        splitter = replace(analysis.splitter, fold_count=min(analysis.settings.folds, lasso.FOLDS))
        return analysis.memo(Splitter.split, splitter, x)
    by_group = criteria.split_by_group(analysis, Splitter(scheme))
    if by_group is None or len(by_group) <= lasso.FOLDS or (scheme == "shuffled" and not uses_lasso):
        return by_group
    return analysis.memo(Splitter.split, Splitter(scheme, lasso.FOLDS), x)


def held_out_name(analysis: Analysis) -> str:
    return criteria.format_folds(analysis, get_folds(analysis))


def cross_validate(analysis: Analysis, log_penalty: float) -> CrossValidation:
    """The chosen level at one ln λ, on the folds of `get_folds`. Every array has L = 1."""
    folds, uses_lasso = get_folds(analysis), is_lasso(analysis)
    if analysis.splitter.scheme != "shuffled" or folds is None:
        return _refit_folds(analysis, uses_lasso, (log_penalty,))
    return analysis.memo(_score_shuffled_folds, *bayesian.chosen(analysis), log_penalty, folds, uses_lasso)


def _score_shuffled_folds(
    spectrum: Factorisation, order: int, log_penalty: float, folds: Folds, uses_lasso: bool
) -> Work[CrossValidation]:
    if uses_lasso:
        rss = yield from lasso.compute_fold_rss.start(spectrum, order, log_penalty, folds.numbers)
    else:
        rss = yield from ridge.compute_loo_losses.start(spectrum, order, log_penalty)
    return (yield from cross_validation.summarise(rss, folds.sizes, {}))


def _refit_folds(analysis: Analysis, uses_lasso: bool, log_penalties: tuple[float, ...]) -> CrossValidation:
    """From the largest λ down, with each fold's basis built from its own training points."""
    if (folds := get_folds(analysis, uses_lasso)) is None:
        return CrossValidation(np.empty((0, len(log_penalties))), *np.full((2, len(log_penalties)), np.nan))
    make = penalties.lasso_family if uses_lasso else penalties.ridge_family
    basis = _BasisBuilder(analysis.refitted.family, analysis.index, analysis.settings.prior().basis)
    family = replace(make(*bayesian.chosen(analysis), log_penalties), build_basis=basis)
    return analysis.memo(cross_validation.refit_folds, family, *analysis.usable, folds)


@dataclass(frozen=True)
class _BasisBuilder:
    """From training inputs to the basis of one level. Equal builders are equal memo keys."""

    family: Family
    level_index: int
    polynomial_basis: str

    def __call__(self, x: Floats) -> Functions:
        if isinstance(family := self.family.rebuild(x), linear.Linear):
            return designs.Design(family.designs[self.level_index])
        return bases.Basis(self.polynomial_basis, *range_of(x), self.level_index)


def _build_path(
    spectrum: Factorisation, order: int, uses_lasso: bool, scores: CrossValidation
) -> Work[ridge.Path]:
    """`scores` run from the largest λ down, and a path from the smallest up."""
    grid, best = ridge.LOG_PENALTIES, scores.best
    if uses_lasso:
        weights, training = yield from lasso.fits.start(spectrum, order, grid)
    else:
        weights, training = (
            spectrum.weights(order, np.exp(grid)),
            ridge.compute_training_mse(spectrum, order, grid),
        )
    optimum = (None, None) if best is None else (grid[::-1].item(best), scores.mean.item(best))
    return ridge.Path(spectrum.basis_of(order), weights, grid, training, scores.mean[::-1], *optimum)


def true_mse(analysis: Analysis, curves: ridge.Curves) -> Floats | None:
    """The error on new points of a fit, or of each fit of a path, where the true function is known."""
    recipe = analysis.state.about.recipe
    return analysis.memo(penalties.true_errors, curves, recipe) if recipe else None


def weights(analysis: Analysis, log_penalties: Floats) -> Floats:
    """A row for each ln λ."""
    spectrum, order = bayesian.chosen(analysis)
    if is_lasso(analysis):
        return analysis.memo(lasso.fits, spectrum, order, log_penalties)[0]
    return spectrum.weights(order, np.exp(log_penalties))


def by_penalty(analysis: Analysis) -> Family:
    """The chosen level, as a family whose knob is ln λ."""
    return _family(analysis, analysis.index, ridge.LOG_PENALTIES.tolist())


def by_level(analysis: Analysis) -> Family:
    """The model with its own knob, and the chosen penalty on every level."""
    return analysis.memo(_by_level, analysis)


def _by_level(analysis: Analysis) -> Family:
    knob, at = analysis.family.knob, [ln_lambda(analysis)]
    levels = tuple(_family(analysis, index, at) for index in range(len(knob.values)))
    return penalties.each_level(knob, levels)


def _family(analysis: Analysis, index: int, log_penalties: list[float]) -> Family:
    make = penalties.lasso_family if is_lasso(analysis) else penalties.ridge_family
    return make(bayesian.spectrum(analysis), index, log_penalties)
