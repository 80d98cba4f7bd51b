"""Nearest neighbours: y(x) is the mean target of the k inputs nearest to x.

On a line, those are a run of the sorted inputs, so their total is a difference of two running sums.
Points that tie for the last place share it equally, so the order of the points never matters. Where they lie
on both sides of x, the curve jumps at x. A held-out point there gets the mean of the two sides' losses.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..work import Work
from .interface import Family, Model, Sweep

# Every k up to this is fitted. Larger values follow, each √2 times the last.
EVERY = 20
# They end at this share of N, so that the training set of each of five folds still has k points.
MAX_NEIGHBOUR_SHARE = 0.75
# Targets that differ in size by more than this factor do not share a running sum.
WILD = 1e6


class Neighbours(Family):
    offers = frozenset({"many targets", "leave-one-out", "variance", "freedom", "jumps"})
    hint = "The curve is the mean of the k nearest points. Slide to k = 1, and it copies their noise."
    block = 512

    def fit(self, x: Floats, t: Floats) -> Work[Sweep]:
        yield None
        by_x = x.argsort()
        offset = _middle(t)
        sums = _running_sums(t[..., by_x] - offset)
        return Averages(self, x, t, np.array(self.knob.values)[:, None], by_x, x[by_x], offset, sums)


class Runs(NamedTuple):
    """For each k and each x, a run of the sorted inputs. Shapes (L, G)."""

    start: Indices
    stop: Indices

    @property
    def size(self) -> Indices:
        return self.stop - self.start

    def total(self, sums: list[Floats]) -> Floats:
        first, *others = (part.take(self.stop, axis=-1) - part.take(self.start, axis=-1) for part in sums)
        return sum(others, first)


@dataclass(frozen=True, eq=False)
class Averages(Sweep):
    ks: Indices
    """Shape (L, 1)."""
    by_x: Indices
    sorted_x: Floats
    offset: Floats
    """The median target, taken off all of them so that a large constant costs no digits. Shape (1,)."""
    sums: list[Floats]
    """Running sums of the targets in order of x."""

    @property
    def determined(self) -> Mask:
        return self.ks[:, 0] <= len(self.x)

    def predict_all(self, x: Floats) -> Floats:
        return self._means(x, self.ks)

    def predict(self, x: Floats, index: int) -> Floats:
        return self._means(x, self.ks[[index]])[..., 0, :]

    def jumps(self, index: int) -> Floats:
        """Midway between two inputs that are k apart in order, one takes the other's place."""
        k = self.ks.item(index)
        return (self.sorted_x[:-k] + self.sorted_x[k:]) / 2

    def compute_losses(self, x: Floats, t: Floats) -> Floats:
        k, targets = np.minimum(self.ks, len(self.x)), (t - self.offset)[..., None, :]
        return self._compute_losses(x, targets, k, excludes_self=False)

    def leave_one_out(self) -> Work[tuple[Floats, Mask]]:
        count = len(self.x)
        k = np.minimum(self.ks, count - 1)
        errors = np.empty((*self.t.shape, len(k)))
        for block in self.family.blocks(count, self.t):
            points = self.by_x[block]
            targets = (self.t[..., points] - self.offset)[..., None, :]
            errors[..., points, :] = self._compute_losses(self.x[points], targets, k, excludes_self=True).mT
            yield block.start / count
        errors[..., self.ks[:, 0] >= count] = np.nan
        return errors, np.zeros(count, dtype=bool)

    def variance(self, x: Floats, noise_sd: Floats) -> Work[Floats]:
        yield None
        k, sums = np.minimum(self.ks, len(self.x)), _running_sums(noise_sd[self.by_x] ** 2)
        nearer, within = self._runs(x, k)
        share = (k - nearer.size) / (within.size - nearer.size)
        total: Floats = nearer.total(sums) + share**2 * (within.total(sums) - nearer.total(sums))
        return total / k / k

    @property
    def degrees_of_freedom(self) -> Floats:
        """A point has the weight 1/k in its own prediction, or 1/m if m > k points share its x."""
        twins = self.sorted_x.searchsorted(self.sorted_x, "right") - self.sorted_x.searchsorted(self.sorted_x)
        return np.array([(1 / np.maximum(twins, min(k, len(twins)))).sum() for k in self.ks[:, 0]])

    def _compute_losses(self, x: Floats, targets: Floats, k: Indices, excludes_self: bool) -> Floats:
        """With `excludes_self`, each x is a training input, and takes its k + 1 nearest less itself."""
        nearer, within = self._runs(x, k + excludes_self)
        is_self_nearer = excludes_self & (nearer.size > 0)
        nearer_size, nearer_sum = nearer.size - is_self_nearer, nearer.total(self.sums)
        within_size, within_sum = within.size - excludes_self, within.total(self.sums)
        if excludes_self:
            nearer_sum, within_sum = nearer_sum - is_self_nearer * targets, within_sum - targets
        losses = np.square(_shared_mean(k, nearer_size, nearer_sum, within_size, within_sum) - targets)

        rows, columns = ((within.start < nearer.start) & (nearer.stop < within.stop)).nonzero()
        if not len(rows):
            return losses
        left = Runs(within.start[rows, columns], nearer.start[rows, columns])
        right = Runs(nearer.stop[rows, columns], within.stop[rows, columns])
        k, side_losses = k[rows, 0], []
        vacancies = k - nearer_size[rows, columns]
        for first, second in (left, right), (right, left):
            taken = np.minimum(vacancies, first.size)
            total = nearer_sum[..., rows, columns] + first.total(self.sums) * (taken / first.size)
            total += second.total(self.sums) * ((vacancies - taken) / second.size)
            side_losses.append(np.square(total / k - targets[..., 0, columns]))
        losses[..., rows, columns] = (side_losses[0] + side_losses[1]) / 2
        return losses

    def _means(self, x: Floats, ks: Indices) -> Floats:
        k = np.minimum(ks, len(self.x))
        nearer, within = self._runs(x, k)
        means = _shared_mean(k, nearer.size, nearer.total(self.sums), within.size, within.total(self.sums))
        return means + self.offset[..., None]

    def _runs(self, x: Floats, k: Indices) -> tuple[Runs, Runs]:
        """The inputs that count in full, and those together with the ones that share the other places."""
        inputs, fenced = self.sorted_x, self._fenced
        x = np.fmin(np.fmax(x, inputs[0]), inputs[-1])  # Beyond the ends, the neighbours stay the same.
        start = self._starts(x, k.ravel().tolist())
        stop = start + k
        radius = np.maximum(x - inputs.take(start), fenced.take(stop) - x)
        # Distances that differ only by rounding are ties, or else the units of x would decide.
        slack = 1e-15 * abs(x) + 1e-10 * radius
        tied = (np.minimum(x - fenced.take(start), fenced[1:].take(stop) - x) <= radius + slack).nonzero()
        if not len(tied[0]):
            return Runs(start, start), Runs(start, stop)
        nearer, within = Runs(start.copy(), start.copy()), Runs(start, stop)
        x, near, far = x[tied[1]], radius[tied] - slack[tied], radius[tied] + slack[tied]
        first = nearer.start[tied] = inputs.searchsorted(x - near, "right")
        nearer.stop[tied] = np.maximum(inputs.searchsorted(x + near), first)
        start[tied], stop[tied] = inputs.searchsorted(x - far), inputs.searchsorted(x + far, "right")
        return nearer, within

    def _starts(self, x: Floats, ks: list[int]) -> Indices:
        """Where the run of the k nearest starts. It moves on by one at each of the `jumps` below x."""
        inputs, doubled, starts = self.sorted_x, 2 * x, np.empty((len(ks), len(x)), dtype=np.intp)
        low, high = inputs.searchsorted([x.min(initial=np.inf), x.max(initial=-np.inf)]).tolist()
        for row, k in enumerate(ks):
            first, last = max(low - k, 0), min(high, len(inputs) - k)
            if last - first > (stride := 2 * len(x) + 1024):  # A coarse search spares summing all k jumps.
                coarse = inputs[first:last:stride] + inputs[first + k : last + k : stride]
                begin, end = coarse.searchsorted([doubled.min(), doubled.max()]).tolist()
                first, last = first + max(begin - 1, 0) * stride, min(first + end * stride, last)
            starts[row] = first + (inputs[first:last] + inputs[first + k : last + k]).searchsorted(doubled)
        return starts

    @cached_property
    def _fenced(self) -> Floats:
        return np.concatenate([[-np.inf], self.sorted_x, [np.inf]])


