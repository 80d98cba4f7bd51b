"""The screen shows the current lab, and an input changes only what the user aimed at."""

import pytest

from overfitlab.figures import panels
from overfitlab.figures.figure import Viewport
from overfitlab.lab import actions, edits, links
from overfitlab.lab.analysis import Analysis
from overfitlab.lab.settings import VIEWS
from overfitlab.models import MODELS
from overfitlab.ui import app, stage
from tests.ui.test_frames import Host


def resize_panels(host, width, height):
    host.send(
        "measure",
        panels={name: [width, height, True] for name in host.watched},
        window=[1280, 800],
        density=1,
    )
    host.settle()


@pytest.mark.parametrize("size", [(774, 83), (150, 300), (120, 40)])
def test_a_small_figure_keeps_the_aspect_ratio_of_its_box(size):
    host = Host(links.follow("data=us_census&view=validate&order=9"))
    resize_panels(host, *size)
    for surface in host.app.stage.surfaces.values():
        axes = surface.figure.axes
        assert (axes.width * surface.zoom, axes.height * surface.zoom) == pytest.approx(size, abs=1)


@pytest.mark.parametrize("view", VIEWS.words)
def test_no_legend_inverts_the_axis_of_the_smallest_figure(view):
    analysis = Analysis(actions.start("sine10", {"view": view, "order": "9"}))
    for name in "plot", "noise", "path":
        y_scale = panels.draw(name, analysis, Viewport(200, 100)).axes.y
        assert y_scale.start > y_scale.end


@pytest.mark.parametrize("view", VIEWS.words)
@pytest.mark.parametrize("model", [name for name in MODELS if name != "code"])
def test_the_first_point_moves_no_axis(view, model):
    empty = actions.clear(actions.start("sine10", {"view": view, "model": model}))
    one_point = edits.add(empty, 1.029, -1.99, typed=False)
    for width in 700, 328:
        empty_axes = panels.draw("plot", Analysis(empty), Viewport(width, 360)).axes
        # Resample draws fewer curves in a gesture. Its narrow legend is the same.
        viewport = Viewport(width, 360, moving=view == "resample")
        axes = panels.draw("plot", Analysis(one_point), viewport).axes
        assert (axes.x, axes.y) == (empty_axes.x, empty_axes.y)


@pytest.mark.parametrize("tool", ["delete", "sets"])
@pytest.mark.parametrize("command", ["clear", "preset sine80"])
def test_new_data_starts_with_the_tool_that_adds_points(tool, command):
    host = Host(links.follow("view=validate"))
    for does in f"tool {tool}", command:
        host.send("click", does=does)
    host.settle()
    point_count = len(host.session.state.points.x)
    host.pointer("down", 100, 240)
    host.pointer("up")
    assert len(host.session.state.points.x) == point_count + 1


@pytest.mark.parametrize(("key", "fixed"), [("ArrowRight", "t"), ("ArrowUp", "x")])
def test_an_arrow_key_changes_one_coordinate_of_a_point_outside_the_axes(key, fixed):
    host = Host(links.follow("t-min=2&t-max=3&x-min=0.5&x-max=1"))
    before = host.session.state.points
    for name in "Home", key:
        host.send("key", key=name, plot=True)
    after = host.session.state.points
    assert getattr(after, fixed)[0] == getattr(before, fixed)[0]
    assert 0 < (after.x[0] - before.x[0]) + (after.t[0] - before.t[0]) < 0.02


def test_a_press_does_not_take_a_point_that_the_axes_crop():
    host = Host(links.follow("x-min=0.005"))
    x, y = host.point(0)
    host.pointer("down", x + 6, y)
    assert host.session.selected == 10


def test_dragging_beyond_the_largest_value_leaves_a_lab_that_a_link_restores():
    host = Host(links.follow("x-min=1e300"))
    host.pointer("down", host.app.stage.surfaces["plot"].figure.axes.x.start, 100)
    host.pointer("move", 400, 100)
    host.pointer("up")
    assert links.follow(links.link(host.session.state)).points.x[10] == 1e300


def test_panels_show_nothing_of_the_previous_data_while_they_are_computed(monkeypatch):
    host = Host(links.follow("data=sine10&view=resample&predict-at=0.5"))
    monkeypatch.setattr(app, "SLICE_SECONDS", -1)
    monkeypatch.setattr(stage, "OBSOLETE_GRACE_SECONDS", 0)
    host.send("change", name="data", value="sine80")
    plot = host.app.stage.surfaces["plot"].figure
    drawn = {mark.style: len(mark.xs) for mark in plot.layer.marks if mark.shape != "window"}
    assert drawn == {"truth": 200, "training point": 80}
    assert host.text("panel-verdict") == stage.PENDING
    assert stage.PENDING in host.text("panel-tradeoff")
    monkeypatch.undo()
    assert host.shown() == Host(host.session.state).shown()


@pytest.mark.parametrize("command", ["delete 3", "set test sealed", "pin"])
def test_the_sample_size_slider_keeps_the_users_work_on_generated_data(command):
    host = Host(links.follow("data=generated&view=resample"))
    host.send("click", does=command)
    before = host.session.state
    for size in "40", "50":
        host.send("input", name="sample-size", value=size, slider=True)
    host.send("release", name="sample-size")
    assert host.session.state == before._replace(settings=before.settings._replace(sample_size=50))


def test_a_generator_setting_reports_the_work_that_it_discards():
    host = Host(links.follow("data=generated"))
    host.send("change", name="noise", value="0.2")
    assert host.text("problem") == ""
    for command in "delete 3", "set test sealed":
        host.send("click", does=command)
    host.send("change", name="noise", value="0.1")
    assert "discarded your edits and the test set" in host.text("problem")
