"""Ridge and the lasso as families whose knob is ln λ, to judge them against a known true function.

`resampling.expected(recipe, x, ridge_family(spectrum, order))` is then the exact bias² and variance against
ln λ (PRML Figure 3.6), and `resampling.resample` gives the fits to many datasets (Figure 3.5).
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from . import lasso, synthetic
from .arrays import Floats
from .dataset import Recipe
from .models.interface import Family, Knob, Model, Setting, Sweep
from .numerics.designs import decompose_designs
from .numerics.factorisation import Factorisation, Functions
from .ridge import LARGEST_LOG_PENALTY, LOG_PENALTIES, Curves, check_log_penalties
from .work import Work

LOG_PENALTY = Setting("ln-lambda", "ln λ", -LARGEST_LOG_PENALTY, LARGEST_LOG_PENALTY, 0.0, whole=False)


@dataclass(frozen=True)
class PenalisedFamily(Family):
    """The first `size` functions of a basis."""

    basis: Functions
    size: int
    centred: bool
    build_basis: Callable[[Floats], Functions] | None = None
    """From training inputs to their own basis, for `rebuild`. With None, the basis is fixed."""

    def rebuild(self, x: Floats) -> Self:
        return replace(self, basis=self.build_basis(x)) if self.build_basis else self

    @property
    def log_penalties(self) -> Floats:
        return np.array(self.knob.values, dtype=float)

    def cost(self, count: int) -> float:
        return 3e-4 + 1e-6 * count

    def factorise(self, x: Floats, t: Floats) -> Work[Factorisation]:
        designs = [lambda inputs: self.basis.at(inputs)[: self.size]]
        return (yield from decompose_designs.within(x, t, designs, self.centred))


class RidgeFamily(PenalisedFamily):
    offers = frozenset({"many targets", "variance", "weights"})

    def fit(self, x: Floats, t: Floats) -> Work[Sweep]:
        spectrum = yield from self.factorise(x, t[0] if t.ndim == 2 else t)
        means = t.mean(axis=-1, keepdims=True) * self.centred
        projections = spectrum.projections[0]
        if t.ndim == 2:
            projections = np.zeros((len(t), len(projections)))
            for rows in (yield from spectrum.rows(0)):
                projections += (t[:, rows.points] - means) @ rows.left.T
                yield None
        gains = spectrum.singular_values / (spectrum.eigenvalues + np.exp(self.log_penalties)[:, None])
        weights = (projections[..., None, :] * gains) @ spectrum.directions(0)
        weights[..., 0] += means
        return RidgeSweep(self, x, t, Curves(self.basis, weights), spectrum, gains)


class LassoFamily(PenalisedFamily):
    offers = frozenset({"weights"})

    def fit(self, x: Floats, t: Floats) -> Work[Sweep]:
        spectrum = yield from self.factorise(x, t)
        weights, _ = yield from lasso.fits.within(spectrum, 0, self.log_penalties)
        return PenalisedSweep(self, x, t, Curves(self.basis, weights))

    def cost(self, count: int) -> float:
        return super().cost(count) + 1e-4 * self.size**2


@dataclass(frozen=True, eq=False)
class PenalisedSweep(Sweep):
    curves: Curves

    def predict_all(self, x: Floats) -> Floats:
        return self.curves.predict(x)

    def predict(self, x: Floats, index: int) -> Floats:
        return Curves(self.curves.basis, self.weights(index)).predict(x)

    def weights(self, index: int) -> Floats:
        return self.curves.weights[..., index, :]


@dataclass(frozen=True, eq=False)
class RidgeSweep(PenalisedSweep):
    spectrum: Factorisation
    gains: Floats
    """sᵢ/(λ + sᵢ²): how far the weights go along each direction, for each unit of pᵢ. Shape (L, W)."""

    def variance(self, x: Floats, noise_sd: Floats) -> Work[Floats]:
        """The curve is linear in the targets' mean and in p = Uᵀt, so their covariance is all it takes."""
        covariance = np.zeros((1, 1))
        for rows in (yield from self.spectrum.rows(0)):
            mean = np.full((1, len(rows.slack)), self.spectrum.centred / len(self.x))
            responses = np.concatenate([mean, rows.left]) * noise_sd[rows.points]
            covariance = covariance + responses @ responses.T
            yield None
        along = Curves(self.curves.basis, self.spectrum.directions(0)).predict(x)
        variances = np.empty((len(self.gains), len(x)))
        for level, gains in enumerate(self.gains):
            effects = np.concatenate([np.ones((1, len(x))), gains[:, None] * along])
            variances[level] = ((covariance @ effects) * effects).sum(axis=0)
            if level % 8 == 7:
                yield None
        return variances


