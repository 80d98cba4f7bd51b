"""The panel in which a user writes a model. static/editor.js puts CodeMirror in the text area's place."""

from ..figures.sketch import grid
from ..lab.settings import CODE
from ..models.code import Fits
from ..programs.runs import NOT_RUN
from ..programs.starters import STARTERS
from .coding import text_of
from .inputs import button, group, select
from .nodes import Node, node
from .session import Session

LABEL = "Your model, in Python. To leave the editor, press Escape and then Tab."
ADVICE = (
    "fit returns a function of x. np is numpy, and a list called levels sets the slider. Ctrl+Enter runs."
)
UNREAD = "Not run yet. Read it, then press Run. It cannot reach this page, your files or the network."


def box(session: Session) -> Node:
    text = text_of(session.state)
    chosen = next((name for name, starter in STARTERS.items() if starter.source == text), "own")
    titles = {name: starter.title for name, starter in STARTERS.items()}
    buttons = [
        button("Run", "code run", session.runs.has_sandbox, class_="primary"),
        button("Stop", "code stop", session.runs.allows(session.state.settings.code)),
        select("starter", "Start from", chosen, ({"own": "Starters…"} if chosen == "own" else {}) | titles),
    ]
    # HTML drops a text area's first line break, which would put the line numbers out.
    plain = node(
        "textarea",
        f" {text}" if text.startswith("\n") else text,
        id="code",
        name="code",
        maxlength=CODE.longest,
        aria_label="Your model, in Python",
        spellcheck="false",
        autocapitalize="off",
        autocorrect="off",
    )
    parts = [
        group("running", buttons),
        node("div", [plain, node("div", None, id="mirror")], id="editor"),
        node("div", None, id="panel-code", tabindex=0, role="group", aria_label="Output"),
    ]
    return node("div", parts, id="box-code", class_="panel")


def output(session: Session) -> tuple[Node, ...]:
    """Why there is no curve, and what the code printed: as it started, and as it fitted the drawn curve."""
    analysis, runs = session.analysis(), session.runs
    remote, failure = runs.remote, runs.failure(analysis.settings.code)
    said, printed = analysis.obstacle, remote.printed if remote else ""
    if failure:
        printed += failure.printed
    elif said == NOT_RUN:
        said = "Edited. Press Run, or Ctrl+Enter." if session.is_typing("code") else UNREAD
    elif remote and analysis.count and not said and isinstance(sweep := analysis.drawn.sweep, Fits):
        printed += remote.answer(sweep, grid(session.state.limits.x), analysis.index).printed
    message = node("p", said or ("" if printed else ADVICE), class_="failure" if failure else "aside")
    return message, node("pre", printed)
