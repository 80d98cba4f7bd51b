import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.model_selection import LeaveOneGroupOut, TimeSeriesSplit

from overfitlab import splits
from overfitlab.splitters import Splitter

inputs_with_repeats = st.lists(st.integers(0, 30), max_size=60).map(
    lambda values: np.array(values, dtype=float)
)


@pytest.mark.parametrize(("size", "fold_count"), [(60, 5), (100, 5), (101, 3), (1000, 10)])
def test_forward_folds_are_those_of_scikit_learn_in_any_order_of_the_points(size, fold_count):
    x = np.random.default_rng(0).permutation(size).astype(float)
    expected = TimeSeriesSplit(fold_count).split(x)
    for fold, (training, validation) in zip(Splitter("forward", fold_count).split(x), expected, strict=True):
        assert_array_equal(np.sort(x[fold.training]), training)
        assert_array_equal(np.sort(x[fold.validation]), validation)


@pytest.mark.parametrize("size", range(5, 60))
def test_the_first_forward_fold_trains_on_ten_points_or_on_half(size):
    assert len(Splitter("forward").split(np.arange(float(size)))[0].training) >= min(10, size / 2)


def test_one_fold_for_each_group_is_leave_one_group_out():
    x = np.random.default_rng(0).integers(0, 9, 40).astype(float)
    expected = {tuple(validation) for _, validation in LeaveOneGroupOut().split(x, groups=x)}
    assert {tuple(fold.validation) for fold in Splitter("grouped").split_by_group(x)} == expected


@pytest.mark.parametrize("scheme", ["shuffled", "grouped"])
def test_inputs_without_repeats_get_the_seeded_folds_and_sets(scheme):
    x, splitter = np.random.default_rng(0).random(23), Splitter(scheme, 4, seed=7)
    assert_array_equal(splitter.split(x).numbers, splits.fold_numbers(23, 4, 7))
    assert_array_equal(splitter.select_validation(x, "random", 0.7), ~splits.random_split(23, 0.7, 7))
    assert_array_equal(splitter.select_validation(x, "centre", 0.7), ~splits.centre_split(x))
    assert_array_equal(splitter.select_test(x, 2, np.zeros(23, dtype=bool)), splits.sealed(23, 7, 2))


@given(inputs_with_repeats, st.sampled_from(["grouped", "forward"]), st.integers(2, 12))
def test_equal_inputs_are_never_on_both_sides_and_forward_folds_never_see_the_future(x, scheme, fold_count):
    splitter = Splitter(scheme, fold_count)
    masks = [splitter.select_validation(x, split, 0.7) for split in ("random", "centre", "forward")]
    if len(set(x)) >= 5:
        masks.append(splitter.select_test(x, 0, np.zeros(len(x), dtype=bool)))
    for mask in masks:
        assert not set(x[mask]) & set(x[~mask])
    assert x[masks[2]].min(initial=np.inf) > x[~masks[2]].max(initial=-np.inf)
    for training, validation in splitter.split(x) or ():
        assert len(training) and len(validation) and not set(x[training]) & set(x[validation])
        assert scheme == "grouped" or x[training].max() < x[validation].min()
