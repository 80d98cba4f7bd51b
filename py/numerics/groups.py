"""Small steps that most models take with their points."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Indices


def grouped(x: Floats, t: Floats) -> tuple[Floats, Indices, Floats]:
    """The distinct inputs in rising order, the number of points at each, and the mean of their targets."""
    by_x = x.argsort()
    inputs = x[by_x]
    starts = np.concatenate([[True], inputs[1:] > inputs[:-1], [True]]).nonzero()[0]
    starts, counts = starts[:-1], starts[1:] - starts[:-1]
    return inputs[starts], counts, np.add.reduceat(t[..., by_x], starts, axis=-1) / counts


def centred(t: Floats) -> tuple[Floats, Floats]:
    """The targets less their mean, and the mean, of shape (…, 1). Equal targets give exact zeros."""
    gaps = t - t[..., :1]
    mean_gap = gaps.sum(axis=-1, keepdims=True) / t.shape[-1]
    return gaps - mean_gap, t[..., :1] + mean_gap


def standardised(t: Floats) -> tuple[Floats, Floats, Floats]:
    """(t − mean)/SD, then the mean and the SD, of shape (…, 1). Equal targets give zeros."""
    gaps, mean = centred(t)
    spread = np.sqrt(np.vecdot(gaps, gaps)[..., None] / t.shape[-1])
    return gaps / (spread + (spread == 0)), mean, spread


def runs(count: int, longest: int, sets: int = 1) -> Iterator[slice]:
    """Runs of `count` points. They are shorter if each point has more than a few `sets` of targets."""
    size = min(longest, max(8, 5 * longest // sets))
    return (slice(start, start + size) for start in range(0, count, size))


def shares(x: Floats, x_range: tuple[float, float]) -> Floats:
    """u: where each x lies in the range, from 0 at its low end to 1 at its high end."""
    low, high = x_range
    return (x - low) / (high - low)
