import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overfitlab.dataset import About, Dataset, range_of
from overfitlab.figures import panels, svg
from overfitlab.figures.figure import Viewport
from overfitlab.figures.scales import linear_ticks
from overfitlab.figures.styles import CHARACTER, COLOURS
from overfitlab.lab import actions, edits
from overfitlab.lab.analysis import Analysis

VIEWPORT = Viewport(700, 400)


def draw(name, data="sine10", **settings):
    with np.errstate(all="ignore"):
        return panels.draw(name, Analysis(actions.change(actions.start(data), **settings)), VIEWPORT)


def mark(figure, style):
    return next(mark for mark in figure.layer.marks if mark.style == style)


def test_an_interpolating_curve_is_drawn_through_its_points_with_its_spike_labelled():
    figure = draw("plot", order=9)
    curve, points = mark(figure, "curve"), mark(figure, "training point")
    assert np.interp(points.xs, curve.xs, curve.ys) == pytest.approx(points.ys)
    assert "2.8" in [label.text for label in figure.layer.labels]


@pytest.mark.parametrize("width", [328, 512])
@pytest.mark.parametrize("at", [0.0, 0.15, 0.4, 0.6, 0.7, 1.0])
def test_a_predictions_label_covers_no_point(at, width):
    state = actions.change(actions.start("sine10"), view="regularise", order=9, predict_at=at)
    figure = panels.draw("plot", Analysis(state), Viewport(width, 260))
    (label,) = [label for label in figure.layer.labels if label.colour == "ink" and label.anchor == "middle"]
    points, half = mark(figure, "training point"), len(label.text) * CHARACTER / 2
    assert half <= label.x <= width - half
    assert ((abs(points.xs - label.x) > half + 4) | (abs(points.ys - label.y) > 10)).all()


def test_exact_zero_rests_on_a_labelled_floor():
    figure = draw("errors")
    zero = next(label for label in figure.axes.backdrop.labels if (label.text, label.anchor) == ("0", "end"))
    *positive, last = mark(figure, "training line").ys
    assert max(positive) < last == zero.y


def test_the_bands_fan_out_over_a_gap():
    def width(state):
        with np.errstate(all="ignore"):
            band = mark(panels.draw("plot", Analysis(state), VIEWPORT), "curve band")
        upper, lower = band.ys.reshape(2, -1)
        return (lower - upper)[len(upper) // 2]

    state = actions.start("sine80", {"view": "regularise", "order": "9"})
    assert width(edits.delete(state, abs(state.points.x - 0.5) < 0.25)) > 2 * width(state)


def test_a_crowd_of_points_is_drawn_in_bounded_marks():
    figure = draw("plot", "generated", size=200_000)
    assert len(mark(figure, "training tiny").xs) < VIEWPORT.width * VIEWPORT.height / 4


@pytest.mark.parametrize("name", panels.PANELS)
def test_every_figure_is_well_formed_svg_with_its_labels_inside(name):
    figure = draw(name, view="validate")
    ElementTree.fromstring(svg.document(svg.sheet(figure, name)))
    for label in (*figure.axes.backdrop.labels, *figure.layer.labels):
        assert 0 <= label.x <= VIEWPORT.width
        assert 0 <= label.y <= VIEWPORT.height


def test_a_users_title_stays_text():
    title = "</text><script>&\0"
    figure = draw("plot", Dataset(np.arange(3.0), np.ones(3), About("", title)))
    root = ElementTree.fromstring(svg.document(svg.sheet(figure, "plot")))
    assert title[:-1] in "".join(root.itertext())


@given(st.floats(-1e300, 1e300), st.floats(-1e300, 1e300))
def test_ticks_are_few_and_have_different_labels(a, b):
    low, high = range_of(np.array([a, b]))
    labels = [text for _, text in linear_ticks(low, high, 6)]
    assert 1 <= len(labels) == len(set(labels)) <= 8


def test_exports_use_the_stylesheets_light_colours():
    sheet = (Path(__file__).parents[2] / "static/widget.css").read_text(encoding="utf-8")
    assert COLOURS.items() <= dict(re.findall(r"--([\w-]+): (#\w+)", sheet.partition("}")[0])).items()
