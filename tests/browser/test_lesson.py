"""The lesson and the page around it, as a reader meets them."""

import gzip
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from overfitlab.api import Lab
from overfitlab.lab import links
from overfitlab.site.scenes import scenes

GUIDE = Path(__file__).resolve().parents[2] / "docs/teaching.md"
RESULTS = "lab => lab.results"
SPILL = "document.documentElement.scrollWidth - innerWidth"


def wake(page, ready, name):
    page.locator(f"#{name}").evaluate("lab => lab.scrollIntoView()")
    return ready(page, f"#{name}")


def test_the_first_screen_has_the_lab_and_a_cue_while_the_figures_sleep(new_page, open_lab):
    page = new_page(viewport={"width": 1920, "height": 1080})
    expect(open_lab(page=page).locator("#plot")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("link", name="Read the lesson")).to_be_in_viewport()
    expect(page.locator("#figure-noise")).to_have_attribute("state", "loading")


def test_python_starts_while_the_lesson_is_still_arriving(page, host):
    host.faults["index.html"] = "stalled"
    page.goto(host.url, wait_until="commit")
    page.wait_for_function("performance.getEntriesByName('overfitlab:interpreter').length")
    assert page.evaluate("document.readyState") == "loading"


def test_every_phrase_sets_its_figure_and_leaves_the_top_lab_alone(page, open_lab, ready):
    top = open_lab("data=sine80&order=5")
    for name in page.locator("article overfit-lab:not([code], [model=network])").evaluate_all(
        "labs => labs.map((lab) => lab.id)"
    ):
        lab = wake(page, ready, name)
        given = lab.evaluate("lab => Object.fromEntries([...lab.attributes].map((a) => [a.name, a.value]))")
        for phrase in page.locator(f"[data-lab={name}]").all():
            phrase.click()
            wanted = Lab(
                links.restore(given | links.link_fields(phrase.get_attribute("data-state")))
            ).results()
            found = lab.evaluate(RESULTS)
            for key in ("count", "model", wanted["knob"], "best"):
                assert found[key] == wanted[key]
            assert found["fitted"] == pytest.approx(wanted["fitted"], abs=1e-6)
            if wanted["ridge"]:
                assert found["ridge"]["ln_lambda"] == pytest.approx(wanted["ridge"]["ln_lambda"])
        expect(lab.get_by_role("alert")).to_be_empty()
    assert (top.evaluate(RESULTS)["count"], top.evaluate(RESULTS)["order"]) == (80, 5)


def test_the_browser_trains_the_network_that_the_text_quotes(page, open_lab, ready):
    open_lab()
    lab, network = wake(page, ready, "figure-network"), scenes()["network"]
    best = network.at(steps=network.lowest("validation")).error("validation")
    error = lab.locator(".readout", has_text="Validation").locator("b")
    expect(error).to_have_text(f"{best:.3f}", timeout=60_000)
    page.get_by_role("button", name="Train to the end").click()
    expect(error).not_to_have_text(f"{best:.3f}", timeout=60_000)
    assert float(error.inner_text()) > 10 * best


def test_the_browser_needs_the_ridge_that_the_text_quotes(page, open_lab, ready):
    open_lab()
    found, quoted = wake(page, ready, "figure-solver").evaluate(RESULTS), scenes()["crowded"]["textbook"]
    assert found["textbook"]["ridge"] == quoted["ridge"]
    assert found["textbook"]["error"] == pytest.approx(quoted["error"], rel=0.1)


def test_a_phrase_pressed_before_python_arrives_is_kept(page, site, ready):
    held = []
    page.route("**/numpy.*.bin", lambda route: held.append(route))
    page.goto(site + "#least-squares")
    page.get_by_role("button", name="A flat line").press("Enter")
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    assert ready(page, "#figure-fit").evaluate(RESULTS)["order"] == 0


def test_the_keyboard_reaches_a_chapter_and_the_lab_keeps_its_link(page, open_lab):
    lab = open_lab("data=sine10&order=7")
    for key in ("Tab", "Enter", *["Tab"] * 7, "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Priors, error bars")).to_be_in_viewport()
    expect(page).to_have_url(re.compile("order=7"))
    assert lab.evaluate(RESULTS)["order"] == 7


# 320 px is also a 1280 px window at 400% zoom, and 640 px one at 200%.
@pytest.mark.parametrize("width", [320, 360, 640, 768])
def test_nothing_spills_sideways(new_page, site, width):
    page = new_page(viewport={"width": width, "height": 700})
    page.route("**/python.*.bin", lambda _: None)
    page.goto(site, wait_until="domcontentloaded")
    assert page.evaluate(SPILL) <= 0


def test_a_phone_shows_the_cue_the_plot_and_the_slider_together(new_page, open_lab):
    page = new_page(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    lab = open_lab(page=page)
    for part in (page.locator(".cue"), lab.locator("#plot"), lab.get_by_role("slider", name="Order M")):
        expect(part).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("width", "height"), [(360, 640), (1280, 720)])
