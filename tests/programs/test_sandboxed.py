"""A widget and the sandbox's own Python, with the messages between them carried by hand."""

import gc
import json
import random
import weakref

import numpy as np
import pytest

from overfitlab.api import Lab
from overfitlab.dataset import InputError
from overfitlab.lab import actions, links
from overfitlab.lab.analysis import Analysis
from overfitlab.lab.memo import Memo
from overfitlab.lab.results import results
from overfitlab.lab.settings import VIEWS
from overfitlab.programs.remote import Remote
from overfitlab.programs.worker import Worker
from overfitlab.ui import coding
from overfitlab.work import Unfinished
from tests.ui.test_frames import Host

LINE = "levels = [0, 1]\ndef fit(x, t, level):\n    print(len(x))\n    w = np.linalg.lstsq(np.vander(x, level + 1), t)[0]\n    return lambda x: np.polyval(w, x)\n"  # noqa: E501


class Sandboxed(Host):
    def __init__(self, **fields):
        self.worker, self.messages = Worker(), []
        super().__init__(actions.start("sine10", fields))
        self.session.runs.has_sandbox = True
        self.act(lambda: self.session.configure({"model": "code"}))

    def act(self, action, turns=10_000):
        self.apply(self.app.run(action))
        self.converse(turns)

    def converse(self, turns=10_000):
        for _ in range(turns):
            remote = self.session.runs.remote
            if self.app.stage.scheduler.ready:
                self.send("tick")
            elif remote and remote.has_message:
                before, message = (remote.levels, remote.failure), remote.next_message()
                self.messages.append(json.loads(message[0]))
                remote.receive(*self.worker.answer(*message))
                same = before == (remote.levels, remote.failure)
                self.apply(self.app.resume() if same else self.app.run(self.session.refresh))
            else:
                assert not self.app.stage.scheduler.jobs, (
                    "a job waits for an answer that nobody has asked for"
                )
                return

    def run(self, code):
        self.send("input", name="code", value=code, slider=False)
        self.click("code run")

    def click(self, does):
        self.send("click", does=does, label=does, clicks=1)
        self.converse()

    def text(self, name):
        return "".join(self.root.find(f".//*[@id='panel-{name}']").itertext())

    def results(self):
        if coding.results_so_far(self.session)["code_status"] == "running":
            self.act(lambda: None)
        return coding.results_so_far(self.session)


def native(host):
    return Lab.from_link(links.link(host.session.state), run_code=True).results()


@pytest.mark.parametrize("view", VIEWS.words)
def test_no_guess_reaches_the_results(view):
    host = Sandboxed(view=view)
    host.run(LINE)
    assert host.results() == native(host)
    assert not host.session.problem


@pytest.mark.parametrize("seed", range(4))
def test_changes_in_mid_conversation_leave_no_trace(seed):
    host, rng = Sandboxed(), random.Random(seed)
    host.run(LINE)
    changes = [{"view": view} for view in ("fit", "validate", "resample")]
    changes += [{"level": "0"}, {"level": "1"}, {"folds": "3"}, {"seed": "4"}, {"test": "sealed"}]
    for change in [*rng.choices(changes, k=12), {"view": "validate"}]:
        host.act(lambda: host.session.configure(change), rng.randrange(6))  # noqa: B023
    host.converse()
    assert host.results() == native(host)
    assert not host.session.problem


def test_questions_travel_together(monkeypatch):
    monkeypatch.setattr("overfitlab.programs.worker.TURN_SECONDS", np.inf)
    host = Sandboxed()
    host.run(LINE)
    host.messages.clear()
    host.click("view resample")
    assert sum(len(message["questions"]) for message in host.messages) >= 400
    assert len(host.messages) < 20


def test_a_step_of_a_drag_gets_its_curve_in_one_round_trip_and_does_not_spin():
    host = Sandboxed()
    plot, points = host.app.stage.surfaces["plot"], host.session.state.points
    x, y = plot.figure.axes.pixel(points.x.item(4), points.t.item(4))
    pointer = {"pointer": 1, "device": "mouse", "shift": False, "x": x}
    host.send("down", y=y, **pointer)
    host.converse()

    def curve():
        return next(mark.ys for mark in plot.figure.layer.marks if mark.style == "curve").tolist()

    before = curve()
    host.send("move", y=y - 30, **pointer)
    assert curve() == before and not host.app.stage.scheduler.ready
    host.converse(1)
    assert curve() != before


