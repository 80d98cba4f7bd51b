"""Functions of x that are typed as text, such as `cos(1.5*pi*x)`.

Links carry the text, so it is never run. Python's parser turns it into a tree, and only the numbers,
operators and names that are listed here are given a meaning.
"""

import ast
import math
import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from .arrays import Floats
from .dataset import InputError
from .numerics.quadrature import quadrature

type Function = Callable[[Floats], Floats]

LONGEST = 200
LARGEST_VALUE = 1e12
# Into how many pieces the range is cut, to average a formula over it.
PANELS = 16
CONSTANTS = {"pi": math.pi, "e": math.e}
FUNCTIONS: dict[str, np.ufunc] = {
    "sin": np.sin, "cos": np.cos, "tan": np.tan, "atan": np.atan, "sinh": np.sinh, "cosh": np.cosh,
    "tanh": np.tanh, "exp": np.exp, "log": np.log, "sqrt": np.sqrt, "abs": np.abs, "sign": np.sign,
    "floor": np.floor, "min": np.minimum, "max": np.maximum,
}  # fmt: skip
_NAMES = ("x", *CONSTANTS, *FUNCTIONS)
_OPERATORS: dict[type, np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_SPELLINGS = str.maketrans({"^": "**", "−": "-", "×": "*", "π": "pi"})


@lru_cache(maxsize=16)
def parse(text: str) -> Function:
    """The function that `text` spells. Where it has no value, it gives NaN or an infinity."""
    if len(text) > LONGEST:
        raise InputError(f"A formula can have at most {LONGEST} characters, not {len(text):,}.")
    source = text.strip().lower().translate(_SPELLINGS)
    if stray := re.search(r"[^a-z0-9 .,()+*/-]", source):
        raise InputError(f"A formula cannot contain “{stray[0]}”. It is arithmetic, such as cos(1.5*pi*x).")
    try:
        function = _meaning(ast.parse(source, mode="eval").body)
    except SyntaxError:
        raise InputError(
            f"The formula “{text}” cannot be read. Match its brackets, and write each product with *."
        ) from None

    @np.errstate(all="ignore")
    def at(x: Floats) -> Floats:
        return np.asarray(function(np.asarray(x, dtype=float)))

    return at


@lru_cache(maxsize=16)
@np.errstate(all="ignore")
def check(text: str, x_range: tuple[float, float]) -> None:
    """Refuse a formula whose mean square over `x_range` does not exist, or cannot be worked out."""
    at, x = parse(text), np.linspace(*x_range, 2049)
    usual = abs(at(x)).max()
    # A pole can lie between any two inputs, so close in on the sharpest bend.
    for _ in range(16):
        values = at(x)
        check_values(text, x, values, min(1000 * usual, LARGEST_VALUE) if usual < np.inf else LARGEST_VALUE)
        bend = int(abs(np.diff(values, 2)).argmax())
        x = np.linspace(x[bend], x[bend + 2], 33)
    coarse, fine = (at(x) ** 2 @ weights for x, weights in (quadrature(x_range, n) for n in (PANELS, 65)))
    if not abs(coarse - fine) <= 0.02 * fine:
        raise InputError(f"The formula “{text}” changes too quickly for this range of x. Narrow the range.")


def check_values(text: str, x: Floats, values: Floats, limit: float = LARGEST_VALUE) -> None:
    if len(wrong := (~(abs(values) <= limit)).nonzero()[0]):
        value, where = abs(values.item(wrong[0])), round(x.item(wrong[0]), 12) + 0.0
        fault = f"is beyond ±{LARGEST_VALUE:g}" if LARGEST_VALUE < value < math.inf else "is not finite"
        raise InputError(f"The formula “{text}” {fault} near x = {where:.4g}. Change it, or its range of x.")


def _meaning(tree: ast.expr) -> Function:
    match tree:
        case ast.Name(id="x"):
            return lambda x: x
        case ast.Name(id=name) if name in CONSTANTS:
            return lambda x: np.full(x.shape, CONSTANTS[name])
        case ast.Constant(value=int(number) | float(number)):
            return lambda x: np.full(x.shape, float(number))
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _OPERATORS:
            return _applied(_OPERATORS[type(sign)], [operand])
        case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _OPERATORS:
            return _applied(_OPERATORS[type(operator)], [left, right])
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in FUNCTIONS:
            if len(arguments) != (needed := FUNCTIONS[name].nin):
                raise InputError(
                    f"In a formula, {name} takes {'one value' if needed == 1 else 'two values'}."
                )
            return _applied(FUNCTIONS[name], arguments)
        case ast.Name(id=name) | ast.Call(func=ast.Name(id=name)) if name not in _NAMES:
            raise InputError(f"A formula knows x, pi, e and {', '.join(FUNCTIONS)}, but not “{name}”.")
    raise SyntaxError


def _applied(operation: np.ufunc, operands: list[ast.expr]) -> Function:
    parts = [_meaning(operand) for operand in operands]
    return lambda x: operation(*(part(x) for part in parts))
