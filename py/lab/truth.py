"""Whether a lab's points still look drawn from its true function, so that the true error may judge a fit."""

import math
from functools import lru_cache

import numpy as np

from .. import synthetic
from ..arrays import Floats
from ..dataset import Dataset, Recipe
from .analysis import Analysis

# The standard normal quantile for a one-sided test at the 1% level.
CRITICAL_VALUE = 2.326
# A smaller share of edited points cannot give the sample a pattern of its own.
MIN_PATTERN_SHARE = 0.25


def get_valid_recipe(analysis: Analysis) -> Recipe | None:
    """The recipe of the points that are not sealed, unless there is none or edits have invalidated it."""
    recipe, source, (x, t) = analysis.state.about.recipe, analysis.state.source.dataset, analysis.usable
    if recipe is None or (x is source.x and t is source.t):
        return recipe
    return recipe if analysis.memo(_follows_recipe, recipe, source, x, t) else None


@np.errstate(all="ignore")
def _follows_recipe(recipe: Recipe, source: Dataset, x: Floats, t: Floats) -> bool:
    """Test the points that are not in `source`, less the furthest, for too large or too smooth residuals."""
    sample_count = len(x)
    if sample_count == len(source.x):  # As in a drag, where most points still have their index.
        is_changed = (x != source.x) | (t != source.t)
        if np.count_nonzero(is_changed) <= 1:
            return True
        x, t = x[is_changed], t[is_changed]
    residuals, originals = _compute_residuals(recipe, x, t), _sort_source_residuals(recipe, source)
    keys = residuals.astype(np.float32)
    edited = (originals.take(originals.searchsorted(keys), mode="clip") != keys).nonzero()[0]
    if len(edited) <= 1:
        return True
    scale = np.fmax(synthetic.noise_sd(recipe, x[edited]), 1e-9 * float(abs(source.t).max()) + 1e-300)
    z = np.nan_to_num(residuals[edited] / scale, nan=np.inf)[x[edited].argsort()]
    z = np.delete(z, abs(z).argmax())
    count, mean_square = len(z), float(z @ z) / len(z)
    # χ²/n has a nearly normal cube root (Wilson and Hilferty, 1931).
    variance = 2 / (9 * count)
    if not math.cbrt(mean_square) <= 1 - variance + CRITICAL_VALUE * math.sqrt(variance):
        return False
    if count < max(4, MIN_PATTERN_SHARE * sample_count) or mean_square < 0.25:
        return True
    # Von Neumann's ratio: independent residuals differ from their neighbours by twice their own mean square.
    ratio = float(np.square(np.diff(z)).mean()) / (2 * mean_square)
    return ratio >= 1 - CRITICAL_VALUE * math.sqrt((count - 2) / (count * count - 1))


def _compute_residuals(recipe: Recipe, x: Floats, t: Floats) -> Floats:
    return t - synthetic.truth(recipe, x)


@lru_cache(maxsize=4)
def _sort_source_residuals(recipe: Recipe, source: Dataset) -> Floats:
    """In single precision, because generated points can differ in their last bit between platforms."""
    return np.sort(_compute_residuals(recipe, source.x, source.t).astype(np.float32))
