"""The lesson's numbers are computed when it is built. These tests hold what it says in words."""

import inspect
import math
import re
from html import unescape
from pathlib import Path

import numpy as np
import pytest
from jinja2 import UndefinedError

from overfitlab import core
from overfitlab.api import Lab
from overfitlab.lab import edits, links
from overfitlab.site import lesson, scenes
from overfitlab.site.mathml import typeset
from overfitlab.site.scenes import Scene
from overfitlab.ui.attributes import restarted, state_of
from overfitlab.ui.session import Session
from overfitlab.ui.still import contents

ROOT = Path(__file__).resolve().parents[2]
CHAPTERS = re.findall(r'call chapter\("(.*?)"\)', (ROOT / "index.html").read_text(encoding="utf-8"))
GRID = np.linspace(0, 1, 501)


@pytest.fixture(scope="module")
def page():
    return lesson.render((ROOT / "index.html").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def figures(page):
    """The attributes of each figure, by its id."""
    tags = re.findall(r"<overfit-lab (id=.*?)>", page, re.DOTALL)
    found = [dict(re.findall(r'([\w-]+)(?:="([^"]*)")?', tag)) for tag in tags]
    return {attributes["id"]: attributes for attributes in found}


@pytest.fixture(scope="module")
def phrases(page):
    return re.findall(r'data-lab="(.*?)" data-state="(.*?)">(.*?)</button>', page)


@pytest.fixture(scope="module")
def after(figures, phrases):
    """`after("fit", "A slope")` is what that figure shows once the phrase is clicked."""

    def click(name, words=None):
        given = figures[f"figure-{name}"]
        if words is None:
            return Scene(state_of(given))
        (fields,) = [state for lab, state, text in phrases if (lab, text) == (given["id"], words)]
        return Scene(restarted(state_of(given), given, links.link_fields(unescape(fields))))

    return click


@pytest.fixture(scope="module")
def ten():
    return scenes.scenes()["ten"]


def column(scene, name):
    return np.array([row[name] for row in scene["orders"]], dtype=float)


def curve(scene, x=GRID):
    return np.polyval(scene["weights"][::-1], x)


def ridge_curve(scene):
    return np.polyval(scene["ridge"]["weights"][::-1], GRID)


def moved(scene, index, across=0.0, up=0.0):
    x, t, *_ = scene.state.points.columns
    return Scene(edits.move(scene.state, index, x[index] + across, t[index] + up))


# The page


def test_each_chapter_has_a_figure_a_phrase_and_one_thing_to_try(page):
    chapters = re.findall(r"<section.*?</section>", page, re.DOTALL)[:-2]
    assert len(chapters) == len(CHAPTERS) >= 8
    for number, chapter in enumerate(chapters, 1):
        assert f'<span class="count">{number}</span>' in chapter
        assert chapter.count('class="try"') == 1
        assert set(re.findall(r'data-lab="(.*?)"', chapter)) == set(re.findall(r'lab id="(.*?)"', chapter))
        assert "data-lab" in chapter


def test_every_phrase_sets_a_state_with_points(phrases, after):
    for lab, state, words in phrases:
        links.follow(unescape(state))  # Refuses a setting that does not exist.
        assert after(lab.removeprefix("figure-"), words).state.points.x.size


def test_links_within_the_page_lead_somewhere(page):
    ids = re.findall(r' id="(.*?)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'href="#(.*?)"', page)) <= {*ids, "top"}
    order = re.findall(r'<section id="(.*?)"', page)
    for target, number in re.findall(r'href="#([\w-]+)">chapter (\d)', page):
        assert order.index(target) + 1 == int(number)


def test_figures_are_numbered_in_order_and_drawn_at_the_width_that_they_get(page, figures):
    assert re.findall(r"<b>Figure (\d+)", page) == [str(n + 1) for n in range(len(figures))]
    (width,) = {attributes["data-width"] for attributes in figures.values()}
    assert f"figure {{ max-width: {width}px" in (ROOT / "static/page.css").read_text(encoding="utf-8")


def test_the_code_panel_is_the_whole_of_core(page):
    shown = re.search(r"<pre.*?><code>(.*)</code></pre>", page, re.DOTALL)[1]
    assert unescape(re.sub(r"<.*?>", "", shown)) == inspect.getsource(core)


def test_no_tex_is_left_and_no_mathml_that_chromium_ignores(page):
    prose = re.sub(r"<pre.*</pre>", "", page, flags=re.DOTALL)
    assert not re.findall(r"[$\\]|mathvariant|<mfenced", prose)


def test_typesetting_keeps_punctuation_and_escapes():
    assert typeset("$x$,") == '<span class="together"><math><mrow><mi>x</mi></mrow></math>,</span>'
    assert "<mo><" not in typeset("$a < b$")
    assert typeset(r"$$a \\ = b$$").count('<math display="block">') == 2


def test_a_misspelt_number_stops_the_build():
    with pytest.raises(UndefinedError):
        lesson.render("{{ ten.no_such_result }}")


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (0, 2, "0"),
        (0.3001, 2, "0.30"),
        (-22.66, 3, "−22.7"),
        (9.96, 2, "10"),
        (455_340, 3, "455,000"),
        (1e-13, 1, "10⁻¹³"),
        (2.3e14, 1, "2×10¹⁴"),
    ],
)
def test_numbers_are_quoted_to_a_few_digits(value, digits, text):
    assert lesson.about(value, digits) == text


