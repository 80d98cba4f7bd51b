"""Seeded random numbers that stay the same on every platform and in every release, since links store seeds.

The generator is SplitMix64 (Steele, Lea and Flood, 2014): the n-th number is a scrambled key + nγ. It
needs no earlier number, so a whole array comes at once, and asking for more never changes the first ones.
A `stream` names a use of the seed, such as "noise" or "folds", so that different uses are independent.
"""

import math

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Indices

type Shape = int | tuple[int, ...]

_GAMMA = 0x9E3779B97F4A7C15
_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))


def uniform(seed: int, stream: str, shape: Shape) -> Floats:
    """Numbers spread evenly over (0, 1), never 0 or 1. Identical to the last bit on every platform."""
    bits = _splitmix(_key(seed, stream), _size(shape))
    numbers: Floats = ((bits >> np.uint64(12)).astype(float) + 0.5) * 2.0**-52
    return numbers.reshape(shape)


def normal(seed: int, stream: str, shape: Shape) -> Floats:
    """Standard Gaussian numbers, by the Box–Muller transform. Platforms may differ in the last bit."""
    radius, angle = uniform(seed, stream, (_size(shape), 2)).T
    numbers: Floats = np.sqrt(-2.0 * np.log(radius)) * np.cos(math.tau * angle)
    return numbers.reshape(shape)


def permutation(seed: int, stream: str, count: int) -> Indices:
    """The numbers 0 to `count` − 1, shuffled."""
    # The scrambling is one-to-one, so there are no ties for a platform's sort to break in its own way.
    return _splitmix(_key(seed, stream), count).argsort()


def _size(shape: Shape) -> int:
    return math.prod(shape) if isinstance(shape, tuple) else shape


def _key(seed: int, stream: str) -> int:
    """The 64-bit FNV-1a hash of the seed and the stream. Python's own `hash` changes from run to run."""
    key = 0xCBF29CE484222325
    for byte in f"{seed:d}/{stream}".encode():
        key = (key ^ byte) * 0x100000001B3 % 2**64
    return key


def _splitmix(key: int, count: int) -> NDArray[np.uint64]:
    bits = np.arange(1, count + 1, dtype=np.uint64)
    bits *= np.uint64(_GAMMA)
    bits += np.uint64(key)
    for shift, multiplier in _ROUNDS:
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(multiplier)
    bits ^= bits >> np.uint64(31)
    return bits
