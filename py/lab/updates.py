"""The posterior over the first two weights, as the points are taken one after another (PRML Figure 3.7)."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..bayes import Posterior, model_on
from ..dataset import InputError
from ..numerics.designs import decompose_designs
from ..prior import Prior
from ..work import Work, pausable
from . import bayesian
from .analysis import Analysis


class Belief(NamedTuple):
    """A Gaussian over w₀ and w₁, with any other weights integrated out."""

    points: int
    mean: Floats
    covariance: Floats


def beliefs(analysis: Analysis) -> list[Belief]:
    """After none, one, two and all of the points, with α and β held at the values that are in use.

    A free w₀ has no prior, so the first is then missing. Empty with one weight, or with no noise to learn β.
    """
    return analysis.memo(_beliefs, bayesian.posterior(analysis), analysis.settings.prior(), *analysis.usable)


@pausable
def _beliefs(final: Posterior, prior: Prior, x: Floats, t: Floats) -> Work[list[Belief]]:
    alpha, beta, size = final.prior_precision, final.noise_precision, len(final.weights)
    if size < 2:
        return []
    try:
        held = replace(prior, prior_precision=alpha, noise_precision=beta, centred=prior.is_centred)
    except InputError:  # What was learnt is too extreme to hold.
        return []
    found = [] if prior.is_centred else [Belief(0, np.zeros(2), np.eye(2) / alpha)]
    for count in sorted({1, min(2, len(x)), len(x)}):
        spectrum = yield from decompose_designs.within(
            x[:count], t[:count], [lambda inputs: final.basis.at(inputs)[:size]], prior.is_centred
        )
        posterior = model_on(spectrum, held).posterior(0)
        found.append(Belief(count, posterior.weights[:2], posterior.covariance[:2, :2]))
    return found
