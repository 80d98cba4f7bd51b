"""Opening files without a browser."""

import pytest

from overfitlab.api import Lab
from overfitlab.dataset import InputError
from overfitlab.files.choices import Choices
from overfitlab.lab import actions
from overfitlab.ui import attributes, opening, takeaways
from overfitlab.ui.app import App
from overfitlab.ui.markup import shell
from overfitlab.ui.nodes import html
from overfitlab.ui.session import File, Session
from overfitlab.work import finish

THREE = "a,b,c\n1,2,5\n2,4,6\n3,7,9\n"


def send(app, kind, **event):
    app.handle({"type": kind, **event})
    while "opening" in app.stage.scheduler.jobs:
        app.handle({"type": "tick"})
    return app.session.state.points.t.tolist()


@pytest.fixture
def app():
    app = App(Session(actions.start("sine10")))
    app.start()
    return app


def test_a_clean_file_loads_at_once_with_its_reading_shown(app):
    assert send(app, "open", content="<b>,y\n1,2\n2,NA\n3,5") == [2, 5]
    page = html(shell(app.session))
    assert "Left out: 1 row with a missing value" in page and "<b>,y" not in page and "&lt;b" in page
    assert app.session.state.settings.locked


def test_columns_wait_to_be_accepted_and_then_change_at_once(app):
    before = send(app, "open", content=THREE)
    assert len(before) == 10
    assert send(app, "change", name="t-column", value="2") == before
    assert send(app, "click", does="columns") == [5, 6, 9]
    send(app, "click", does="show open")
    assert send(app, "change", name="t-column", value="1") == [2, 4, 7]
    assert send(app, "click", does="undo") == [5, 6, 9]


def test_a_correction_that_fails_leaves_the_points(app):
    send(app, "open", content="10,20\n1,2\n3,4")
    for value in "9", "many":
        assert send(app, "change", name="read-header-row", value=value) == [20, 2, 4]
        assert html(shell(app.session)).count('role="alert"') == 1
    assert send(app, "change", name="read-header-row", value="1") == [2, 4]


def test_closing_the_reading_keeps_edits_but_opening_again_does_not(app):
    send(app, "open", content="1,2\n3,4\n5,7")
    send(app, "change", name="editable", value="on")
    send(app, "click", does="delete 0")
    assert send(app, "click", does="columns") == [4, 7]
    assert send(app, "open", content="1,2\n3,4\n5,7") == [2, 4, 7]


def test_python_takes_the_same_choices_and_reports_the_reading():
    text = "Log\nday;v\n1/2/2024;5\n2/2/2024;-1\n3/2/2024;8\n"
    with pytest.raises(InputError, match="Choose the date order with --date-order"):
        Lab.read(text, "log")
    report = Lab.read(text, "log", date_order="dmy", missing=-1, order=1).report()
    assert "Read 2 points from “day” and “v”, rows 3 to 5, with the titles in row 2." in report
    assert "Left out: 1 row above the table, 1 row with a missing value." in report


def test_an_equation_is_shown_whole_or_left_to_export():
    def shown(order):
        state = actions.change(actions.start("nile"), max_order=25, order=order)
        return html(*takeaways.short_equation(Session(state)))

    assert "⁶" in shown(6)
    assert takeaways.TOO_LONG in shown(20) and "y =" not in shown(20)


def test_an_answer_is_kept_as_it_is_typed_and_undone_as_one_step(app):
    for text in ("N", "No", "No "):
        send(app, "input", name="answer", value=text, slider=False)
        assert app.session.state.settings.answer == text
    send(app, "change", name="answer", value="No ")
    assert len(app.session.history.past) == 1


@pytest.mark.parametrize("text", ["42", "1,2", "Room 12\nFloor 3"])
def test_a_stray_paste_waits_for_confirmation(app, text):
    assert len(send(app, "open", content=text)) == 10
    assert "has not been replaced" in html(shell(app.session))
    assert len(send(app, "click", does="columns")) == text.count("\n") + 1


LOG = "a,b\n" + "".join(f"{k},{k * k}\n" for k in range(1, 21))


def test_a_correction_reports_discarded_edits_and_keeps_the_seal(app):
    send(app, "open", content=LOG)
    send(app, "change", name="editable", value="on")
    send(app, "click", does="delete 0")
    send(app, "click", does="set test sealed")
    before = app.session.state
    assert len(send(app, "change", name="read-missing", value="400; 361")) == 18
    assert "your edits were discarded" in app.session.problem and "sealed again" in app.session.problem
    assert app.session.state.settings.test == "sealed" and app.session.state.points.sealed.any()
    send(app, "click", does="undo")
    assert app.session.state is before


def test_a_correction_that_changes_no_point_keeps_edits_and_sets(app):
    send(app, "open", name="log.csv", content=LOG.replace("b", "Масса").encode("cp1251"))
    send(app, "change", name="editable", value="on")
    send(app, "click", does="delete 0")
    send(app, "click", does="set test sealed")
    points = app.session.state.points
    send(app, "change", name="read-encoding", value="cp1251")
    assert app.session.state.about.t_title == "Масса"
    assert app.session.state.points is points and not app.session.problem


def test_sealed_rows_stay_hidden_while_a_correction_fails(app):
    send(app, "open", content=LOG)
    send(app, "click", does="set test sealed")
    send(app, "change", name="read-where", value="c=1")
    assert 'id="preview"' not in html(shell(app.session))


def test_a_correction_reports_that_a_revealed_test_set_is_gone(app):
    send(app, "open", content=LOG)
    send(app, "click", does="set test sealed")
    send(app, "click", does="set test revealed")
    send(app, "change", name="read-missing", value="400")
    assert "revealed test set" in app.session.problem


@pytest.mark.parametrize(
    ("points", "count"),
    [
        ("1,5.5; 2,6; 3,7; 4,-200; 5,-200", 5),
        ("2000,2010; 3000,3020; 5000,5010; 6000,6030", 4),
        ("1\t1.234;2\t;3\t2.345", 2),
    ],
)
def test_an_element_answers_its_own_question_with_a_notice(points, count):
    state = attributes.state_of({"points": points})
    assert len(state.points.x) == count and "It was read with" in state.about.notices[0]


def test_choices_stored_by_an_earlier_release_still_apply():
    stored = dict.fromkeys(["sheet", "header_row", "series", "decimal", "date_order", "encoding"]) | {
        "missing": "4"
    }
    file = finish(opening.read(File("log.csv", LOG, "a", "b", Choices(**stored), accepted=True)))
    assert len(file.reading.dataset.x) == 18
