"""The editor and its sandbox in Chromium, through real input. test_code_engines.py covers confinement."""

import json
from html import escape
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from overfitlab.api import Lab
from overfitlab.programs.starters import STARTERS
from overfitlab.programs.worker import MODULES
from tests.browser.driver import Driver

MEAN = "def fit(x, t, level):\n    print('fitted', len(x))\n    return lambda x: 0 * x + t.mean()\n"
WAIT = 60_000


def link(code, **fields):
    return urlencode({"model": "code", "code": code, **fields})


def settled(lab):
    running = "lab => lab.results.code_status === 'running'"
    lab.page.wait_for_function(
        f"lab => !({running})(lab)", arg=lab.element_handle(), timeout=WAIT, polling=100
    )
    return lab.evaluate("lab => lab.results")


def run(lab, code):
    lab.locator(".cm-content").click()
    lab.page.keyboard.press("Control+a")
    lab.page.keyboard.insert_text(code)
    lab.page.keyboard.press("Control+Enter")
    return settled(lab)


def output(lab):
    return lab.locator("#panel-code")


def assert_native(found, **settings):
    native = Lab.preset("sine10", model="code", **settings).results()
    assert found["code_status"] == "ready", found["notices"]
    assert found["level"] == native["level"]
    assert found["fitted"] == pytest.approx(native["fitted"], abs=1e-6)
    assert found["orders"][1]["loo_mse"] == pytest.approx(native["orders"][1]["loo_mse"])


def test_every_starter_and_view_agrees_with_native_python(open_lab):
    lab = open_lab()
    lab.get_by_label("Model").select_option("code")
    assert_native(settled(lab))
    for name, starter in reversed(STARTERS.items()):
        lab.get_by_label("Start from").select_option(name)
        assert_native(settled(lab), code=starter.source, level=starter.level)
    driver = Driver(lab)
    driver.press("Validate")
    assert_native(settled(lab), view="validate")
    driver.press("Resample")
    native = Lab.preset("sine10", model="code", view="resample").results()["resample"]
    assert settled(lab)["resample"]["variance"][:8] == pytest.approx(native["variance"][:8])
    expect(lab.locator("#problem")).to_be_empty()


def test_a_drag_moves_the_curve_and_a_pin_waits_for_its_answer(open_lab):
    lab = open_lab("model=code")
    driver, before = Driver(lab), settled(lab)
    driver.click(0.5, 1.0)
    settled(lab)
    driver.drag((0.5, 1.0), (0.55, -1.0), release=False)
    driver.idle()
    held = driver.picture()
    lab.page.mouse.up()
    found = settled(lab)
    native = Lab.from_link(lab.page.url).results()
    assert found["fitted"] == pytest.approx(native["fitted"]) and found["count"] == before["count"] + 1
    assert driver.picture() == held
    driver.press("Pin")
    expect(lab.get_by_role("button", name="Pin")).to_have_attribute("aria-pressed", "true")


def test_faults_name_their_line_and_leave_the_lab_usable(open_lab):
    lab = open_lab("model=code")
    settled(lab)
    faults = {
        "def fit(x, t, level):\n    return 1 / 0": "Line 2: ZeroDivisionError",
        "def fit(x, t, level): return lambda x: x[1:]": "one prediction for each x",
        "def fit(x, t, level): return lambda x: x * np.nan": "predicts NaN",
        "import scipy": "Line 1: ModuleNotFoundError: “scipy” is not available here. You can import numpy,",
        "a = []\nwhile True: a.append(np.ones(10**6))": "Line 2: MemoryError",
        "help(np.polyfit)": "Line 1: RuntimeError: help() and input() need a terminal",
        "def f(): f()\nf()": "Line 1: RecursionError",
        "print('<b>hi</b>')\nraise SystemExit": "Line 2: SystemExit<b>hi</b>",
    }
    for code, message in faults.items():
        assert run(lab, code)["code_status"] == "failed"
        expect(output(lab)).to_contain_text(message)
    expect(lab.locator(".faulty")).to_have_text("raise SystemExit")
    assert run(lab, MEAN)["code_status"] == "ready"
    expect(output(lab)).to_have_text("fitted 10")


