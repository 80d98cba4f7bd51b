import numpy as np
import pytest

from overfitlab.dataset import MAX_POINTS, Dataset, InputError
from overfitlab.lab import actions, edits, history
from overfitlab.lab.history import History


def test_an_action_leaves_the_old_state_as_it_was():
    state = actions.start()
    before = state.points.t.copy()
    assert edits.move(state, 0, 0.5, 1.0).points.t[0] == 1.0
    assert np.array_equal(state.points.t, before)


def test_the_axes_hold_still_for_a_small_edit_and_during_any_drag():
    state = actions.start()
    assert edits.move(state, 9, 0.2, 1.5).extent == state.extent
    dragged = edits.drag(state, 9, 1.03, 1.5)
    assert dragged.extent == state.extent
    assert edits.settle(dragged, state).extent.x[1] > 1.05


def test_the_axes_widen_for_a_typed_point_beyond_it():
    assert edits.add(actions.start(), 7.0, -40.0).extent.t[0] < -40


@pytest.mark.parametrize(("x", "t"), [(np.nan, 0), (0, np.inf), (0, 1e101), (1.1e300, 0)])
def test_points_past_the_limits_are_refused(x, t):
    with pytest.raises(InputError, match="must be a number within"):
        edits.add(actions.start(), x, t)


def test_a_full_lab_refuses_another_point():
    full = actions.start(Dataset(np.zeros(MAX_POINTS), np.zeros(MAX_POINTS)))
    with pytest.raises(InputError, match="at most 200,000"):
        edits.add(full, 0, 0)


def test_the_order_and_the_highest_order_make_way_for_each_other():
    assert actions.start(fields={"order": "12"}).settings.max_order == 12
    assert actions.start(fields={"max-order": "2"}).settings.order == 2


def test_a_bad_setting_is_named_with_what_it_can_be():
    with pytest.raises(
        InputError, match="“split” must be none, centre, random or forward, or auto, not “left”"
    ):
        actions.start(fields={"split": "left"})


def test_each_dataset_starts_with_its_own_prior():
    sine = actions.start(fields={"order": "5"})
    census = actions.load(sine, "us_census")
    assert (sine.settings.prior_precision, sine.settings.noise_precision) == (0.005, 11.1)
    assert (census.settings.prior_precision, census.settings.order) == (None, 3)


def test_the_test_set_stays_sealed_through_reshuffles_and_edits():
    state = actions.start("sine80", {"test": "sealed", "split": "random"})
    sealed = set(state.points.x[state.points.sealed])
    later = actions.change(edits.add(edits.delete(state, int(state.visible.argmax())), 0.5, 0), seed=3)
    later = edits.swap_sets(later, later.points.x > 0)
    assert len(sealed) == 16
    assert set(later.points.x[later.points.sealed]) == sealed
    assert not (later.points.sealed & later.points.held_out).any()


def test_points_entered_one_by_one_are_split_once_there_are_enough():
    state = actions.change(actions.clear(actions.start()), split="centre")
    for x in (0.1, 0.3, 0.5, 0.7):
        assert not state.points.held_out.any()
        state = edits.add(state, x, 0)
    assert state.points.held_out.sum() == 1


def test_one_gesture_is_one_step_and_a_new_step_drops_the_future():
    first = actions.start()
    steps = History(first)
    for t in (0.1, 0.2, 0.3):
        steps = steps.then(edits.move(steps.now, 0, 0, t), "drag")
    assert steps.undone().now is first
    assert steps.undone().redone().now is steps.now
    assert not steps.undone().then(actions.clear(first)).future


def test_the_history_is_bounded_in_steps_and_in_points():
    for count, kept in ((10, history.MOST_STEPS), (100_000, history.MOST_POINTS // 100_000)):
        steps = History(actions.start(Dataset(np.arange(float(count)), np.zeros(count))))
        for n in range(kept + 20):
            steps = steps.then(edits.move(steps.now, 0, 0, n % 2))
        assert len(steps.past) == kept
