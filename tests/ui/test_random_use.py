"""Whatever a user does: no exception, no NaN on screen, undo goes back, and the link restores the results."""

import json
import random
import re
from collections import Counter

import numpy as np
import pytest

from overfitlab.dataset import Dataset, InputError
from overfitlab.figures import panels, svg
from overfitlab.figures.figure import Viewport
from overfitlab.lab import actions, edits, exercise, links
from overfitlab.lab.analysis import Analysis
from overfitlab.lab.results import results
from overfitlab.lab.settings import PANELS, VIEWS
from overfitlab.models import MODELS
from overfitlab.ui import commands, keys, pointer, texts
from overfitlab.ui.describe import data_table, summary
from overfitlab.ui.exports import export
from overfitlab.ui.layout import layout_of, panel_names
from overfitlab.ui.markup import shell
from overfitlab.ui.nodes import html
from overfitlab.ui.session import Press, Session
from overfitlab.ui.sliders import sliders
from tests import monkey
from tests.ui.test_frames import Host

MODEL_NAMES = [name for name in MODELS if name != "code"]
VIEWPORT = Viewport(600, 360)
NOT_A_NUMBER = re.compile(r".{0,30}(?<![a-z])(?:nan|inf)(?![a-z]).{0,30}", re.IGNORECASE)


@pytest.fixture(autouse=True)
def quiet_numpy():
    with np.errstate(all="ignore"):
        yield


def screen(session, names=None):
    """Everything that the widget would show, as markup."""
    analysis, shown = session.analysis(), []
    session.precisions = texts.precisions(session)
    for name in names or (*panel_names(analysis), "notices", "estimate", "prediction"):
        if name in panels.PANELS:
            sheet = panels.sheet(name, analysis, VIEWPORT)
            shown += [svg.document(sheet), html(data_table(name, sheet.figure.table()))]
        else:
            shown += map(html, texts.write(name, session))
    return "\n".join(
        [
            html(shell(session)),
            *(html(each) for slot in sliders(session).values() for each in slot),
            summary(session),
            *shown,
        ]
    )


def act(session, rng):
    state = session.state
    count, kind = len(state.points.x), rng.random()
    if kind < 0.3:
        session.configure(dict([monkey.setting(rng)]))
    elif kind < 0.55:
        axes = panels.draw("plot", session.analysis(), VIEWPORT).axes
        places = [
            *map(axes.pixel, state.points.x, state.points.t, strict=True),
            (rng.uniform(0, 600), 150),
            (-9e3, 9e3),
        ]
        pointer.down(session, Press(1, rng.random() < 0.3, rng.random() < 0.2, *rng.choice(places)), axes)
        for _ in range(rng.randrange(3)):
            pointer.move(session, *rng.choice(places), axes)
        pointer.cancel(session) if rng.random() < 0.1 else pointer.up(session, axes)
    elif kind < 0.7:
        for _ in range(3):
            keys.press(session, keys.Keystroke(rng.choice(monkey.KEYS), rng.random() < 0.5), on_plot=True)
    elif kind < 0.8 and count:
        commands.enter(session, f"{rng.choice('xt')} {rng.randrange(count)}", rng.choice(monkey.EXTREMES))
    elif kind < 0.86:
        session.commit(actions.load(state, monkey.data(rng)))
    elif kind < 0.9:
        name, value = rng.choice(
            [("learn", "on"), ("learn", "off"), ("ln-prior-precision", "-3"), ("predict", "1e30")]
        )
        commands.enter(session, name, value)
    else:
        choices = "undo,redo,reset,clear,reseed seed,tool move,tool delete,show points,show export,show keys"
        choices += (
            ",pin,hand,more,view regularise,view validate,set test sealed,set test revealed,set test off"
        )
        choices += ",tool sets" * (state.settings.view == "validate")
        commands.run(session, *rng.choice(choices.split(",")).split(" ", 1))


@pytest.mark.parametrize(("seed", "model"), list(enumerate(["polynomial"] * 3 + MODEL_NAMES)))
def test_random_use(seed, model):
    rng = random.Random(seed)
    first = actions.start(monkey.data(rng), {"view": VIEWS.words[seed % 3], "model": model})
    session = Session(first)
    for _ in range(25):
        before = session.state
        try:
            act(session, rng)
        except InputError:
            assert session.state is before
        names = ("plot", "verdict", "readouts") if session.state.settings.view == "resample" else None
        assert NOT_A_NUMBER.findall(screen(session, names)) == []

    found = results(session.analysis())
    json.dumps(found, allow_nan=False)
    assert results(Analysis(links.follow(links.link(session.state)))) == found
    while session.history.past:
        commands.run(session, "undo")
    assert session.state is first


def operate(host, rng):
    """Use any control that the markup has now, or open a file."""
    drawer = host.root.find(".//*[@id='drawer']")
    within = drawer if drawer is not None and rng.random() < 0.5 else host.root
    buttons = [
        each.get("data-do") for each in within.iterfind(".//*[@data-do]") if not each.get("aria-disabled")
    ]
    fields, kind = within.findall(".//*[@name]"), rng.random()
    if kind < 0.1:
        file = rng.choice(monkey.FILES)
        host.send("open", name=file.name, content=file.read_bytes())
    elif kind < 0.55 or not fields:
        host.send("click", does=monkey.word(rng, [does for does in buttons if does != "play"]))
    else:
        field = rng.choice(fields)
        values = {
            None: [option.get("value") for option in field if option.get("value") != "code"],
            "checkbox": ["off" if "checked" in field.attrib else "on"],
            "range": [
                field.get("min"),
                field.get("value") if field.get("name") == "sample-size" else field.get("max"),
            ],
        }.get(field.get("type")) or [*monkey.EXTREMES, "1", "2", "5"]
        host.send("change", name=field.get("name"), value=monkey.word(rng, values))


