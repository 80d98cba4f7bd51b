"""Cross-validation splitters: which points train, and which validate, in each fold.

shuffled   Points are assigned to folds at random, as by scikit-learn's `KFold(shuffle=True)`.
grouped    Points with equal x share a fold, as by `GroupKFold` with x as the groups.
forward    Each fold is predicted from the smaller x alone, as by `TimeSeriesSplit`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from . import splits
from .arrays import Floats, Indices, Mask

type Scheme = Literal["shuffled", "grouped", "forward"]

# The first forward fold trains on this many distinct x, or on half of them. It can then determine order 9.
MIN_FORWARD_TRAINING_SIZE = 10


class Fold(NamedTuple):
    training: Indices
    validation: Indices


@dataclass(frozen=True, eq=False)
class Folds:
    """A sequence of `Fold`s. It stores one number for each point, so N folds take memory in O(N)."""

    numbers: Indices
    """The fold that validates each point, or −1 for a point that only trains. Shape (N,)."""
    scheme: Scheme = "shuffled"

    @cached_property
    def sizes(self) -> Indices:
        """The number of validation points in each fold."""
        return np.bincount(self.numbers + 1)[1:]

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, number: int) -> Fold:
        is_training = self.numbers < number if self.scheme == "forward" else self.numbers != number
        return Fold(is_training.nonzero()[0], (self.numbers == number).nonzero()[0])

    def __iter__(self) -> Iterator[Fold]:
        return map(self.__getitem__, range(len(self)))


@dataclass(frozen=True)
class Splitter:
    """Assigns points to folds and sets. Its unit is a group: one point if shuffled, else all at one x."""

    scheme: Scheme = "shuffled"
    fold_count: int = 5
    seed: int = 0

    def split(self, x: Floats) -> Folds | None:
        """`fold_count` folds, or fewer if the groups cannot fill them. None if even the points cannot."""
        groups = self.assign_groups(x)
        group_count, is_forward = count_groups(groups), self.scheme == "forward"
        min_training_size = min(MIN_FORWARD_TRAINING_SIZE, (group_count + 1) // 2) if is_forward else 0
        fold_count = min(self.fold_count, group_count - min_training_size)
        if len(x) < self.fold_count or fold_count < 2:
            return None
        if is_forward:
            size = min(group_count // (fold_count + 1), (group_count - min_training_size) // fold_count)
            return Folds(np.maximum((groups - group_count) // size + fold_count, -1), self.scheme)
        return Folds(splits.fold_numbers(group_count, fold_count, self.seed)[groups], self.scheme)

    def split_by_group(self, x: Floats) -> Folds | None:
        """One fold for each group, as by `LeaveOneGroupOut`. None if forward, or for a single group."""
        groups = self.assign_groups(x)
        return Folds(groups, self.scheme) if self.scheme != "forward" and count_groups(groups) > 1 else None

    def select_validation(self, x: Floats, split: str, training_share: float) -> Mask:
        """The validation set of a `centre`, `random` or `forward` split. Empty if x has too few groups."""
        groups = _rank(x) if split == "forward" else self.assign_groups(x)
        group_count = count_groups(groups)
        if split == "centre" and group_count >= 4:
            inputs = np.empty(group_count)
            inputs[groups] = x
            return ~splits.centre_split(inputs)[groups]
        if split == "random" and group_count >= 2:
            return ~splits.random_split(group_count, training_share, self.seed)[groups]
        if split == "forward" and group_count >= 2:
            return groups >= splits.compute_training_size(group_count, training_share)
        return np.zeros(len(x), dtype=bool)

    def select_test(self, x: Floats, test_index: int, excluded: Mask) -> Mask:
        """A fifth of the groups: the largest x if forward, and else as `splits.sealed` selects them.

        Fewer than five groups have no fifth, so then it is a fifth of the points.
        """
        groups = self.assign_groups(x)
        if (group_count := count_groups(groups)) < splits.MIN_TEST_SOURCE_SIZE:
            return splits.sealed(len(x), self.seed, test_index, excluded)
        if self.scheme == "forward":
            return groups >= group_count - group_count // 5
        is_excluded = np.bincount(groups[excluded], minlength=group_count) > 0
        return splits.sealed(group_count, self.seed, test_index, is_excluded)[groups]

    def assign_groups(self, x: Floats) -> Indices:
        """Each point's group number. Without repeated x, `grouped` numbers them as `shuffled` does."""
        if self.scheme == "shuffled":
            return np.arange(len(x))
        if self.scheme == "forward":
            return _rank(x)
        ranks = _rank(x)
        if (group_count := count_groups(ranks)) == len(x):
            return np.arange(len(x))
        first_indices, is_first = np.full(group_count, len(x), dtype=np.intp), np.zeros(len(x), dtype=bool)
        np.minimum.at(first_indices, ranks, np.arange(len(x)))
        is_first[first_indices] = True
        return (is_first.cumsum() - 1)[first_indices[ranks]]


def count_groups(groups: Indices) -> int:
    return int(groups.max(initial=-1)) + 1


def _rank(x: Floats) -> Indices:
    """The index of each x among the sorted distinct values."""
    ranks = np.zeros(len(x), dtype=np.intp)
    by_x = x.argsort(kind="stable") if (x[1:] >= x[:-1]).all() else x.argsort()  # Linear time if sorted.
    ranks[by_x[1:]] = (np.diff(x[by_x]) > 0).cumsum()
    return ranks
