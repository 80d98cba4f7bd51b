"""A lab's results as text for a terminal."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from ..files.cells import format_value
from ..formatting import DASH, counted
from . import comparison, criteria, curves, penalised, verdict, views
from .analysis import Analysis
from .criteria import TITLES
from .results import Results, best_places, results
from .tables import describe_inputs
from .views import validate

COLUMNS = {
    "error": "E(w)",
    "neg_log_likelihood": "-ln p",
    "training_mse": "train MSE",
    "validation_mse": "valid MSE",
    "kfold_mse": "k-fold MSE",
    "loo_mse": "LOO MSE",
    "cv_mse": "CV MSE",
    "true_mse": "true MSE",
    "test_mse": "test MSE",
    "aicc": "AICc",
    "aic": "AIC",
    "bic": "BIC",
    "log_evidence": "ln evidence",
    "norm": "‖w‖",
}
_COMPARED = ("kfold_mse", "kfold_standard_error", "true_mse", "test_mse")


@np.errstate(all="ignore")
def report(analysis: Analysis, inputs: Sequence[float] = (), read: str = "") -> str:
    """With a prediction at each of the `inputs`. `read` says what was read from a file."""
    found, about = results(analysis), analysis.state.about
    parts = [f"{about.name}: {counted(found['count'], 'point')}, {about.t_title} against {about.x_title}"]
    parts.append(_exercise(found["exercise"] or {}))
    if found["orders"]:
        parts += [_scores(analysis, found), _picks(analysis, found), _curve(analysis, found)]
        parts += ["\n".join(_prediction(analysis, x) for x in inputs), _others(analysis, found)]
        parts.append(_resampled(analysis, found["resample"]) if "resample" in found else "")
        parts.append(_compared(analysis, found) if "compare" in found else "")
        parts += _charts(analysis, found)
    notices = [notice for notice in found["notices"] if not any(notice in part for part in parts)]
    parts.append("\n".join(filter(None, [read, *notices])))
    # A file's own titles must not be able to command the terminal.
    return (
        "".join(c if c.isprintable() or c == "\n" else "?" for c in "\n\n".join(filter(None, parts))) + "\n"
    )


def _exercise(hand_in: Results) -> str:
    return "\n".join(
        f"{key.replace('_', ' ').capitalize()}: {value if isinstance(value, str) else _text(value)}"
        for key, value in hand_in.items()
        if value not in ("", None)
    )


def _knob(analysis: Analysis) -> str:
    return "M" if analysis.is_polynomial else analysis.family.knob.name


def _scores(analysis: Analysis, found: Results) -> str:
    rows = found["orders"]
    keys = [key for key in COLUMNS if any(row.get(key) is not None for row in rows)]
    name = criteria.format_folds(analysis, criteria.cross_validate(analysis)[1])
    if name != criteria.LEAVE_ONE_GROUP_OUT and "cv_mse" in keys:  # Any other has a column of its own.
        keys.remove("cv_mse")
    titles = COLUMNS | {"cv_mse": f"{name} MSE"}
    if (scheme := found["cv_scheme"]) != "shuffled":
        titles["kfold_mse"] = f"{scheme} MSE"
    table = _table(
        [_knob(analysis), *(titles[key] for key in keys), "diagnosis"],
        [
            [analysis.level_text(n), *(_text(row[key]) for key in keys), row["diagnosis"]]
            for n, row in enumerate(rows)
        ],
    )
    if not analysis.validation:
        return table
    return (
        f"{table}\nThe training, validation and true errors are of fits to {analysis.fitted_on}. "
        f"The other scores use all {analysis.count:,}."
    )


def _picks(analysis: Analysis, found: Results) -> str:
    titles = TITLES | {"kfold_one_se": "k-fold within 1 SE"}
    picks = [
        f"{titles[name]} {analysis.level_text(place)}" + " (too few points)" * (name in found["doubtful"])
        for name, place in best_places(analysis).items()
        if place is not None
    ]
    return f"{validate.recommended(analysis).text}\nBest {analysis.family.knob.name} by {', '.join(picks)}"


def _curve(analysis: Analysis, found: Results) -> str:
    curve = views.curve_of(analysis)
    lines = [found["curve"], verdict.describe_curve(analysis, curve).text]
    if curve.weights:
        basis, weights, errors = curve.weights()
        rows = [[f"w{j}", _text(weights[j], 15), _text(error, 6)] for j, error in enumerate(errors)]
        lines += [_table(["", "weight", "standard error"], rows), f"These are the weights of {basis}."]
    if curve.name == "least squares":
        lines.append(f"Residual SD {_text(found['residual_sd'], 6)}, R² {_text(found['r_squared'], 6)}")
    else:
        lines.append(f"R² {_text(curves.r_squared(curve, analysis), 6)}")
    if curve.equation:
        lines.append(describe_inputs(analysis, curve.equation().text))
    return "\n".join(lines)


def _others(analysis: Analysis, found: Results) -> str:
    lines = []
    if textbook := found["textbook"]:
        ridge, condition = _text(textbook["ridge"]), _text(textbook["condition"])
        lines.append(f"Textbook solver: ridge {ridge}, condition number {condition}")
    if bayes := found["bayes"]:
        alpha, beta = _text(bayes["prior_precision"]), _text(bayes["noise_precision"])
        at, freedom, best = map(found["ridge"].get, ("ln_lambda", "degrees_of_freedom", "best_ln_lambda"))
        method = criteria.format_folds(analysis, penalised.get_folds(analysis, uses_lasso=False))
        lines += [
            f"Bayesian fit ({bayes['basis']} basis): α {alpha}, β {beta}",
            f"Ridge at ln λ {_text(at)}: {_text(freedom)} effective weights; "
            f"{method} prefers ln λ {DASH if best is None else format(best, '.1f')}",
        ]
    if lasso := found["lasso"]:
        best = lasso["best_ln_lambda"]
        lines.append(
            f"Lasso at ln λ {_text(lasso['ln_lambda'])}: {lasso['degrees_of_freedom']:.0f} weights in use; "
            f"cross-validation prefers ln λ {DASH if best is None else format(best, '.1f')}"
        )
    return "\n".join(lines)


def _charts(analysis: Analysis, found: Results) -> list[str]:
    """A table for each of the dearer charts that the results hold."""
    tables, knob = {}, analysis.family.model.knob
    if penalty := found.get("resample", {}).get("by_penalty"):
        tables["Bias and variance by penalty"] = {name: row for name, row in penalty.items() if row}
    if curve := found.get("learning_curve"):
        tables["Learning curve"] = {name: row for name, row in curve.items() if name != "folds"}
    if splits := found.get("splits"):
        seeds = {f"seed {seed}": row for seed, row in enumerate(splits, analysis.settings.seed)}
        tables["Validation MSE of random splits"] = {knob.name: analysis.family.knob.values} | seeds
    if levels := found.get("weight_table"):
        tables["Weights"] = {f"{knob.name} {level[knob.key]}": level["weights"] for level in levels}
    if steps := found.get("posterior_steps"):
        rows = [(s["points"], *s["mean"], *s["covariance"][0], s["covariance"][1][1]) for s in steps]
        names = ("points", "w0", "w1", "var w0", "cov", "var w1")
        tables["Posterior as points are added"] = dict(zip(names, zip(*rows, strict=True), strict=True))
    return [
        f"{title}\n" + _table(list(columns), list(zip_longest(*map(_cells, columns.values()), fillvalue="")))
        for title, columns in tables.items()
    ]


def _cells(values: Sequence[object]) -> list[str]:
    return [_text(value) if isinstance(value, float | None) else str(value) for value in values]


def _resampled(analysis: Analysis, found: Results) -> str:
    picks, bias = found["picks"] or {}, found["bias_squared"]
    titles = TITLES | {"validation": f"{found['split']} split"}
    rows = [
        [
            analysis.level_text(n),
            _text(bias and bias[n]),
            _text(variance),
            *(str(row[n]) for row in picks.values()),
        ]
        for n, variance in enumerate(found["variance"])
    ]
    heading = f"Errors and picks over {found['datasets']} datasets of {found['sample_size']:,} points"
    heading += ", each with new inputs" if found["new_inputs"] else ""
    heading += f", by {found['penalty']} at ln λ {_text(found['ln_lambda'])}" if found["penalty"] else ""
    return (
        heading
        + "\n"
        + _table([_knob(analysis), "bias²", "variance", *(titles[name] for name in picks)], rows)
    )


def _compared(analysis: Analysis, found: Results) -> str:
    (entries, absent), rows = comparison.compare(analysis), found["compare"]["models"]
    titles = COLUMNS | {"kfold_standard_error": "SE"}
    keys = [key for key in _COMPARED if any(row[key] is not None for row in rows)]
    cells = [
        [entry.model.name, entry.level_name, *(_text(row[key]) for key in keys)]
        for entry, row in zip(entries, rows, strict=True)
    ]
    lines = [
        f"Each model at its best level, on the same {found['compare']['folds']:,} {found['cv_scheme']} folds",
        *([_table(["model", "level", *map(titles.get, keys, keys, strict=True)], cells)] if rows else []),
        *(f"{model.name}: {reason}" for model, reason in absent),
        found["verdict"],
    ]
    return "\n".join(lines)


def _prediction(analysis: Analysis, x: float) -> str:
    found = curves.predictions(views.curve_of(analysis), analysis, np.array(x)).single()
    interval = (
        "no interval"
        if found.low is None
        else f"95% interval {_text(found.low, 6)} to {_text(found.high, 6)}"
    )
    where = format_value(x, analysis.state.about.time)
    warning = "; this is extrapolation" if found.extrapolates else ""
    return f"Prediction {_text(found.value, 6)} at {where}, {interval}{warning}"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths, strict=True)) for row in (header, *rows))


def _text(value: float | None, digits: int = 4) -> str:
    return DASH if value is None or value != value else f"{value:.{digits}g}"
