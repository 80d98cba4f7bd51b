"""The widget under a mouse, a pen and fingers."""

import numpy as np
import pytest
from playwright.sync_api import expect

from overfitlab import core, presets
from overfitlab.api import Lab
from overfitlab.lab import links
from tests.browser.driver import Driver

SINE = presets.load("sine10")
POINTS = list(zip(SINE.x.tolist(), SINE.t.tolist(), strict=True))
PHONE = {
    "has_touch": True,
    "is_mobile": True,
    "viewport": {"width": 360, "height": 740},
    "device_scale_factor": 3,
}


def linked_state(page):
    return links.follow(page.evaluate("location.hash"))


def assert_close(found, wanted, path="results"):
    if isinstance(wanted, dict):
        assert found.keys() == wanted.keys(), path
        for key in wanted:
            assert_close(found[key], wanted[key], f"{path}.{key}")
    elif isinstance(wanted, list):
        for index, pair in enumerate(zip(found, wanted, strict=True)):
            assert_close(*pair, f"{path}[{index}]")
    elif not isinstance(wanted, float):
        assert found == wanted, path
    else:
        assert found == pytest.approx(wanted, rel=1e-6, abs=1e-9), path


def test_the_first_minute_shows_overfitting(open_lab):
    lab = Driver(open_lab())
    verdict, slider = lab.lab.locator(".verdict"), lab.lab.get_by_label("Order M")
    expect(verdict).to_contain_text("Good fit")
    lab.press("Pin")
    slider.press("Home")
    expect(verdict).to_contain_text("Underfitting")
    slider.press("End")
    expect(verdict).to_contain_text("Overfitting")
    assert (lab.readout("Error on these points"), lab.readout("Error on new points")) == ("0", "0.650")
    before = lab.picture()
    lab.lab.get_by_label("Show new points").check()
    assert lab.picture() != before
    assert linked_state(lab.page).pin.name == "pinned order 3"


def test_a_curve_shaped_by_hand_can_draw_level_with_least_squares(open_lab):
    lab = Driver(open_lab("order=1"))
    lab.press("Fit by hand")
    expect(lab.lab.locator(".verdict")).to_contain_text("Least squares leads")
    for x in (0.25, 0.75):
        lab.drag(
            (x, SINE.t.min() / 2 + SINE.t.max() / 2), (x, Lab.preset("sine10", order=1).predict(x).value)
        )
    expect(lab.lab.locator(".verdict")).to_contain_text("A draw")
    assert lab.results["count"] == 10


def test_every_control_and_number_explains_itself(open_lab):
    lab = Driver(open_lab("data=generated"))
    unexplained = """(lab) => [...lab.querySelectorAll("button, input, select, .readout")]
        .filter((each) => each.checkVisibility() && !each.closest("[title]")).map((each) => each.outerHTML)"""
    for button in ("More", "Details", "Validate", "Regularise", "Bayesian", "Resample"):
        lab.press(button)
        assert lab.lab.locator(".lab").evaluate(unexplained) == []
    number = lab.lab.locator(".readout").first
    number.click()
    lab.page.mouse.move(0, 0)
    assert "true function" in number.evaluate("cell => getComputedStyle(cell, '::after').content")


def test_an_eleventh_point_lifts_the_error_off_the_floor(open_lab):
    lab = Driver(open_lab("data=sine10&order=9&panels=plot errors readouts"))
    floor = lab.picture("errors")
    assert lab.readout("E(w)") == "0"
    lab.click(0.5, 1.0)
    assert lab.readout("Points : weights") == "11 : 10"
    assert float(lab.readout("E(w)")) > 0.1
    assert lab.picture("errors") != floor
    lab.press("Undo")
    assert (lab.readout("E(w)"), lab.picture("errors")) == ("0", floor)
    lab.press("Redo")
    assert lab.results["count"] == 11


INK = """(canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return Array.from({ length: data.length / 4 }, (_, pixel) => data[4 * pixel + 3]);
}"""


