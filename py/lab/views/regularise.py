"""Regularise: taming a flexible curve with a penalty, or with a prior."""

from ... import bayes, ridge, synthetic
from ...arrays import Floats
from ...formatting import DASH, with_minus
from ...validation import best_order
from .. import bayesian, curves, diagnoses, penalised, verdict
from ..analysis import Analysis
from ..truth import get_valid_recipe
from ..verdict import Verdict
from .view import Readout, View, amount, new_points, these_points


def _fit(analysis: Analysis) -> ridge.PenalisedFit | bayes.Posterior:
    return penalised.fit(analysis) if penalised.method(analysis) else bayesian.posterior(analysis)


def weights(analysis: Analysis) -> Floats:
    return _fit(analysis).weights


def _effective_weights(analysis: Analysis) -> Readout:
    freedom, size = _fit(analysis).degrees_of_freedom, len(weights(analysis))
    if penalised.is_lasso(analysis):
        explanation = "How many weights the lasso has not set to exactly zero."
        return Readout("Weights in use", f"{freedom:.0f}", f"of {size}", explanation)
    explanation = "How many weights with no penalty would make a curve as flexible as this one."
    return amount("Effective weights", freedom, f"of {size}", explanation)


def _penalty_headline(analysis: Analysis) -> list[Readout]:
    fit = penalised.fit(analysis)
    if get_valid_recipe(analysis) and (true := penalised.true_mse(analysis, fit)) is not None:
        return [these_points(fit.training_mse), new_points(float(true), None)]
    error = penalised.cross_validate(analysis, penalised.ln_lambda(analysis)).mean.item()
    return [these_points(fit.training_mse), new_points(error, penalised.held_out_name(analysis))]


def find_best_penalty(analysis: Analysis) -> tuple[float, float] | None:
    """The ln λ with the lowest error by the criterion that judges the fit, and that error."""
    path = penalised.path(analysis)
    if get_valid_recipe(analysis) and (true := penalised.true_mse(analysis, path)) is not None:
        index = best_order(true[::-1])  # Ties go to the stronger penalty.
        return None if index is None else (path.log_penalties[::-1].item(index), true[::-1].item(index))
    return (
        None
        if path.best_log_penalty is None or path.best_mse is None
        else (path.best_log_penalty, path.best_mse)
    )


def describe_cv_penalty(analysis: Analysis, name: str) -> Readout:
    return _describe_penalty(
        name, penalised.path(analysis).best_log_penalty, penalised.held_out_name(analysis)
    )


def _describe_penalty(name: str, log_penalty: float | None, method: str) -> Readout:
    explanation = f"The penalty with the lowest {method} error."
    if log_penalty is None:
        return Readout(name, DASH, "too few points", explanation)
    return Readout(
        name, with_minus(f"{log_penalty:.1f}"), f"by {method}{' error' * (method == 'true')}", explanation
    )


def _penalty_verdict(analysis: Analysis) -> Verdict:
    best, remark = find_best_penalty(analysis), ""
    if best and diagnoses.select_criterion(analysis).errors:
        remark = with_minus(f"The best ln λ here is {best[0]:.1f}.")
    return verdict.describe_curve(analysis, curves.with_penalty(analysis), remark)


def _penalty_readouts(analysis: Analysis) -> list[Readout]:
    if get_valid_recipe(analysis) and (best := find_best_penalty(analysis)):
        penalties = [
            _describe_penalty("Best ln λ", best[0], "true"),
            describe_cv_penalty(analysis, "Estimate of it"),
        ]
    else:
        penalties = [describe_cv_penalty(analysis, "Best ln λ")]
    return [
        _effective_weights(analysis),
        *penalties,
        *([] if penalised.is_lasso(analysis) else [_tied(analysis)]),
    ]


def _tied(analysis: Analysis) -> Readout:
    explanation = "The penalty at which ridge draws the same curve as the Bayesian fit."
    return Readout("ln(α/β)", with_minus(f"{bayesian.tied_ln_lambda(analysis):.1f}"), "", explanation)


def _bayes_headline(analysis: Analysis) -> list[Readout]:
    mean = curves.posterior_mean(analysis)
    error = these_points(curves.mse(mean, *analysis.usable))
    if recipe := get_valid_recipe(analysis):
        return [error, new_points(float(synthetic.true_error_of(mean.at, recipe)), None)]
    return [error, _effective_weights(analysis)]


def _bayes_verdict(analysis: Analysis) -> Verdict:
    remark = f"The evidence prefers {analysis.level_name(bayesian.model(analysis).best_order)}."
    return verdict.describe_curve(analysis, curves.posterior_mean(analysis), remark)


def _bayes_readouts(analysis: Analysis) -> list[Readout]:
    settings, posterior = analysis.settings, bayesian.posterior(analysis)
    return [
        _effective_weights(analysis),
        amount(
            "Prior α",
            posterior.prior_precision,
            "set" if settings.prior_precision else "learnt",
            "How strongly the weights are believed to be near zero, before any point is seen.",
        ),
        amount(
            "Noise β",
            posterior.noise_precision,
            "set" if settings.noise_precision else "learnt",
            "How closely the points are believed to follow the curve: one over the noise's variance.",
        ),
        _tied(analysis),
    ]


def _objection(analysis: Analysis) -> str:
    needs = "Regularise needs a polynomial, a spline or bumps. Choose one under Model."
    return "" if analysis.has_prior else needs


RIDGE = View(
    name="regularise",
    hint="Keep every weight, but charge for its size. Raise the penalty until the wiggles go.",
    charts=("path", "shrinkage", "weights", "readouts"),
    controls=("method", "ln-lambda", "pin"),
    more=("cv-scheme", "new-points", "basis"),
    curve=curves.with_penalty,
    headline=_penalty_headline,
    verdict=_penalty_verdict,
    readouts=_penalty_readouts,
    notices=lambda _: [],
    objection=_objection,
)
LASSO = RIDGE._replace(hint="The lasso sets weights to exactly zero. Raise the penalty, and watch them go.")
BAYES = RIDGE._replace(
    hint="Believe in many curves at once. Delete a few points, and watch the doubt grow there.",
    charts=("evidence", "probability", "posterior", "weights", "readouts"),
    controls=("method", "prior-precision"),
    more=(
        "noise-precision",
        "learn",
        "basis",
        "bands",
        "samples",
        "average",
        "cv-scheme",
        "new-points",
        "pin",
        "seed",
    ),
    curve=curves.posterior_mean,
    headline=_bayes_headline,
    verdict=_bayes_verdict,
    readouts=_bayes_readouts,
)
METHODS = {"ridge": RIDGE, "lasso": LASSO, "bayes": BAYES}
