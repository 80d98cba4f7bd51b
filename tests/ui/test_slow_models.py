"""Playing a training run, and dragging a point while a slow model catches up."""

import numpy as np
import pytest

from overfitlab import resampling
from overfitlab.lab import actions, ensembles
from overfitlab.lab.analysis import Analysis
from overfitlab.models import MODELS, network
from overfitlab.ui import playing, scheduler, trail
from tests.ui.test_frames import Host


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    monkeypatch.setattr(network, "STEPS", (1, 3, 10, 30, 100))
    monkeypatch.setattr(playing, "STEP_SECONDS", 0)


def host_of(data="sine10", **fields):
    return Host(actions.start(data, fields))


def steps(host):
    return host.session.state.settings.level


def test_play_runs_from_the_first_step_to_the_last_and_is_undone_at_once():
    host = host_of(model="network")
    before, seen = host.session.state, []
    host.send("click", does="play")
    while playing.is_playing(host.session):
        assert host.text("play") == "Pause"
        seen.append(steps(host))
        host.send("tick")
    assert list(dict.fromkeys([*seen, steps(host)])) == [1, 3, 10, 30, 100]
    assert host.text("play") == "Play"
    host.send("click", does="undo")
    assert host.session.state is before


@pytest.mark.parametrize("does", ["play", "view validate", "undo", "clear"])
def test_a_pause_or_any_change_stops_the_play(does):
    host = host_of(model="network")
    host.send("click", does="play")
    host.send("click", does=does)
    stopped = steps(host)
    host.settle()
    host.send("tick")
    assert (steps(host), host.text("play")) == (stopped, "Play")
    if does == "play":
        host.send("click", does="play")
        assert steps(host) == 3


def test_the_options_have_sliders():
    host = host_of(model="network")
    host.send("change", name="option width", value="2")
    host.send("change", name="option weight-decay", value="7")
    assert host.text("sliders") == "Steps100Width5Decay0.001"
    assert host.session.analysis().family.width == 5


@pytest.mark.parametrize(
    "fields", [{"model": "network"}, {"model": "gp", "view": "validate"}, {"view": "compare"}]
)
def test_the_point_keeps_up_with_a_drag_and_the_curve_catches_up(monkeypatch, fields):
    host = host_of(**fields)
    monkeypatch.setattr(trail, "FIT_SECONDS", -1)
    x, y = host.point(4)
    host.pointer("down", x, y)
    for step in range(1, 4):
        assert "plot" in host.pointer("move", x, y - 10 * step)
        assert host.app.stage.scheduler.jobs.get("plot")
        marks = host.app.stage.surfaces["plot"].figure.layer.marks
        drawn = np.hstack([[mark.xs, mark.ys] for mark in marks if mark.style.endswith(" point")])
        assert drawn.shape[1] == 10
        assert np.hypot(drawn[0] - x, drawn[1] - (y - 10 * step)).min() < 1e-6
    held = host.shown()["plot"]
    host.pointer("up", x, y - 30)
    assert host.shown() == Host(host.session.state).shown()
    assert "view" in fields or held == host.shown()["plot"]


@pytest.mark.parametrize("size", ["80", "2000"])
def test_a_polynomial_that_outlasts_a_step_is_still_drawn_during_the_drag(monkeypatch, size):
    host = host_of("generated", size=size, view="resample", **{"new-inputs": "on"})
    monkeypatch.setattr(scheduler, "GESTURE_SLICE_SECONDS", -1)
    monkeypatch.setattr(trail, "FIT_SECONDS", -1)
    x, y = host.point(4)
    host.pointer("down", x, y)
    curves = set()
    for step in range(1, 150):
        host.pointer("move", x, y - step / 2)
        marks = host.app.stage.surfaces["plot"].figure.layer.marks
        curves |= {mark.ys.tobytes() for mark in marks if mark.style == "thin curve"}
    assert len(curves) > 2
    drawn = np.hstack([[mark.xs, mark.ys] for mark in marks if mark.style.startswith("training")])
    assert np.hypot(drawn[0] - x, drawn[1] - (y - step / 2)).min() < 1.5
    host.pointer("up", x, y)
    assert host.shown() == Host(host.session.state).shown()


