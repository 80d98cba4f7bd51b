"""What you see is all there is: results depend only on the visible points, their sets and the settings."""

import random
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from overfitlab.api import Lab
from overfitlab.dataset import About, Dataset, InputError
from overfitlab.figures import panels
from overfitlab.figures.figure import Viewport
from overfitlab.lab import actions, edits, links
from overfitlab.lab.analysis import Analysis
from overfitlab.lab.results import results
from overfitlab.ui import commands, keys, opening, pointer
from overfitlab.ui.exports import export
from overfitlab.ui.session import Press, Session

LABS = Path(__file__).parents[1] / "fixtures" / "labs"
PRESSES = "clear,reset,undo,redo,reseed seed,view fit,view validate,view regularise,set fold 1,set fold 0"
PRESSES += ",set test sealed,set test sealed,set test revealed,set test off,set split centre,set split random"
PRESSES += ",set model neighbours,set model polynomial,set model polynomial,set order 1,set order 6"


def dataset(name):
    return Lab.open(LABS / f"{name}.csv").state.source.dataset


def use(session, rng):
    state, kind = session.state, rng.random()
    shown = state.visible.nonzero()[0].tolist()
    if kind < 0.4:
        commands.run(session, *rng.choice(PRESSES.split(",")).split(" ", 1))
    elif kind < 0.5:
        session.commit(actions.load(state, rng.choice(["sine10", "us_census", dataset("mistyped-year")])))
    elif kind < 0.7 or not shown:
        for _ in range(3):
            session.commit(edits.add(session.state, rng.uniform(-3, 3), rng.gauss(0, 2)))
    elif kind < 0.8:
        session.commit(edits.delete(state, rng.choice([shown[0], rng.choice(shown)])))
    elif kind < 0.9:
        session.commit(edits.move(state, rng.choice(shown), rng.uniform(-50, 50), rng.gauss(0, 1)))
    else:
        session.commit(edits.swap_sets(state, rng.choice(shown)))


def rebuilt(state):
    """A new lab that knows nothing but what `state` shows, and how many points are sealed."""
    points, shown, about = state.points, state.visible, state.about
    x, t = np.where(shown, points.x, 1e6), np.where(shown, points.t, -1e6)
    fresh = actions.start(Dataset(x, t, About("", about.x_title, about.t_title, recipe=about.recipe)))
    sets = replace(fresh.points, held_out=points.held_out, sealed=points.sealed)
    # The sample that a true function gave is known from its name, and tells which points were edited.
    source = state.source if about.recipe else fresh.source
    return fresh._replace(source=source, points=sets, settings=state.settings)


@pytest.mark.parametrize("seed", range(30))
def test_after_any_actions_the_results_are_those_of_a_fresh_lab(seed):
    rng, session = random.Random(seed), Session(actions.start())
    for step in range(24):
        with suppress(InputError):
            use(session, rng)
        if step % 4 == 3:
            found = results(session.analysis())
            assert results(Analysis(rebuilt(session.state))) == found
            assert results(Analysis(links.follow(links.link(session.state)))) == found


@pytest.mark.parametrize("view", ["fit", "validate", "regularise", "resample"])
def test_a_sealed_point_changes_nothing_but_the_test_error(view):
    settings = {"test": "sealed", "view": view, "cv_scheme": "shuffled"}
    a, b = (Lab.open(LABS / f"sealed-{name}.csv", **settings) for name in "ab")
    assert 0 in a.results()["test_points"]
    assert (a.results(), a.svg(), a.export("fits")) == (b.results(), b.svg(), b.export("fits"))
    first, second = (lab.changed(test="revealed").results()["orders"][3] for lab in (a, b))
    assert [key for key in first if first[key] != second[key]] == ["test_mse"]


def test_after_clear_the_points_are_the_users_own():
    state, typed = actions.clear(actions.start()), dataset("hundreds")
    for point in zip(typed.x, typed.t, strict=True):
        state = edits.add(state, *point)
    assert Lab(state).results() == Lab.open(LABS / "hundreds.csv").results()
    assert Lab(state).results()["best"]["evidence"] == 1
    assert Lab(actions.change(state, view="resample")).results()["resample"]["bias_squared"] is None
    assert Lab(actions.reset(links.follow(links.link(state)))).results() == Lab.preset("sine10").results()


