"""A regression tree (CART): y(x) is the mean target of the leaf that x falls in.

Each level cuts every leaf in two, midway between two inputs, where that lowers the squared error most.
A leaf is a run of the sorted points, so running sums score every possible cut of every leaf at once.
A held-out point that lies on a cut is scored by the mean of the losses on its two sides.
Many trees grow together in the same way, with their points laid end to end.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, cast

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..numerics.groups import runs
from ..work import Work
from .interface import Family, Model, Sweep

# Cuts whose gains differ by less than this share are equally good, and the leftmost is taken.
TIE = 1e-9
# Points that leave-one-out lays end to end between two pauses.
BURST = 20_000

type Side = Literal["left", "right"]


class Tree(Family):
    offers = frozenset({"jumps", "many targets", "quick refits"})
    hint = "A tree cuts x into pieces, and predicts their means. Go deeper, until each point has a step."
    block = 4096

    def fit(self, x: Floats, t: Floats) -> Work[Sweep]:
        by_x = x.argsort()
        inputs, targets = x[by_x], t[..., by_x].ravel()
        can_cut = np.tile(_rises(inputs), t.size // len(x))
        is_edge = np.zeros(t.size + 1, dtype=bool)
        is_edge[:: len(x)] = True
        levels, deepest = [], cast(int, self.knob.values[-1])
        for depth in range(deepest + 1):
            edges = is_edge.nonzero()[0]
            starts, sizes = edges[:-1], edges[1:] - edges[:-1]
            means, residuals = _leaf_means(targets, starts, sizes)
            if depth in self.knob.values:
                levels.append((edges[1:], means))
            if depth < deepest and can_cut.any():
                cuts = _best_cuts(residuals, starts, sizes, can_cut)
                cuts = cuts[cuts < t.size]
                is_edge[cuts + 1], can_cut[cuts] = True, False
            yield depth / (deepest + 1)
        return Leaves(self, x, t, inputs, levels)

    def cost(self, count: int) -> float:
        return 5e-4 + 1e-6 * count


def _rises(inputs: Floats) -> Mask:
    """Whether each input is below the next."""
    return np.concatenate([inputs[1:] > inputs[:-1], [False]])


def _thresholds(lower: Floats, upper: Floats, side: Side) -> Floats:
    """Midway between two inputs. An x there goes to `side`, even if rounding has moved it a little."""
    gaps = upper - lower
    tolerance = np.minimum(1e-15 * abs(upper) + 1e-10 * gaps, gaps / 4)
    midpoints = lower + gaps / 2 + (tolerance if side == "left" else -tolerance)
    return np.minimum(midpoints, np.nextafter(upper, -np.inf))


def _leaf_means(targets: Floats, starts: Indices, sizes: Indices) -> tuple[Floats, Floats]:
    """The means and the residuals. Measuring each leaf from its own first target spares their digits."""
    firsts = targets[starts]
    gaps = targets - firsts.repeat(sizes)
    mean_gaps = np.add.reduceat(gaps, starts) / sizes
    return firsts + mean_gaps, gaps - mean_gaps.repeat(sizes)


def _best_cuts(residuals: Floats, starts: Indices, sizes: Indices, can_cut: Mask) -> Indices:
    """For each leaf, the last point to the left of its best cut, or the number of points if it has none.

    With l points on the left, whose residuals add up to s, and r on the right, the RSS falls by
    s² (l + r)/(l r). Within a leaf, l + r stays the same.
    """
    count, first = len(residuals), starts.repeat(sizes)
    # Each leaf gets the same scale, or the rounding of a wild one would swamp those after it.
    residuals = residuals / (np.add.reduceat(abs(residuals), starts) + 1e-300).repeat(sizes)
    sums = residuals.cumsum()
    sums -= (sums - residuals)[first]
    left = np.arange(1.0, count + 1) - first
    right = np.maximum(sizes.repeat(sizes) - left, 1.0)
    gains = np.where(can_cut, sums * sums / (left * right), -1.0)
    enough = np.maximum.reduceat(gains, starts) * (1 - TIE)
    return np.minimum.reduceat(np.where(gains >= enough.repeat(sizes), np.arange(count), count), starts)


def _descend(inputs: Floats, targets: Floats, x: Floats, deepest: int, side: Side) -> Floats:
    """What the tree of each row of sorted points predicts at that row's x. Shape (rows, deepest + 1).

    Only the leaf that holds x is cut further.
    """
    sizes, inputs, targets = np.full(len(x), inputs.shape[1]), inputs.ravel(), targets.ravel()
    found = np.empty((len(x), deepest + 1))
    for depth in range(deepest + 1):
        stops = sizes.cumsum()
        starts, can_cut = stops - sizes, _rises(inputs)
        found[:, depth], residuals = _leaf_means(targets, starts, sizes)
        can_cut[stops - 1] = False
        cuts = np.minimum(_best_cuts(residuals, starts, sizes, can_cut), stops - 1)
        right = can_cut[cuts] & (x > _thresholds(inputs[cuts], inputs.take(cuts + 1, mode="clip"), side))
        kept = (np.arange(len(inputs)) > cuts.repeat(sizes)) == right.repeat(sizes)
        inputs, targets, sizes = (
            inputs[kept],
            targets[kept],
            np.where(right, stops - cuts - 1, cuts + 1 - starts),
        )
    return found


@dataclass(frozen=True, eq=False)
class Leaves(Sweep):
    sorted_x: Floats
    levels: list[tuple[Indices, Floats]]
    """For each depth, where each leaf's run of points stops, and their mean target."""

    @cached_property
    def thresholds(self) -> Floats:
        """Between each two of the sorted inputs."""
        return _thresholds(self.sorted_x[:-1], self.sorted_x[1:], "left")

    def predict_all(self, x: Floats) -> Floats:
        return self._heights(self.thresholds.searchsorted(x), self.levels)

    def predict(self, x: Floats, index: int) -> Floats:
        return self._heights(self.thresholds.searchsorted(x), [self.levels[index]])[..., 0, :]

    def compute_losses(self, x: Floats, t: Floats) -> Floats:
        points, last = self.thresholds.searchsorted(x), len(self.x) - 1
        losses = np.square(self._heights(points, self.levels) - t[..., None, :])
        following = np.minimum(points + 1, last)
        is_on_cut = (points < last) & (
            x > _thresholds(self.sorted_x[points], self.sorted_x[following], "right")
        )
        if is_on_cut.any():
            right_losses = np.square(
                self._heights(following[is_on_cut], self.levels) - t[..., None, is_on_cut]
            )
            losses[..., is_on_cut] = (losses[..., is_on_cut] + right_losses) / 2
        return losses

    def jumps(self, index: int) -> Floats:
        return self.thresholds[self.levels[index][0][:-1] - 1]

    def leave_one_out(self) -> Work[tuple[Floats, Mask]]:
        count, by_x, depths = len(self.x), self.x.argsort(), cast(tuple[int, ...], self.family.knob.values)
        inputs, targets = self.x[by_x], self.t[..., by_x].ravel()
        errors, steps = np.empty((len(targets), len(depths))), np.arange(count - 1)
        is_midway, below, inner, above = np.zeros(count, dtype=bool), inputs[:-2], inputs[1:-1], inputs[2:]
        is_midway[1:-1] = (_thresholds(below, above, "right") < inner) & (
            inner <= _thresholds(below, above, "left")
        )
        for run in runs(len(targets), max(BURST // count, 1)):
            yield run.start / len(targets)
            held = np.arange(*run.indices(len(targets)))[:, None]
            place = held % count
            others = steps + (steps >= place)
            problems = inputs[others], targets[others + held - place], inputs[place[:, 0]]
            losses = np.square(_descend(*problems, depths[-1], "left") - targets[held])
            if (rows := is_midway[place[:, 0]]).any():
                x, t, held_x = (column[rows] for column in problems)
                right_losses = np.square(_descend(x, t, held_x, depths[-1], "right") - targets[held[rows]])
                losses[rows] = (losses[rows] + right_losses) / 2
            errors[(held - place + by_x[place])[:, 0]] = losses[:, depths]
        return errors.reshape(*self.t.shape, -1), np.zeros(count, dtype=bool)

    def _heights(self, points: Indices, levels: list[tuple[Indices, Floats]]) -> Floats:
        """The mean target in the leaf of each of `points`, which index the sorted inputs."""
        fresh = np.diff(points, prepend=-1) != 0  # On a fine grid, many in a row have the same point.
        places = points[fresh] + np.arange(0, self.t.size, len(self.x)).reshape(*self.t.shape[:-1], 1)
        leaves = [means[stops.searchsorted(places, "right")] for stops, means in levels]
        return np.stack(leaves, axis=-2).take(fresh.cumsum() - 1, axis=-1)


def build(model: Model, x: Floats, level: int) -> Family:
    return Tree(model, model.knob.knob(range(max(10, len(x).bit_length() + 3) + 1), level))
