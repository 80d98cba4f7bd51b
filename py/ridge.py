"""Ridge regression: minimise ½ Σ (y(xₙ) − tₙ)² + (λ/2) ‖w‖² (PRML 1.4).

The fitted values are Ht for a matrix H, so leaving point n out needs no refit: its residual becomes
rₙ/(1 − Hₙₙ). With hᵢ = λ/(λ + sᵢ²) and the directions of `numerics/factorisation.py`, both parts are what
least squares leaves plus what the penalty gives back, which stays accurate however small λ is:

    rₙ = rₙ(λ = 0) + Σ Uₙᵢ hᵢ pᵢ        1 − Hₙₙ = 1 − Hₙₙ(λ = 0) + Σ Uₙᵢ² hᵢ
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .dataset import InputError
from .numerics.factorisation import Factorisation, Functions, Rows
from .numerics.minimum import search
from .work import Work, pausable

LOG_PENALTIES = np.linspace(-40.0, 10.0, 41)
LARGEST_LOG_PENALTY = 200.0


@dataclass(frozen=True, eq=False)
class Curves:
    """One weighted sum of basis functions, or an array of them."""

    basis: Functions
    weights: Floats
    """In `basis`, w₀ first. Shape (…, size)."""

    def predict(self, x: ArrayLike) -> Floats:
        """The curves at any inputs. Shape (…, *x.shape)."""
        inputs = np.asarray(x, dtype=float)
        *curves, size = self.weights.shape
        return np.asarray(
            (self.weights @ self.basis.at(inputs.ravel())[:size]).reshape((*curves, *inputs.shape))
        )


@dataclass(frozen=True, eq=False)
class PenalisedFit(Curves):
    """Ridge or the lasso, for one order at one λ."""

    degrees_of_freedom: float
    """For the lasso, the number of weights that are free or not zero."""
    training_mse: float


@dataclass(frozen=True, eq=False)
class Path(Curves):
    """Ridge or the lasso for one order, with a row of weights and mean squared errors for each ln λ."""

    log_penalties: Floats
    training_mse: Floats
    cv_mse: Floats
    """By cross-validation, which for ridge is leave-one-out. NaN if one point leaves nothing to fit."""
    best_log_penalty: float | None
    """Where `cv_mse` is lowest, also between `log_penalties`. Ties go to the larger λ."""
    best_mse: float | None
    """The cross-validated error there."""


def ridge(spectrum: Factorisation, order: int, log_penalty: float) -> PenalisedFit:
    """The fit of one order at ln λ = `log_penalty`."""
    check_log_penalties(log_penalty)
    penalty = math.exp(log_penalty)
    weights = spectrum.weights(order, penalty)
    error = compute_training_mse(spectrum, order, np.array([log_penalty])).item()
    return PenalisedFit(spectrum.basis_of(order), weights, spectrum.degrees_of_freedom(order, penalty), error)


@pausable
def path(spectrum: Factorisation, order: int, log_penalties: ArrayLike = LOG_PENALTIES) -> Work[Path]:
    """The weights, training error and exact leave-one-out error of one order, for each ln λ."""
    grid = np.array(log_penalties, dtype=float, ndmin=1)
    check_log_penalties(grid)
    weights = spectrum.weights(order, np.exp(grid))
    blocks = yield from spectrum.rows(order)
    errors, best = yield from search(grid, partial(_left_out, spectrum, order, blocks), len(spectrum.x))
    return Path(
        spectrum.basis_of(order), weights, grid, compute_training_mse(spectrum, order, grid), errors, *best
    )


@pausable
def compute_loo_losses(spectrum: Factorisation, order: int, log_penalty: float) -> Work[Floats]:
    """Each point's squared leave-one-out residual at one ln λ. Shape (N, 1)."""
    blocks = yield from spectrum.rows(order)
    return np.square(
        np.concatenate(list(_left_out(spectrum, order, blocks, np.array([log_penalty]))), axis=1)
    ).T


def check_log_penalties(log_penalties: Floats | float) -> None:
    if not np.abs(log_penalties).max() <= LARGEST_LOG_PENALTY:
        raise InputError(f"ln λ must be from −{LARGEST_LOG_PENALTY:g} to {LARGEST_LOG_PENALTY:g}.")


def _left_out(
    spectrum: Factorisation, order: int, blocks: list[Rows], log_penalties: Floats
) -> Iterator[Floats]:
    """Each block's leave-one-out residuals, with a row for each λ."""
    if spectrum.freedom == 0:
        yield np.full((len(log_penalties), 1), np.nan)
        return
    shrinkage = _shrinkage(spectrum, order, log_penalties)
    given_back = shrinkage * spectrum.projections[order]
    for rows in blocks:
        used = rows.left.any(axis=1)
        u = rows.left[used]
        yield (given_back[:, used] @ u + rows.residuals) / (shrinkage[:, used] @ (u * u) + rows.slack)


def compute_training_mse(spectrum: Factorisation, order: int, log_penalties: Floats) -> Floats:
    given_back = _shrinkage(spectrum, order, log_penalties) * spectrum.projections[order]
    return np.asarray(
        (spectrum.residual_squares[order] + np.vecdot(given_back, given_back)) / len(spectrum.x)
    )


def _shrinkage(spectrum: Factorisation, order: int, log_penalties: Floats) -> Floats:
    """hᵢ for each λ. Shape (len(log_penalties), W)."""
    penalties = np.exp(log_penalties)[:, None]
    return np.asarray(penalties / (penalties + spectrum.eigenvalues[order]))