def check_markup(host):
    host.settle()
    assert [request for request in host.requests if request[0] == "log"] == []
    ids = Counter(each.get("id") for each in host.root.iterfind(".//*[@id]"))
    assert [name for name in ids if ids[name] > 1] == []
    controls = [
        e for e in host.root.iter() if e.get("data-do") or e.get("class") in ("field", "check", "slider")
    ]
    assert [each.get("id") for each in controls if not each.get("title")] == []


@pytest.mark.parametrize("model", MODEL_NAMES)
@pytest.mark.parametrize("as_exercise", [False, True])
def test_any_use_of_the_controls_leaves_the_screen_that_its_link_opens(model, as_exercise):
    rng, state = (
        random.Random(f"{model} {as_exercise}"),
        actions.start("sine10", {"model": model, "question": "Why?" * as_exercise}),
    )
    host = Host(exercise.for_students(state, blind=True) if as_exercise else state)
    for _ in range(12 if as_exercise else 30):
        operate(host, rng)
        check_markup(host)
    if host.session.presenting:
        host.send("leave")
        host.measure()
    shown, fresh = host.shown(), Host(links.follow(links.link(host.session.state))).shown()
    assert [name for name in fresh if name != "exercise" and shown[name] != fresh[name]] == []


@pytest.mark.parametrize("drawer", ["open", "points", "share", "export", "keys"])
def test_no_drawer_repeats_an_id_or_covers_the_offer_to_save(drawer):
    host = Host(actions.start("generated", {"function": "x*x", "view": "validate", "question": "Why?"}))
    host.session.site, host.session.stored_only = "https://example.org/", True
    host.send("click", does="more")
    host.send("click", does=f"show {drawer}")
    check_markup(host)
    assert host.text("drawer").count("Save lab") == 1
    host.send("click", does=f"show {drawer}")
    check_markup(host)
    assert "Save lab" in host.text("panel-notices")


@pytest.mark.parametrize("view", VIEWS.words)
def test_what_every_view_draws_has_a_control_in_every_view(view):
    assert {"pin", "new-points"} <= layout_of(Session(actions.start("sine10", {"view": view}))).controls


def test_an_exercise_too_large_for_a_link_still_hides_its_answers():
    x = np.linspace(0, 1, 3000)
    host = Host(actions.start(Dataset(x, np.sin(x * x)), {"question": "Why?"}))
    host.send("click", does="show share")
    check_markup(host)
    assert host.text("panel-for-students") == "Save for students"
    settings = links.reopen(export(host.session, "exercise").text).settings
    assert (settings.hiding, settings.test, settings.question) == (True, "sealed", "Why?")


def test_with_no_page_to_open_share_waits_for_a_site():
    host = Host(actions.start("sine10", {"question": "Why?"}))
    host.send("click", does="show share")
    host.settle()
    assert "#v=" not in host.text("drawer")
    assert "your copy" not in host.text("drawer")
    host.send("change", name="site", value="https://example.org/lab")
    host.settle()
    assert host.text("link").startswith("https://example.org/lab/#v=")
    assert host.text("students-link").startswith("https://example.org/lab/#v=")


@pytest.mark.parametrize("name", [*monkey.AWKWARD, "nothing"])
def test_every_panel_copes_with_awkward_data(name):
    dataset = monkey.AWKWARD.get(name, actions.NO_POINTS)
    for view in VIEWS.words:
        session = Session(
            actions.start(dataset, {"view": view, "order": "7", "compare": "on", "average": "on"})
        )
        commands.enter(session, "predict", "2")
        everything = (*PANELS.words, "notices", "estimate", "prediction")
        shown = screen(
            session,
            everything if view == "resample" else ("plot", "verdict", "readouts", "notices", "estimate"),
        )
        assert NOT_A_NUMBER.findall(shown) == []
        json.dumps(results(session.analysis()), allow_nan=False)


@pytest.mark.parametrize("seed", range(30))
def test_inputs_of_wildly_different_sizes(seed):
    rng = random.Random(seed)
    x = [rng.choice([0, 1e-300, 3e-300, 1e-160, 1e-30, 1e30, 1e300, -1e300, rng.random()]) for _ in range(9)]
    t = [rng.choice([0, 1e-300, 1e30, -1e99, rng.random(), rng.random()]) for _ in range(9)]
    state = actions.start(
        "sine10" if seed % 2 else actions.NO_POINTS, {"view": VIEWS.words[seed // 2 % len(VIEWS.words)]}
    )
    for point in zip(x[: rng.randint(3, 9)], t, strict=False):
        state = edits.add(state, *point)
    session = Session(actions.change(state, order=rng.randrange(13)))
    commands.enter(session, "predict", "0.5")
    assert not NOT_A_NUMBER.search(screen(session) + screen(session, ("estimate", "prediction")))
    found = results(session.analysis())
    trained = np.delete(np.array(found["fitted"], dtype=float), found["validation_points"])
    assert len(trained) >= 2
    assert np.isfinite(trained).all()
