"""Least-squares polynomials as a family. `core.py` has the mathematics, and a level's index is its order."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from .. import core
from ..arrays import Floats, Indices, Mask
from ..core import Fit
from ..equation import Equation, equation
from ..numerics import downdates
from ..work import Work
from .interface import Family, Model, Sweep
from .registry import MODELS


class Polynomial(Family):
    offers = frozenset({
        "many targets", "leave-one-out", "k-fold", "variance", "freedom", "least squares",
        "weights", "equation", "intervals", "prior",
    })  # fmt: skip
    block = core.BLOCK
    panels = 2

    def fit(self, x: Floats, t: Floats) -> Work[Sweep]:
        max_order = len(self.knob.values) - 1
        if t.ndim == 1:
            return Polynomials(self, x, t, (yield from core.fit.start(x, t, max_order)))
        fit = yield from core.fit.start(x, t[0], max_order)
        shifted = t - t[:, :1]
        coefficients = np.zeros((len(t), fit.highest_order + 1))
        for block in self.blocks(len(x), t):
            coefficients += shifted[:, block] @ fit.orthonormal_at(block).T
            yield None
        return ManyPolynomials(self, x, t, fit, coefficients, t[:, :1].copy())

    def cost(self, count: int) -> float:
        return 0.0  # With its short cuts, nothing is too much.


@dataclass(frozen=True, eq=False)
class Polynomials(Sweep):
    fit: Fit

    @property
    def coefficients(self) -> Floats:
        """c = Qᵀ(t − t₀), where t₀ is the first target. Shape (K,)."""
        return self.fit.coefficients

    def predict_all(self, x: Floats) -> Floats:
        return self.fit.predict_all(x)

    def predict(self, x: Floats, index: int) -> Floats:
        return self.fit.predict(x, index)

    @cached_property
    def determined(self) -> Mask:
        return np.arange(self.fit.max_order + 1) <= self.fit.highest_order

    def compact(self) -> Self:
        none = np.empty(0)
        return replace(self, x=none, t=none, fit=replace(self.fit, x=none, t=none))

    def leave_one_out(self) -> Work[tuple[Floats, Mask]]:
        return downdates.without_points(self.fit, self.t - self.t[..., :1], self.coefficients)

    def k_fold(self, fold_numbers: Indices) -> Work[tuple[Floats, Mask]]:
        return downdates.without_folds(self.fit, self.t - self.t[..., :1], self.coefficients, fold_numbers)

    def variance(self, x: Floats, noise_sd: Floats) -> Work[Floats]:
        """Σ cov(cⱼ, cₖ) qⱼ(x) qₖ(x) over j, k ≤ M, where c has the covariance Qᵀ diag(σ²) Q."""
        covariance = np.zeros((self.fit.highest_order + 1,) * 2)
        for block in self.family.blocks(len(self.x)):
            scaled = self.fit.orthonormal_at(block) * noise_sd[block]
            covariance += scaled @ scaled.T
            yield block.start / len(self.x)
        with np.errstate(all="ignore"):
            q = self.fit.orthonormal(x)
            added = q * ((np.tril(covariance) + np.tril(covariance, -1)) @ q)
            return np.asarray(added.cumsum(axis=0)[self._orders])

    @property
    def degrees_of_freedom(self) -> Floats:
        return np.array(self._orders + 1, dtype=float)

    @property
    def rss(self) -> Floats:
        return 2 * self.fit.errors

    def weights(self, index: int) -> Floats:
        return self.fit.weights(index)

    def describe_basis(self, index: int) -> str:
        return "powers of x"

    def equation(self, index: int) -> Equation:
        return equation(self.fit, index, self.weights(index))

    def uncertainty(self, x: Floats, index: int) -> tuple[Floats, int]:
        """s √(1 + h), for the residual SD s and the leverage h = Σ_{k ≤ M} qₖ(x)²."""
        size = min(index, self.fit.highest_order) + 1
        freedom = len(self.x) - size
        q = np.linalg.inv(self.fit.triangle[:size, :size]).T @ self.fit.basis(x, index)
        deviation = self.fit.residual_norms[index] / math.sqrt(freedom or math.nan)
        return deviation * np.hypot.reduce(q, axis=0, initial=1.0), freedom

    @property
    def _orders(self) -> Indices:
        """The order whose curve each level has."""
        return np.minimum(np.arange(self.fit.max_order + 1), self.fit.highest_order)


@dataclass(frozen=True, eq=False)
class ManyPolynomials(Polynomials):
    """The fits to many sets of targets, which share the orthonormal polynomials of `fit`."""

    _coefficients: Floats
    offsets: Floats
    """The first target of each set. Shape (sets, 1)."""

    @property
    def coefficients(self) -> Floats:
        return self._coefficients

    def predict_all(self, x: Floats) -> Floats:
        curves = downdates.curves(self.coefficients, self.fit.orthonormal(x))
        return curves[:, self._orders] + self.offsets[:, None]

    def predict(self, x: Floats, index: int) -> Floats:
        return np.asarray(
            self.coefficients[:, : index + 1] @ self.fit.orthonormal(x)[: index + 1] + self.offsets
        )

    @cached_property
    def rss(self) -> Floats:
        """As in `core.fit`: what no order explains, plus cₖ² for each higher order."""
        residuals = self.t - self.offsets - self.coefficients @ self.fit.orthonormal_at(slice(None))
        left = np.vecdot(residuals, residuals) * (len(self.x) > self.fit.highest_order + 1)
        tails = np.column_stack([self.coefficients**2, left])[:, ::-1].cumsum(axis=1)[:, ::-1]
        return np.where(tails < core.ROUNDING**2 * tails[:, :1], 0.0, tails)[:, self._orders + 1]


def build(model: Model, x: Floats, level: int, max_order: int) -> Family:
    return as_family(max(level, max_order))


@lru_cache
def _up_to(max_order: int) -> Family:
    core.check_order(max_order)
    model = MODELS["polynomial"]
    return Polynomial(model, model.knob.knob(range(max_order), max_order))


def as_family(family: Family | int) -> Family:
    """Wherever a family is wanted, a number stands for the polynomials up to that order."""
    return family if isinstance(family, Family) else _up_to(family)


def as_sweep(fit: Sweep | Fit) -> Sweep:
    """Wherever a sweep is wanted, the result of `core.fit` will do."""
    return Polynomials(_up_to(fit.max_order), fit.x, fit.t, fit) if isinstance(fit, Fit) else fit


def fit_of(sweep: Sweep) -> Fit | None:
    """The `core.Fit` behind a sweep of polynomials, or None for any other family."""
    return sweep.fit if isinstance(sweep, Polynomials) else None
