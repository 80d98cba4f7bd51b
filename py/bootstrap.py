"""The bootstrap: new datasets made by drawing from the points themselves, with replacement.

It shows how much a fit depends on the sample, which is the variance. Bias is the distance from the true
function, so without one it cannot be measured.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from . import models
from .arrays import Floats
from .core import check_shapes
from .dataset import check_sample_size, range_of
from .models import Family, Sweep
from .models.polynomial import as_family
from .randomness import uniform
from .resampling import Fits, how_many
from .work import Work, pausable

# Points drawn between two pauses. Changing it changes the draws.
BURST = 50_000


@pausable
def bootstrap(
    x: ArrayLike,
    t: ArrayLike,
    max_order: Family | int = 9,
    seed: int = 0,
    count: int | None = None,
    x_range: tuple[float, float] | None = None,
    datasets: int | None = None,
) -> Work[Fits]:
    """Fit `datasets` samples of `count` points each, by default as many points as there are.

    `max_order` is a family, or the highest order of the polynomials.
    """
    family, inputs, targets = as_family(max_order), np.array(x, dtype=float), np.array(t, dtype=float)
    count = sample_size(inputs, targets, count)
    datasets = how_many(family, count, datasets)
    sweeps: list[Sweep] = []
    for sample in draws(inputs, targets, count, seed, datasets):
        yield len(sweeps) / datasets
        if sample:
            sweeps.append((yield from models.sweep.within(family, *sample)).compact())
    return Fits(sweeps, datasets, x_range or range_of(inputs))


def sample_size(x: Floats, t: Floats, count: int | None) -> int:
    """The number of points in each sample, once the request is known to make sense."""
    check_shapes(x, t)
    if count is not None:
        check_sample_size(count)
    return len(x) if count is None else count


def draws(
    x: Floats, t: Floats, count: int, seed: int, datasets: int
) -> Iterator[tuple[Floats, Floats] | None]:
    """The inputs and targets of each sample. None is a pause. A larger `count` keeps the earlier points."""
    for number in range(datasets):
        chosen = np.empty(count, dtype=np.intp)
        for start in range(0, count, BURST):
            if start:
                yield None
            size = min(BURST, count - start)
            chosen[start : start + size] = uniform(seed, f"bootstrap/{number}/{start}", size) * len(x)
        yield x[chosen], t[chosen]
