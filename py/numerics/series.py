"""A polynomial as weights in a named basis of `bases.py`, and its expansion in powers."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arrays import Floats

if TYPE_CHECKING:
    from .bases import Basis


class PolynomialSeries(NamedTuple):
    basis: Basis
    weights: Floats

    @property
    def degree(self) -> int:
        """The index of the last weight that is not zero."""
        return int(self.weights.nonzero()[0].max(initial=0))

    @np.errstate(all="ignore")
    def expand(self, centre: float = 0.0, scale: float = 1.0) -> Floats:
        """The weights on powers of (x − centre)/scale. A power that no term contains gets exactly zero."""
        size, width, is_legendre = (
            self.degree + 1,
            self.basis.high - self.basis.low,
            self.basis.name == "legendre",
        )
        offset, slope = (centre - self.basis.low) / width, scale / width
        if is_legendre:
            offset, slope = 2 * offset - 1, 2 * slope
        rows = np.zeros((size, size))  # Row j holds φⱼ.
        rows[0, 0] = 1.0
        for j in range(1, size):
            rows[j] = offset * rows[j - 1]
            rows[j, 1:] += slope * rows[j - 1, :-1]
            if is_legendre and j > 1:  # j Pⱼ = (2j − 1) z Pⱼ₋₁ − (j − 1) Pⱼ₋₂
                rows[j] = ((2 * j - 1) * rows[j] - (j - 1) * rows[j - 2]) / j
        return np.asarray(self.weights[:size] @ rows)
