"""Results as files that other programs can use."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence

from ..arrays import Floats
from ..core import BLOCK
from ..dataset import Dataset
from ..numerics.series import PolynomialSeries
from ..work import Work, pausable
from .cells import describe_time, format_value
from .titles import FORMULA_STARTS, guarded

_PREAMBLE = '''\
"""A polynomial fit, exported from Overfit Lab."""

import numpy as np

x_title = {x_title!a}
t_title = {t_title!a}
order = {order}
x = np.array([
{x}
])
t = np.array([
{t}
])

'''
_LEAST_SQUARES = """\
# Powers of x lose many digits on awkward inputs, so fit the products (x - a0)(x - a1)... instead.
# Each root is the input at which the previous product is largest.
roots, peaks = [], []
column, root = np.ones_like(x), x[np.argmax(abs(x))]
for _ in range(min(order, len(set(x)) - 1)):
    column = column * (x - root)
    largest = np.argmax(abs(column))
    roots.append(root)
    peaks.append(column[largest])
    column, root = column / column[largest], x[largest]


def basis(inputs):
    columns = [np.ones(np.shape(inputs))]
    for root, peak in zip(roots, peaks):
        columns.append(columns[-1] * (np.asarray(inputs) - root) / peak)
    return np.stack(columns, axis=-1)


amounts = np.linalg.lstsq(basis(x), t - t[0], rcond=None)[0]
amounts[0] += t[0]


def predict(inputs):
    return basis(inputs) @ amounts


# The same curve as weights on powers of x, w0 first.
weights = amounts[-1:]
for root, peak, amount in zip(roots[::-1], peaks[::-1], amounts[-2::-1]):
    weights = np.convolve(weights, [-root, 1.0]) / peak
    weights[0] += amount
"""
_SERIES = """\
# The lab's weights, in the basis that it fitted.
basis_weights = [
{weights}
]
curve = np.polynomial.{kind}(basis_weights, domain={domain}, window={window})


def predict(inputs):
    return curve(np.asarray(inputs, dtype=float))


# The same curve as weights on powers of x, w0 first.
weights = curve.convert(kind=np.polynomial.Polynomial).coef
"""
_OUTPUT = """\
weights = np.pad(weights, (0, order + 1 - len(weights)))

fitted = predict(x)
print("weights:", weights.tolist())
print("RMS error:", np.sqrt(np.mean((fitted - t) ** 2)))
"""


def csv_text(header: Sequence[str], rows: Iterable[Iterable[float | str | None]]) -> str:
    """Numbers in full, empty cells for None and infinity, and no text that a spreadsheet would run."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(map(guarded, header))
    writer.writerows(map(_cell, row) for row in rows)
    return output.getvalue()


def numpy_script(dataset: Dataset, order: int, series: PolynomialSeries | None = None) -> Work[str]:
    """A standalone script with `weights`, `fitted` and `predict`, for `series` or else least squares."""
    about = dataset.about
    x_title = f"{about.x_title} ({describe_time(about.time)})" if about.time else about.x_title
    x, t = (yield from _listing.within(dataset.x)), (yield from _listing.within(dataset.t))
    fit = _LEAST_SQUARES
    if series:
        kind, window = ("Legendre", [-1, 1]) if series.basis.name == "legendre" else ("Polynomial", [0, 1])
        weights, domain = (yield from _listing.within(series.weights)), [series.basis.low, series.basis.high]
        fit = _SERIES.format(weights=weights, kind=kind, domain=domain, window=window)
    return _PREAMBLE.format(x_title=x_title, t_title=about.t_title, order=order, x=x, t=t) + fit + _OUTPUT


def _cell(value: float | str | None) -> str:
    if isinstance(value, str):
        runs = value.lstrip().startswith(FORMULA_STARTS) and not re.fullmatch(r"-[0-9:.]+", value)
        return "'" + value if runs else value
    return format_value(value, None) if value is not None and math.isfinite(value) else ""


@pausable
def _listing(values: Floats) -> Work[str]:
    lines = []
    for start in range(0, len(values), BLOCK):
        numbers = list(map(repr, values[start : start + BLOCK].tolist()))
        lines += [f"    {', '.join(numbers[first : first + 4])}," for first in range(0, len(numbers), 4)]
        yield start / len(values)
    return "\n".join(lines)
