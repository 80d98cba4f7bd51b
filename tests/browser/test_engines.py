"""Chromium, Firefox and WebKit each run the hosted site and the single file, and agree with native Python."""

import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from overfitlab.lab import links
from overfitlab.lab.analysis import Analysis
from overfitlab.lab.results import results

LINK = "data=sine10&order=9"
PRESS, RELEASE = (200, 60), (240, 90)


def require(thing, what):
    if not thing:
        (pytest.fail if os.environ.get("REQUIRE_ALL_BROWSERS") else pytest.skip)(f"needs {what}")
    return thing


def firefox(home):
    options = webdriver.FirefoxOptions()
    options.binary_location = require(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox")
    options.add_argument("-headless")
    driver = require(shutil.which("geckodriver"), "geckodriver")
    # As root, in a container or under sudo, Firefox refuses to start if any of these is another user's.
    variables = {
        name: value for name, value in os.environ.items() if name not in ("XAUTHORITY", "XDG_RUNTIME_DIR")
    }
    service = webdriver.FirefoxService(driver, env=variables | {"HOME": str(home)})
    return webdriver.Firefox(options=options, service=service)


def webkit(_home):
    driver = require(shutil.which("WebKitWebDriver"), "WebKitWebDriver")
    require(os.environ.get("DISPLAY"), "a display for WebKit: run the tests under xvfb-run")
    options = webdriver.WebKitGTKOptions()
    browsers = Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")
    options.binary_location = str(require(next(browsers, None), "WebKitGTK's MiniBrowser"))
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options=options, service=webdriver.WebKitGTKService(driver))


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        with request.param(tmp_path_factory.mktemp("home")) as driver:
            driver.set_window_size(1280, 900)
            yield driver


@pytest.fixture(params=["site", "single_file"])
def address(request):
    return f"{request.getfixturevalue(request.param)}#{LINK}"


def assert_native(shown, link, count):
    native = results(Analysis(links.follow(link)))
    assert shown["count"] == native["count"] == count
    assert shown["fitted"] == pytest.approx(native["fitted"], abs=1e-9)
    errors = [[order["error"] for order in each["orders"]] for each in (shown, native)]
    assert errors[0] == pytest.approx(errors[1], abs=1e-9)


def check_a_drag(read, click, drag):
    """`read` gives the results and the link. A click adds a point, so that there is a known one to drag."""
    assert_native(read()[0], LINK, count=10)
    click()
    added, _ = read()
    drag()
    moved, link = read()
    assert_native(moved, link, count=11)
    assert moved["fitted"] != pytest.approx(added["fitted"], abs=1e-3)


def test_chromium(page, address, ready):
    page.goto(address)
    lab = ready(page)
    plot = lab.locator("[part=plot]")
    press, release = ({"x": x, "y": y} for x, y in (PRESS, RELEASE))
    check_a_drag(
        read=lambda: lab.evaluate("lab => [lab.results, location.hash]"),
        click=lambda: plot.click(position=press),
        drag=lambda: plot.drag_to(plot, source_position=press, target_position=release),
    )


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root is refused")
def test_firefox_starts_as_root_in_another_users_session(tmp_path, tmp_path_factory, monkeypatch):
    os.chown(tmp_path, 1001, 1001)
    monkeypatch.setenv("SE_OFFLINE", "true")
    for name in ("HOME", "XAUTHORITY", "XDG_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    with firefox(tmp_path_factory.mktemp("home")) as driver:
        assert "Firefox" in driver.execute_script("return navigator.userAgent")


def started(driver, address):
    driver.get("about:blank")
    driver.get(address)
    lab = driver.find_element(By.TAG_NAME, "overfit-lab")
    WebDriverWait(driver, 90).until(lambda _: lab.get_dom_attribute("state") in ("ready", "failed"))
    assert lab.get_dom_attribute("state") == "ready", driver.execute_script(
        "return arguments[0].shadowRoot.querySelector('.loader').textContent", lab
    )
    return lab


def test_other_engines(driver, address):
    lab = started(driver, address)
    corner = "return arguments[0].shadowRoot.querySelector('[part=plot]').getBoundingClientRect().toJSON()"
    box = driver.execute_script(corner, lab)

    def stroke(start, end):
        actions = webdriver.ActionChains(driver)
        pointer = actions.w3c_actions.pointer_action
        pointer.move_to_location(box["x"] + start[0], box["y"] + start[1]).pointer_down()
        pointer.move_to_location(box["x"] + end[0], box["y"] + end[1]).pointer_up().pause(0.3)
        actions.perform()

    check_a_drag(
        read=lambda: driver.execute_script("return [arguments[0].results, location.hash]", lab),
        click=lambda: stroke(PRESS, PRESS),
        drag=lambda: stroke(PRESS, RELEASE),
    )


def test_other_engines_show_every_view_and_keep_a_large_file(driver, address, tmp_path):
    lab = started(driver, address)

    def inside(script):
        return driver.execute_script(f"const root = arguments[0].shadowRoot; return {script}", lab)

    def settle(condition="root.querySelector('.lab').getAttribute('aria-busy') !== 'true'"):
        WebDriverWait(driver, 90, poll_frequency=0.1).until(lambda _: inside(condition))
        assert inside("root.getElementById('problem').textContent") == ""

    for button in ("view-validate", "view-regularise", "view-resample", "view-fit"):
        inside(f"root.getElementById('{button}').click()")
        settle()
    for drawer in ("points", "share", "export", "keys"):
        inside(f"root.getElementById('show-{drawer}').click()")
        settle()

    path = tmp_path / "large.csv"
    path.write_text("".join(f"{n},{n * n % 97}\n" for n in range(6000)))
    inside("root.getElementById('file').hidden = false")
    inside("root.getElementById('file')").send_keys(str(path))
    settle("location.hash.startsWith('#stored=')")
    lab = started(driver, driver.current_url)
    assert inside("arguments[0].results.count") == 6000, inside(
        "[location.hash, root.getElementById('problem').textContent]"
    )