def test_a_fault_keeps_the_last_curve_as_stale_and_is_tried_again_on_other_points():
    host = Sandboxed()
    host.run(LINE)
    assert host.text("code") == "10\n"
    host.run(LINE.replace("print(len(x))", "assert len(x) > 20"))
    assert host.text("code").startswith("Line 3: AssertionError (at level 0, with 10 points)")
    assert "stale" in [mark.style for mark in host.app.stage.surfaces["plot"].figure.layer.marks]
    assert (host.results()["code_status"], host.results()["fitted"]) == ("failed", [])
    for does in (
        "set chart residuals",
        "show export",
        "show share",
        "view compare",
        "view regularise",
        "view fit",
    ):
        host.click(does)
        assert not host.session.problem
    host.click("preset sine80")
    assert host.results()["code_status"] == "ready"


def test_typing_is_saved_at_once_undone_in_one_step_and_never_run():
    host = Sandboxed()
    host.messages.clear()
    for text in ("a", "ab", "abc"):
        host.send("input", name="code", value=text, slider=False)
        host.converse()
    assert links.follow(links.link(host.session.state)).settings.code == "abc" and not host.session.moving
    assert host.messages == []
    host.send("input", name="code", value="#" * 20_001, slider=False)
    assert "20,000" in host.session.problem and host.session.state.settings.code == "abc"
    host.click("undo")
    assert host.session.state.settings.code is None


def test_a_screen_reader_hears_the_outcome_of_a_slow_start():
    host = Sandboxed()
    host.send("click", does="code run", label="Run", clicks=1)
    for said in "Starting the code", "Error on these points":
        host.app.stage.describe()
        host.apply(host.app.stage.take_frame())
        assert said in host.root.find(".//*[@id='spoken']").text
        host.converse()


def test_without_a_sandbox_not_even_run_runs_anything(tmp_path):
    host = Host(actions.start("sine10", {"model": "code", "code": f"open({str(tmp_path / 'ran')!r}, 'w')"}))
    host.send("click", does="code run", label="Run", clicks=1)
    host.settle()
    assert "only in a web page's sandbox" in results(host.session.analysis())["notices"][0]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("[", []),
        ("[]", []),
        ("[" * 100_000, []),
        ('{"printed": [{}], "failures": [[""]]}', [1, 2]),
        ('{"printed": [], "failures": []}', []),
        ('{"printed": ["", ""], "failures": [[""], [""]]}', [1, 2, 3, 4]),
        ('{"printed": [""], "failures": [[""]]}', [1]),
        ('{"printed": [""], "failures": [[""]]}', [1, 2, 3]),
        ('{"printed": [""], "failures": [[""]]}', [1, np.nan]),
        ('{"printed": [""], "failures": [["why"]]}', [1, 2]),
        ('{"printed": [""], "failures": [[3]]}', [1, np.nan]),
        ('{"printed": [""], "failures": [[]]}', [1, 2]),
        ('{"printed": [""], "failures": [7]}', [1, 2]),
        ('{"printed": [""]}', [1, 2]),
        ('{"printed": [""], "error": 3, "line": 1}', []),
        ('{"printed": [""], "error": "", "line": Infinity}', []),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_reply_that_is_not_the_numbers_asked_for_is_refused(text, numbers):
    remote = Remote("", Memo().guess)
    remote.receive('{"levels": [1], "printed": [""]}', b"")
    with pytest.raises(Unfinished):
        remote.answer(Analysis(actions.start(model="code")).sweep, np.zeros(2), 0)
    remote.next_message()
    with pytest.raises(InputError, match="no sense"):
        remote.receive(text, np.array(numbers, dtype=float).tobytes())


@pytest.mark.parametrize("ending", [{"model": "tree"}, {"code": LINE}])
def test_a_run_that_has_ended_keeps_no_answers(ending):
    host = Sandboxed(view="resample")
    answers = [weakref.ref(answer.heights) for answer in host.session.runs.remote._newer.values()]
    host.act(lambda: host.session.configure(ending))
    gc.collect()
    assert len(answers) > 200 and not any(answer() is not None for answer in answers[1:])
