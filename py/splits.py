"""Ways to divide points into a training set, a validation set, a test set and folds."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Indices, Mask
from .dataset import InputError
from .randomness import permutation

# A fifth of fewer points than this rounds down to none.
MIN_TEST_SOURCE_SIZE = 5


def centre_split(x: ArrayLike) -> Mask:
    """True for the middle two thirds in order of x, which train. Scoring the rest tests extrapolation.

    These are the points that Scilab's `round(n/6:5*n/6)` picks. Equal inputs keep their given order.
    """
    by_x = np.argsort(x, kind="stable")
    count = len(by_x)
    _require(count, 4, "A centre split")
    first = (count + 3) // 6 - 1
    return _mask(count, by_x[first : first + 2 * count // 3 + 1])


def random_split(count: int, share: float, seed: int) -> Mask:
    """True for a random `share` of the points, which train. Neither set is ever empty.

    For one seed, raising the share only adds training points.
    """
    _require(count, 2, "A random split")
    if not 0 < share < 1:
        raise InputError(f"The training share must lie between 0 and 1, not {share:g}.")
    return _mask(count, permutation(seed, "split", count)[: compute_training_size(count, share)])


def compute_training_size(count: int, share: float) -> int:
    """`share` of `count`, rounded so that neither the training set nor the validation set is empty."""
    return min(max(math.floor(share * count + 0.5), 1), count - 1)


def sealed(count: int, seed: int, turn: int = 0, spared: Mask | None = None) -> Mask:
    """True for a random fifth of the points, rounded down, which are kept back as a test set.

    Each `turn` takes the next fifth. The `spared` points are taken only if there are too few others.
    """
    _require(count, MIN_TEST_SOURCE_SIZE, "A test set")
    size, shuffled = count // 5, permutation(seed, "test", count)
    last = np.zeros(count, dtype=bool) if spared is None else spared[shuffled]
    free = shuffled[~last]
    queue = np.concatenate([np.roll(free, -(turn * size % max(len(free), 1))), shuffled[last]])
    return _mask(count, queue[:size])


@lru_cache(maxsize=8)
def fold_numbers(count: int, folds: int, seed: int) -> Indices:
    """Each point's fold, from 0 to `folds` − 1, in a read-only array. Sizes differ by one at most.

    The points' positions play no part, so a point keeps its fold while it is dragged.
    """
    if folds < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, not {folds}.")
    _require(count, folds, f"Cross-validation with {folds:,} folds")
    numbers = np.empty(count, dtype=np.intp)
    numbers[permutation(seed, "folds", count)] = np.arange(count) % folds
    numbers.flags.writeable = False
    return numbers


def _mask(count: int, chosen: Indices) -> Mask:
    mask = np.zeros(count, dtype=bool)
    mask[chosen] = True
    return mask


def _require(count: int, least: int, what: str) -> None:
    if count < least:
        there = "is only 1" if count == 1 else f"are only {count:,}" if count else "are none"
        raise InputError(f"{what} needs at least {least:,} points, and there {there}.")