def test_the_error_table_agrees_with_numpy(page, ten):
    x, t = ten.state.points.x, ten.state.points.t
    body = re.search(r"<tbody>(.*?)</tbody>", page, re.DOTALL)[1]
    cells = np.array([float(cell.replace(",", "")) for cell in re.findall(r">([\d.,]+)</t[dh]>", body)])
    assert cells.shape == (50,)
    for order, error, mse, new, largest in cells.reshape(10, 5):
        weights, fine = np.polyfit(x, t, int(order)), (np.arange(5000) + 0.5) / 5000
        misses = np.polyval(weights, x) - t
        strays = np.polyval(weights, fine) - np.sin(math.tau * fine)
        expected = misses @ misses / 2, np.mean(misses**2), np.mean(strays**2) + 0.3**2
        assert (error, mse, new) == pytest.approx(expected, abs=6e-4)
        assert largest == pytest.approx(abs(weights).max(), rel=5e-3)


def test_the_table_of_parts_adds_up_as_printed(page):
    body = re.search(r"Bias²</th>.*?<tbody>(.*?)</tbody>", page, re.DOTALL)[1]
    rows = np.array(re.findall(r"<td>(\d\.\d+)</td>", body), dtype=float).reshape(4, 4)
    assert rows[:, :3].sum(axis=1) == pytest.approx(rows[:, 3], abs=1e-9)


def test_every_figure_has_a_reset(figures, phrases):
    assert [lab for lab, state, words in phrases if (state, words) == ("", "Reset")] == list(figures)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_result_that_a_chapter_quotes_shows_in_one_of_its_figures(page, phrases, after, chapter):
    section = re.search(rf'<section id="{chapter}">.*?</section>', page, re.DOTALL)[0]
    prose = re.sub(r"<(table|figure|math|button).*?</\1>|<.*?>", " ", section, flags=re.DOTALL)
    shown = " ".join(
        re.sub(r"<.*?>", " ", html)
        for lab, _, words in phrases
        if f'id="{lab}"' in section
        for slot, html in contents(Session(after(lab.removeprefix("figure-"), words).state), 920).items()
        if not slot.startswith("data-")
    )
    results = r"−?\d+(?:\.\d+(?:×10[⁰-⁹¹²³⁻]+)?|%|[⁰-⁹¹²³⁻]+|\d\d)"
    assert set(re.findall(results, prose)) <= set(re.findall(results, shown))


# The chapters


def test_a_flat_line_sits_at_the_mean_and_a_cubic_bends_twice(after):
    flat, cubic = after("fit", "A flat line"), after("fit", "A cubic")
    assert flat["count"] == 10
    assert flat["weights"] == pytest.approx([flat.state.points.t.mean()])
    assert np.count_nonzero(np.diff(np.sign(np.diff(curve(cubic))))) == 2


def test_precision_moves_the_likelihood_and_not_the_curve(after):
    loose, tight, best = (
        after("noise", words) for words in ("a lot of noise", "very little", "best precision")
    )
    assert loose["weights"] == tight["weights"] == best["weights"]
    assert best.state.settings.noise_precision == round(10 / (2 * best.row["error"]))
    for scene in (loose, tight, best):
        beta = scene.state.settings.noise_precision
        equation = beta * scene.row["error"] - 10 / 2 * math.log(beta / math.tau)
        assert scene.row["neg_log_likelihood"] == pytest.approx(equation)
        assert scene.row["neg_log_likelihood"] >= best.row["neg_log_likelihood"]


