"""One interface to a tab in Chromium (Playwright) or in Firefox and WebKit (Selenium), with real input."""

import time

import pytest
from selenium.webdriver import ActionChains, Keys

from tests.browser.test_engines import firefox, webkit

TIMEOUT_SECONDS = 45
_PRELUDE = "const lab = document.querySelector('overfit-lab'), root = lab?.shadowRoot;"
_SELENIUM_KEYS = {
    "ArrowDown": Keys.ARROW_DOWN,
    "ArrowRight": Keys.ARROW_RIGHT,
    "Control": Keys.CONTROL,
    "Enter": Keys.ENTER,
    "PageDown": Keys.PAGE_DOWN,
}


class Tab:
    """Expressions can use `lab`, the first element, and `root`, its shadow root."""

    def wait_until(self, expression, in_frame=False):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not (self.evaluate_in_frame if in_frame else self.evaluate)(f"Boolean({expression})"):
            assert time.monotonic() < deadline, f"Timed out waiting for {expression}"
            time.sleep(0.05)

    def load_lab(self, url):
        self.load_url("about:blank")
        self.load_url(url)
        self.wait_until("lab?.getAttribute('state') === 'ready'")

    def click_element(self, expression):
        self.evaluate(f"{expression}.scrollIntoView({{ block: 'nearest', behavior: 'instant' }})")
        box = self.evaluate(f"{expression}.getBoundingClientRect().toJSON()")
        self.click_at(round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2))

    def click_control(self, element_id):
        self.wait_until(f"root.getElementById('{element_id}')")
        self.click_element(f"root.getElementById('{element_id}')")

    def replace_text(self, element_id, text):
        self.click_control(element_id)
        self.press_keys("Control+a", *text)


class PlaywrightTab(Tab):
    def __init__(self, page):
        self._page = page

    def load_url(self, url):
        self._page.goto(url)

    def evaluate(self, expression):
        return self._page.evaluate(f"() => {{ {_PRELUDE} return {expression} }}")

    def evaluate_in_frame(self, expression):
        return self._page.frames[1].evaluate(f"() => {{ {_PRELUDE} return {expression} }}")

    def click_at(self, x, y):
        self._page.mouse.click(x, y)

    def press_keys(self, *keys):
        for key in keys:
            self._page.keyboard.press(key)

    def choose_file(self, path):
        self._page.locator("overfit-lab #file").first.set_input_files(path)


class SeleniumTab(Tab):
    def __init__(self, driver):
        self._driver = driver

    def load_url(self, url):
        self._driver.get(url)

    def evaluate(self, expression):
        return self._driver.execute_script(f"{_PRELUDE} return {expression}")

    def evaluate_in_frame(self, expression):
        self._driver.switch_to.frame(0)
        try:
            return self.evaluate(expression)
        finally:
            self._driver.switch_to.default_content()

    def click_at(self, x, y):
        actions = ActionChains(self._driver)
        actions.w3c_actions.pointer_action.move_to_location(x, y).pointer_down().pointer_up()
        actions.perform()

    def press_keys(self, *keys):
        actions = ActionChains(self._driver)
        for combination in keys:
            codes = [_SELENIUM_KEYS.get(name, name) for name in combination.split("+")]
            for code in codes:
                actions.key_down(code)
            for code in reversed(codes):
                actions.key_up(code)
        actions.perform()

    def choose_file(self, path):
        self.evaluate("Object.assign(root.getElementById('file'), { hidden: false })").send_keys(str(path))


@pytest.fixture(scope="module", params=[None, firefox, webkit], ids=["chromium", "firefox", "webkit"])
def selenium_driver(request, tmp_path_factory):
    """None for Chromium, which Playwright drives."""
    if request.param is None:
        yield None
        return
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        with request.param(tmp_path_factory.mktemp("home")) as driver:
            driver.set_window_size(1280, 1000)
            yield driver


@pytest.fixture
def tab(request, selenium_driver):
    return SeleniumTab(selenium_driver) if selenium_driver else PlaywrightTab(request.getfixturevalue("page"))
