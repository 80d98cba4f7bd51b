"""Assigns each point to the training, validation or test set. Points swapped by hand keep theirs."""

from dataclasses import replace

import numpy as np

from .. import splits
from ..arrays import Floats
from ..dataset import About, InputError
from ..splitters import Splitter, count_groups
from .schemes import resolve_scheme, resolve_split
from .settings import Settings
from .state import Points


def assign_all(x: Floats, t: Floats, settings: Settings, about: About) -> Points:
    none = np.zeros(len(x), dtype=bool)
    return assign_test_set(Points(x, t, none, none, none), settings, about)


def assign_test_set(points: Points, settings: Settings, about: About) -> Points:
    """Seal a test set or put it back, and split the rest. With too few points, the test set is empty."""
    sealed = np.zeros_like(points.sealed)
    if settings.test != "off" and len(points.x) >= splits.MIN_TEST_SOURCE_SIZE:
        splitter = Splitter(resolve_scheme(settings.cv_scheme, points.x, about), seed=settings.data_seed)
        sealed = splitter.select_test(points.x, settings.test_set - 1, points.swapped)
    return assign_validation_set(
        replace(points, sealed=sealed, swapped=points.swapped & ~sealed), settings, about
    )


def check_test_set(points: Points, settings: Settings) -> None:
    """Refuse a seal that holds no point."""
    if settings.test != "off" and not points.sealed.any():
        raise InputError(
            f"A test set takes a fifth of the points, so it needs at least {splits.MIN_TEST_SOURCE_SIZE}; "
            f"got {len(points.x)}."
        )


def assign_validation_set(points: Points, settings: Settings, about: About) -> Points:
    """Split the points that are not sealed into a training and a validation set."""
    held_out, x = np.zeros_like(points.sealed), points.x[~points.sealed]
    splitter, split = _build_splitter(x, settings, about)
    held_out[~points.sealed] = splitter.select_validation(x, split, settings.training_share)
    return replace(points, held_out=np.where(points.swapped, points.held_out, held_out))


def assign_last_point(points: Points, settings: Settings, about: About) -> Points:
    """Assign a point that was just added. In a random split, no other point changes its set."""
    x, held_out = points.x[~points.sealed], points.held_out[~points.sealed]
    splitter, split = _build_splitter(x, settings, about)
    if split != "random":
        return assign_validation_set(points, settings, about)
    groups = splitter.assign_groups(x)
    if len(replicates := (groups[:-1] == groups[-1]).nonzero()[0]):
        is_held_out = held_out[replicates[0]]
    else:
        training_size = splits.compute_training_size(count_groups(groups), settings.training_share)
        is_held_out = 0 < training_size <= np.count_nonzero(np.bincount(groups[:-1][~held_out[:-1]]))
    return replace(points, held_out=np.append(points.held_out[:-1], is_held_out))


def _build_splitter(x: Floats, settings: Settings, about: About) -> tuple[Splitter, str]:
    scheme = resolve_scheme(settings.cv_scheme, x, about)
    return Splitter(scheme, seed=settings.seed), resolve_split(settings, scheme)