def test_order_nine_is_exact_and_absurd(after):
    nine = after("orders")
    assert nine.row["error"] == 0
    assert nine.peak > 2
    assert 0 < GRID[curve(nine).argmax()] < nine.state.points.x[1]
    assert (np.diff(np.sign(nine["weights"])) != 0).all()


def test_training_error_never_rises_and_rests_at_two_four_and_six(ten):
    kept = column(ten, "error")[1:] / column(ten, "error")[:-1]
    assert (kept <= 1).all()
    assert list(np.flatnonzero(kept > 0.95) + 1) == [2, 4, 6]
    assert (ten["best"]["training"], ten["best"]["true"]) == (9, 3)


def test_even_orders_add_a_mirrored_shape_that_the_wave_lacks(ten):
    x = ten.state.points.x
    shapes = core.fit(x, ten.state.points.t).orthonormal(x)[::2]
    assert shapes == pytest.approx(shapes[:, ::-1])
    assert shapes @ np.sin(math.tau * x) == pytest.approx(0, abs=1e-12)
    assert abs(ten.at(order=3)["weights"][2]) > 10


def test_a_nudge_in_the_middle_throws_the_ends_of_order_nine(ten):
    nine, three = (abs(curve(moved(scene, 4, up=0.1)) - curve(scene)) for scene in (ten, ten.at(order=3)))
    assert min(nine[GRID < 0.1].max(), nine[GRID > 0.9].max()) > 0.2
    assert three.max() < 0.05


def test_more_points_raise_the_training_error_and_improve_the_curve(after):
    ten, eleven, eighty = (after("ratio", words) for words in ("ten points", "eleven", "eighty"))
    assert [(scene["count"], scene["order"]) for scene in (ten, eleven, eighty)] == [
        (10, 9),
        (11, 9),
        (80, 9),
    ]
    assert ten.row["error"] == 0 < eleven.row["error"] == after("ratio").row["error"]
    assert ten.row["true_mse"] > eleven.row["true_mse"] > eighty.row["true_mse"]
    assert eighty.row["true_mse"] < 1.1 * 0.3**2
    assert curve(ten, scenes.ELEVENTH_X) > 2 > 1.1 > eleven.peak
    assert (curve(eleven) - np.sin(math.tau * GRID))[GRID > 0.9].max() > 0.5


def test_an_eleventh_point_on_the_curve_changes_nothing(ten):
    assert curve(Scene(edits.add(ten.state, 0.5, curve(ten, 0.5)))) == pytest.approx(curve(ten), abs=1e-6)


def test_crowding_breaks_the_textbook_solver_and_the_ridge_calms_it(after):
    even, crowded = after("solver", "evenly spaced points"), after("solver", "two points together")
    assert even["textbook"]["ridge"] == 0 and even["textbook"]["trustworthy"]
    assert 1e8 < even["textbook"]["condition"] < 1e16
    assert np.diff(crowded.state.points.x).min() == pytest.approx(scenes.CROWDED_DISTANCE)
    textbook = crowded["textbook"]
    assert textbook == after("solver")["textbook"]
    assert textbook["ridge"] > 0 and not textbook["trustworthy"]
    assert crowded.row["error"] == 0 and textbook["error"] > 0.01
    weights, (x, t, *_) = textbook["weights"][::-1], crowded.state.points.columns
    assert np.ptp(np.polyval(weights, GRID)) < np.ptp(curve(crowded)) / 2
    misses = np.polyval(weights, x) - t
    assert misses[4] < -0.05 and misses[5] > 0.05


def test_validation_error_falls_to_the_true_order_and_then_climbs(after):
    centre, random = after("split"), after("split", "A random split")
    assert (np.diff(column(centre, "training_rss")) < 0).all()
    assert list(np.diff(column(centre, "validation_rss")) > 0) == [False] * 3 + [True] * 6
    assert centre.state.about.recipe.function == "cubic"
    assert random.row["validation_rss"] < centre.row["validation_rss"] / 100


def test_cross_validation_usually_picks_three(after):
    five, single = after("folds"), after("folds", "one point at a time")
    assert (five["count"], five.state.settings.folds, single.state.settings.folds) == (10, 5, 10)
    assert five["best"]["kfold"] == single["best"]["kfold"] == single["best"]["loo"] == 3
    picks = [five.at(seed=seed)["best"]["kfold"] for seed in range(12)]
    assert 6 < picks.count(3) < 12


