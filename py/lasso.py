"""The lasso: minimise ½ Σ (y(xₙ) − tₙ)² + (λ/2) s Σ |wⱼ| (PRML 3.29 with q = 1).

Where ridge shrinks every weight, the lasso sets some to exactly zero. The basis and the free constant are
those of ridge. The factor s is the root mean square of the targets, about their mean if the constant is
free. It leaves λ without units, as ridge's is, so that one slider serves both in any units of t.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import splits
from .arrays import Floats, Indices
from .dataset import InputError
from .numerics.designs import triangle
from .numerics.factorisation import Factorisation
from .numerics.homotopy import Lines, follow
from .numerics.minimum import search
from .ridge import LOG_PENALTIES, Path, PenalisedFit, check_log_penalties
from .work import Work, pausable

FOLDS = 10
# No formula leaves a point out of the lasso, so each fold follows the whole path again.
MOST_FOLDS = 200


class Solutions(NamedTuple):
    """The lasso's weights for every λ, on some points."""

    rows: Floats
    """The points, compressed by `_compress`."""
    lines: Lines
    centred: bool
    scale: float

    def weights(self, log_penalties: Floats) -> Floats:
        """Shape (len(log_penalties), size). A free w₀ lacks `mean_target`, as the rows do."""
        penalised = self.scale * self.lines.at(np.exp(log_penalties) / 2)
        if not self.centred:
            return penalised
        constant = (self.rows[0, -1] - penalised @ self.rows[0, 1:-1]) / self.rows[0, 0]
        return np.concatenate([constant[:, None], penalised], axis=1)


@pausable
def lasso(spectrum: Factorisation, order: int, log_penalty: float) -> Work[PenalisedFit]:
    """The fit of one order at ln λ = `log_penalty`."""
    (weights,), training = yield from fits.start(spectrum, order, np.array([log_penalty], dtype=float))
    freedom = spectrum.centred + np.count_nonzero(weights[int(spectrum.centred) :])
    return PenalisedFit(spectrum.basis_of(order), weights, float(freedom), training.item())


@pausable
def fits(spectrum: Factorisation, order: int, log_penalties: Floats) -> Work[tuple[Floats, Floats]]:
    """A row of weights, and the training error, for each ln λ."""
    spectrum.check(order)
    check_log_penalties(log_penalties)
    solutions = yield from _solve(spectrum, order, np.arange(len(spectrum.x)), log_penalties)
    weights = solutions.weights(log_penalties)
    residuals = _residuals(solutions.rows, weights)
    weights[:, 0] += spectrum.mean_target
    return weights, np.vecdot(residuals, residuals) / len(spectrum.x)


@pausable
def path(
    spectrum: Factorisation,
    order: int,
    log_penalties: ArrayLike = LOG_PENALTIES,
    fold_numbers: Indices | None = None,
) -> Work[Path]:
    """The weights, training error and cross-validated error of one order, for each ln λ.

    By default there are ten random folds, which for up to ten points is leave-one-out.
    """
    grid, count = np.array(log_penalties, dtype=float, ndmin=1), len(spectrum.x)
    if fold_numbers is None:
        fold_numbers = splits.fold_numbers(count, min(count, FOLDS), 0) if count > 1 else np.zeros(1, np.intp)
    if fold_numbers.shape != (count,):
        raise ValueError(f"Each of the {count} points needs a fold number, not shape {fold_numbers.shape}.")
    folds = sorted(set(fold_numbers.tolist()))
    if len(folds) > MOST_FOLDS:
        raise InputError(f"The lasso takes at most {MOST_FOLDS} folds, not {len(folds):,}.")
    weights, training = yield from fits.within(spectrum, order, grid)
    if len(folds) < 2:
        return Path(spectrum.basis_of(order), weights, grid, training, grid * np.nan, None, None)

    trials = yield from _solve_folds(spectrum, order, fold_numbers, grid)

    def held_out(places: Floats) -> Iterator[Floats]:
        yield np.concatenate([_residuals(rows, each.weights(places)) for each, rows in trials], axis=1)

    errors, best = yield from search(grid, held_out, count)
    return Path(spectrum.basis_of(order), weights, grid, training, errors, *best)


@pausable
def compute_fold_rss(
    spectrum: Factorisation, order: int, log_penalty: float, fold_numbers: Indices
) -> Work[Floats]:
    """Each fold's held-out sum of squares at one ln λ. Shape (folds, 1)."""
    grid = np.array([log_penalty])
    trials = yield from _solve_folds(spectrum, order, fold_numbers, grid)
    return np.array([np.square(_residuals(rows, each.weights(grid))).sum(axis=1) for each, rows in trials])


def _solve_folds(
    spectrum: Factorisation, order: int, fold_numbers: Indices, log_penalties: Floats
) -> Work[list[tuple[Solutions, Floats]]]:
    """For each fold, the solutions on its training points, and its compressed validation points."""
    folds, trials = sorted(set(fold_numbers.tolist())), []
    for done, fold in enumerate(folds):
        yield done / len(folds)
        solutions = yield from _solve(spectrum, order, (fold_numbers != fold).nonzero()[0], log_penalties)
        trials.append(
            (solutions, (yield from _compress(spectrum, order, (fold_numbers == fold).nonzero()[0])))
        )
    return trials


def _solve(spectrum: Factorisation, order: int, points: Indices, log_penalties: Floats) -> Work[Solutions]:
    rows, first = (yield from _compress(spectrum, order, points)), int(spectrum.centred)
    # All the points set s, so that a λ means the same in every fold.
    squares = spectrum.residual_squares[0] + spectrum.projections[0] @ spectrum.projections[0]
    scale = math.sqrt(squares / len(spectrum.x)) or 1.0
    weakest = math.exp(log_penalties.min()) / 4  # Past the last μ = λ/2, with room for rounding.
    lines = yield from follow.within(rows[first:, first:-1], rows[first:, -1] / scale, weakest)
    return Solutions(rows, lines, spectrum.centred, scale)


def _compress(spectrum: Factorisation, order: int, points: Indices) -> Work[Floats]:
    """A few rows [Φ, t − `mean_target`] with the same sum of squares as these points, for any weights."""
    targets = spectrum.t[points]
    rows = yield from triangle.within(partial(spectrum.design, order), spectrum.x[points], targets)
    rows[0, -1] += (targets.item(0) - spectrum.mean_target) * rows[0, 0]
    return rows


def _residuals(rows: Floats, weights: Floats) -> Floats:
    return np.asarray(rows[:, -1] - weights @ rows[:, :-1].T)
