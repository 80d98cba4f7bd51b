"""What the page shows is the current lab, drawn where its axes say."""

import io

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser.driver import Driver
from tests.browser.test_data import LINE, many_rows

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
# For each figure: its box's size, and the size at which the browser draws the SVG of its axes.
FIGURE_SIZES = """(surfaces) => surfaces.map((surface) => {
    const svg = surface.querySelector("svg"), { a, d } = svg.getScreenCTM();
    const { width, height } = svg.viewBox.baseVal;
    return [[surface.clientWidth, surface.clientHeight], [a * width, d * height]];
})"""
SHORTEN_STALL_TIMEOUT = """() => {
    const original = setTimeout;
    const shorten = (delay) => (Math.abs(delay - 15000) < 100 ? 4000 : delay);
    window.setTimeout = (action, delay, ...rest) => original(action, shorten(delay), ...rest);
}"""


def test_axes_cover_the_same_box_as_their_curves(open_lab, new_page):
    page = new_page(viewport={"width": 1920, "height": 1080})
    lab = Driver(open_lab("data=us_census&view=validate&order=9", page))

    def measure_chart_height():
        lab.idle()
        page.evaluate("new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 50)))")
        lab.idle()
        sizes = lab.lab.locator(".surface").evaluate_all(FIGURE_SIZES)
        for box_size, axes_size in sizes:
            assert axes_size == pytest.approx(box_size, rel=0.01)
        return sizes[1][0][1]

    lab.press("Present")
    assert measure_chart_height() > 250
    lab.press("Leave")
    lab.lab.evaluate("lab => lab.style.setProperty('--overfit-lab-height', '340px')")
    assert measure_chart_height() < 100


def test_the_plot_shows_the_new_data_while_its_curves_are_computed(open_lab):
    lab = Driver(open_lab("data=us_census&view=compare"))
    lab.idle()
    lab.lab.evaluate("""(lab) => lab.addEventListener("change", () => {
        window.firstFrame ??= lab.shadowRoot.getElementById("still-plot").textContent;
    })""")
    lab.lab.get_by_label("Data", exact=True).select_option("auto_mpg")
    first_frame = lab.page.wait_for_function("window.firstFrame").json_value()
    assert ("Year" in first_frame, "Horsepower" in first_frame) == (False, True)


def test_a_phone_flags_notices_while_details_is_closed(open_lab, new_page):
    lab = Driver(open_lab("data=sine80", new_page(**PHONE)))
    details = lab.lab.locator("#set-chart-readouts")
    expect(details).to_have_css("text-decoration-line", "none")
    lab.press("Validate")
    lab.press("Seal a test set")
    expect(lab.lab.locator("#panel-notices")).to_contain_text("held back as a test set")
    expect(details).to_have_css("text-decoration-line", "underline")
    lab.open("large.csv", many_rows(2000))
    lab.press("Close")
    expect(lab.lab.get_by_role("button", name="Save lab")).to_be_visible()

    lab.lab.evaluate("lab => lab.configure('view=validate&test=sealed&layout=tabs&panels=plot validation')")
    expect(lab.lab.get_by_text("held back as a test set")).to_be_visible()


def test_the_first_points_after_clear_stay_under_the_pointer(open_lab):
    lab = Driver(open_lab())
    lab.more().get_by_role("button", name="Delete").click()
    lab.press("Clear")
    lab.idle()
    for point_count, position in enumerate([(1.025, 1.98), (0.1, -1)], 1):
        pixel = lab.at(*position)
        lab.page.mouse.click(*pixel)
        lab.wait_for_points(point_count)
        ring = lab.lab.locator("#ring").bounding_box()
        assert (ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2) == pytest.approx(
            pixel, abs=1.5
        )


def test_a_stalled_download_after_start_up_is_named_and_can_be_retried(page, host, ready):
    page.goto(host.url)
    lab = Driver(ready(page))
    page.evaluate(SHORTEN_STALL_TIMEOUT)
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    for row in ("x", "t"), (0, 1), (1, 3), (2, 4):
        workbook.active.append(row)
    workbook.save(content)
    host.files["points.csv"] = LINE.encode()
    host.faults = dict.fromkeys(["assets/workbook", "assets/sandbox", "points.csv"], "stalled")

    lab.open("book.xlsx", content.getvalue())
    expect(lab.lab.locator("#progress")).to_be_visible()
    alert = lab.lab.get_by_role("alert")
    expect(alert).to_contain_text("download of the workbook reader has stalled", timeout=30_000)
    lab.lab.evaluate("lab => lab.setAttribute('data', 'points.csv')")
    expect(alert).to_contain_text("download of “points.csv” has stalled", timeout=30_000)
    del host.faults["assets/workbook"]
    lab.open("book.xlsx", content.getvalue())
    lab.wait_for_points(3)
    lab.press("Close")

    output = lab.lab.locator("#panel-code")
    lab.lab.get_by_label("Model").select_option("code")
    expect(output).to_contain_text("download of the code runtime has stalled", timeout=30_000)
    host.faults = {"assets/code": "stalled"}
    lab.press("Run")
    expect(output).not_to_contain_text("stalled")
    expect(output).to_contain_text("download of the code runtime has stalled", timeout=30_000)
    host.faults.clear()
    lab.press("Run")
    page.wait_for_function(
        "document.querySelector('overfit-lab').results.code_status === 'ready'", timeout=90_000
    )
