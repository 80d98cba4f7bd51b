"""Where a new observation is likely to fall."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Mask
from .core import Fit
from .models import Sweep
from .models.polynomial import as_sweep
from .numerics.student import student_quantile


@dataclass(frozen=True)
class Prediction:
    value: float | None
    """None if the curve is beyond the range of a double there."""
    low: float | None
    high: float | None
    """The 95% prediction interval. None if the model has none, or no points are left to show the noise."""
    extrapolates: bool


@dataclass(frozen=True, eq=False)
class Predictions:
    """A `Prediction` for each of many inputs, with NaN in place of None."""

    value: Floats
    low: Floats
    high: Floats
    extrapolates: Mask

    def single(self) -> Prediction:
        """The prediction at the only input."""
        value, low, high = (None if np.isnan(a) else a.item() for a in (self.value, self.low, self.high))
        return Prediction(value, low, high, self.extrapolates.item())


def predict_interval(fit: Sweep | Fit, order: int, x: float) -> Prediction:
    """`predict_intervals` at one input."""
    return predict_intervals(fit, order, x).single()


@np.errstate(all="ignore")
def predict_intervals(fit: Sweep | Fit, index: int, x: ArrayLike) -> Predictions:
    """The curve of one level, plus and minus Student's t times the model's uncertainty. Shapes as of `x`.

    The interval assumes that the level is right and the noise is Gaussian, with the same size everywhere.
    """
    sweep, inputs = as_sweep(fit), np.asarray(x, dtype=float)
    flat, freedom = inputs.ravel(), 0
    value, scale = np.full((2, len(flat)), np.nan)
    for block in sweep.family.blocks(len(flat)):
        value[block] = sweep.predict(flat[block], index)
        if "intervals" in sweep.family.offers:
            scale[block], freedom = sweep.uncertainty(flat[block], index)
    margin = scale * (student_quantile(freedom) if freedom else np.nan)
    margin[~np.isfinite(abs(value) + margin)] = np.nan
    value[np.isinf(value) | np.isnan(flat)] = np.nan
    value, margin = value.reshape(inputs.shape), margin.reshape(inputs.shape)
    return Predictions(value, value - margin, value + margin, (inputs < fit.x.min()) | (inputs > fit.x.max()))
