"""Other datasets that a lab might have had, from the true function or else by the bootstrap."""

from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from .. import bootstrap, new_inputs, picks, resampling, synthetic, validation
from ..arrays import Floats
from ..dataset import Recipe
from ..models import Family
from ..picks import Picks, Rules
from ..resampling import Decomposition, Ensemble, Fits
from ..work import Work, pausable
from . import penalised
from .analysis import Analysis, swept

# During a gesture, the most and the fewest datasets that are fitted in each frame.
GESTURE_DATASETS, FEWEST_DATASETS = 20, 4
# What a frame has time for, in the seconds of `Family.cost`.
FRAME_SECONDS = 0.003
# In multiply-adds: what a frame has time for, and the overheads of a fit and of each of its weights.
FRAME_COST, FIT_COST, WEIGHT_COST = 3_300_000, 84_000, 12_000


type Fitting = pausable[..., Fits] | pausable[..., Ensemble]


class ByPenalty(NamedTuple):
    log_penalties: Floats
    variance: Floats
    parts: Decomposition | None


def sample_size(analysis: Analysis) -> int:
    return min(analysis.settings.resampled(analysis.count), analysis.family.model.most_points)


def has_new_inputs(analysis: Analysis) -> bool:
    """The bootstrap has no choice in this."""
    return analysis.settings.new_inputs and analysis.state.about.recipe is not None


def family(analysis: Analysis) -> Family:
    """What is fitted to each dataset: the model, with any penalty."""
    return penalised.by_level(analysis) if penalised.method(analysis) else analysis.family.to_tolerant()


