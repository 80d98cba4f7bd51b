"""How often each criterion picks each level, over many datasets.

The datasets are the very ones that `resampling.py` and `bootstrap.py` draw from the same seed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from . import bootstrap, models, new_inputs, resampling, synthetic, validation
from .arrays import Floats, Indices, Mask
from .bayes import model_on
from .cross_validation import count_refits, cross_validate, fit_subset
from .dataset import InputError, Recipe, range_of
from .models import Family, Sweep
from .models.linear import Linear
from .models.polynomial import Polynomials, as_family
from .numerics.designs import decompose_designs
from .numerics.evidence import evidence, likelihood
from .numerics.spectrum import decompose
from .prior import Prior
from .splitters import Scheme, Splitter
from .work import Work, pausable

CRITERIA = ("training", "validation", "kfold", "loo", "aicc", "aic", "bic", "evidence")
# Datasets whose evidence is learnt between two pauses.
BURST = 12

type Picks = dict[str, Indices]
"""How many datasets pick each level, for those of `CRITERIA` that the family has and can afford.

The counts are all zero where there are too few points. Those of "training" add up to the number of datasets.
"""


@dataclass(frozen=True)
class Rules:
    """The settings of the criteria."""

    split: str = "random"
    """One of "random", "centre" and "forward"."""
    training_share: float = 2 / 3
    folds: int = 5
    seed: int = 0
    """For the random split and the folds."""
    prior: Prior = field(default_factory=Prior)
    x_range: tuple[float, float] | None = None
    """The range of the prior's basis. By default the recipe's domain, or the range of the data."""
    held_out: tuple[int, ...] | None = None
    """The indices of the validation points, if they are not to follow from `split`."""
    scheme: Scheme = "shuffled"

    def __post_init__(self) -> None:
        if self.split not in ("random", "centre", "forward"):
            raise InputError(f"The split must be random, centre or forward, not {self.split!r}.")

    @property
    def splitter(self) -> Splitter:
        return Splitter(self.scheme, self.folds, self.seed)

    def training(self, x: Floats) -> Mask | None:
        """The points that train, or None if the points cannot be split."""
        if self.held_out is None:
            training = ~self.splitter.select_validation(x, self.split, self.training_share)
        else:
            training = np.ones(len(x), dtype=bool)
            training[list(self.held_out)] = False
        return training if 0 < training.sum() < len(x) else None


@pausable
def picks(
    recipe: Recipe,
    x: ArrayLike,
    max_order: Family | int = 9,
    seed: int = 0,
    rules: Rules | None = None,
    datasets: int | None = None,
) -> Work[Picks | None]:
    """Count each criterion's picks over the datasets of `resampling.resample`. None if it is too slow."""
    family, inputs, rules = as_family(max_order), np.array(x, dtype=float), rules or Rules()
    rules = replace(rules, x_range=rules.x_range or synthetic.domain(recipe))

    def draw(datasets: int) -> Iterator[tuple[Floats, Floats] | None]:
        for targets in resampling.draws(recipe, inputs, seed, datasets, "many targets" in family.offers):
            yield None if targets is None else (inputs, targets)

    return (yield from _count(draw, family, len(inputs), rules, datasets))


@pausable
def new_input_picks(
    recipe: Recipe, count: int, family: Family, seed: int, rules: Rules
) -> Work[Picks | None]:
    """Count each criterion's picks over the datasets of `new_inputs.resample`. None if it is too slow."""
    rules = replace(rules, x_range=rules.x_range or synthetic.domain(recipe))
    return (yield from _count(partial(new_inputs.draws, recipe, count, seed), family, count, rules, None))


@pausable
def bootstrap_picks(
    x: ArrayLike,
    t: ArrayLike,
    max_order: Family | int = 9,
    seed: int = 0,
    rules: Rules | None = None,
    count: int | None = None,
    datasets: int | None = None,
) -> Work[Picks | None]:
    """Count each criterion's picks over the samples of `bootstrap.bootstrap`. None if it is too slow.

    A sample repeats points, so a held-out point often has a twin that trains. Every criterion then
    leans to more complex levels than it would on fresh data.
    """
    family, inputs, targets = as_family(max_order), np.array(x, dtype=float), np.array(t, dtype=float)
    count, rules = bootstrap.sample_size(inputs, targets, count), rules or Rules()
    rules = replace(rules, x_range=rules.x_range or range_of(inputs))
    draw = partial(bootstrap.draws, inputs, targets, count, seed)
    return (yield from _count(draw, family, count, rules, datasets))


