"""A lab's points, scores and weights as CSV."""

from itertools import zip_longest
from typing import Any

import numpy as np

from ..arrays import Floats
from ..core import BLOCK
from ..dataset import InputError
from ..files import cells, writers
from ..work import Work, pausable
from . import bayesian, comparison, criteria, curves, results, side_by_side, views
from .analysis import Analysis


def orders_table(analysis: Analysis) -> str:
    rows = [row | {"fitted_on": analysis.fitted_on} for row in results.orders(analysis)]
    key = analysis.family.model.knob.key
    for row in rows:
        row[key] = _to_cell(row[key])
    return writers.csv_text(list(rows[0]), [row.values() for row in rows])


def weights_table(analysis: Analysis) -> str:
    curve = views.curve_of(analysis)
    if curve.weights is None:
        raise _no_weights(analysis)
    basis, weights, errors = curve.weights()
    labels = views.caption(analysis), describe_inputs(analysis, basis)
    rows = [(f"w{j}", *pair, *labels) for j, pair in enumerate(zip(weights, errors, strict=True))]
    return writers.csv_text(["weight", "value", "standard error", "curve", "basis"], rows)


def describe_inputs(analysis: Analysis, text: str) -> str:
    """`text`, a formula or a basis in x, with what x counts if the inputs are dates or times."""
    time = analysis.state.about.time
    return f"{text}, where x is {cells.describe_time(time)}" if time else text


def comparison_table(analysis: Analysis) -> str:
    """The models from best to worst, then those that are absent."""
    analysis = analysis.refitted
    ranking: dict[str, Any] = comparison.as_results(analysis)
    header = ["model", "knob", "level", "kfold_mse", "kfold_standard_error", "true_mse", "test_mse", "reason"]
    labels = criteria.format_folds(analysis, analysis.folds), analysis.fitted_on
    rows = [row | {"level": _to_cell(row["level"])} for row in ranking["models"]] + ranking["absent"]
    return writers.csv_text(
        [*header, "folds", "fitted_on"], [(*map(row.get, header), *labels) for row in rows]
    )


def levels_weights_table(analysis: Analysis) -> str:
    """Several levels side by side, with no penalty."""
    if "weights" not in analysis.family.offers:
        raise _no_weights(analysis)
    columns = side_by_side.weights(analysis)
    rows = zip_longest(*(weights.tolist() for weights in columns.values()))
    header = ["weight", *map(analysis.level_name, columns)]
    bases = {analysis.sweep.describe_basis(index): analysis.level_name(index) for index in columns}
    basis = "; ".join(text if len(bases) == 1 else f"{name}: {text}" for text, name in bases.items())
    label = describe_inputs(analysis, basis)
    return writers.csv_text([*header, "basis"], [(f"w{j}", *row, label) for j, row in enumerate(rows)])


def points_table(analysis: Analysis, with_fits: bool) -> str:
    """The visible points. A sealed test set stays hidden here too."""
    return analysis.memo(_written, analysis, *analysis.memo(_fits, analysis).items() if with_fits else ())


def _to_cell(level: Any) -> float | str:
    """An estimator's levels can be anything."""
    return level if type(level) in (int, float) and np.isfinite(level) else str(level)


def _no_weights(analysis: Analysis) -> InputError:
    return InputError(f"The model “{analysis.family.model.name}” has no weights.")


def _fits(analysis: Analysis) -> dict[str, curves.Function]:
    view = views.view_of(analysis)
    columns = {"fitted": view.curve(analysis).at}
    if view.name == "regularise":
        posterior = bayesian.posterior(analysis)
        columns["ridge"] = bayesian.ridge_fit(analysis).predict
        columns["posterior mean"] = lambda x: posterior.predict(x).mean
        columns["curve SD"] = lambda x: posterior.predict(x).curve_sd
        columns["observation SD"] = lambda x: posterior.predict(x).observation_sd
    return columns


@pausable
def _written(analysis: Analysis, *fits: tuple[str, curves.Function]) -> Work[str]:
    about, points = analysis.state.about, analysis.state.points
    visible, parts = analysis.state.visible.nonzero()[0], []
    size = analysis.family.block if fits else BLOCK
    for start in range(0, len(visible), size):
        yield start / len(visible)
        block = visible[start : start + size]
        x, t = points.x[block], points.t[block]
        inputs = [cells.format_value(value, about.time) for value in x.tolist()] if about.time else x.tolist()
        header, columns = [about.x_title, about.t_title], [inputs, t.tolist()]
        if fits:
            validating = analysis.held_out is not None and analysis.held_out[block]
            sets = np.where(points.sealed[block], "test", np.where(validating, "validation", "training"))
            if analysis.unused is not None:
                sets = np.where(analysis.unused[block], "unused", sets)
            heights: dict[str, Floats] = {name: at(x) for name, at in fits}
            more = {"set": sets, "fitted": heights["fitted"], "residual": t - heights["fitted"]} | heights
            header += more
            columns += [values.tolist() for values in more.values()]
        text = writers.csv_text(header, zip(*columns, strict=True))
        parts.append(text.removeprefix(writers.csv_text(header, [])) if start else text)
    return "".join(parts)