def test_a_deleted_or_corrected_point_leaves_no_trace_in_the_prior_or_the_axes():
    state = actions.start(dataset("mistyped-year"))
    for mended in (edits.delete(state, 0), edits.move(state, 0, 2001, 0.03)):
        assert Lab(mended).results()["best"]["evidence"] == 3
        assert mended.extent.x[0] > 2000


def test_years_typed_after_clear_fill_the_axes():
    state = actions.clear(actions.start())
    for year in range(2019, 2024):
        state = edits.add(state, year, year - 1000)
    assert state.extent.x == pytest.approx((2018.88, 2023.12))


def test_points_clicked_from_left_to_right_are_split_at_the_centre_under_still_axes():
    state = blank = actions.change(actions.clear(actions.start()), split="centre")
    for x in np.linspace(0.05, 0.95, 15):
        state = edits.add(state, x, 0.1 * x, typed=False)
    assert (~state.points.held_out).nonzero()[0].tolist() == list(range(2, 13))
    assert state.extent == blank.extent


def test_new_data_starts_with_no_test_set_and_a_sensible_order():
    state = actions.start("sine80", {"test": "revealed", "order": "20"})
    found = Lab(actions.load(state, dataset("twelve-points"))).results()
    assert (found["test_points"], found["order"], found["revealed_at"]) == ([], 3, None)
    assert found["weights"][1] == pytest.approx(0.457, abs=5e-4)


@pytest.mark.parametrize("view", ["fit", "validate", "regularise", "resample"])
def test_every_view_says_when_points_are_held_back(view):
    lab = Lab.preset("sine10", test="sealed", view=view)
    assert lab.results()["notices"][0].startswith("2 points are held back")
    assert "2 sealed, not shown" in lab.svg("plot")


def test_sealing_again_takes_other_points_and_a_reveal_records_the_choice():
    lab = Lab.preset("sine80", test="sealed", order=5).changed(test="revealed").changed(order=3)
    again = lab.changed(test="off").changed(test="sealed").results()
    assert lab.results()["revealed_at"] == "order 5"
    assert len(again["test_points"]) == 16
    assert not set(again["test_points"]) & set(lab.results()["test_points"])


def test_points_swapped_by_hand_outlast_a_test_set_a_new_seed_and_a_link():
    state = actions.start("sine80", {"view": "validate"})
    moved = (~state.points.held_out).nonzero()[0][:20]
    state = edits.swap_sets(state, np.isin(np.arange(80), moved))
    for change in ({"test": "sealed"}, {"seed": 1}, {"test": "off"}, {"seed": 2}):
        state = links.follow(links.link(actions.change(state, **change)))
        assert state.points.held_out[moved].all()


def test_an_opened_file_is_locked_until_the_user_says_otherwise():
    session = Session(actions.start())
    list(opening.open_content(session, (LABS / "hundreds.csv").read_bytes(), "hundreds.csv"))
    opened = session.state

    def click():
        axes = panels.draw("plot", session.analysis(), Viewport(600, 360)).axes
        pointer.down(session, Press(1, False, False, 100, 60), axes)
        pointer.up(session, axes)

    click()
    with pytest.raises(InputError, match="locked"):
        keys.press(session, keys.Keystroke("a"), on_plot=True)
    assert session.state is opened
    assert links.follow(links.link(opened)).settings.locked
    commands.enter(session, "editable", "on")
    click()
    assert len(session.state.points.x) == 9


def test_the_page_exports_the_model_refitted_on_every_point_unless_asked_not_to():
    session = Session(actions.start(dataset("twelve-points"), {"view": "validate", "split": "centre"}))
    for choice, points, slope in (("all", "all 12 points", 0.457), ("drawn", "9 of 12 points", -2.88)):
        commands.enter(session, "fitted-on", choice)
        script, names = export(session, "script").text, {}
        exec(script, names)
        assert points in script.splitlines()[0]
        assert names["weights"][1] == pytest.approx(slope, abs=5e-3)
        assert points in export(session, "weights").text
