"""The list of models. A model's file, named after it, is imported only when the model is chosen."""

from functools import cache
from importlib import import_module
from types import ModuleType

import numpy as np
from numpy.typing import ArrayLike

from ..core import MAX_ORDER
from ..dataset import MAX_POINTS, InputError
from .interface import Family, Model, Setting

_ORDERS = (Setting("max-order", "Highest order", 0, MAX_ORDER, 9),)
_SCALE = Setting("length-scale", "Length scale", 0.001, 10, 0.2, whole=False, log=True)
_LAYER = (
    Setting("width", "Hidden units", 1, 200, 40),
    Setting("weight-decay", "Weight decay", 0, 1, 0.0, whole=False),
)

_LIST = (
    Model("polynomial", "Polynomial", Setting("order", "Order", 0, MAX_ORDER, 3), options=_ORDERS),
    Model("neighbours", "Nearest neighbours", Setting("k", "Neighbours", 1, MAX_POINTS, 3, log=True)),
    Model("tree", "Decision tree", Setting("depth", "Depth", 0, 50, 2)),
    Model("spline", "Cubic spline", Setting("knots", "Knots", 2, 50, 4)),
    Model("bumps", "Gaussian bumps", Setting("centres", "Centres", 1, 50, 4)),
    Model("gp", "Gaussian process", _SCALE, 500),
    Model("network", "Neural network", Setting("steps", "Steps", 1, 20_000, 100, log=True), 500, _LAYER),
    Model("min-norm", "Minimum norm", Setting("features", "Features", 1, 1000, 4, log=True), 400),
    Model("code", "Your own code", Setting("level", "Level", -1e15, 1e15, 3, whole=False)),
)
MODELS = {model.name: model for model in _LIST}


def build(name: str, x: ArrayLike, level: float | None = None, **options: float) -> Family:
    """The family of a model for the inputs `x`, whose knob includes `level`.

    Whatever the model takes from the inputs, such as their range, is fixed here, so that it stays put while
    points are left out. `options` are the model's own, by their `Setting.key`.
    """
    if name not in MODELS:
        raise InputError(f"There is no model called “{name}”. Choose from {', '.join(MODELS)}.")
    model = MODELS[name]
    chosen = {option.key: option.checked(options.pop(option.key, None)) for option in model.options}
    if options:
        raise InputError(f"The model “{name}” has no option {', '.join(options)}.")
    inputs = np.asarray(x, dtype=float)
    family: Family = _file_of(name).build(model, inputs, model.knob.checked(level), **chosen)
    return family


@cache
def _file_of(name: str) -> ModuleType:
    return import_module(f".{name.replace('-', '_')}", __package__)