@pytest.mark.parametrize("size", [600, 4000])
def test_a_crowd_that_was_dragged_looks_as_if_painted_afresh(open_lab, size):
    link = f"data=generated&size={size}&order=1&truth=off"
    lab = Driver(open_lab(link))
    points = links.follow(link).points
    for index, end in ((size // 4, (0.25, -1.5)), (3 * size // 4, (0.75, 1.5))):
        lab.drag((points.x[index], points.t[index]), end)
    lab.idle()
    dragged, address = np.array(lab.plot.evaluate(INK)), lab.page.evaluate("location.hash")
    lab.lab.evaluate("(lab, link) => lab.configure(link)", link + "&data-seed=1")
    lab.press("Undo")
    lab.idle()
    fresh = np.array(lab.plot.evaluate(INK))
    assert lab.page.evaluate("location.hash") == address
    assert (fresh > 250).sum() > 3 * size
    # The soft edges of markers that overlap depend on which are painted together.
    assert abs(dragged - fresh).max() < 200


def test_a_curve_that_swings_far_off_the_canvas_is_right_where_it_shows(open_lab):
    lab = Driver(open_lab("data=generated&size=26&spacing=random&order=25&truth=off"))
    state = links.follow("data=generated&size=26&spacing=random")
    x = np.sort(np.append(np.linspace(*state.extent.x, 200), state.points.x))
    curve = core.fit(state.points.x, state.points.t, 25).predict(x, 25)
    assert abs(curve).max() > 1000
    (left, zero), (right, one), box = lab.at(0, 0), lab.at(1, 1), lab.plot.bounding_box()
    ink = np.reshape(lab.plot.evaluate(INK), (round(box["height"]), -1))
    for level in (-0.8, 0.0, 0.8):
        (steps,) = np.diff(np.sign(curve - level)).nonzero()
        crossings = x[steps] + np.diff(x)[steps] * (level - curve[steps]) / np.diff(curve)[steps]
        row = ink[int(zero + level * (one - zero) - box["y"])]
        assert len(crossings) > 5
        assert (row[(left + crossings * (right - left) - box["x"]).astype(int)] > 100).all()


def test_dragging_keeps_the_grab_offset_and_the_axes_and_is_one_undo_step(open_lab):
    lab = Driver(open_lab("panels=plot errors weights readouts"))
    axes = lab.lab.locator("#still-plot, #still-errors, #still-weights").all_inner_texts()
    (x, t), before = POINTS[4], lab.readout("E(w)")
    lab.drag((x + 0.008, t), (0.608, 1.5), release=False)
    expect(lab.lab.locator(".readout", has_text="E(w)")).not_to_contain_text(before)
    assert lab.lab.locator("#still-plot, #still-errors, #still-weights").all_inner_texts() == axes
    lab.page.mouse.up()
    points = linked_state(lab.page).points
    assert (points.x[4], points.t[4]) == pytest.approx((0.6, 1.5), abs=0.003)
    lab.press("Undo")
    assert lab.readout("E(w)") == before


def test_delete_clear_and_reset(open_lab):
    lab = Driver(open_lab())
    lab.page.keyboard.down("Shift")
    lab.click(*POINTS[2])
    lab.page.keyboard.up("Shift")
    assert linked_state(lab.page).points.x.tolist() == np.delete(SINE.x, 2).tolist()
    lab.press("Clear")
    expect(lab.lab).to_contain_text("There are no points to fit yet.")
    lab.click(0.5, 0.5)
    expect(lab.lab).to_contain_text("One point sets only a level")
    lab.press("Reset")
    assert lab.readout("E(w)") == "0.201"


def test_two_points_dragged_together_bring_up_the_ridge_under_either_solver(open_lab):
    lab = Driver(open_lab("order=9"))
    assert lab.readout("Textbook solver's ridge") == "none"
    lab.drag(POINTS[1], (0.001, POINTS[0][1] + 0.02))
    ridge, one_curve = lab.readout("Textbook solver's ridge"), lab.picture()
    assert ridge.startswith("10⁻")
    lab.more().get_by_label("Show both solvers").check()
    assert lab.picture() != one_curve
    lab.lab.get_by_label("Solve by").select_option("textbook")
    assert lab.readout("Textbook solver's ridge") == ridge
    assert "×10¹" in lab.readout("Condition")


def test_the_slider_and_the_charts_set_the_order(open_lab):
    lab = Driver(open_lab())
    lab.lab.locator("[part=generalisation]").click(position={"x": 330, "y": 80})
    expect(lab.lab.get_by_label("Order M")).to_have_value("9")
    lab.more().get_by_label("Orders up to 25").check()
    lab.lab.get_by_label("Order M").press("End")
    assert lab.results["order"] == 25
    expect(lab.lab).to_contain_text("10 points cannot determine 26 weights")
    lab.press("Validate")
    lab.lab.get_by_label("Other charts").select_option(label="Grid")
    lab.lab.locator("[part=grid]").click(position={"x": 20, "y": 40})
    assert lab.results["order"] == 0


def test_the_browser_agrees_with_native_python(open_lab):
    lab = Driver(
        open_lab("data=sine80&order=5&split=random&seed=7&test=revealed&prior-precision=auto&method=bayes")
    )
    lab.click(0.5, 1.4)
    for view in ("Fit", "Validate", "Regularise", "Resample"):
        lab.press(view)
        assert_close(lab.results, Lab(linked_state(lab.page)).results())


def test_points_keep_their_set_while_dragged_and_can_be_swapped(open_lab):
    lab = Driver(open_lab("view=validate&split=centre"))
    lab.more()
    assert lab.results["validation_points"] == [0, 8, 9]
    lab.drag(POINTS[0], (0.5, 1.2))
    assert lab.results["validation_points"] == [0, 8, 9]
    lab.press("Swap sets")
    lab.click(*POINTS[9])
    lab.drag((0.08, -1.2), (0.26, -1.2))
    assert lab.results["validation_points"] == [0, 1, 2, 8]
    whole = lab.picture()
    lab.press("Next fold")
    expect(lab.lab).to_contain_text("held out: fold 1 of 5")
    assert lab.picture() != whole


def test_a_sealed_test_set_stays_hidden_until_it_is_revealed(open_lab):
    lab = Driver(open_lab("data=cubic201&view=validate"))
    lab.press("Seal a test set")
    assert lab.readout("Test") == "–"
    assert lab.results["orders"][3]["test_mse"] is None
    lab.press("Reveal the test set")
    assert float(lab.readout("Test")) == pytest.approx(lab.results["orders"][3]["test_mse"], abs=0.01)


def test_taking_over_from_learning_keeps_the_model_and_shows_all_of_it(open_lab):
    lab = Driver(open_lab("data=us_census&view=regularise"))
    learnt = lab.results["bayes"]
    lab.more().get_by_label("Learn α and β").uncheck()
    held = lab.results["bayes"]
    assert_close(held | {"weights": []}, learnt | {"weights": []})
    assert held["weights"] == pytest.approx(learnt["weights"], abs=0.1)
    expect(lab.more().get_by_label("Leave w₀ free")).to_be_checked()
    lab.press("Ridge")
    lab.lab.get_by_label("Ridge ln λ").press("End")
    assert lab.results["ridge"]["degrees_of_freedom"] < 1.1
    lab.press("Set λ = α/β")
    assert_close(lab.results["ridge"]["weights"], held["weights"])


def test_the_generator_and_the_sample_size_slider(open_lab):
    lab = Driver(open_lab("view=resample"))
    lab.lab.get_by_label("Data", exact=True).select_option("generated")
    lab.lab.get_by_label("Function", exact=True).select_option("runge")
    few = float(lab.readout("Variance"))
    lab.lab.get_by_label("Points N").press("End")
    assert float(lab.readout("Variance")) < few / 5
    assert linked_state(lab.page).about.recipe.function == "runge"
    assert lab.results["count"] == lab.results["resample"]["sample_size"] == 250


def test_a_pen_drags(open_lab):
    lab = Driver(open_lab())
    cdp = lab.page.context.new_cdp_session(lab.page)
    for kind, place in (("mousePressed", POINTS[3]), ("mouseMoved", (0.3, -1)), ("mouseReleased", (0.3, -1))):
        x, y = lab.at(*place)
        cdp.send(
            "Input.dispatchMouseEvent",
            {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1, "pointerType": "pen"},
        )
    assert linked_state(lab.page).points.t[3] == pytest.approx(-1, abs=0.01)


def test_a_run_by_touch_alone(open_lab, new_page):
    lab = Driver(open_lab("", new_page(**PHONE)))
    page = lab.page
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(lab.plot).to_be_in_viewport(ratio=1)
    expect(lab.lab.get_by_label("Order M")).to_be_in_viewport(ratio=1)
    assert lab.plot.evaluate("canvas => canvas.width / canvas.clientWidth") == 3

    page.touchscreen.tap(*lab.at(0.7, 1.2))
    assert lab.results["count"] == 11
    # A finger that lands near a point drags it, whatever a second finger does, and the page stays still.
    x, y = lab.at(0.7, 1.2)
    lab.touch("touchStart", (x + 15, y))
    lab.touch("touchStart", (x + 15, y), lab.at(*POINTS[1]))
    lab.touch("touchMove", (x + 15, y + 60), lab.at(0.1, -1))
    lab.touch("touchEnd")
    points = linked_state(page).points
    assert points.t[:10].tolist() == SINE.t.tolist()
    assert points.t[10] < 0.5
    assert page.evaluate("scrollY") == 0

    for name in ("More", "Delete"):
        lab.lab.get_by_role("button", name=name, exact=True).tap()
    page.touchscreen.tap(*lab.at(*POINTS[0]))
    assert lab.results["count"] == 10
    for name in ("Undo", "Add and move", "Validate", "Regularise", "Fit"):
        lab.lab.get_by_role("button", name=name, exact=True).tap()
    lab.lab.get_by_label("Order M").tap()
    assert lab.results["order"] in (4, 5)

    # Anywhere else, a finger scrolls the page and adds nothing.
    (x, y), top = lab.at(0.3, -1.4), page.evaluate("scrollY")
    lab.touch("touchStart", (x, y))
    for step in range(1, 6):
        lab.touch("touchMove", (x, y - 25 * step))
    lab.touch("touchEnd")
    assert page.evaluate("scrollY") > top
    assert lab.results["count"] == 11


def test_a_cancelled_touch_puts_the_point_back(open_lab, new_page):
    lab = Driver(open_lab("", new_page(**PHONE)))
    before = lab.results
    lab.touch("touchStart", lab.at(*POINTS[4]))
    for t in (0.7, 1.4):
        lab.touch("touchMove", lab.at(0.5, t))
    assert lab.results != before
    lab.touch("touchCancel")
    assert lab.results == before


def test_a_drag_survives_the_edge_a_resize_a_zoom_and_a_frozen_tab(open_lab):
    lab = Driver(open_lab())
    page = lab.page
    lab.drag(POINTS[4], (0.5, 1), release=False)
    page.mouse.move(1270, 5)
    page.set_viewport_size({"width": 600, "height": 900})
    cdp = page.context.new_cdp_session(page)
    cdp.send(
        "Emulation.setDeviceMetricsOverride",
        {"width": 640, "height": 900, "deviceScaleFactor": 2, "mobile": False},
    )
    for state in ("frozen", "active"):
        cdp.send("Page.setWebLifecycleState", {"state": state})
    page.wait_for_function("c => c.width === 2 * c.clientWidth", arg=lab.plot.element_handle(), polling=50)
    page.mouse.move(*lab.at(0.3, -1), steps=2)
    page.mouse.up()
    points = linked_state(page).points
    assert (points.x[4], points.t[4]) == pytest.approx((0.3, -1), abs=0.02)


def test_a_handler_that_throws_tells_the_user_and_keeps_the_work(open_lab, problems):
    lab = Driver(open_lab())
    lab.click(0.5, 1)
    lab.lab.get_by_role("button", name="Clear").evaluate("button => button.dataset.do = 'explode'")
    lab.press("Clear")
    expect(lab.lab.get_by_role("alert")).to_contain_text("Something went wrong")
    assert "There is no command called explode" in problems.pop()
    lab.click(0.6, 1)
    assert lab.results["count"] == 12


def test_presentation_fills_the_screen_and_still_answers_the_pointer(open_lab):
    lab = Driver(open_lab())
    lab.press("Present")
    expect(lab.lab.locator(".presenting")).to_be_visible()
    assert lab.lab.locator(".lab").bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 800}
    expect(lab.lab.get_by_label("Order M")).to_be_in_viewport(ratio=1)
    lab.plot.click(position={"x": 400, "y": 70})
    assert lab.results["count"] == 11
    lab.press("Leave")
    expect(lab.lab.locator(".presenting")).to_have_count(0)


def test_every_view_grows_from_no_points(open_lab):
    lab = Driver(open_lab())
    for view in ("Validate", "Regularise", "Resample", "Fit"):
        lab.press(view)
        lab.press("Clear")
        for x in np.linspace(0.1, 0.9, 6):
            lab.click(x, 2 * x - 1)
            lab.idle()
        assert lab.results["count"] == 6
        expect(lab.lab.get_by_role("alert")).to_be_empty()


def test_a_slide_that_ends_where_it_began_still_ends(open_lab):
    lab = Driver(open_lab("view=resample&order=0"))
    box, mouse = lab.lab.get_by_label("Order M").bounding_box(), lab.page.mouse
    mouse.move(box["x"] + 8, box["y"] + 15)
    mouse.down()
    mouse.move(box["x"] + 150, box["y"] + 15)
    expect(lab.lab).to_contain_text("20 fits")
    mouse.move(box["x"], box["y"] + 15)
    mouse.up()
    expect(lab.lab).to_contain_text("200 fits")
