"""The lab on a phone, on a projector and in a blog's column, and before Python arrives."""

import re

import pytest
from playwright.sync_api import expect

from overfitlab.lab import links
from overfitlab.ui import sharing
from overfitlab.ui.nodes import html
from overfitlab.ui.session import Session
from tests.browser.driver import Driver

PHONES = [(360, 640), (390, 844)]
PROJECTORS = [(1024, 768), (1280, 720), (1920, 1080)]
VIEWS = ("Validate", "Regularise", "Resample", "Compare", "Fit")
WHITE, BLACK = "rgb(255, 255, 255)", "rgb(22, 24, 28)"
SCROLLING = """root => [document.documentElement, root, ...root.querySelectorAll("*")]
    .filter((box) => box === root || box.localName === "html" ? box.scrollWidth > box.clientWidth
        : getComputedStyle(box).overflowY === "auto" && box.scrollHeight > box.clientHeight + 1)
    .map((box) => box.id || box.className || box.localName)"""
NEAREST = "part => part.scrollIntoView({ block: 'nearest' })"
# Where each label of the plot's horizontal axis and of its zero line is.
TICKS = """root => Object.fromEntries([...root.querySelectorAll("#still-plot text")].flatMap((text) => {
    const { x, y, width, height } = text.getBoundingClientRect();
    const across = text.getAttribute("text-anchor") === "middle";
    const place = across ? x + width / 2 : y + height / 2;
    return width && !isNaN(text.textContent) ? [[`${across ? "x" : "t"} ${+text.textContent}`, place]] : [];
}))"""


@pytest.fixture
def screen(new_page):
    return lambda width, height, **options: new_page(
        viewport={"width": width, "height": height}, has_touch=width < 500, **options
    )


def hold_python(page):
    """Keeps Python from arriving until the returned function is called."""
    held = []
    page.route("**/numpy.*.bin", lambda route: held.append(route))

    def release():
        while not held:
            page.wait_for_timeout(50)
        held[0].continue_()

    return release


def slider_of(page):
    return page.locator("overfit-lab").first.get_by_role("slider", name="Order M")


@pytest.mark.parametrize("size", PHONES)
def test_a_phone_shows_the_plot_the_slider_and_the_error_together(screen, open_lab, size):
    lab = Driver(open_lab(page=screen(*size)))
    for view in VIEWS:
        lab.press(view)
        lab.idle()
        lab.page.evaluate("scrollTo(0, 0)")
        for part in ("#plot", "#sliders", ".verdict" if view == "Compare" else ".numbers"):
            expect(lab.lab.locator(part)).to_be_in_viewport(ratio=1)
        assert lab.lab.locator(".lab").evaluate(SCROLLING) == [], view
    assert lab.plot.bounding_box()["height"] >= 240
    for button in ("Share", "Close", "More", "More"):
        lab.lab.get_by_role("button", name=button, exact=True).evaluate(NEAREST)
        lab.press(button)
        expect(lab.plot).to_be_in_viewport(ratio=0.98)
    expect(lab.lab.locator("#panel-generalisation")).to_be_in_viewport(ratio=0.99)


def test_a_phones_details_scroll_as_one_and_nothing_covers_the_shadow_that_says_so(screen, open_lab):
    lab = Driver(open_lab("data=us_census&order=9&chart=readouts", page=screen(*PHONES[0])))
    lab.idle()
    assert lab.lab.locator(".lab").evaluate(SCROLLING) == ["side"]
    for part in lab.lab.locator(".side > *").all():
        expect(part).to_have_css("background-color", "rgba(0, 0, 0, 0)")
        expect(part).to_have_css("background-image", "none")
    last = lab.lab.locator("#box-readouts .readout").last
    last.evaluate(NEAREST)
    expect(last).to_be_in_viewport(ratio=0.9)


def test_a_phone_says_what_a_file_lost_and_keeps_the_plot_in_view(screen, open_lab):
    lab = Driver(open_lab(page=screen(*PHONES[0])))
    lab.open("depths.csv", b"x,t\n1,2\n2,\n3,5\n4,4\n5,7\n")
    lab.wait_for_points(4)
    lab.press("Close")
    expect(lab.plot).to_be_in_viewport(ratio=0.98)
    expect(lab.lab.locator("#hint")).to_have_text(re.compile("^1 row with"), use_inner_text=True)


