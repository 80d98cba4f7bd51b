"""From data to pixels, and the round values that label the way."""

import math
from typing import NamedTuple

from ..arrays import Floats
from ..formatting import power_of_ten, scientific, with_minus

type Ticks = list[tuple[float, str]]

# The gap between the smallest value of a log axis and its floor, which stands for exact zero.
FLOOR = 16


class Linear(NamedTuple):
    """Maps `low` to pixel `start` and `high` to pixel `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__[Amount: (float, Floats)](self, value: Amount) -> Amount:
        low, high, start, end = self
        return (value - low) * ((end - start) / (high - low)) + start

    def value_at(self, pixel: float) -> float:
        """The value at a pixel, or at the nearer end for a pixel beyond the axis."""
        low, high, start, end = self
        return min(max(low + (pixel - start) / (end - start) * (high - low), low), high)


def linear_ticks(low: float, high: float, most: int) -> Ticks:
    """At most about `most` multiples of 1, 2 or 5 times a power of ten, labelled to tell them apart."""
    rough = (high - low) / max(most, 1)
    exponent = math.floor(math.log10(rough))
    lead = next(lead for lead in (1, 2, 5, 10) if lead * 10.0**exponent >= rough * 0.999)
    step, exponent = lead * 10.0**exponent, exponent + (lead == 10)
    values = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    size = math.floor(math.log10(max(abs(low), abs(high))))
    if size >= -4 and (size < 6 or (size < 12 and size - exponent > 4)):
        return [(value, with_minus(f"{value:.{max(-exponent, 0)}f}")) for value in values]
    if 6 <= size < 12:
        unit, suffix = (6, " M") if size < 9 else (9, " bn")
        digits = max(unit - exponent, 0)
        return [(v, with_minus(f"{v / 10**unit:.{digits}f}{suffix}") if v else "0") for v in values]
    return [(value, scientific(value, max(size - exponent, 0))) for value in values]


def log_limits(values: Floats, decades: int = 12) -> tuple[float, float]:
    """Round exponents around the positive `values`, reaching at most `decades` down from the top."""
    usable = values[(values > 1e-300) & (values < 1e300)]
    if not usable.size:
        return -2.0, 0.0
    low = math.floor(2 * math.log10(usable.min()) - 0.2) / 2
    high = math.ceil(2 * math.log10(usable.max()) + 0.2) / 2
    return max(min(low, high - 1), high - decades), high


def log_ticks(low: float, high: float, most: int) -> Ticks:
    """Ticks at exponents from `low` to `high`: powers of ten, with 3 between them where there is room."""
    first, last = math.ceil(low), math.floor(high)
    step = math.ceil((last - first + 1) / max(most, 2))
    ticks: Ticks = [(n, power_of_ten(n)) for n in range(first, last + 1) if n % step == 0]
    if 2 * (high - low) <= max(most, 2):
        threes = [(n + math.log10(3), power_of_ten(n, 3)) for n in range(first - 1, last + 1)]
        ticks += [tick for tick in threes if low <= tick[0] <= high]
    return ticks
