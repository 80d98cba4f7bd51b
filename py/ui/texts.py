"""The panels that are words and numbers, not figures."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..formatting import DASH, number, raised, with_minus
from ..lab import bayesian, criteria, penalised, views
from ..lab.analysis import Analysis
from ..lab.views import caveats, fit, quoted, validate
from ..lab.views.view import Readout
from . import editor, exercise, ranking, sharing, takeaways, weight_table
from .inputs import button, table
from .layout import layout_of
from .nodes import Node, node
from .session import Session

type Content = tuple[Node, ...]

DESIGN_ROWS = 12
_BEST: dict[str, str | bool] = {"class": "best"}


class Text(NamedTuple):
    write: Callable[[Session], Content]
    tab: str = ""
    title: str = ""
    """Only a table has one, and scrolls under it."""
    slow: bool = False
    """Whether it waits for a gesture to end."""
    empty: str | None = "No points yet"
    """What it says in a lab with no points, or None if it is written even then."""


def write(name: str, session: Session) -> Content:
    text = TEXTS[name]
    if text.empty is not None and not session.analysis().count:
        return (node("p", text.empty, class_="aside"),)
    if text.empty is not None and (obstacle := session.analysis().obstacle):
        waiting = node("p", obstacle if text.empty else "", class_="aside")
        return (node("div", class_="numbers"), waiting) if name == "verdict" else (waiting,)
    return text.write(session)


def precisions(session: Session) -> tuple[float | None, float | None]:
    """The α and β that are in use, for the sliders that show them."""
    analysis = session.analysis()
    if analysis.obstacle:
        return None, None
    if analysis.count and views.view_of(analysis).name == "regularise":
        posterior = bayesian.posterior(analysis)
        alpha, beta = (
            v if 0 < v < np.inf else None for v in (posterior.prior_precision, posterior.noise_precision)
        )
        return alpha, beta
    if analysis.count and "noise-precision" in layout_of(session).controls:
        return None, fit.noise_precision(analysis)
    return None, None


def ln_lambda(session: Session) -> float | None:
    """The penalty that is in use while the user has set none, for the slider that shows it."""
    analysis = session.analysis()
    if analysis.settings.ln_lambda is not None:
        return None
    shown = analysis.count and analysis.has_prior and "ln-lambda" in layout_of(session).controls
    return penalised.ln_lambda(analysis) if shown else None


def _notices(session: Session) -> Content:
    text = Node("p", {}, " ".join(views.notices(session.analysis())))
    offer = None if session.drawer else sharing.offer_to_save(session) or _offer_forward_folds(session)
    return (offer, text) if offer else (text,)


def _offer_forward_folds(session: Session) -> Node | None:
    analysis = session.analysis()
    if not analysis.count or analysis.settings.hiding or not caveats.find_autocorrelation(analysis):
        return None
    parts = [
        node("span", "Is this a time series?"),
        button("Use forward folds", "set cv-scheme forward", id="forward"),
    ]
    return node("p", parts, id="offer-forward", class_="offer")


def _verdict(session: Session) -> Content:
    analysis = session.analysis()
    view = views.view_of(analysis)
    finding, reason = view.verdict(analysis)
    sentence = Node("p", {}, (Node("b", {}, f"{finding}: "), Node("span", {}, reason)))
    return Node("div", {"class": "numbers"}, _cells(view.headline(analysis))), sentence


def _numbers(session: Session) -> Content:
    analysis = session.analysis()
    if analysis.settings.numbers:
        return _cells(quoted.chosen(analysis))
    view = views.view_of(analysis)
    return _cells(
        fit.numbers(analysis) if view.name == "fit" and analysis.is_polynomial else view.headline(analysis)
    )


def _readouts(session: Session) -> Content:
    """Where the verdict is not on show, its numbers lead these."""
    analysis = session.analysis()
    view = views.view_of(analysis)
    headline = [] if "verdict" in layout_of(session).panels else view.headline(analysis)
    return _cells(dict.fromkeys(headline + view.readouts(analysis)))


def _cells(readouts: Iterable[Readout]) -> Content:
    return tuple(map(_cell, readouts))


@lru_cache(maxsize=32)
def _cell(readout: Readout) -> Node:
    name, value, remark, explanation = readout
    parts = Node("span", {}, name), Node("b", {}, value), Node("small", {}, remark)
    style = "readout absent" if value == DASH else "readout"
    return Node("div", {"class": style, "title": explanation, "tabindex": "0"}, parts)


def _scores(session: Session) -> Content:
    analysis = session.analysis()
    information, doubtful = criteria.information(analysis), criteria.doubtful(analysis)
    titles = criteria.TITLES | {"validation": criteria.format_validation_set(analysis)}
    found = information | criteria.errors(analysis)
    picks = [
        (titles[name], _pick(analysis, found[name].best) + " (too few points to trust)" * (name in doubtful))
        for name in criteria.TITLES
        if name in found and name != "training"
    ]
    summary = (
        table(("Criterion", "Picks"), picks, "What each criterion picks"),
        node("p", " ".join(validate.about_scores(analysis)), class_="aside"),
    )
    if not information:
        return summary
    rows: list[Sequence[str | Node]] = [
        (
            analysis.level_text(n),
            *(_score(scores.item(n), n == best) for scores, best in information.values()),
        )
        for n in range(len(analysis.family.knob.values))
    ]
    header = analysis.family.knob.label, *map(titles.__getitem__, information)
    return *summary, table(header, rows, "AICc, AIC and BIC")


def _pick(analysis: Analysis, index: int | None) -> str:
    return f"{DASH} too few points" if index is None else analysis.level_name(index)


def _score(value: float, best: bool) -> Node:
    text = f"{DASH} N too small" if value != value else "exact fit" if value == -np.inf else number(value)
    return Node("td", _BEST if best else {}, text)


def _design(session: Session) -> Content:
    analysis = session.analysis()
    if not analysis.is_polynomial:
        return (node("p", "This table is for polynomials.", class_="aside"),)
    x, t = (column[:DESIGN_ROWS] for column in analysis.training)
    cells = np.column_stack([np.vander(x, analysis.index + 1, increasing=True), t]).tolist()
    rows = [
        [str(n), *(with_minus(f"{value:.3f}") if abs(value) < 10 else number(value) for value in row)]
        for n, row in enumerate(cells, 1)
    ]
    header = ["n", *(f"x{raised(power)}" for power in range(analysis.index + 1)), "t"]
    return (table(header, rows, TEXTS["design"].title),)


TEXTS = {
    "exercise": Text(exercise.panel, "Question", empty=None),
    "for-students": Text(exercise.students_link, slow=True, empty=None),
    "code": Text(editor.output, "Code", slow=True, empty=None),
    "verdict": Text(_verdict, empty="There are no points to fit yet."),
    "numbers": Text(_numbers),
    "readouts": Text(_readouts, "Details"),
    "notices": Text(_notices, empty=None),
    "scores": Text(_scores, "Picks", "What each criterion picks"),
    "weight-table": Text(weight_table.write, "Table", weight_table.TITLE),
    "ranking": Text(ranking.ranking, "Models", ranking.TITLE),
    "design": Text(_design, "Design", "The design matrix Φ"),
    "equation": Text(takeaways.short_equation, slow=True, empty=""),
    "estimate": Text(takeaways.estimate, slow=True, empty=""),
    "prediction": Text(takeaways.prediction, slow=True, empty=""),
    "links": Text(sharing.links_and_snippets, slow=True, empty=None),
}
SLOW = frozenset(name for name, text in TEXTS.items() if text.slow)
