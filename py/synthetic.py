"""Samples t = f(x) + noise from a known function, on which a fit's true error can be computed."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from . import expressions, randomness
from .arrays import Floats
from .core import Fit
from .dataset import About, Dataset, InputError, Recipe, check_sample_size
from .models import Family, Sweep
from .models.polynomial import as_sweep
from .numerics import quadrature as gauss
from .work import Work, pausable


class Function(NamedTuple):
    """A true function, and the range of x that samples are drawn from."""

    label: str
    domain: tuple[float, float]
    at: Callable[[Floats], Floats]


FUNCTIONS = {
    "sine": Function("Sine", (0.0, 1.0), lambda x: np.sin(math.tau * x)),
    "cubic": Function("Cubic", (-2.0, 2.0), lambda x: 1 + x * (-2 + x * (1 - 2 * x))),
    "runge": Function("Runge's function", (-1.0, 1.0), lambda x: 1 / (1 + 25 * x * x)),
    "step": Function("Step", (0.0, 1.0), lambda x: np.where(x < 0.5, -1.0, 1.0)),
    "line": Function("Line", (0.0, 1.0), lambda x: 2 * x - 1),
}
# Each name, with its label.
NOISE_KINDS = {"gaussian": "Gaussian", "heavy": "Heavy-tailed", "growing": "Growing"}
SPACINGS = {"even": "Even", "random": "Random"}

LARGEST_NOISE = 1e6
# Growing noise is this many times larger at the right of the domain than at the left.
GROWTH = 10.0


def function(recipe: Recipe) -> Function:
    """One of `FUNCTIONS`, or else the formula that the recipe spells."""
    if (text := recipe.function) in FUNCTIONS:
        return FUNCTIONS[text]
    if text.isalpha() and text.lower() not in ("x", "π", *expressions.CONSTANTS):
        names = ", ".join(FUNCTIONS)
        raise InputError(
            f"There is no function called “{text[:40]}”. Choose from {names}, or type a formula of x."
        )
    return Function(text, recipe.x_range, expressions.parse(text))


def domain(recipe: Recipe) -> tuple[float, float]:
    """The smallest and largest x that the recipe draws."""
    return function(recipe).domain


def truth(recipe: Recipe, x: Floats) -> Floats:
    """f(x), without noise. Same shape as `x`."""
    return function(recipe).at(x)


def quadrature(recipe: Recipe, family: Family) -> tuple[Floats, Floats]:
    """Inputs and weights for a mean over the domain, enough to follow both the family's curves and f."""
    if recipe.function in FUNCTIONS or family.panels >= expressions.PANELS:
        return family.quadrature(domain(recipe))
    return gauss.quadrature(domain(recipe), expressions.PANELS)


def inputs(recipe: Recipe) -> Floats:
    """The sample's x. Random inputs are left unsorted, so a larger count keeps the earlier points."""
    low, high = domain(recipe)
    if recipe.spacing == "even":
        return np.linspace(low, high, recipe.count)
    return low + (high - low) * randomness.uniform(recipe.seed, "inputs", recipe.count)


def noise_sd(recipe: Recipe, x: Floats) -> Floats:
    """The noise's standard deviation at each x. Its root mean square over the domain is `recipe.noise`.

    Growing noise rises linearly across the domain, and stays level outside it.
    """
    if recipe.noise_kind != "growing":
        return np.full(np.shape(x), float(recipe.noise))
    left = recipe.noise / math.sqrt((1 + GROWTH + GROWTH**2) / 3)
    return np.asarray(np.interp(x, domain(recipe), (left, GROWTH * left)))


def standard_noise(kind: str, seed: int, stream: str, shape: tuple[int, ...]) -> Floats:
    """Independent draws of variance one, to be multiplied by `noise_sd`."""
    if kind != "heavy":
        return randomness.normal(seed, stream, shape)
    # Student's t with three degrees of freedom, by Bailey's polar method.
    pairs = randomness.uniform(seed, stream, (*shape, 2))
    return np.asarray(np.sqrt(pairs[..., 0] ** (-2 / 3) - 1) * np.cos(math.tau * pairs[..., 1]))


def sample(recipe: Recipe) -> Dataset:
    """Draw the points that `recipe` describes."""
    _check(recipe)
    x = inputs(recipe)
    noise = standard_noise(recipe.noise_kind, recipe.seed, "noise", x.shape) * noise_sd(recipe, x)
    heights = truth(recipe, x)
    expressions.check_values(recipe.function, x, heights)
    description = (
        f"{NOISE_KINDS[recipe.noise_kind]} noise of size {recipe.noise:g}, "
        f"{recipe.spacing} x, N = {recipe.count:,}, seed {recipe.seed}."
    )
    return Dataset(x, heights + noise, About(function(recipe).label, description=description, recipe=recipe))


@pausable
def true_errors(fit: Sweep | Fit, recipe: Recipe) -> Work[Floats]:
    """The expected squared error on a new point, with x uniform on the domain. Shape (L,).

    It is the mean of (y(x) − f(x))² over the domain, plus the noise's variance, which no curve removes
    (PRML 1.90). It is NaN for levels that the points do not determine.
    """
    sweep = as_sweep(fit)
    x, weights = quadrature(recipe, sweep.family)
    errors = np.zeros(1)
    for run in sweep.family.blocks(len(x)):
        if run.start:
            yield run.start / len(x)
        with np.errstate(all="ignore"):
            gaps = sweep.predict_all(x[run]) - truth(recipe, x[run])
            errors = errors + (gaps * gaps) @ weights[run]
    return sweep.masked(errors + recipe.noise**2)


def true_error_of(curve: Callable[[Floats], Floats], recipe: Recipe, family: Family | None = None) -> Floats:
    """The same for one curve, or for an array of them. Knowing their `family` can save inputs."""
    x, weights = quadrature(recipe, family) if family else gauss.quadrature(domain(recipe), Family.panels)
    return np.asarray(np.square(curve(x) - truth(recipe, x)) @ weights + recipe.noise**2)


def _check(recipe: Recipe) -> None:
    if recipe.function not in FUNCTIONS:
        _check_formula(recipe)
    for what, name, names in (
        ("kind of noise", recipe.noise_kind, list(NOISE_KINDS)),
        ("spacing", recipe.spacing, list(SPACINGS)),
    ):
        if name not in names:
            raise InputError(f"There is no {what} called “{name}”. Choose from {', '.join(names)}.")
    check_sample_size(recipe.count)
    if not 0 <= recipe.noise <= LARGEST_NOISE:
        raise InputError(f"The noise level must be from 0 to {LARGEST_NOISE:,.0f}, not {recipe.noise:g}.")


def _check_formula(recipe: Recipe) -> None:
    text, (low, high) = recipe.function, domain(recipe)
    if not 1e-9 * max(abs(low), abs(high), 1e-90) < high - low < 1e300:
        raise InputError(f"A formula's range of x must run upwards, not from {low:g} to {high:g}.")
    expressions.check(text, (low, high))