def test_ordinary_numpy_and_every_listed_module_work(open_lab):
    lab = open_lab("model=code")
    uses = f"""import {", ".join(MODULES)}
a = np.random.default_rng(0).normal(size=8); np.random.seed(1); np.random.rand(); np.random.default_rng()
np.median(a), np.unique(a), np.quantile(a, 0.2), np.fft.irfft(np.fft.rfft(a)), np.ma.masked_less(a, 0).sum()
np.polynomial.Legendre.fit(a, a, 2), np.polyfit(a, a, 1), np.einsum("i,i", a, a), np.histogram(a), repr(a)
np.linalg.svd(np.eye(2)), np.interp(a, a, a), np.pad(a, 1), statistics.NormalDist().inv_cdf(0.3)
np.lib.stride_tricks.sliding_window_view(a, 2), np.char.upper("a"), datetime.datetime.strptime("1", "%d")
@dataclasses.dataclass
class Leaf: value: "float"
warnings.warn("careful")
"""
    found = run(lab, uses + MEAN)
    assert found["code_status"] == "ready", found["notices"]


def test_an_endless_loop_can_be_stopped_or_times_out_and_the_code_stays(open_lab):
    endless = "while True: pass"
    lab = open_lab(link(endless))
    driver = Driver(lab)
    driver.press("Run")
    expect(lab.locator(".lab")).to_have_attribute("aria-busy", "true")
    driver.press("Stop")
    expect(output(lab)).to_contain_text("Stopped. Press Run")
    driver.press("Run")
    driver.click(0.5, 1.0)
    assert (driver.results["count"], driver.results["code_status"]) == (11, "running")
    expect(output(lab)).to_contain_text("without an answer", timeout=WAIT)
    expect(lab.locator(".cm-content")).to_have_text(endless)
    expect(lab.locator("iframe")).to_have_count(0)
    assert run(lab, MEAN)["code_status"] == "ready"


def test_only_the_exact_code_that_was_run_runs_again(open_lab, ready):
    lab = open_lab(link(MEAN, chart="residuals"))
    page, driver = lab.page, Driver(lab)
    expect(lab.locator(".cm-content")).to_contain_text("t.mean()")
    assert driver.results["code_status"] == "not run" and not lab.locator("iframe").count()
    driver.press("Run")
    assert settled(lab)["code_status"] == "ready"

    page.evaluate("hash => location.hash = hash", link(MEAN + "# other"))
    expect(lab.locator(".cm-content")).to_contain_text("# other")
    assert driver.results["code_status"] == "not run"
    driver.press("Undo")
    assert settled(lab)["code_status"] == "ready"
    driver.press("Redo")
    assert driver.results["code_status"] == "not run"

    lab.locator(".cm-content").click()
    page.keyboard.press("Control+End")
    page.keyboard.type(" typed\n")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(output(lab)).to_be_focused()
    page.reload()
    expect(ready(page).locator(".cm-content")).to_contain_text("# other typed")
    assert driver.results["code_status"] == "not run"


def test_an_authors_code_runs_but_not_that_of_a_file_a_call_or_a_snippet(page, site, blog, ready, open_lab):
    lab = open_lab(link(MEAN))
    Driver(lab).press("Share")
    snippet = lab.get_by_label("Embed with a script", exact=True).input_value()
    blog.files["lab.json"] = json.dumps({"format": "overfit-lab", "model": "code", "code": MEAN}).encode()
    authored = f'<overfit-lab id="own" link model="code" code="{escape(MEAN + "# mine")}"></overfit-lab>'
    blog.files["post.html"] = (
        f'<meta charset="utf-8">{authored}{snippet}<overfit-lab data="lab.json"></overfit-lab>'.encode()
    )
    page.set_viewport_size({"width": 1000, "height": 2400})
    page.goto(blog.url + "post.html")
    own = ready(page, "#own")
    assert settled(own)["code_status"] == "ready"
    own.evaluate("(lab, fields) => lab.configure(fields)", link(MEAN))
    for other in ("#own", "[ask]", "[data='lab.json']"):
        assert settled(ready(page, other))["code_status"] == "not run"


