"""The results object: everything that a lab has worked out, as plain data. docs/results.md lists the keys."""

import math
from typing import Any

import numpy as np

from ..programs.runs import STATUSES
from ..resampling import COUNTS
from ..ridge import Path, PenalisedFit
from . import bayesian, chart_data, comparison, criteria, curves, diagnoses, ensembles, penalised, views
from .analysis import Analysis
from .exercise import hand_in
from .views import validate
from .views.exercise import HIDDEN

type Results = dict[str, Any]


def results(analysis: Analysis) -> Results:
    with np.errstate(all="ignore"):
        found = described(analysis, analysis.obstacle)
        if analysis.count and not (analysis.settings.hiding or analysis.obstacle):
            found |= _fitted(analysis) | _chosen(analysis) | _regularised(analysis)
            found |= {"resample": _resampled(analysis)} if views.view_of(analysis).name == "resample" else {}
            if views.view_of(analysis).name == "compare":
                found["compare"] = comparison.as_results(analysis)
            found |= chart_data.named(analysis)
    if (family := analysis.settings.family) and not found[key := family.model.knob.key]:
        found[key] = analysis.settings.level  # An estimator's parameter may be called "weights".
    return {key: _plain(value) for key, value in found.items()}


def orders(analysis: Analysis) -> list[Results]:
    """One row of scores for each level."""
    count, mse, folded = len(analysis.training.x), criteria.training_mse(analysis), criteria.k_fold(analysis)
    found = criteria.errors(analysis) | criteria.information(analysis)
    scores = {name: criterion.scores for name, criterion in found.items()}
    likelihood, cross_validated = None, criteria.cross_validate(analysis)[0]
    if analysis.is_polynomial:
        likelihood = analysis.polynomials.neg_log_likelihood(analysis.settings.noise_precision)
    columns = {
        "error": mse * count / 2,
        "rms": np.sqrt(mse),
        "neg_log_likelihood": likelihood,
        "training_rss": mse * count,
        "validation_rss": scores["validation"] * len(analysis.validation.x) if analysis.validation else None,
        "loo_mse": scores.get("loo"),
        "kfold_mse": scores.get("kfold"),
        "kfold_standard_error": folded.standard_error if folded else None,
        "aic": scores.get("aic"),
        "bic": scores.get("bic"),
        "log_evidence": criteria.log_evidence(analysis),
        "probability": criteria.probabilities(analysis),
        "true_mse": scores.get("true"),
        "test_mse": scores.get("test"),
        "aicc": scores.get("aicc"),
        "training_mse": mse,
        "validation_mse": scores.get("validation"),
        "cv_mse": cross_validated.mean if cross_validated else None,
        "diagnosis": [each.diagnosis.finding.value for each in diagnoses.assess_levels(analysis)],
    }
    columns |= {"norm": analysis.sweep.norms} if "norm" in analysis.family.offers else {}
    lists = {name: _plain(values) for name, values in columns.items()}
    return [
        {analysis.family.model.knob.key: level} | {name: row and row[index] for name, row in lists.items()}
        for index, level in enumerate(analysis.family.knob.values)
    ]


def described(analysis: Analysis, obstacle: str) -> Results:
    """The keys that a lab has even with no points, or with an `obstacle` to fitting them."""
    about, model, settings = analysis.state.about, analysis.family.model, analysis.settings
    return {
        "count": len(analysis.state.points.x),
        "model": model.name,
        "knob": model.knob.name,
        model.knob.key: analysis.family.knob.values[analysis.index] if settings.is_code else settings.level,
        "x_title": about.x_title,
        "t_title": about.t_title,
        "time": about.time and {"unit": about.time.unit, "origin": about.time.origin},
        "weights": [],
        "fitted": [],
        "orders": [],
        "best": dict.fromkeys([*criteria.TITLES, "kfold_one_se"]),
        "exercise": hand_in(settings) if settings.is_exercise else None,
        "notices": [obstacle] if obstacle else _notices(analysis),
    } | ({"code_status": STATUSES.get(obstacle, "failed")} if settings.is_code else {})


def _notices(analysis: Analysis) -> list[str]:
    """The results hold every score, so they also carry what Validate would say about those."""
    if analysis.settings.hiding:
        return [*views.notices(analysis), f"{HIDDEN}: the scores. Set blind to off to see them now."]
    if views.view_of(analysis).name == "compare":  # There the test set judges the winner.
        return views.notices(analysis)
    about_scores = validate.about_test(analysis) + validate.about_scores(analysis) if analysis.count else []
    return list(dict.fromkeys(views.notices(analysis) + about_scores))


