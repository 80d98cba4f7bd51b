"""The table of the `compare` view."""

from collections.abc import Sequence

from ..figures.by_level import choice_of
from ..formatting import number
from ..lab import comparison
from ..lab.analysis import Analysis
from ..lab.comparison import Entry
from ..lab.kinds import written
from .inputs import button, table
from .nodes import Node, node
from .session import Session

TITLE = "Each model at its best level"


def ranking(session: Session) -> tuple[Node, ...]:
    analysis = session.analysis()
    found, tested = comparison.compare(analysis), analysis.test is not None
    header = (
        "Model",
        "Level",
        f"{len(analysis.folds or range(analysis.settings.folds)):,}-fold",
        "Test" if tested else "± SE",
    )
    rows: list[Sequence[str | Node]] = [
        (
            _button(entry, analysis),
            entry.level_name,
            Node("td", {"class": "best"} if entry is found.winner else {}, number(entry.error)),
            number(comparison.test_mse(analysis, entry) if tested else entry.standard_error),
        )
        for entry in found.entries
    ]
    rows += [(model.name, node("td", reason, colspan=3, class_="aside")) for model, reason in found.absent]
    return (table(header, rows, TITLE),)


def adopt(session: Session, choice: str) -> None:
    """Choose a model of the table at its best level, which is given as `model knob level`."""
    name, knob, level = choice.rsplit(" ", 2)
    model = {} if name == session.state.settings.chosen_model.name else {"model": name}
    session.configure(model | {knob: level})


def _button(entry: Entry, analysis: Analysis) -> Node:
    name, knob, level = entry.model.name, entry.model.knob.name, written(entry.level)
    if entry.model is analysis.family.model:  # A supplied family's knob is no setting.
        ((knob, level),) = choice_of(analysis, entry.best).items()
    return button(name, f"adopt {name} {knob} {level}", id=f"adopt-{name}")