def test_nothing_is_cut_off_a_long_equation_or_a_table(screen, open_lab, ready):
    lab = Driver(open_lab("data=us_census&order=9&chart=readouts", screen(*PHONES[0])))
    equation, page = lab.lab.locator("#panel-equation"), lab.page
    expect(equation).to_contain_text("⁹")
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 720})
        assert equation.evaluate("box => box.firstChild.scrollHeight <= box.parentNode.clientHeight + 1")
    page.evaluate("location.hash = 'data=sine10&view=compare&model=code&chart=ranking'")
    expect(lab.lab.locator("#panel-ranking tbody tr")).to_have_count(9, timeout=60_000)
    assert lab.lab.locator(".lab").evaluate(SCROLLING) == []
    page.evaluate("location.hash = 'data=sine10&layout=compact&blind=on&question=Why'")
    expect(lab.lab.locator("#asked")).to_have_text("Why")
    lab.lab.evaluate("lab => lab.style.setProperty('--overfit-lab-height', '440px')")
    assert lab.lab.locator(".lab").evaluate(SCROLLING) == []
    page.locator("#figure-fit").scroll_into_view_if_needed()
    assert ready(page, "#figure-fit").locator(".lab").evaluate(SCROLLING) == []


def test_present_keeps_its_plot_and_its_way_out_on_a_phone_held_sideways(screen, open_lab):
    lab = Driver(open_lab(page=screen(640, 360)))
    lab.press("Present")
    expect(lab.lab.locator(".presenting")).to_have_count(1)
    assert lab.plot.bounding_box()["height"] >= 200
    lab.press("Leave")
    expect(lab.lab.locator(".presenting")).to_have_count(0)


@pytest.mark.parametrize("size", PROJECTORS)
def test_present_fits_a_projector_with_the_chosen_chart(screen, open_lab, size):
    lab = Driver(open_lab("data=sine10&view=resample", screen(*size)))
    lab.press("Present")
    lab.press("Picks")
    expect(lab.lab.locator("#panel-picks")).to_be_in_viewport(ratio=1)
    for view in VIEWS:
        lab.press(view)
        lab.idle()
        for part in lab.lab.locator("canvas, #sliders, #toolbar, .verdict").all():
            expect(part).to_be_in_viewport(ratio=0.99)
        assert lab.lab.locator(".lab").evaluate(SCROLLING) == [], view
    assert lab.lab.locator(".lab").evaluate("lab => parseFloat(getComputedStyle(lab).fontSize)") >= 16
    lab.page.keyboard.press("Escape")
    expect(lab.lab.locator(".presenting")).to_have_count(0)


# Before Python arrives


@pytest.mark.parametrize("size", [*PHONES, (700, 900), (1280, 720), (1920, 1080)])
def test_the_slider_answers_at_once_and_python_takes_over_without_a_jump(screen, site, ready, size):
    page = screen(*size)
    release = hold_python(page)
    page.goto(site)
    lab = page.locator("overfit-lab").first
    frame, notice = lab.locator(".lab"), lab.locator(".loader").bounding_box()
    slider_of(page).press("End")
    expect(lab.locator(".verdict")).to_contain_text("Overfitting")
    expect(lab.locator(".shown")).to_have_text("9")

    def look():
        boxes = [part.bounding_box() for part in lab.locator("canvas, #sliders, .verdict").all()]
        return lab.locator(".verdict").inner_text(), boxes

    still, ticks = look(), frame.evaluate(TICKS)
    assert all(notice["y"] + notice["height"] <= box["y"] for box in still[1])
    release()
    Driver(ready(page)).idle()
    assert look() == still
    live = frame.evaluate(TICKS)
    for tick in ("x 0", "x 1", "t 0", "t 1"):
        assert live[tick] == pytest.approx(ticks[tick], abs=1.5)
    expect(slider_of(page)).to_be_focused()
    assert lab.evaluate("lab => lab.results.order") == 9 and "order=9" in page.url


def test_python_waits_for_a_slider_that_is_held(page, site, ready):
    release = hold_python(page)
    page.goto(site)
    box = slider_of(page).bounding_box()
    page.mouse.move(box["x"] + 4, box["y"] + box["height"] / 2)
    page.mouse.down()
    release()
    page.wait_for_function("performance.getEntriesByName('overfitlab:imported').length")
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()
    assert ready(page).evaluate("lab => lab.results.order") == 9


def test_the_slider_needs_neither_the_loader_nor_the_rest_of_the_single_file(page, host, files):
    opening, _, _ = files["overfitlab.html"].partition(b"<article")
    host.files["opening.html"] = opening.replace(b'import "./embed.js";', b"")
    page.goto(f"{host.url}opening.html")
    slider_of(page).press("Home")
    expect(page.locator(".verdict")).to_contain_text("Underfitting")