def gesture_datasets(analysis: Analysis) -> int:
    """How many datasets can be fitted afresh in every frame."""
    fitted, _ = _chosen(analysis)
    if _fitted_together(analysis, fitted):
        return GESTURE_DATASETS
    if cost := fitted.cost(sample_size(analysis)):
        return int(min(max(FRAME_SECONDS / cost, FEWEST_DATASETS), GESTURE_DATASETS))
    # Polynomials on different inputs share no factorisation, so each costs about this many multiply-adds.
    weights = analysis.settings.max_order + 1
    steps = sample_size(analysis) * weights**2 + WEIGHT_COST * weights + FIT_COST
    return max(FRAME_COST // steps, FEWEST_DATASETS)


def datasets(analysis: Analysis) -> int:
    """As many as the model can afford. A penalty's charts all use the same ones, so that they agree."""
    fitted = family(analysis)
    if penalised.method(analysis) and _fitted_together(analysis, fitted):
        return resampling.DATASETS
    return resampling.how_many(fitted, sample_size(analysis), fits=2 if penalised.method(analysis) else 1)


def curves(analysis: Analysis, x: Floats) -> Floats:
    """The chosen level's curve for each dataset. Shape (datasets, len(x))."""
    fitted, index = _chosen(analysis)
    if fitted.slow_alone:  # So that a slide finds the lab's own curves ready too.
        analysis.memo(swept, fitted, *analysis.training)
    return analysis.memo(_curves, _fits(analysis, fitted, datasets(analysis)), x, index)


def gesture_curves(analysis: Analysis, x: Floats) -> Floats:
    """The first few of `curves`, as quickly as they can be had."""
    memo, (fitted, index), count = analysis.memo, _chosen(analysis), gesture_datasets(analysis)
    if fitted.slow_alone:
        fit, arguments = _job(analysis, fitted, datasets(analysis))
        if memo.has(fit, *arguments):
            return memo(_curves, memo(fit, *arguments).first(count), x, index)
    if "one level" in fitted.offers:
        fitted, index = fitted.only(index), 0
    fit, arguments = _job(analysis, fitted, count)
    return memo(_curves, memo(_apart, fit, *arguments), x, index)


def chosen_parts(analysis: Analysis) -> tuple[float | None, float]:
    """The chosen level's bias², if the true function is known, and its variance."""
    fitted, index = _chosen(analysis)
    parts = decomposition(analysis, fitted)
    return parts.bias_squared.item(index) if parts else None, variance(analysis, fitted).item(index)


def decomposition(analysis: Analysis, fitted: Family | None = None) -> Decomposition | None:
    """Bias², variance and noise, by default for each of the model's levels. They need the true function."""
    if not (recipe := analysis.state.about.recipe):
        return None
    fitted, seed, count = fitted or family(analysis), analysis.settings.seed, datasets(analysis)
    if "variance" not in fitted.offers:
        return analysis.memo(resampling.measure, cast(Ensemble, _fits(analysis, fitted, count)))
    if has_new_inputs(analysis):
        return analysis.memo(new_inputs.expected, recipe, sample_size(analysis), fitted, seed, count)
    return analysis.memo(resampling.expected, recipe, _inputs(analysis, recipe), fitted, seed)


def variance(analysis: Analysis, fitted: Family | None = None) -> Floats:
    if parts := decomposition(analysis, fitted):
        return parts.variance
    return analysis.memo(resampling.variance, _fits(analysis, fitted or family(analysis), datasets(analysis)))


def explain_failures(analysis: Analysis) -> dict[int, str]:
    """By level index, why a fit to one of the datasets failed."""
    fitted = family(analysis)
    if not np.isnan(variance(analysis)).any():
        return {}
    return analysis.memo(_explain_failures, _fits(analysis, fitted, datasets(analysis)))


def explain_map_failures(analysis: Analysis) -> dict[int, str]:
    """The same for the error map, at the largest sample size that has a gap."""
    recipe, errors = analysis.state.about.recipe, error_map(analysis)
    if recipe is None or errors is None or not (has_gap := np.isnan(errors).any(axis=1)).any():
        return {}
    size = resampling.COUNTS[has_gap.nonzero()[0][-1]]
    fit, arguments = _job(analysis, family(analysis), resampling.MAP_DATASETS, size)
    return analysis.memo(_explain_failures, analysis.memo(_apart, fit, *arguments))


def _explain_failures(fits: Fits) -> Work[dict[int, str]]:
    x, failures = fits.sweeps[0].family.quadrature(fits.x_range)[0], dict[int, str]()
    for sweep in fits.sweeps:
        yield None
        failures = validation.explain_failures(sweep, x, sweep.predict_all(x).max(axis=1)) | failures
    return failures


def by_penalty(analysis: Analysis) -> ByPenalty:
    """For the chosen level, from the largest λ down."""
    fitted = penalised.by_penalty(analysis)
    log_penalties = np.array(fitted.knob.values, dtype=float)
    return ByPenalty(log_penalties, variance(analysis, fitted), decomposition(analysis, fitted))


def counted_picks(analysis: Analysis) -> Picks | None:
    """How many datasets pick each level by each criterion, or None if that takes too many fits."""
    memo, settings, fitted, size = analysis.memo, analysis.settings, family(analysis), sample_size(analysis)
    rules = Rules(
        split(analysis),
        settings.training_share,
        settings.folds,
        settings.seed,
        settings.prior(),
        scheme=analysis.splitter.scheme,
    )
    if not (recipe := analysis.state.about.recipe):
        return memo(picks.bootstrap_picks, *analysis.usable, fitted, settings.seed, rules, size)
    if has_new_inputs(analysis):
        return memo(picks.new_input_picks, recipe, size, fitted, settings.seed, rules)
    return memo(picks.picks, recipe, _inputs(analysis, recipe), fitted, settings.seed, rules)


def split(analysis: Analysis) -> str:
    """How each dataset is split for its validation score."""
    return "random" if analysis.split == "none" else analysis.split


def error_map(analysis: Analysis) -> Floats | None:
    if not (recipe := analysis.state.about.recipe):
        return None
    if has_new_inputs(analysis):
        return analysis.memo(new_inputs.error_map, recipe, family(analysis))
    return analysis.memo(resampling.error_map, recipe, family(analysis))


def _fitted_together(analysis: Analysis, fitted: Family) -> bool:
    """Whether all the datasets have the same inputs, and one factorisation serves them."""
    same_inputs = analysis.state.about.recipe is not None and not has_new_inputs(analysis)
    return same_inputs and "many targets" in fitted.offers


def _curves(fits: Fits, x: Floats, index: int) -> Work[Floats]:
    """As work for the memo, so that a model in the sandbox is asked for all of them together."""
    heights = fits.curves(x, index)
    yield None
    return heights


def _apart(fit: Fitting, *arguments: object) -> Work[Fits]:
    """The memo keeps each function's latest results, so a gesture's fits would push out the full set."""
    return fit.start(*arguments)


def _chosen(analysis: Analysis) -> tuple[Family, int]:
    """A family that has the chosen level, and its place there. With a penalty, each level is a fit apart."""
    if penalised.method(analysis):
        return family(analysis).only(analysis.index), 0
    return family(analysis), analysis.index


def _fits(analysis: Analysis, fitted: Family, count: int) -> Fits:
    fit, arguments = _job(analysis, fitted, count)
    return analysis.memo(fit, *arguments)


def _job(analysis: Analysis, fitted: Family, count: int, size: int = 0) -> tuple[Fitting, tuple[object, ...]]:
    """The function that draws and fits `count` datasets, by default of `sample_size`, and its arguments."""
    recipe, seed, size = analysis.state.about.recipe, analysis.settings.seed, size or sample_size(analysis)
    if not recipe:
        return bootstrap.bootstrap, (*analysis.usable, fitted, seed, size, None, count)
    if has_new_inputs(analysis):
        return new_inputs.resample, (recipe, size, fitted, seed, count)
    return resampling.resample, (recipe, _inputs(analysis, recipe, size), fitted, seed, count)


def _inputs(analysis: Analysis, recipe: Recipe, size: int = 0) -> Floats:
    """The points' own x, until the slider asks for another number of them."""
    if (size := size or sample_size(analysis)) == analysis.count:
        return analysis.usable.x
    return analysis.memo(synthetic.inputs, replace(recipe, count=size))
