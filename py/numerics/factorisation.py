"""The factorisation that ridge, the posterior and the evidence all share, whatever the basis.

With the singular value decomposition Φ = U S Vᵀ, the weights split into independent directions vᵢ.
Least squares goes pᵢ/sᵢ along each, where p = Uᵀt, and a penalty λ takes away the share λ/(λ + sᵢ²)
of that (PRML 3.5.3). Once s and p are known, any λ costs a few operations for each weight.

`spectrum.py` finds them for polynomials, and `designs.py` for any other basis.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Floats
from ..work import Work

# Below this, 1 − leverage has lost too many digits to the subtraction.
SMALLEST_SLACK = 1e-6


class Functions(Protocol):
    """Basis functions, of which the first is the constant 1."""

    def at(self, x: Floats) -> Floats:
        """φⱼ(x), with a row for each function. Not to be written to."""


class Rows(NamedTuple):
    """What least squares makes of a block of B points."""

    points: slice
    left: Floats
    """Uᵀ at these points, with a row for each direction. Shape (W, B)."""
    residuals: Floats
    slack: Floats
    """1 − leverage."""


@dataclass(frozen=True, eq=False)
class Factorisation(ABC):
    """The singular values and vectors of P design matrices at the same points, the simplest first.

    An `order` is a position among them. When `centred`, the constant w₀ is free of the penalty, which is
    the same as taking the mean off the targets and off each basis function. W is the largest number of
    penalised weights, and smaller models are padded with zeros.
    """

    x: Floats
    t: Floats
    centred: bool
    sizes: tuple[int, ...]
    """How many weights each order has, w₀ included."""
    left: Floats
    """QᵀU, for the Q of Φ = QR, with a column for each direction. Shape (P, W, W)."""
    singular_values: Floats
    """s, largest first. Shape (P, W)."""
    right: Floats
    """Vᵀ, with a row for each direction. Shape (P, W, W)."""
    projections: Floats
    """p = Uᵀt. Shape (P, W)."""
    residual_squares: Floats
    """2E, the sum of squares that least squares leaves. Shape (P,)."""
    means: Floats
    """The mean of each penalised function over the points when centred, or else zero. Shape (P, W)."""
    mean_target: float
    """What centring takes off the targets: their mean, or else zero."""

    @abstractmethod
    def basis_of(self, order: int) -> Functions:
        """Functions of which this order uses the first `sizes[order]`."""

    @abstractmethod
    def rows(self, order: int) -> Work[list[Rows]]:
        """Visit the points, a block at a time."""

    @property
    def freedom(self) -> int:
        """How many independent numbers the targets hold, once any free constant has taken one."""
        return len(self.x) - self.centred

    @cached_property
    def eigenvalues(self) -> Floats:
        """s², the eigenvalues of ΦᵀΦ. Shape (P, W)."""
        return self.singular_values * self.singular_values

    def design(self, order: int, x: Floats) -> Floats:
        """Φᵀ at any inputs, not to be written to. Shape (size, len(x))."""
        return self.basis_of(order).at(x)[: self.sizes[order]]

    def directions(self, order: int) -> Floats:
        """Each vᵢ as a change in all weights. A free w₀ keeps the curve's mean the same. Shape (W, size)."""
        count = self.sizes[order] - self.centred
        right: Floats = self.right[order, :, :count]
        if not self.centred:
            return right
        return np.concatenate([-(right @ self.means[order, :count])[:, None], right], axis=1)

    def weights(self, order: int, penalties: Floats | float) -> Floats:
        """w = (λI + ΦᵀΦ)⁻¹Φᵀt (PRML 3.28), for λ of any shape. Shape (…, size)."""
        self.check(order)
        stiffness = self.eigenvalues[order] + np.asarray(penalties)[..., None]
        amounts = self.singular_values[order] * self.projections[order] / stiffness
        weights: Floats = amounts @ self.directions(order)
        weights[..., 0] += self.mean_target
        return weights

    def degrees_of_freedom(self, order: int, penalty: float) -> float:
        """γ = Σ sᵢ²/(λ + sᵢ²), the number of weights that the data determine (PRML 3.91)."""
        eigenvalues: list[float] = self.eigenvalues[order].tolist()
        return self.centred + sum([value / (value + penalty) for value in eigenvalues], 0.0)

    def check(self, order: int) -> None:
        """Refuse an order that was not factorised."""
        if not 0 <= order < len(self.sizes):
            raise ValueError(f"This fit has orders 0 to {len(self.sizes) - 1}, not {order}.")
