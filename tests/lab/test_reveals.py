"""A test set that has been seen stays seen."""

import pytest

from overfitlab.api import Lab
from overfitlab.dataset import InputError
from overfitlab.formatting import number
from overfitlab.lab import actions, edits, links, views
from overfitlab.lab.analysis import Analysis
from overfitlab.ui import commands
from overfitlab.ui.session import Session


def press(session, *buttons):
    for button in buttons:
        commands.run(session, *button.split(" ", 1))
    return session


def is_called_fair(state):
    return any("fairly tested" in notice for notice in Lab(state).results()["notices"])


def reveal(data="sine80", **fields):
    return press(
        Session(actions.start(data, {"view": "validate", **fields})), "set test sealed", "set test revealed"
    )


@pytest.mark.parametrize(
    "way_back",
    [["undo"], ["undo", "undo", "set test sealed"], ["preset sine10", "preset sine80", "set test sealed"]],
)
@pytest.mark.parametrize("is_reloaded", [False, True])
def test_a_second_choice_is_not_called_fair_however_the_reveal_was_taken_back(way_back, is_reloaded):
    session = reveal()
    assert is_called_fair(session.state)
    press(session, *way_back)
    assert "has been seen, at order 3" in " ".join(Lab(session.state).results()["notices"])
    session = Session(links.follow(links.link(session.state))) if is_reloaded else session
    press(session, "set order 5", "set test revealed")
    assert session.state.settings.revealed_at == "order 3"
    assert not is_called_fair(session.state)
    assert is_called_fair(press(session, "set order 3").state)


def test_the_next_test_set_is_fair_until_the_sets_run_out():
    session, outcomes = reveal(), []
    for _ in range(5):
        outcomes.append(
            is_called_fair(press(session, "set test off", "set test sealed", "set test revealed").state)
        )
    assert outcomes == [True] * 4 + [False]
    assert not is_called_fair(Lab(reveal("nile").state).changed(test="sealed").changed(test="revealed").state)


def test_a_fit_that_was_changed_in_any_other_way_is_not_called_fair():
    state = reveal().state
    assert not is_called_fair(edits.delete(state, int(state.points.sealed.argmin())))
    assert not is_called_fair(actions.change(reveal("sine10", model="network").state, width=5))
    assert is_called_fair(actions.change(state, seed=1, truth=False))
    assert is_called_fair(links.follow(links.link(edits.swap_sets(state, int(state.points.sealed.argmin())))))


def test_a_winner_is_not_called_fair_once_the_folds_have_changed():
    session = reveal("auto_mpg", view="compare")
    assert "is the fair one" in Lab(session.state).results()["verdict"]
    assert "is the fair one" in Lab(links.follow(links.link(session.state))).results()["verdict"]
    assert "fair" not in Lab(press(session, "reseed seed").state).results()["verdict"]


def test_compare_shows_the_test_error_of_the_users_own_choice():
    analysis = Analysis(reveal("auto_mpg", view="compare", order="1").state)
    headline = {each.name: each.value for each in views.view_of(analysis).headline(analysis)}
    assert headline["Your test"] == number(Lab(analysis.state).results()["orders"][1]["test_mse"])


def test_a_seal_that_would_hold_no_point_is_refused_but_a_stored_one_opens():
    lab = Lab.of([1, 2, 3, 4], [1, 3, 2, 5])
    for seal in (
        lambda: lab.changed(test="sealed"),
        lambda: Lab.preset("generated", size=4, test="revealed"),
    ):
        with pytest.raises(InputError, match="needs at least 5; got 4"):
            seal()
    assert Lab.from_link("#v=2&data=generated&size=4&test=sealed").results()["count"] == 4