def _fitted(analysis: Analysis) -> Results:
    state, view = analysis.state, views.view_of(analysis)
    heights = curves.heights(curves.fitted(analysis).at, state.points.x, analysis.family.block)
    diagnosis, criterion = diagnoses.assess_curve(analysis, view.curve(analysis))
    found: Results = dict.fromkeys(["weights", "standard_errors", "residual_sd", "r_squared", "textbook"])
    if analysis.is_polynomial:
        solution = curves.solution(analysis)
        found |= vars(curves.estimate(analysis))
        found["textbook"] = {
            name: getattr(solution, name) for name in ("weights", "error", "ridge", "condition")
        }
        found["textbook"]["trustworthy"] = curves.solution_check(analysis).trustworthy
    else:
        found["weights"] = (
            analysis.sweep.weights(analysis.index) if "weights" in analysis.family.offers else None
        )
        found["r_squared"] = curves.r_squared(curves.fitted(analysis), analysis)
        found |= {"threshold": analysis.sweep.threshold} if "norm" in analysis.family.offers else {}
    return found | {
        "fitted": np.where(state.visible, heights, np.nan),
        "fitted_on": analysis.fitted_on,
        "curve": views.caption(analysis),
        "verdict": view.verdict(analysis).text,
        "diagnosis": diagnosis.finding.value,
        "diagnosis_source": criterion.source,
        "cv_scheme": analysis.splitter.scheme,
        "validation_points": [] if analysis.held_out is None else analysis.held_out.nonzero()[0],
        "test_points": state.points.sealed.nonzero()[0],
        "revealed_at": analysis.settings.revealed_at,
    }


def best_places(analysis: Analysis) -> dict[str, int | None]:
    """Where each criterion's pick stands among the levels."""
    found, folded = criteria.errors(analysis) | criteria.information(analysis), criteria.k_fold(analysis)
    best = {name: found[name].best if name in found else None for name in criteria.TITLES}
    return best | {"kfold_one_se": folded.one_standard_error if folded else None}


def _chosen(analysis: Analysis) -> Results:
    levels, recommended = analysis.family.knob.values, diagnoses.recommend_level(analysis)
    return {
        "orders": orders(analysis),
        "best": {name: None if at is None else levels[at] for name, at in best_places(analysis).items()},
        "doubtful": criteria.doubtful(analysis),
        "recommended": levels[recommended.level_index] if recommended else None,
        "recommended_by": recommended.rule if recommended else None,
    }


def _regularised(analysis: Analysis) -> Results:
    if not analysis.has_prior:
        return {"bayes": None, "ridge": None, "lasso": None}
    posterior, lasso = bayesian.posterior(analysis), None
    if penalised.is_lasso(analysis):
        at = penalised.ln_lambda(analysis)
        lasso = _penalised(analysis, at, penalised.fit(analysis), penalised.path(analysis))
    ridge_path = penalised.compute_path(analysis, uses_lasso=False)
    ridge = _penalised(analysis, bayesian.ln_lambda(analysis), bayesian.ridge_fit(analysis), ridge_path)
    ridge["path"]["loo_mse"] = bayesian.ridge_path(analysis).cv_mse
    return {
        "bayes": {
            **bayesian.basis(analysis),
            "centred": posterior.spectrum.centred,
            "prior_precision": posterior.prior_precision,
            "noise_precision": posterior.noise_precision,
            "weights": posterior.weights,
            "degrees_of_freedom": posterior.degrees_of_freedom,
        },
        "ridge": ridge,
        "lasso": lasso,
    }


def _penalised(analysis: Analysis, ln_lambda: float, fit: PenalisedFit, path: Path) -> Results:
    return {
        "ln_lambda": ln_lambda,
        "weights": fit.weights,
        "degrees_of_freedom": fit.degrees_of_freedom,
        "training_mse": fit.training_mse,
        "best_ln_lambda": path.best_log_penalty,
        "path": {
            "ln_lambda": path.log_penalties,
            "training_mse": path.training_mse,
            "cv_mse": path.cv_mse,
            "true_mse": penalised.true_mse(analysis, path),
            "weights": path.weights,
        },
    }


def _by_penalty(analysis: Analysis) -> Results:
    log_penalties, variance, parts = ensembles.by_penalty(analysis)
    return {
        "ln_lambda": log_penalties[::-1],
        "bias_squared": parts and parts.bias_squared[::-1],
        "variance": variance[::-1],
    }


def _resampled(analysis: Analysis) -> Results:
    method = penalised.method(analysis)
    parts, errors = ensembles.decomposition(analysis), ensembles.error_map(analysis)
    return {
        "datasets": ensembles.datasets(analysis),
        "new_inputs": ensembles.has_new_inputs(analysis),
        "penalty": method,
        "ln_lambda": method and penalised.ln_lambda(analysis),
        "by_penalty": method and _by_penalty(analysis),
        "sample_size": ensembles.sample_size(analysis),
        "variance": ensembles.variance(analysis),
        "bias_squared": parts and parts.bias_squared,
        "noise": parts and parts.noise,
        "split": ensembles.split(analysis),
        "picks": ensembles.counted_picks(analysis),
        "map": None if errors is None else {"sample_sizes": COUNTS, "errors": errors},
    }


def _plain(value: Any) -> Any:
    """Lists in place of arrays, None for whatever is not finite, and text for a level such as a kernel."""
    if isinstance(value, np.ndarray):
        return value.tolist() if np.isfinite(value).all() else _plain(value.tolist())
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, np.generic):
        return _plain(value.item())
    return value if isinstance(value, int | str | None) else str(value)
