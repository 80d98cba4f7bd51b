"""An embedded lab and its page each get their own keys."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Driver
from tests.browser.tabs import selenium_driver, tab  # noqa: F401

# ruff: noqa: F811

# Like reveal.js and Sphinx, this page takes any key unless `document.activeElement` is a field.
SHORTCUTS = """<script>
var pageKeys = [];
for (const type of ["keydown", "keypress", "keyup"]) document.addEventListener(type, (event) => {
    if (document.activeElement.matches("input, textarea") || /Shift|Control|Tab/.test(event.key)) return;
    pageKeys.push(`${type} ${event.key}`);
    event.preventDefault();
});
</script>"""
SPACER = '<div style="height:6000px"></div>'


@pytest.fixture
def publish_post(blog, site):
    def publish(body):
        script = f'<script type="module" src="{site}embed.js"></script>' * ("<overfit-lab" in body)
        blog.files["post.html"] = f'<!doctype html>{script}<body style="margin:0">{body}'.encode()
        return f"{blog.url}post.html"

    return publish


def wait_for_scroll(tab, scroll_top):
    """Scrolls until the position has held for 10 frames, which outlasts a key's smooth scrolling."""
    tab.evaluate(f"""(async () => {{
        for (let frameCount = 0; frameCount < 10; frameCount++) {{
            if (scrollY !== {scroll_top}) scrollTo(0, {scroll_top}), (frameCount = 0);
            await new Promise(requestAnimationFrame);
        }}
    }})()""")


def test_keys_that_the_lab_uses_do_not_reach_the_pages_shortcuts(page, publish_post, ready):
    page.goto(publish_post(f'{SHORTCUTS}<overfit-lab data="generated" function="x"></overfit-lab>'))
    lab = Driver(ready(page))
    lab.lab.locator("#order").press("ArrowRight")
    lab.lab.locator("#more").press("Space")
    lab.lab.locator("[name=residuals]").press("Space")
    lab.lab.locator("#formula").press("Control+a")
    page.keyboard.type("1/2 * x\n")
    lab.lab.locator("#spacing").press("ArrowDown")
    lab.lab.locator("#show-share").press("Enter")
    lab.lab.locator("#exercise-question").fill("Why?")
    expect(lab.lab.locator("#students-link")).to_be_visible()  # Now the drawer overflows.
    lab.lab.locator("#drawer").press("PageUp")
    page.keyboard.press("Escape")
    expect(lab.lab.locator("#formula")).to_have_value("1/2 * x")
    expect(lab.lab.locator("#spacing")).to_have_value("random")
    expect(lab.lab.locator("[name=residuals]")).to_be_checked()
    assert lab.results["order"] == 4

    lab.lab.evaluate("lab => lab.configure('locked=on&model=code&code=a')")
    for key in "n", "ArrowRight":
        lab.plot.press(key)
    expect(lab.lab.get_by_role("alert")).to_contain_text("locked")
    lab.lab.locator(".cm-content").press("End")
    page.keyboard.type(" = 1/2")
    expect(lab.lab.locator(".cm-content")).to_have_text("a = 1/2")
    assert page.evaluate("pageKeys") == []

    for control, key in ("#order", "/"), ("#undo", "ArrowRight"), ("#plot", "f"):
        lab.lab.locator(control).press(key)
        assert page.evaluate("pageKeys.splice(0)") == [f"keydown {key}", f"keyup {key}"]


def test_a_drag_by_touch_is_not_a_swipe_of_the_page(new_page, publish_post, ready):
    page = new_page(has_touch=True, viewport={"width": 360, "height": 740})
    counter = "var moves = 0; onpointermove = () => moves++; addEventListener('touchmove', onpointermove)"
    page.goto(publish_post(f'<script>{counter}</script><overfit-lab points="0,0;1,1;2,0"></overfit-lab>'))
    lab = Driver(ready(page))
    before = lab.results["fitted"]
    lab.touch("touchStart", lab.at(1, 1))
    lab.touch("touchMove", lab.at(1.5, 0.5))
    lab.touch("touchEnd")
    assert (lab.results["fitted"] != before, page.evaluate("moves")) == (True, 0)


def test_the_first_key_after_scrolling_away_scrolls_the_page(tab, publish_post):
    tab.load_lab(publish_post(f'<overfit-lab view="validate"></overfit-lab>{SPACER}'))
    tab.click_control("more")
    for element_id, key in ("plot", "PageDown"), ("order", "PageDown"), ("model", "ArrowDown"):
        tab.evaluate(f"root.getElementById('{element_id}').focus()")
        tab.press_keys(*"n" * (element_id == "plot"))
        expected = tab.evaluate("lab.results")
        wait_for_scroll(tab, 2500)
        tab.press_keys(key)
        tab.wait_until("scrollY > 2500")
        assert tab.evaluate("lab.results") == expected


def test_a_frame_that_is_scrolled_away_returns_the_keys_to_its_page(tab, publish_post, site):
    recorder = "<script>var pageKeys = []; onkeydown = ({ key }) => { pageKeys.push(key) }</script>"
    frame = f'<iframe src="{site}frame.html#view=validate" width=1000 height=700 style="border:0"></iframe>'
    tab.load_url(publish_post(f"{recorder}{frame}{SPACER}"))
    tab.wait_until("lab?.getAttribute('state') === 'ready'", in_frame=True)
    tab.evaluate_in_frame("root.getElementById('more').click()")
    # At 600 the frame is still partly on screen, but its focused control is not.
    for element_id, scroll_top in ("plot", 2500), ("order", 2500), ("folds", 2500), ("plot", 600):
        wait_for_scroll(tab, 0)
        box = tab.evaluate_in_frame(f"root.getElementById('{element_id}').getBoundingClientRect().toJSON()")
        tab.click_at(round(box["x"] + box["width"] / 3), round(box["y"] + box["height"] / 2))
        tab.wait_until(f"root.activeElement?.id === '{element_id}'", in_frame=True)
        expected = tab.evaluate_in_frame("lab.results")
        wait_for_scroll(tab, scroll_top)
        tab.press_keys("ArrowDown")
        tab.wait_until(f"scrollY > {scroll_top} /* {element_id} */")
        tab.press_keys("a")
        assert tab.evaluate_in_frame("lab.results") == expected
        assert tab.evaluate("pageKeys.splice(0)")[-1:] == ["a"]
