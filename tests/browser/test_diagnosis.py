"""The diagnosis, the folds and the test set, in the trimmed runtime and through real input."""

import numpy as np
import pytest
from playwright.sync_api import expect

from overfitlab.api import Lab
from tests.browser.driver import Driver


def test_dragging_the_points_onto_a_line_hands_the_verdict_to_cross_validation(open_lab):
    lab = Driver(open_lab("order=1&t-min=-2&t-max=2"))
    verdict = lab.lab.locator(".verdict")
    for index, (x, t) in enumerate(zip(*Lab.preset("sine10").state.points.columns[:2], strict=True)):
        lab.drag((x, t), (x, 3 * x - 1.5 + 0.05 * (-1) ** index))
        if index == 0:
            expect(verdict).to_contain_text("true error")
    expect(verdict).to_contain_text("Good fit: no order has a lower leave-one-out error")
    expect(lab.lab.locator("#panel-notices")).to_contain_text("no longer look drawn")


def test_years_get_forward_folds_and_a_revealed_test_set_outlasts_undo(open_lab):
    lab = Driver(open_lab("data=us_census&order=6"))
    expect(lab.lab.locator(".verdict")).to_contain_text("Overfitting: its forward 5-fold error")
    lab.lab.locator("#cv-scheme").select_option("shuffled")
    expect(lab.lab.locator(".verdict")).to_contain_text("leave-one-out error")
    for name in ("Validate", "Seal a test set", "Reveal the test set", "Undo"):
        lab.press(name)
    lab.lab.locator("#order").press("ArrowLeft")
    lab.press("Reveal it again")
    expect(lab.lab.locator("#panel-notices")).to_contain_text("order 6 when the test set was first seen")
    assert lab.results["orders"] == [
        {
            key: pytest.approx(value, rel=1e-6) if isinstance(value, float) else value
            for key, value in row.items()
        }
        for row in Lab.from_link(lab.page.url).results()["orders"]
    ]


def test_a_phone_is_offered_forward_folds_for_an_undated_random_walk(open_lab, new_page):
    link = Lab.of(np.arange(100), np.random.default_rng(0).normal(size=100).cumsum()).link()
    lab = Driver(open_lab(link[1:], new_page(viewport={"width": 360, "height": 740}, has_touch=True)))
    lab.lab.get_by_role("button", name="Use forward folds").tap()
    expect(lab.lab.locator("#cv-scheme")).to_have_value("forward")
    expect(lab.lab.locator(".verdict")).to_contain_text("forward 5-fold")
