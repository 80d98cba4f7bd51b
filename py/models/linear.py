"""Least squares on fixed basis functions, y(x) = Σ wⱼ φⱼ(x) (PRML 3.1), for `spline.py` and `bumps.py`.

With the singular value decomposition Φ = U S Vᵀ, the functions q = S⁻¹Vᵀφ are orthonormal on the points,
and the fit is Σ cₖ qₖ with c = Uᵀt. Leaving points out then works as in `numerics/downdates.py`.
Levels have different numbers of functions, and arrays are padded with zeros to the largest number, P.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..core import BLOCK
from ..numerics.downdates import MAGNIFICATION, inverse_factors
from ..numerics.groups import centred
from ..work import Work
from .interface import Family, Knob, Sweep

# The points do not determine a direction whose singular value is below this share of the largest.
RANK = 1e-10
# P weights add about P/N to the error. At these N, it takes these further levels to overfit by 10%.
EXTENDED_SAMPLE_COUNTS, EXTENDED_LEVELS = range(200, 501), (20, 25, 32)


def extend_levels(levels: range, sample_count: int) -> tuple[int, ...]:
    return (*levels, *(EXTENDED_LEVELS if sample_count in EXTENDED_SAMPLE_COUNTS else ()))


class Design(ABC):
    """The basis functions of one level. It is frozen and hashable."""

    @property
    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def __call__(self, x: Floats, /) -> Floats:
        """φⱼ(x), with the constant 1 first. Shape (size, G)."""

    @abstractmethod
    def describe(self) -> str:
        """The functions in words, with every number that defines them."""

    def curve(self, weights: Floats, x: Floats) -> Floats:
        """Σ wⱼ φⱼ(x), for weights of shape (…, size). Shape (…, G)."""
        return np.asarray(weights @ self(x))


@dataclass(frozen=True)
class Linear(Family):
    designs: tuple[Design, ...]
    """One for each level."""

    offers = frozenset({
        "many targets", "leave-one-out", "k-fold", "variance", "freedom", "least squares",
        "one level", "weights", "intervals", "prior", "designs",
    })  # fmt: skip

    def fit(self, x: Floats, t: Floats) -> Work[Sweep]:
        levels, most, sets = len(self.designs), max(design.size for design in self.designs), t.shape[:-1]
        roots, ranks = np.zeros((levels, most, most)), np.empty(levels, dtype=np.intp)
        coefficients, rss = np.zeros((*sets, levels, most)), np.empty((*sets, levels))
        gaps, mean = centred(t)
        shifted = np.atleast_2d(gaps)
        for level, design in enumerate(self.designs):
            pieces = []
            for start in range(0, len(x), BLOCK):
                yield (level + start / len(x)) / levels
                rows = np.concatenate([design(x[start : start + BLOCK]), shifted[:, start : start + BLOCK]]).T
                # A block of rows and its own small R pose the same least-squares problem.
                pieces.append(np.linalg.qr(rows, mode="r") if len(x) > self.block else rows)
            rows = np.concatenate(pieces)
            u, s, v = np.linalg.svd(rows[:, : design.size], full_matrices=False)
            rank = ranks[level] = np.count_nonzero(s > RANK * s[0])
            u, targets = u[:, :rank], rows[:, design.size :].T
            roots[level, :rank, : design.size] = v[:rank] / s[:rank, None]
            coefficients[..., level, :rank] = found = targets @ u
            residuals = targets - found @ u.T
            rss[..., level] = np.vecdot(residuals, residuals).reshape(sets) * (rank < len(x))
        return Curves(self, x, t, mean, roots, ranks, coefficients, rss)

    def only(self, index: int) -> Self:
        return replace(super().only(index), designs=(self.designs[index],))

    @classmethod
    @abstractmethod
    def build_designs(cls, knob: Knob, x: Floats) -> tuple[Design, ...]:
        """The basis of each level of `knob`, for the training inputs `x`."""

    def rebuild(self, x: Floats) -> Self:
        return replace(self, designs=self.build_designs(self.knob, x))

    def find_influential_folds(self, x: Floats, fold_numbers: Indices) -> Indices:
        return fold_numbers[[x.argmin(), x.argmax()]]

    def cost(self, count: int) -> float:
        return 2e-3 + 5e-6 * count


@dataclass(frozen=True, eq=False)
class Curves(Sweep):
    family: Linear
    offset: Floats
    """The mean target, taken off all of them so that a large constant costs no digits. Shape (1,)."""
    roots: Floats
    """S⁻¹Vᵀ. Shape (L, P, P)."""
    ranks: Indices
    coefficients: Floats
    """c. Shape (L, P)."""
    residual_squares: Floats

    def predict_all(self, x: Floats) -> Floats:
        return np.stack([self.predict(x, index) for index in range(len(self.roots))], axis=-2)

    def predict(self, x: Floats, index: int) -> Floats:
        return self.family.designs[index].curve(self._shifted_weights(index), x) + self.offset

    def weights(self, index: int) -> Floats:
        weights = self._shifted_weights(index)
        weights[..., :1] += self.offset
        return weights

    def describe_basis(self, index: int) -> str:
        return self.family.designs[index].describe()

    @property
    def determined(self) -> Mask:
        return np.equal(self.ranks, [design.size for design in self.family.designs])

    @property
    def degrees_of_freedom(self) -> Floats:
        return self.ranks.astype(float)

    @property
    def rss(self) -> Floats:
        return self.residual_squares

    def compact(self) -> Self:
        return replace(self, x=np.empty(0), t=np.empty(0))

    def leave_one_out(self) -> Work[tuple[Floats, Mask]]:
        count = len(self.x)
        scored = self.determined & (self.ranks < count)
        errors, doubtful = np.empty((*self.t.shape, len(scored))), np.empty(count, dtype=bool)
        for block in self.family.blocks(count, self.t):
            yield block.start / count
            q = self._orthonormal(self.x[block])
            slack = np.where(scored[:, None], 1.0 - (q * q).sum(axis=1), np.nan)
            residuals = self._residuals(self.coefficients, q, block)
            errors[..., block, :] = np.square(residuals / np.maximum(slack, 1 / MAGNIFICATION)).mT
            doubtful[block] = (slack < 1 / MAGNIFICATION).any(axis=0)
        return errors, doubtful

    def k_fold(self, fold_numbers: Indices) -> Work[tuple[Floats, Mask]]:
        """Without a fold, c changes by (I − HᵀH)⁻¹Hᵀr, where r holds the fold's residuals y − t."""
        sizes = np.bincount(fold_numbers)
        scored = self.determined & (self.ranks <= len(self.x) - sizes.max())
        rss, doubtful = np.zeros((*self.t.shape[:-1], len(sizes), len(scored))), np.empty(len(sizes), bool)
        # A few points are evaluated once and for all. For many, that would fill the memory.
        whole = self._orthonormal(self.x) if len(self.x) <= self.family.block else None
        for fold, members in enumerate(np.split(fold_numbers.argsort(), sizes.cumsum()[:-1])):
            runs = [members[block] for block in self.family.blocks(len(members), self.t)]
            gram, pull, kept = np.eye(self.roots.shape[1]), np.zeros(1), []
            for run in runs:
                yield fold / len(sizes)
                q = self._orthonormal(self.x[run]) if whole is None else whole[..., run]
                q *= scored[:, None, None]
                gram = gram - q @ q.mT
                pull = pull + q @ self._residuals(self.coefficients, q, run)[..., None]
                kept.append(q if len(members) <= BLOCK else None)
            inverse, unsound = inverse_factors(gram)
            doubtful[fold] = unsound.any()
            without = self.coefficients + (inverse.mT @ (inverse @ pull))[..., 0]
            for run, known in zip([] if doubtful[fold] else runs, kept, strict=False):
                yield fold / len(sizes)
                residuals = self._residuals(
                    without, self._orthonormal(self.x[run]) if known is None else known, run
                )
                rss[..., fold, :] += np.vecdot(residuals, residuals)
        return np.where(scored, rss, np.nan), doubtful

    def variance(self, x: Floats, noise_sd: Floats) -> Work[Floats]:
        """qᵀ cov(c) q, where c has the covariance Uᵀ diag(σ²) U."""
        covariance = np.zeros(self.roots.shape)
        for block in self.family.blocks(len(self.x)):
            scaled = self._orthonormal(self.x[block]) * noise_sd[block]
            covariance += scaled @ scaled.mT
            yield block.start / len(self.x)
        variances = np.empty((len(self.roots), len(x)))
        for level, design in enumerate(self.family.designs):
            yield None
            q = self._orthonormal_of(level, x)
            variances[level] = (q * (covariance[level, : design.size, : design.size] @ q)).sum(axis=0)
        return variances

    def uncertainty(self, x: Floats, index: int) -> tuple[Floats, int]:
        """s √(1 + h), for the residual SD s and the leverage h = Σ qₖ(x)²."""
        design = self.family.designs[index]
        freedom = len(self.x) - design.size if self.determined[index] else 0
        q = self._orthonormal_of(index, x)
        deviation = math.sqrt(self.rss[index] / (freedom or math.nan))
        return deviation * np.asarray(np.hypot.reduce(q, axis=0, initial=1.0)), freedom

    def _shifted_weights(self, index: int) -> Floats:
        return np.asarray(
            self.coefficients[..., index, :] @ self.roots[index, :, : self.family.designs[index].size]
        )

    def _orthonormal(self, x: Floats) -> Floats:
        """q for every level. Shape (L, P, G)."""
        q = np.zeros((*self.roots.shape[:2], len(x)))
        for level, design in enumerate(self.family.designs):
            q[level, : design.size] = self._orthonormal_of(level, x)
        return q

    def _orthonormal_of(self, level: int, x: Floats) -> Floats:
        design = self.family.designs[level]
        return np.asarray(self.roots[level, : design.size, : design.size] @ design(x))

    def _residuals(self, coefficients: Floats, q: Floats, points: slice | Indices) -> Floats:
        """y − t at some of the points. Shape (L, points)."""
        return np.asarray(
            (coefficients[..., None, :] @ q)[..., 0, :] - (self.t[..., points] - self.offset)[..., None, :]
        )
