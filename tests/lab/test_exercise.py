"""An exercise hides its answers, records a choice, and comes back as a row of a table."""

import csv
import io
import json
from xml.etree.ElementTree import tostring

import numpy as np
import pytest

from overfitlab.api import Lab
from overfitlab.cli.main import main
from overfitlab.dataset import Dataset, InputError
from overfitlab.figures import panels
from overfitlab.lab import actions, exercise, links
from overfitlab.lab.analysis import Analysis
from overfitlab.lab.exports import EXPORTS
from overfitlab.lab.settings import CONTROLS, PANELS, VIEWS
from overfitlab.lab.views.exercise import HIDDEN
from overfitlab.lab.views.exercise import PANELS as SHOWN
from overfitlab.models import MODELS
from overfitlab.ui.describe import summary
from tests.ui.test_frames import Host

EVERYTHING = {
    "panels": " ".join(PANELS.words),
    "controls": " ".join(CONTROLS.words),
    "new-points": "on",
    "blind": "on",
}


def committed(state, **values):
    return exercise.commit(Analysis(actions.change(state, **values)))


@pytest.mark.parametrize(
    "fields", [*({"view": view} for view in VIEWS.words), *({"model": model} for model in MODELS)], ids=str
)
def test_nothing_on_show_depends_on_the_true_function(fields):
    state = actions.start("sine10", EVERYTHING | fields)
    dataset = state.source.dataset
    other = Dataset(dataset.x, dataset.t, actions.start("cubic201").about)
    hosts = Host(state), Host(state._replace(source=type(state.source)("sine10", other)))
    assert hosts[0].shown() == hosts[1].shown()
    assert summary(hosts[0].session) == summary(hosts[1].session)
    assert Lab(hosts[0].session.state).results() == Lab(hosts[1].session.state).results()


@pytest.mark.parametrize("data", ["sine10", "auto_mpg"])
def test_no_pick_or_verdict_is_given_in_words(data):
    host = Host(actions.start(data, EVERYTHING | {"test": "revealed"}))
    lab = Lab(host.session.state)
    said = tostring(host.root, "unicode", method="text") + summary(host.session) + str(lab) + lab.svg()
    for giveaway in [
        "recommend",
        "good fit",
        "underfitting",
        "inconclusive",
        "overfitting",
        "true function",
        "leave-one-out",
    ]:
        assert giveaway not in said.lower()
    assert set(lab.results()["best"].values()) == {None}
    assert lab.state.settings.test == "sealed"
    assert all(HIDDEN in lab.svg(name) for name in panels.PANELS.keys() - SHOWN)
    for what in EXPORTS.keys() - {"lab"}:
        with pytest.raises(InputError, match=HIDDEN):
            lab.export(what)


def test_a_student_answers_commits_and_explores_without_changing_the_record():
    host = Host(exercise.for_students(links.follow("data=sine10&question=Which <b>order</b>?"), True))
    assert "Which <b>order</b>?" in host.text("asked")
    host.send("change", name="order", value="7")
    host.send("change", name="answer", value="Seven.\nIt bends.")
    host.send("click", does="commit")
    host.send("click", does="undo")
    host.settle()
    assert "Overfitting" in host.text("panel-verdict")
    host.send("change", name="order", value="3")
    row = Lab.preset("sine10").results()["orders"][7]
    assert Lab.from_link(Lab(host.session.state).link()).results()["exercise"] == {
        "question": "Which <b>order</b>?",
        "answer": "Seven.\nIt bends.",
        "choice": "order 7",
        "training_error": row["training_mse"],
        "test_error": row["true_mse"],
    }
    with pytest.raises(InputError, match="already"):
        exercise.commit(host.session.analysis())


def test_without_a_true_function_a_sealed_set_gives_the_test_error():
    state = committed(exercise.for_students(actions.start("auto_mpg", view="validate"), True), order=2)
    x, t, sealed = state.points.x, state.points.t, state.points.sealed
    errors = np.polyval(np.polyfit(x[~sealed], t[~sealed], 2), x[sealed]) - t[sealed]
    assert state.settings.choice_test_error == pytest.approx(np.mean(errors**2))


def test_mark_gives_every_line_a_row(tmp_path, capsys):
    set_ = exercise.for_students(actions.start("sine10", question="Why?"), True)
    answer = '=HYPERLINK("x"), naïve\n第二行'
    link = Lab(committed(set_, order=9, answer=answer)).link()
    lines = [
        f"Ada,https://example.org/lab/{link}",
        "",
        Lab(set_).link(),
        '"@Bob","https://example.org/#v=2&order=99"',
        "Cy forgot",
        "#v=2&data=own&packed=AAAA",
    ]
    (tmp_path / "links.txt").write_text("\r\n".join(lines), encoding="utf-8-sig", newline="")
    assert main(["mark", str(tmp_path / "links.txt")]) == 0
    ada, waiting, bob, cy, damaged = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert (ada["label"], ada["answer"], ada["choice"], ada["problem"]) == (
        "Ada",
        f"'{answer}",
        "order 9",
        "",
    )
    assert float(ada["test_error"]) == Lab.preset("sine10").results()["orders"][9]["true_mse"]
    assert (waiting["line"], waiting["problem"]) == ("3", "No choice was committed.")
    assert (bob["label"], "“order”" in bob["problem"]) == ("'@Bob", True)
    assert (cy["label"], "no link" in cy["problem"]) == ("Cy forgot", True)
    assert "cannot be opened" in damaged["problem"]


def test_fit_reads_a_link(capsys):
    lab = Lab.of([0, 1, 2, 3], [1, 3, 5, 8], order=1, question="Why?", blind=True)
    assert main(["fit", f"https://example.org/{lab.link()}"]) == 0
    assert HIDDEN in capsys.readouterr().out
    assert main(["fit", lab.link(), "--blind", "off", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["weights"] == pytest.approx([0.8, 2.3])


def test_marking_takes_a_bare_hash_and_explains_an_address_that_holds_no_points(tmp_path, capsys):
    lines = ["v=2&choice=order+3", 'Ann,"https://example.org/#v=2&choice=order+2",late', "#stored=abc"]
    (tmp_path / "links.txt").write_text("\n".join(lines))
    assert main(["mark", str(tmp_path / "links.txt")]) == 0
    bare, quoted, stored = csv.DictReader(capsys.readouterr().out.splitlines())
    assert (bare["choice"], quoted["choice"], quoted["label"]) == ("order 3", "order 2", "Ann late")
    assert "only in the browser that made it" in stored["problem"]
