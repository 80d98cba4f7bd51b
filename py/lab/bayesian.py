"""Ridge and the Bayesian fit, on every point of a lab that is not sealed."""

import math
from typing import TYPE_CHECKING, cast

from .. import ridge
from ..arrays import Floats
from ..bayes import Model, Posterior, model_on
from ..dataset import range_of
from ..numerics.designs import decompose_designs
from ..numerics.factorisation import Factorisation
from ..numerics.spectrum import decompose
from ..prior import Prior
from ..work import Work
from .analysis import Analysis

if TYPE_CHECKING:
    from ..models.linear import Design, Linear


def model(analysis: Analysis) -> Model:
    """Every part of a frame asks for this, so the way to it is remembered too."""
    return analysis.memo(_model, analysis)


def _model(analysis: Analysis) -> Model:
    return analysis.memo(model_on, spectrum(analysis), analysis.settings.prior())


def spectrum(analysis: Analysis) -> Factorisation:
    """The factorised basis of every level, which serves any penalty."""
    prior, memo = analysis.settings.prior(), analysis.memo
    if analysis.is_polynomial:
        return memo(decompose, analysis.refitted.polynomials, None, prior.basis, prior.is_centred)
    return memo(decompose_designs, *analysis.usable, designs(analysis.refitted), prior.is_centred)


def chosen(analysis: Analysis) -> tuple[Factorisation, int]:
    """A factorisation that has the chosen level, and its place there. Only polynomials come all at once."""
    if analysis.is_polynomial:
        return spectrum(analysis), analysis.index
    design, centred = designs(analysis.refitted)[analysis.index], analysis.settings.prior().is_centred
    return analysis.memo(_alone, *analysis.usable, design, centred), 0


def _alone(x: Floats, t: Floats, design: Design, centred: bool) -> Work[Factorisation]:
    return decompose_designs.start(x, t, [design], centred)


def designs(analysis: Analysis) -> tuple[Design, ...]:
    """The basis functions of each level, for a model with a prior that is not the polynomial."""
    return cast("Linear", analysis.family).designs


def basis(analysis: Analysis) -> dict[str, object]:
    """The basis that the weights are in, for the results."""
    name = analysis.settings.prior().basis if analysis.is_polynomial else analysis.family.model.name
    return {"basis": name, "x_range": range_of(analysis.usable.x)}


def posterior(analysis: Analysis) -> Posterior:
    if analysis.is_polynomial:
        return analysis.memo(Model.posterior, model(analysis), analysis.index)
    return analysis.memo(_posterior, *chosen(analysis), analysis.settings.prior())


def _posterior(spectrum: Factorisation, order: int, prior: Prior) -> Posterior:
    return model_on(spectrum, prior).posterior(order)


def mean_curve(analysis: Analysis) -> ridge.Curves:
    found = posterior(analysis)
    return ridge.Curves(found.basis, found.weights)


def tied_ln_lambda(analysis: Analysis) -> float:
    """ln(α/β), at which ridge is the posterior mean."""
    limit = ridge.LARGEST_LOG_PENALTY
    return min(max(math.log(posterior(analysis).penalty), -limit), limit)


def ln_lambda(analysis: Analysis) -> float:
    """Until the user sets it, λ follows α/β."""
    given = analysis.settings.ln_lambda
    return tied_ln_lambda(analysis) if given is None else given


def ridge_fit(analysis: Analysis) -> ridge.PenalisedFit:
    return analysis.memo(ridge.ridge, *chosen(analysis), ln_lambda(analysis))


def ridge_path(analysis: Analysis) -> ridge.Path:
    """Scored by leave-one-out, whatever the scheme."""
    return analysis.memo(ridge.path, *chosen(analysis))