def test_the_penalty_runs_from_the_spike_to_a_flat_line(after):
    light, heavy, best = (after("ridge", w) for w in ("almost no penalty", "a heavy one", "picks a penalty"))
    assert ridge_curve(light).max() > 2.5
    assert np.ptp(ridge_curve(heavy)) < 0.3
    assert light["ridge"]["ln_lambda"] < best["ridge"]["ln_lambda"] < heavy["ridge"]["ln_lambda"]
    assert best["ridge"]["ln_lambda"] == best["ridge"]["best_ln_lambda"]


def test_the_posterior_mean_solves_the_ridged_normal_equations(after):
    scene = after("bayes")
    found, (x, t, *_) = scene["bayes"], scene.state.points.columns
    design = np.vander(x, 10, increasing=True)
    ridged = design.T @ design + found["prior_precision"] / found["noise_precision"] * np.eye(10)
    assert found["weights"] == pytest.approx(np.linalg.solve(ridged, design.T @ t))
    assert scene["ridge"]["weights"] == pytest.approx(found["weights"])


def test_the_bands_swell_in_a_gap(after):
    assert after("bayes", "open a gap").reach(0.6) > 2 * after("bayes").reach(0.6)


def test_the_evidence_narrowly_picks_three_and_depends_on_the_prior(after):
    scene = after("bayes")
    probability = column(scene, "probability")
    assert list(probability.argsort()[-2:]) == [4, 3]
    assert probability[4] > 0.75 * probability[3]
    assert (
        scene.at(prior_precision=1e-4)["best"]["evidence"]
        < 3
        < scene.at(prior_precision=1)["best"]["evidence"]
    )


def test_bias_gives_way_to_variance_until_there_are_more_points(after):
    few, many = after("resample")["resample"], after("resample", "eighty points")["resample"]
    bias, variance = few["bias_squared"], few["variance"]
    assert bias[1] > 10 * variance[1]
    assert bias[9] < 1e-6 and variance[9] > 0.5
    assert bias[9] < bias[3] < 0.01 and variance[3] < variance[9] / 10
    assert many["variance"][9] < variance[9] / 10
    assert bias[3] + variance[3] < bias[5] + variance[5]
    assert many["bias_squared"][3] + many["variance"][3] > many["bias_squared"][5] + many["variance"][5]


@pytest.mark.parametrize(("count", "order"), [(10, 3), (10, 9), (80, 9)])
def test_variance_at_the_training_inputs_is_weights_over_points(count, order):
    # The fit is linear in the targets, so each unit of noise adds the square of its own effect.
    x = np.linspace(0, 1, count)
    effects = np.array([core.fit(x, unit).predict(x, order) for unit in np.eye(count)])
    assert (effects**2).sum(axis=0).mean() == pytest.approx((order + 1) / count)


def test_every_model_is_best_between_its_extremes(after):
    one, few, many = (after("models", words) for words in (None, "Averaging a few", "Averaging twenty"))
    assert one.error("training") == 0
    assert one.error("true") == pytest.approx(2 * 0.3**2, rel=0.1)
    assert (
        few.error("true") < min(one.error("true"), many.error("true")) and 2 < few.state.settings.level < 10
    )
    stump, best, deep = (
        after("models", words) for words in ("One cut", "The best tree", "ten rounds of cuts")
    )
    assert best.error("true") < min(stump.error("true"), deep.error("true"))
    assert deep.error("training") < best.error("training") / 5
    spline = after("models", "the best spline")
    errors = column(spline, "true_mse")
    assert (
        spline.error("true")
        == errors.min()
        < min(errors[0], errors[-1], few.error("true"), best.error("true"))
    )


def test_the_network_passes_through_a_good_fit_into_the_noise(after):
    first, best, last = (after("network", words) for words in ("After one step", None, "Train to the end"))
    assert best.state.settings.level == best.lowest("validation")
    assert 3 * best.state.settings.value("width") > 3 * len(best.state.points.x)
    assert first.error("true") > 3 * best.error("true") and last.error("true") > 1.5 * best.error("true")
    assert last.error("validation") > 10 * best.error("validation")
    assert last.error("training") < best.error("training") / 20
    assert best.error("validation") < best.error("true")