@dataclass(frozen=True)
class EachLevel(Family):
    """A model's own levels, such as its orders, all with one penalty."""

    levels: tuple[Family, ...]
    """For each level, the penalised family that has only that λ."""

    offers = frozenset({"one level"})

    def fit(self, x: Floats, t: Floats) -> Work[Sweep]:
        sweeps = []
        for level in self.levels:
            sweeps.append((yield from level.fit(x, t)))
            yield None
        return EachSweep(self, x, t, sweeps)

    def only(self, index: int) -> Self:
        return replace(super().only(index), levels=self.levels[index : index + 1])

    def cost(self, count: int) -> float:
        return sum(level.cost(count) for level in self.levels)


class EachRidge(EachLevel):
    offers = frozenset({"one level", "many targets", "variance"})


@dataclass(frozen=True, eq=False)
class EachSweep(Sweep):
    sweeps: list[Sweep]

    def predict_all(self, x: Floats) -> Floats:
        return np.concatenate([sweep.predict_all(x) for sweep in self.sweeps], axis=-2)

    def variance(self, x: Floats, noise_sd: Floats) -> Work[Floats]:
        rows = []
        for sweep in self.sweeps:
            rows.append((yield from sweep.variance(x, noise_sd)))
        return np.concatenate(rows)


def each_level(knob: Knob, levels: tuple[Family, ...]) -> Family:
    """The family with that `knob`, whose levels are ridge or lasso families of one λ each."""
    kind = EachRidge if isinstance(levels[0], RidgeFamily) else EachLevel
    return kind(levels[0].model, knob, levels)


def ridge_family(
    spectrum: Factorisation, order: int, log_penalties: ArrayLike = LOG_PENALTIES
) -> PenalisedFamily:
    """Ridge in the basis of one order. As in every family, the simplest level comes first: the largest λ."""
    return _family(RidgeFamily, "Ridge", spectrum, order, log_penalties)


def lasso_family(
    spectrum: Factorisation, order: int, log_penalties: ArrayLike = LOG_PENALTIES
) -> PenalisedFamily:
    """The same for the lasso. It is not linear in the targets, so its bias and variance are measured."""
    return _family(LassoFamily, "Lasso", spectrum, order, log_penalties)


def true_errors(curves: Curves, recipe: Recipe) -> Floats:
    """The expected squared error on a new point, for each curve of a ridge or lasso path, or for one fit."""
    return synthetic.true_error_of(curves.predict, recipe)


def _family(
    kind: type[RidgeFamily | LassoFamily], title: str, spectrum: Factorisation, order: int, values: ArrayLike
) -> PenalisedFamily:
    spectrum.check(order)
    grid = np.array(values, dtype=float, ndmin=1)
    check_log_penalties(grid)
    knob = Knob(LOG_PENALTY.name, LOG_PENALTY.label, tuple(sorted(set(grid.tolist()), reverse=True)))
    model = Model(title.lower(), title, LOG_PENALTY)
    return kind(model, knob, spectrum.basis_of(order), spectrum.sizes[order], spectrum.centred)
