"""Finding the ln λ with the lowest held-out error more precisely than the grid that a chart shows."""

from collections.abc import Callable, Iterator

import numpy as np

from ..arrays import Floats, Indices
from ..work import Work

# Errors whose ratio is closer to 1 than this are equal.
TIE = 1e-9
# Between two values of the grid, a dip can fall below a rival that looked lower. This many are explored.
DIPS = 3
# Each pass looks between a dip's neighbours, in steps that are eight times smaller.
_STEPS = np.linspace(0.0, 1.0, 17)

type Residuals = Callable[[Floats], Iterator[Floats]]
"""From values of ln λ to the held-out residuals of each block of points, with a row for each λ."""
type Best = tuple[float, float] | tuple[None, None]


def search(grid: Floats, residuals: Residuals, count: int) -> Work[tuple[Floats, Best]]:
    """The mean squared error along `grid`, and the place and error of its lowest point.

    Ties go to the stronger penalty.
    """
    ascending = grid.argsort()
    squares, products = yield from _sums(residuals(grid[ascending]))
    errors = squares[ascending.argsort()] / count
    if np.isnan(errors).any():
        return errors, (None, None)

    chosen = np.array(sorted({int(_last_lowest(squares)), *_dips(squares, products).tolist()}))
    places, rows = grid[None, ascending].repeat(len(chosen), axis=0), np.arange(len(chosen))
    for done in range(4):
        below = places[rows, np.maximum(chosen - 1, 0)]
        above = places[rows, np.minimum(chosen + 1, places.shape[1] - 1)]
        places = below[:, None] + (above - below)[:, None] * _STEPS
        squares = (yield from _sums(residuals(places.ravel())))[0].reshape(places.shape)
        chosen = _last_lowest(squares)
        best = int(_last_lowest(squares[rows, chosen]))
        if done and (squares.max(axis=1) <= 1.25 * squares.min(axis=1)).all():
            break
    return errors, (places.item(best, chosen[best]), squares.item(best, chosen[best]) / count)


def _sums(blocks: Iterator[Floats]) -> Work[tuple[Floats, Floats]]:
    """Each row's sum of squares, and the sum of its products with the next row."""
    squares = products = np.zeros(1)
    for number, block in enumerate(blocks):
        if number:
            yield None
        squares, products = squares + np.vecdot(block, block), products + np.vecdot(block[:-1], block[1:])
    return squares, products


def _dips(squares: Floats, products: Floats) -> Indices:
    """The positions near which the error may be lowest.

    Where one far point rules the error, its residual can pass through zero between two values of the grid.
    Moving the residuals in straight lines from each value to the next shows such a dip.
    """
    fall, rise = np.maximum(squares[:-1] - products, 0.0), np.maximum(squares[1:] - products, 0.0)
    share = fall / np.where(fall > 0, fall + rise, 1.0)
    between = np.where((fall > 0) & (rise > 0), squares[:-1] - share * fall, np.inf)
    hopes = np.concatenate([[np.inf], squares, [np.inf]])
    np.minimum.at(hopes, np.arange(len(share)) + 1 + (share > 0.5), between)
    middle = hopes[1:-1]
    dips = ((middle <= hopes[:-2] * (1 + TIE)) & (middle * (1 + TIE) < hopes[2:])).nonzero()[0]
    return np.asarray(dips[middle[dips].argsort()[:DIPS]])


def _last_lowest(errors: Floats) -> Indices:
    tied = errors <= errors.min(axis=-1, keepdims=True) * (1 + TIE)
    return np.asarray(errors.shape[-1] - 1 - tied[..., ::-1].argmax(axis=-1))