def test_a_page_that_forbids_the_sandbox_is_told_so(page, site, blog, ready, problems):
    origin = site.removesuffix("/someone/overfit-lab/")
    blog.headers["Content-Security-Policy"] = f"script-src {origin} 'wasm-unsafe-eval'; connect-src {origin}"
    script = f'<script type="module" src="{site}embed.js"></script>'
    blog.files["post.html"] = f'{script}<overfit-lab model="code"></overfit-lab>'.encode()
    page.goto(blog.url + "post.html")
    found = settled(lab := ready(page))
    assert (found["code_status"], found["fitted"]) == ("failed", [])
    expect(output(lab)).to_contain_text("The sandbox could not start")
    problems[:] = [problem for problem in problems if "Content Security Policy" not in problem]


def test_nothing_loads_until_it_is_wanted_and_a_failed_download_can_be_retried(page, host, ready):
    page.goto(host.url)
    lab = ready(page)
    assert not [
        path for path, _ in host.sent if path.startswith(("assets/code", "assets/editor", "assets/sandbox"))
    ]
    host.faults = {"assets/code": "missing", "assets/editor": "missing"}
    lab.get_by_label("Model").select_option("code")
    expect(output(lab)).to_contain_text("Could not download", timeout=WAIT)
    del host.faults["assets/code"]
    lab.locator("textarea#code").fill(MEAN)
    page.keyboard.press("Control+Enter")
    assert settled(lab)["code_status"] == "ready"


def test_the_lessons_last_figure_keeps_the_readers_code_over_a_reload(page, site, ready):
    page.goto(site)

    def figure():
        page.locator("#figure-own").scroll_into_view_if_needed()
        return ready(page, "#figure-own")

    lab = figure()
    assert settled(lab)["fitted"] == [0] * 10
    page.get_by_role("button", name="load one answer").click()
    Driver(lab).press("Run")
    assert settled(lab)["fitted"] == pytest.approx(Lab.preset("sine10").results()["fitted"])
    run(lab, MEAN)
    page.reload()
    expect(figure().locator(".cm-content")).to_contain_text("t.mean()")
    assert settled(lab)["code_status"] == "not run"
    page.goto("about:blank")
    page.goto(site)  # Printing shows the figure, whether or not the reader has scrolled to it.
    expect(ready(page, "#figure-own")).not_to_be_in_viewport()
    page.emulate_media(media="print")
    expect(lab).to_contain_text("t.mean()")


def test_code_runs_offline_after_a_visit_that_never_used_it(new_page, host, ready):
    host.headers["Cache-Control"] = "no-store"
    page = new_page(service_workers="allow")
    page.goto(host.url)
    ready(page)
    page.wait_for_function("navigator.serviceWorker.controller?.state === 'activated'", timeout=WAIT)
    host.close()
    page.reload()
    lab = ready(page)
    lab.get_by_label("Model").select_option("code")
    assert run(lab, "np.random.default_rng(0)\n" + MEAN)["code_status"] == "ready"


def test_code_typed_before_python_arrives_is_kept(page, site, ready):
    held = []
    page.route("**/lab.*.bin", lambda route: held.append(route))
    page.goto(site, wait_until="domcontentloaded")
    page.locator("#figure-own").scroll_into_view_if_needed()
    page.locator("#figure-own textarea").fill(MEAN)
    while not held:
        page.wait_for_timeout(100)
    held[0].continue_()
    expect(ready(page, "#figure-own").locator(".cm-content")).to_contain_text("t.mean()")
