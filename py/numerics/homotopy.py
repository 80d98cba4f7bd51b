"""Every solution of min ½ ‖Aw − b‖² + μ Σ |wⱼ|, by following it from w = 0 as μ falls.

While the same weights are non-zero and keep their signs s, they are w = (AᵀA)⁻¹(Aᵀb − μs) in their own
columns of A: a straight line in μ. The line ends where a weight reaches zero, or where another column's
correlation with the residuals reaches ±μ. Each line comes from a fresh QR factorisation, so rounding
does not build up, and nearly parallel columns do not slow it as they do coordinate descent.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..core import ROUNDING, upper_triangle
from ..work import Work, pausable

# Lines followed between two pauses.
BURST = 40
# Only rounding that goes in circles could take this many lines for each column.
MOST_LINES = 200


class Lines(NamedTuple):
    """On line k, which runs down to μ = `ends[k]`, w = `intercepts[k]` − μ `slopes[k]`."""

    ends: Floats
    intercepts: Floats
    slopes: Floats

    def at(self, strengths: Floats) -> Floats:
        """A row of weights for each μ. NaN below the end of the last line."""
        lines = (self.ends[:-1] > strengths[:, None]).sum(axis=1)
        weights = self.intercepts[lines] - strengths[:, None] * self.slopes[lines]
        return np.where(strengths[:, None] >= self.ends[-1], weights, np.nan)


@pausable
def follow(matrix: Floats, targets: Floats, weakest: float) -> Work[Lines]:
    """The solutions for A = `matrix` and b = `targets`, at least down to μ = `weakest`."""
    size = matrix.shape[1]
    problem = np.zeros((max(len(matrix), size + 1), size + 1))
    problem[: len(matrix), :size], problem[: len(matrix), size] = matrix, targets
    rounding = ROUNDING * np.sqrt((problem * problem).sum(axis=0))
    signs, strength = np.zeros(size), np.inf
    ends, lines = [], []
    for step in range(1, MOST_LINES * size + 2):
        line, changes, new_signs = _line(problem, signs, rounding)
        # Of changes that come at once, the first column goes first, which rules out cycles.
        changes[changes > strength * (1 - 1e-12)] = strength
        strength = changes.max(initial=0.0)
        ends.append(strength)
        lines.append(line)
        if strength <= weakest:
            break
        column = changes.argmax()
        signs[column] = new_signs[column]
        if step % BURST == 0:
            yield None
    return Lines(np.array(ends), *np.array(lines).swapaxes(0, 1))


def _line(problem: Floats, signs: Floats, rounding: Floats) -> tuple[Floats, Floats, Floats]:
    """The intercept and slope for `signs`; and for each column, the μ where its sign changes, and to what."""
    size, active, idle = len(signs), signs.nonzero()[0], (signs == 0).nonzero()[0]
    count = len(active)
    columns = np.concatenate([active, idle, [size]])
    triangle = np.linalg.qr(problem[:, columns], mode="raw")[0].T[: size + 1] * upper_triangle(size + 1)
    inverse = np.linalg.inv(triangle[:count, :count])
    push = signs[active] @ inverse
    intercept, slope = inverse @ triangle[:count, size], inverse @ push
    line, changes, new_signs = np.zeros((2, size)), np.zeros(size), np.zeros(size)
    line[:, active] = intercept, slope

    leaving = (intercept * signs[active] < 0) & (slope * signs[active] < 0)
    changes[active[leaving]] = intercept[leaving] / slope[leaving]

    # An idle column's correlation is `pull` + μ `drift`, and `rest` is what the active ones leave of each.
    rest = triangle[count:, count:]
    pull, drift = rest[:, -1] @ rest[:, :-1], push @ triangle[:count, count:size]
    lengths = np.sqrt((rest * rest).sum(axis=0))
    real = abs(pull) > rounding[idle] * lengths[-1] + rounding[size] * lengths[:-1]
    new_signs[idle] = np.sign(pull)
    room = 1 - new_signs[idle] * drift
    entering = real & (room > 0)
    changes[idle[entering]] = abs(pull[entering]) / room[entering]
    return line, changes, new_signs