def test_a_polynomial_stops_trailing_once_it_keeps_up(monkeypatch):
    host = host_of("generated", view="resample")
    x, y = host.point(4)
    host.pointer("down", x, y)
    monkeypatch.setattr(trail, "FIT_SECONDS", 60)
    trailing = []
    for step, seconds in enumerate((60, -1, 60, 60), 1):
        monkeypatch.setattr(scheduler, "GESTURE_SLICE_SECONDS", seconds)
        host.pointer("move", x, y - 5 * step)
        trailing.append(host.app.stage._trail.follows)
    assert trailing == [False, True, True, False]


def test_a_row_of_the_comparison_chooses_its_model_and_level():
    host = host_of("sine80", view="compare")
    does = host.root.find(".//*[@id='adopt-tree']").get("data-do")
    host.send("click", does=does)
    assert (host.session.state.settings.model, steps(host)) == ("tree", int(does.split()[-1]))


def test_data_that_is_too_large_for_the_model_opens_and_says_why_the_model_changed():
    host = host_of(model="gp")
    before = host.session.state
    host.send("open", content="x,t\n" + "".join(f"{n},{n % 7}\n" for n in range(501)))
    host.settle()
    assert "at most 500 points" in host.text("problem")
    assert len(host.session.state.points.x) == 501
    host.send("click", does="undo")
    assert host.session.state is before


def test_the_curve_trails_the_slide_of_an_option_and_catches_up(monkeypatch):
    host = host_of(model="network")
    monkeypatch.setattr(trail, "FIT_SECONDS", -1)
    for place in "234":
        assert host.send("input", name="option width", value=place, slider=True) == []
        assert host.root.find(".//*[@id='panel-plot']").get("aria-busy") == "true"
    host.settle()
    resting = host.shown()
    host.send("release", name="option width")
    assert resting == host.shown() == Host(host.session.state).shown()


@pytest.mark.parametrize("model", ["tree", "gp", "network", "min-norm"])
def test_sliding_the_level_in_resample_keeps_the_fits_to_all_the_datasets(model, monkeypatch):
    host, drawn, draws = host_of(model=model, view="resample"), [], resampling.draws
    monkeypatch.setattr(resampling, "draws", lambda *given: drawn.append(given[3]) or draws(*given))
    for place in "01234":
        host.send("input", name="order", value=place, slider=True)
    host.send("release", name="order")
    host.settle()
    assert ensembles.datasets(host.session.analysis()) not in drawn
    assert host.shown() == Host(host.session.state).shown()


@pytest.mark.parametrize("model", [name for name in MODELS if name != "code"])
@pytest.mark.parametrize("data", ["sine10", "us_census"])
def test_a_gesture_in_resample_draws_the_first_of_the_usual_curves(model, data):
    state = actions.start(data, {"model": model, "view": "resample"})
    x, rested = state.points.x, Analysis(state)
    whole = ensembles.curves(rested, x)
    for analysis in rested, Analysis(state):
        few = ensembles.gesture_curves(analysis, x)
        np.testing.assert_allclose(few, whole[: ensembles.gesture_datasets(analysis)], rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize("panel", ["plot", "tradeoff"])
def test_axes_hold_while_the_number_of_generated_points_slides(panel):
    host = host_of("generated", view="resample")
    axes = host.app.stage.surfaces[panel].figure.axes
    for size in "5", "200", "17":
        host.send("input", name="sample-size", value=size, slider=True)
        host.settle()
        assert host.app.stage.surfaces[panel].figure.axes.y[:2] == axes.y[:2]
    host.send("release", name="sample-size")
    host.settle()
    assert host.shown() == Host(host.session.state).shown()


@pytest.mark.parametrize("model", ["spline", "min-norm"])
def test_a_chart_lets_go_of_its_axes_when_a_gesture_changes_the_levels(model):
    host = host_of("generated", view="resample", model=model)
    for size in "5", "30", "17":
        host.send("input", name="sample-size", value=size, slider=True)
        host.settle()
        wanted = Host(host.session.state).app.stage.surfaces["tradeoff"].figure.axes
        assert host.app.stage.surfaces["tradeoff"].figure.axes.backdrop == wanted.backdrop