@pytest.mark.parametrize("name", ["", "frame.html"])
def test_an_address_shows_its_own_lab_or_none(page, site, ready, name):
    release = hold_python(page)
    page.goto(f"{site}{name}#{links.link(links.follow('order=9'))}")
    expect(slider_of(page)).to_have_value("9")
    expect(page.locator(".verdict")).to_contain_text("Overfitting")
    slider_of(page).press("Home")
    page.evaluate("location.hash = 'data=nile&order=2'")
    expect(slider_of(page)).to_be_hidden()
    expect(page.locator(".loader").first).to_be_visible()
    release()
    assert ready(page).evaluate("lab => [lab.results.count, lab.results.order]") == [100, 2]
    expect(slider_of(page)).to_be_visible()


# In a blog's column


def snippets(site, link):
    found = {
        part.attributes.get("id"): part
        for part in sharing.links_and_snippets(Session(links.follow(link), site=site))
    }
    assert all(len(html(found[f"for-{name}"])) < 1000 for name in ("script", "frame"))
    return [found[f"for-{name}"].content[-1].content for name in ("script", "frame")]


def publish(blog, page, snippet, style=""):
    column = f"<body style='max-width:650px;margin:auto;padding:0 16px;{style}'>"
    blog.files["post.html"] = f"<!doctype html>{column}<p>Before</p>{snippet}<p id=after>After</p>".encode()
    page.goto(f"{blog.url}post.html", wait_until="commit")
    return page.frame_locator("iframe") if "<iframe" in snippet else page


@pytest.mark.parametrize("form", [0, 1], ids=["script", "frame"])
@pytest.mark.parametrize(("layout", "height"), [("auto", 700), ("compact", 440)])
def test_a_pasted_snippet_neither_shifts_the_post_nor_scrolls(
    screen, site, blog, ready, form, layout, height
):
    page, held = screen(1000, 900), []
    page.route("**/embed*.js", lambda route: held.append(route), times=1)
    within = publish(blog, page, snippets(site, f"data=sine10&layout={layout}")[form])
    place = page.locator("#after").bounding_box()["y"]
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    lab = Driver(ready(within))
    for width in (1000, 360):
        page.set_viewport_size({"width": width, "height": 900})
        for view in VIEWS if layout == "auto" else ("80 points", "10 points"):
            lab.press(view)
            lab.idle()
            assert lab.lab.bounding_box()["height"] == height
            assert page.locator("#after").bounding_box()["y"] == place
            assert lab.lab.locator(".lab").evaluate(SCROLLING) == [], (width, view)
            assert lab.lab.evaluate("document.documentElement.scrollHeight <= innerHeight")


@pytest.mark.parametrize("form", [0, 1], ids=["script", "frame"])
@pytest.mark.parametrize(
    ("system", "style", "paper"), [("dark", "", WHITE), ("light", f"background:{BLACK};color:#eee", BLACK)]
)
def test_an_embed_suits_its_page_whatever_the_system(screen, site, blog, ready, form, system, style, paper):
    page = screen(1000, 900, color_scheme=system)
    lab = ready(publish(blog, page, snippets(site, f"data=sine10&theme={system}")[form], style))
    expect(lab.locator(".lab")).to_have_css("background-color", paper)


def test_share_previews_the_chosen_layout_and_panels(open_lab, ready):
    lab = Driver(open_lab("data=sine10&order=7"))
    lab.press("Share")
    lab.lab.get_by_label("Preview").check()
    drawer = lab.lab.locator("#drawer")
    drawer.get_by_label("Embed", exact=True).select_option("compact")
    drawer.get_by_role("checkbox", name="Weights").check()
    drawer.get_by_role("checkbox", name="E(w)").uncheck()
    assert 'layout="compact" panels="plot numbers weights"' in drawer.locator("#script").input_value()
    drawer.locator("overfit-lab").scroll_into_view_if_needed()
    preview = ready(drawer)
    expect(preview.locator("#panel-weights")).to_be_visible()
    assert preview.bounding_box()["height"] == 440
    assert preview.evaluate("lab => lab.results.order") == 7
    assert "layout" not in lab.page.url


def test_the_theme_covers_the_page_and_is_remembered_from_the_first_paint(page, site, open_lab):
    lab = Driver(open_lab())
    light = lab.picture()
    page.get_by_role("button", name="Dark theme").click()
    page.locator("#figure-fit").scroll_into_view_if_needed()
    expect(page.locator("#figure-fit .lab")).to_have_css("background-color", BLACK)
    assert lab.picture() != light

    second = page.context.new_page()
    second.route("**/embed*.js", lambda _: None)
    second.goto(site, wait_until="commit")
    for part in (second.locator("body"), second.locator(".lab").first):
        expect(part).to_have_css("background-color", BLACK)

    lab.press("Help")
    lab.lab.get_by_label("Theme").select_option("light")
    for each in (page, second):
        expect(each.locator("body")).to_have_css("background-color", WHITE)
