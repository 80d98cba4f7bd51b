"""The files that a lab can write, besides figures."""

from collections.abc import Callable
from typing import NamedTuple

from ..dataset import Dataset, InputError
from ..files import writers
from ..work import Work
from . import links, penalised, tables, views
from .analysis import Analysis
from .views.exercise import HIDDEN

_SCRIPT = """\
# {model}, fitted to {points}. This model needs the overfitlab package.
{preface}from overfitlab.api import Lab

lab = Lab.read({saved!a}, "lab.json"{consent})


def predict(inputs):
    return lab.predict(inputs).value


# At each point, with None where it is sealed.
predictions = predict(lab.state.points.x).tolist()
fitted = [value if is_visible else None for value, is_visible in zip(predictions, lab.state.visible)]
print(lab)
"""
# The code must not be on the first two lines, where a comment can name the file's encoding.
_ASKING = """\
# The model is the code below. Outside the page it has no sandbox, so it runs only with --run-code.
#
{}import sys

"""


class Export(NamedTuple):
    file_name: str
    media_type: str
    write: Callable[[Analysis], str]


def _script(analysis: Analysis) -> str:
    if analysis.is_polynomial:
        dataset = analysis.memo(Dataset, *analysis.training, analysis.state.about)
        script = analysis.memo(_write_numpy_script, dataset, analysis)
        caption = views.caption(analysis).replace("λ", "lambda").replace("−", "-")  # The script is ASCII.
        return f"# {caption}.\n{script}"
    state, settings = analysis.state, analysis.settings
    if analysis.has_prior and (settings.view == "regularise" or penalised.method(analysis)):
        state = state._replace(settings=settings._replace(view="regularise", method=settings.penaliser))
    elif not analysis.validation:
        state = state._replace(settings=settings._replace(view="fit"))
    asks = {"preface": "", "consent": ""}
    if state.settings.is_code and (code := state.settings.code) is not None:
        # Escaped, so that no character in it can end the comment.
        lines = "".join(f"#   {line.encode('unicode_escape').decode()}\n" for line in code.splitlines())
        asks = {"preface": _ASKING.format(lines), "consent": ', run_code="--run-code" in sys.argv'}
    title = analysis.family.model.title
    return _SCRIPT.format(model=title, points=analysis.fitted_on, saved=links.saved(state), **asks)


def _write_numpy_script(dataset: Dataset, analysis: Analysis) -> Work[str]:
    return writers.numpy_script(dataset, analysis.index, views.curve_of(analysis).series)


def _of_points(write: Callable[[Analysis], str]) -> Callable[[Analysis], str]:
    def checked(analysis: Analysis) -> str:
        if analysis.settings.hiding:
            raise InputError(f"{HIDDEN}: until then, only the lab itself can be saved.")
        if not analysis.count:
            raise InputError("There are no points to export.")
        return write(analysis)

    return checked


EXPORTS = {
    "points": Export(
        "points.csv", "text/csv", _of_points(lambda analysis: tables.points_table(analysis, False))
    ),
    "fits": Export("fits.csv", "text/csv", _of_points(lambda analysis: tables.points_table(analysis, True))),
    "orders": Export("orders.csv", "text/csv", _of_points(tables.orders_table)),
    "weights": Export("weights.csv", "text/csv", _of_points(tables.weights_table)),
    "weight-table": Export("weight-table.csv", "text/csv", _of_points(tables.levels_weights_table)),
    "compare": Export("compare.csv", "text/csv", _of_points(tables.comparison_table)),
    "script": Export("fit.py", "text/x-python", _of_points(_script)),
    "lab": Export("lab.json", "application/json", lambda analysis: links.saved(analysis.state)),
}