def _shared_mean(
    k: Indices, nearer: Indices, nearer_sum: Floats, within: Indices, within_sum: Floats
) -> Floats:
    """The nearer points count in full, and the tied ones share the places that are left."""
    return (nearer_sum + (within_sum - nearer_sum) * ((k - nearer) / (within - nearer))) / k


def _middle(values: Floats) -> Floats:
    """The lower median along the last axis. Shape (…, 1)."""
    place = (values.shape[-1] - 1) // 2
    return np.partition(values, place)[..., place, None].copy()


def _running_sums(values: Floats) -> list[Floats]:
    """Values of wildly different sizes are summed apart, or one outlier would round away all after it."""
    sizes, parts = abs(values), [values]
    if (largest := sizes.max()) and largest > WILD * (usual := _middle(sizes[sizes > 0]).item()):
        bands = np.log(np.maximum(sizes, usual)) // math.log(WILD)
        parts = [values * (bands == band) for band in sorted(set(bands.ravel().tolist()))]
    return [np.concatenate([np.zeros_like(part[..., :1]), part.cumsum(axis=-1)], axis=-1) for part in parts]


def build(model: Model, x: Floats, level: int) -> Family:
    count = max(len(x), 1)
    step_count = int(2 * math.log2(MAX_NEIGHBOUR_SHARE * count / EVERY))
    more = (round(EVERY * 2 ** (step / 2)) for step in range(step_count + 1))
    grid = (k for k in (*range(1, EVERY + 1), *more) if k <= count)
    return Neighbours(model, model.knob.knob(grid, level, falling=True))