def test_a_phrase_shows_its_effect_and_its_sentence_stays(new_page, open_lab, ready, width, height):
    page = new_page(viewport={"width": width, "height": height})
    open_lab(page=page)
    for count, phrase in enumerate(page.locator("p [data-lab]").all()):
        phrase.evaluate("(p, block) => p.scrollIntoView({ block })", ("center", "start", "end")[count % 3])
        before = phrase.bounding_box()
        page.mouse.click(before["x"] + before["width"] / 2, before["y"] + before["height"] / 2)
        lab = ready(page, "#" + phrase.get_attribute("data-lab"))
        assert phrase.bounding_box() == before
        expect(lab.locator("#figures")).to_be_in_viewport(ratio=0.9)
        phrase.click(trial=True, timeout=2000)
        assert phrase.bounding_box() == before
        page.keyboard.press("Escape")
        expect(page.locator("[docked]")).to_have_count(0)


def test_reset_returns_a_figure_to_its_caption(page, open_lab, ready):
    open_lab()
    lab = wake(page, ready, "figure-ratio")
    captioned = lab.evaluate(RESULTS)
    page.get_by_role("button", name="eighty", exact=True).click()
    lab.get_by_role("slider").press("Home")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Reset figure 4").click()
    assert lab.evaluate(RESULTS) == captioned


@pytest.mark.parametrize("width", [360, 1280])
def test_contents_back_and_reload_land_in_their_place(new_page, open_lab, ready, width):
    page = new_page(viewport={"width": width, "height": 700})
    open_lab("data=sine10&order=7", page)
    link, chapter = page.get_by_role("link", name="Priors, error bars"), page.locator("#priors")
    link.scroll_into_view_if_needed()
    listed = link.bounding_box()
    link.click()
    ready(page, "#figure-ridge")
    assert chapter.bounding_box()["y"] == pytest.approx(0, abs=2)
    page.reload()
    ready(page, "#figure-ridge")
    assert chapter.bounding_box()["y"] == pytest.approx(0, abs=2)
    page.go_back()
    expect(link).to_be_in_viewport()
    assert link.bounding_box() == pytest.approx(listed, abs=2)


def test_an_exercise_opened_from_lower_down_brings_the_lab_into_view(page, open_lab):
    lab = open_lab()
    page.locator("#sources").scroll_into_view_if_needed()
    page.evaluate("location.hash = 'data=nile'")
    expect(lab.locator("#plot")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("media", ["screen", "print"])
def test_without_javascript_it_is_a_whole_article(new_page, site, media):
    page = new_page(java_script_enabled=False)
    page.emulate_media(media=media)
    page.goto(site)
    for lab in page.locator("article overfit-lab").all():
        lab.evaluate("lab => lab.scrollIntoView()")
        expect(lab.locator("#still-plot > svg").first).to_be_visible()
        expect(lab.get_by_role("slider")).to_have_count(0)
    expect(page.locator(".try").first).to_be_hidden()
    expect(page.locator("[data-lab]:enabled")).to_have_count(0)
    expect(page.locator("[data-lab]").first).to_have_css("text-decoration-line", "none")


@pytest.mark.parametrize("broken", ["python.", "embed."])
def test_without_python_a_still_figure_shows_when_it_comes_near_or_is_printed(page, host, broken):
    host.faults[broken] = "missing"
    page.goto(host.url)
    lab = page.locator("#figure-ridge")
    expect(lab.locator(".still")).to_have_count(0)
    lab.scroll_into_view_if_needed()
    expect(lab.locator("#still-plot > svg").first).to_be_in_viewport()
    expect(lab.locator("#still-plot")).to_have_css("position", "absolute")
    page.pdf()
    expect(page.locator("overfit-lab .still")).to_have_count(page.locator("overfit-lab").count())


def test_a_still_figure_shows_before_the_rest_of_the_page_has_come(page, host):
    host.faults["index.html"] = "stalled"
    page.goto(host.url, wait_until="commit")
    page.locator("#figure-fit").scroll_into_view_if_needed()
    expect(page.locator("#figure-fit .lab")).to_be_visible()


def test_paper_is_light_whatever_the_theme(new_page, site):
    page = new_page(java_script_enabled=False, color_scheme="dark")
    page.goto(site)
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 24, 28)")
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_the_lesson_runs_in_the_single_file(page, single_file, ready):
    page.goto(single_file)
    ready(page)
    lab = wake(page, ready, "figure-ratio")
    page.get_by_role("button", name="eighty", exact=True).click()
    assert lab.evaluate(RESULTS)["count"] == 80


def test_the_lesson_is_light(files):
    assert len(gzip.compress(files["index.html"].partition(b"<article")[0])) < 50_000
    assert len(gzip.compress(files["index.html"])) < 250_000
    assert len(files["overfitlab.html"]) < 11_000_000


def test_each_exercise_for_teachers_opens(page, open_lab):
    exercises = re.findall(r"\(http://127\S*?#(\S+)\)", GUIDE.read_text(encoding="utf-8"))
    assert len(exercises) >= 6
    lab = open_lab()
    for link in exercises[:6]:
        wanted = Lab(links.follow(link))
        page.evaluate("link => { location.hash = link }", link)
        expect(lab.locator(".lab")).to_have_attribute("data-view", wanted.state.settings.view)
        page.wait_for_function(
            "count => document.querySelector('overfit-lab').results.count === count",
            arg=wanted.results()["count"],
        )
        found = lab.evaluate(RESULTS)
        assert (found["order"], found["best"]) == (wanted.results()["order"], wanted.results()["best"])