def _count(
    draw: Callable[[int], Iterator[tuple[Floats, Floats] | None]],
    family: Family,
    count: int,
    rules: Rules,
    datasets: int | None,
) -> Work[Picks | None]:
    """Judge the datasets of `count` points that `draw` gives, by each criterion that is affordable."""
    inputs = np.arange(float(count))  # Without repeats, the number of refits depends only on the count.
    fits = 2 + count_refits(family, inputs, rules.splitter.split(inputs))
    loo_fits = count_refits(family, inputs, Splitter().split_by_group(inputs))
    datasets = resampling.how_many(family, count, datasets, fits)
    applies = {
        "loo": family.affords(datasets * loo_fits, count),
        "evidence": bool({"evidence", "prior"} & family.offers),
        **dict.fromkeys(("aicc", "aic", "bic"), "least squares" in family.offers),
    }
    names = [name for name in CRITERIA if applies.get(name, True) and family.affords(datasets * fits, count)]
    if not names:
        return None
    counts = {name: np.zeros(len(family.knob.values), dtype=np.intp) for name in names}
    for sample in draw(datasets):
        yield float(counts["training"].sum() / datasets)
        if sample:
            yield from _judge.within(counts, family, *sample, rules)
    return counts


@pausable
def _judge(counts: Picks, family: Family, x: Floats, t: Floats, rules: Rules) -> Work[None]:
    """Add the picks for one set of targets, or for several."""
    sweep = yield from models.sweep.start(family, x, t)
    scores = {"training": (yield from validation.training_rss.start(sweep))}
    if (training := rules.training(x)) is not None:
        trained = yield from fit_subset(family, x, t, training)
        scores["validation"] = yield from validation.held_out_rss.start(
            trained, x[~training], t[..., ~training]
        )
    for name, folds in (("kfold", rules.splitter.split(x)), ("loo", Splitter().split_by_group(x))):
        if name in counts and folds and (result := (yield from cross_validate.start(sweep, folds))):
            scores[name] = result.mean
    if "aic" in counts:
        scores |= {"aicc": validation.aicc(sweep), "aic": validation.aic(sweep), "bic": validation.bic(sweep)}
    if "evidence" in family.offers:
        scores["evidence"] = -sweep.log_evidence
    elif "prior" in family.offers:
        yield from _count_evidence(counts["evidence"], sweep, rules)
    for name, table in scores.items():
        yield None
        for row in np.atleast_2d(table):
            if (index := validation.best_order(row)) is not None:
                counts[name][index] += 1


def _count_evidence(counts: Indices, sweep: Sweep, rules: Rules) -> Work[None]:
    """Add the picks of the evidence under the prior of `rules`."""
    prior = rules.prior
    if isinstance(family := sweep.family, Linear):
        for t in np.atleast_2d(sweep.t):
            factors = yield from decompose_designs.start(sweep.x, t, family.designs, prior.is_centred)
            counts[model_on(factors, prior).best_order] += 1
            yield None
        return
    assert isinstance(sweep, Polynomials)
    spectrum = decompose(sweep.fit, rules.x_range, prior.basis, prior.is_centred)
    coefficients, rss = np.array(sweep.coefficients, ndmin=2), np.atleast_2d(sweep.rss)
    coefficients[:, 0] += sweep.t[..., 0] * sweep.fit.factor.item(0, 0)
    for start in range(0, len(rss), BURST):
        yield None
        some = slice(start, start + BURST)
        projections = spectrum.project(coefficients[some])
        found = likelihood(spectrum, projections, rss[some], prior.prior_precision, prior.noise_precision)
        np.add.at(counts, evidence(found).best_orders, 1)
