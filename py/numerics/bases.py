"""The named polynomials whose weights a prior or a penalty applies to.

Least squares gives the same curve in every basis, but "small weights" means something different in
each. With u = (x − low)/(high − low), the bases are

    power       φⱼ = uʲ               the textbook's
    legendre    φⱼ = Pⱼ(2u − 1)       Legendre's polynomials, which stay within ±1 on the range
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ..arrays import Floats
from ..core import Fit
from ..dataset import InputError
from ..formatting import describe_scaling

BASES = ("power", "legendre")
# A point where a basis polynomial is larger than this would drown the other points in rounding.
LARGEST_VALUE = 1e8
# Up to this many inputs are taken to be a plot's grid, which is asked for again in every frame.
LARGEST_GRID = 1024


@dataclass(frozen=True)
class Basis:
    """The polynomials φ₀ … φ_max_order of one family, over the inputs from `low` to `high`."""

    name: str
    low: float
    high: float
    max_order: int

    def __post_init__(self) -> None:
        if self.name not in BASES:
            raise InputError(f"The basis must be {' or '.join(BASES)}, not {self.name!r}.")
        if not 0 < self.high - self.low < math.inf:
            raise InputError(f"The range of x must run upwards, not from {self.low} to {self.high}.")

    def at(self, x: Floats) -> Floats:
        """φⱼ(x) for each j, not to be written to. Shape (max_order + 1, len(x))."""
        return _on_grid(self, x.tobytes()) if len(x) <= LARGEST_GRID else self._evaluate(x)

    def describe(self) -> str:
        kind = "powers u^j" if self.name == "power" else "Legendre polynomials Pj(2u - 1)"
        return f"{kind}, with {describe_scaling((self.low, self.high))}"

    def reaching(self, lowest: float, highest: float) -> Basis:
        """This basis, stretched only as far as keeps it below `LARGEST_VALUE` between two inputs."""
        growth = LARGEST_VALUE ** (1 / max(self.max_order, 1))
        # Outside [−1, 1], Pⱼ(z) grows as gʲ, where z = (g + 1/g)/2.
        widths = growth if self.name == "power" else (growth + 1 / growth + 2) / 4
        high = max(self.high, self.low + (highest - self.low) / widths)
        low = min(self.low, high - (high - lowest) / widths)
        return self if (low, high) == (self.low, self.high) else replace(self, low=low, high=high)

    def compressed(self, fit: Fit) -> Floats:
        """QᵀΦ: the design matrix in the fit's orthonormal polynomials. Shape (K, max_order + 1).

        The fit's own polynomials ψₖ obey x ψₖ = aₖ ψₖ + peakₖ ψₖ₊₁, so multiplying by u is a small matrix.
        That builds each φⱼ from the ψₖ without visiting the points, and keeps tiny entries accurate.
        """
        size, width = fit.highest_order + 1, self.high - self.low
        last_node = self.low  # It only matters for orders that the data cannot determine.
        if fit.highest_order < self.max_order:
            last_node = fit.x.item((fit.x != np.array(fit.nodes)[:, None]).all(axis=0).argmax())
        times = np.zeros((size, size))
        times.flat[:: size + 1] = [self._variable(node) for node in (*fit.nodes, last_node)]
        stretch = 1 if self.name == "power" else 2
        times.flat[size :: size + 1] = [stretch * peak / width for peak in fit.peaks]
        one = np.zeros(size)
        one[0] = 1.0
        return np.asarray(fit.triangle @ self._recurrence(one, times.dot).T)

    def _variable(self, x: Floats | float) -> Floats | float:
        """u for powers, and 2u − 1 for Legendre's polynomials."""
        share = (x - self.low) / (self.high - self.low)
        return share if self.name == "power" else 2 * share - 1

    def _evaluate(self, x: Floats) -> Floats:
        variable = self._variable(x)
        return self._recurrence(np.ones(len(x)), lambda values: variable * values)

    def _recurrence(self, one: Floats, times_variable: Callable[[Floats], Floats]) -> Floats:
        """Each polynomial from those before it, in whatever form `one` holds the constant 1."""
        rows = [one]
        for j in range(self.max_order):
            row = times_variable(rows[j])
            if j and self.name == "legendre":  # (j + 1) Pⱼ₊₁ = (2j + 1) z Pⱼ − j Pⱼ₋₁
                row += j / (j + 1) * (row - rows[j - 1])
            rows.append(row)
        return np.array(rows)


@lru_cache(maxsize=16)
def _on_grid(basis: Basis, grid: bytes) -> Floats:
    values = basis._evaluate(np.frombuffer(grid))
    values.flags.writeable = False
    return values