def test_the_error_peaks_at_the_threshold_and_never_again_beats_a_cubic(after, ten):
    peak, twenty, cubic = (after("descent", words) for words in (None, "twenty", "a plain cubic"))
    np.testing.assert_allclose(peak.error("true"), ten.row["true_mse"], rtol=1e-6)
    np.testing.assert_allclose(cubic.error("true"), column(ten, "true_mse")[3], rtol=1e-6)
    errors, features = column(peak, "true_mse"), column(peak, "features")
    assert features[errors.argmax()] == 10 and twenty.error("training") == 0
    assert (
        cubic.error("true") < errors[features >= 10].min() <= twenty.error("true") < errors[-1] < errors.max()
    )


# The guide for teachers


@pytest.fixture(scope="module")
def guide():
    """Each exercise's lab, with its printed answer."""
    text = (ROOT / "docs/teaching.md").read_text(encoding="utf-8").partition("## The textbooks")[0]
    labs = [Scene(links.follow(link)) for link in re.findall(r"\(http://127\S*?#(\S+)\)", text)]
    return dict(enumerate(zip(labs, re.findall(r"^\| \d \| (.*) \|$", text, re.MULTILINE), strict=True), 1))


def test_the_reader_can_finish_least_squares(after, ten):
    start, answer = (after("own", words).state.settings.code for words in (None, "load one answer"))
    flat, cubic, ridged = (
        Lab.preset("sine10", model="code", code=unescape(code), level=level).results()
        for code, level in (
            (start, 3),
            (answer, 3),
            (answer.replace("(gram", "(gram + 1e-3 * np.eye(level + 1)"), 9),
        )
    )
    assert flat["fitted"] == [0] * 10
    assert cubic["fitted"] == pytest.approx(ten.at(order=3)["fitted"])
    assert ridged["orders"][9]["true_mse"] < ten.row["true_mse"] / 2


@pytest.mark.parametrize(("number", "old"), [(7, "gram = phi.T @ phi"), (8, "return t[near[:, 0]]")])
def test_exercises_with_code(guide, number, old):
    lab, answer = guide[number]
    unsolved = Lab(lab.state).changed(run_code=True)
    assert len({row["training_mse"] for row in unsolved.results()["orders"]}) == 1
    solved = unsolved.changed(code=lab.state.settings.code.replace(old, answer.split("`")[1])).results()
    errors = {row["level"]: row["true_mse"] for row in solved["orders"]}
    best, before = solved["best"]["true"], unsolved.results()["orders"][0]["true_mse"]
    assert f"from {before:.2f} to {errors[best]:.2f}, at {best:g}." in answer


def test_exercise_on_a_perfect_fit(guide):
    lab, _ = guide[1]
    assert lab.row["error"] == 0 < Scene(edits.add(lab.state, 0.5, 1)).row["error"]


def test_exercise_without_noise(guide):
    lab, answer = guide[2]
    assert lab.row["error"] == 0 and lab.state.points.t.max() == pytest.approx(1)
    assert f"above {int(lab.peak)} near the ends" in answer
    assert curve(lab, np.linspace(-0.8, 0.8)).max() <= 1.01


def test_exercise_on_the_census(guide):
    lab, answer = guide[3]
    assert {0, lab["count"] - 1} <= set(lab["validation_points"])
    assert "Order {training} fits the middle best, and order {validation} ".format(**lab["best"]) in answer


def test_exercise_on_the_nile(guide):
    lab, answer = guide[4]
    assert "picks {validation}, leave-one-out {loo} and BIC {bic}.".format(**lab["best"]) in answer
    assert f"Forward folds, which forecast, pick {lab['best']['kfold']}," in answer
    assert lab["orders"][9]["diagnosis"] == "overfitting"


def test_exercise_on_the_penalty(guide):
    lab, answer = guide[5]
    best = lab["ridge"]["best_ln_lambda"]
    freedom = lab.at(ln_lambda=best)["ridge"]["degrees_of_freedom"]
    assert ridge_curve(lab).max() > 2.5
    assert f"ln λ = −{-best:.1f} the ten weights act as {freedom:.1f}," in answer


def test_exercise_on_the_criteria(guide):
    lab, answer = guide[6]
    picks = lab["resample"]["picks"]
    assert f"order 3 in {picks['loo'][3] / sum(picks['loo']):.0%}" in answer
    assert f"AIC most often picks {np.argmax(picks['aic'])}," in answer
