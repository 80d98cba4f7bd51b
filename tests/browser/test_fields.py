"""Fields show what the lab uses, and a key or a click acts once."""

import pytest
from playwright.sync_api import expect

from overfitlab.lab import links
from tests.browser.driver import Driver


class Form(Driver):
    def field(self, name):
        return self.lab.locator(f"[name='{name}']")

    def button(self, does):
        return self.lab.locator(f"[data-do^='{does}']").first

    def show(self, drawer):
        self.button(f"show {drawer}").dispatch_event("click")
        return self

    def type(self, name, text):
        self.field(name).select_text()
        for key in text:
            self.page.keyboard.press("Tab" if key == "\t" else key)

    @property
    def points(self):
        return links.follow(self.page.evaluate("location.hash")).points


@pytest.fixture
def table(open_lab):
    return Form(open_lab("data=sine10")).show("points")


def test_a_refused_value_leaves_its_field(open_lab):
    lab = Form(open_lab("view=validate"))
    lab.button("more").click()
    lab.type("folds", "1\t")
    expect(lab.field("folds")).to_have_value("5")
    lab.show("points")
    cell = lab.field("t 1").input_value()
    lab.type("t 1", "0.5o\n")
    expect(lab.lab).to_contain_text("Row 2")
    expect(lab.field("t 1")).to_have_value(cell)
    lab.type("t 1", "7\n")
    lab.type("t 1", "8o")
    lab.button("reset").focus()
    lab.page.keyboard.press("Enter")
    expect(lab.field("t 1")).to_have_value(cell)


@pytest.mark.parametrize("text", ["7", "0.5o"])
def test_escape_restores_a_cell_and_then_closes_the_table(table, text):
    cell, before = table.field("t 1").input_value(), table.results
    table.type("t 1", text)
    table.page.keyboard.press("Escape")
    expect(table.field("t 1")).to_have_value(cell)
    table.page.keyboard.press("Escape")
    expect(table.field("t 1")).to_have_count(0)
    assert table.results == before
    expect(table.lab).not_to_contain_text("Row 2")


def test_enter_adds_a_new_point_and_makes_ready_for_the_next(table):
    table.type("new-x", "0.5\t2\n0.25\t-1\n")
    assert (table.points.x[10:].tolist(), table.points.t[10:].tolist()) == ([0.5, 0.25], [2, -1])
    for name in ("new-x", "new-t"):
        expect(table.field(name)).to_have_value("")


def test_a_double_click_acts_once_where_the_button_changes(open_lab):
    lab = Form(open_lab("data=sine80&view=validate&controls=points test undo")).show("points")
    for count in (79, 78):
        lab.button("delete 2").dblclick()
        assert len(lab.points.x) == count
    lab.button("undo").dblclick()
    assert len(lab.points.x) == 80
    lab.button("set test").dblclick()
    assert "test=sealed" in lab.page.url


@pytest.mark.parametrize(("text", "taken"), [("0.25", True), ("0.2o", False)])
def test_a_half_typed_cell_does_not_swallow_a_drag(table, text, taken):
    before = table.points
    table.type("t 1", text)
    table.drag((before.x[4], before.t[4]), (0.5, -0.5))
    assert table.points.t[4] == pytest.approx(-0.5, abs=0.02)
    assert table.points.t[1] == (0.25 if taken else before.t[1])


def test_uncommitted_text_is_discarded_only_when_the_lab_is_replaced(table):
    table.type("t 1", "42")
    table.lab.evaluate("lab => lab.setAttribute('order', 5)")
    expect(table.field("t 1")).to_have_value("42")
    for count, replace_lab in (
        (80, lambda: table.lab.evaluate("lab => lab.configure('data=sine80')")),
        (10, lambda: table.lab.evaluate("lab => lab.setAttribute('data', 'sine10')")),
    ):
        table.type("t 1", "42")
        replace_lab()
        table.page.mouse.click(3, 300)
        assert (len(table.points.t), 42 in table.points.t) == (count, False)


def test_the_prediction_follows_typing(open_lab):
    lab = Form(open_lab()).show("export")
    lab.type("predict", "0")
    expect(lab.lab.locator("#panel-prediction")).to_contain_text("predicts")
    lab.page.keyboard.type("9")
    expect(lab.lab.locator("#panel-prediction")).to_contain_text("extrapolation")


def test_escape_leaves_the_presentation_wherever_the_focus_is(table):
    for blur in (False, True):
        table.button("present").dispatch_event("click")
        table.plot.focus()
        if blur:
            table.plot.blur()
        table.page.keyboard.press("Escape")
        expect(table.lab.locator(".presenting")).to_have_count(0)
