"""Numbers as people read them."""

import math

DASH = "–"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def number(value: float | None) -> str:
    """Three or four digits, or a dash for what does not exist."""
    if value is None or value != value:
        return DASH
    size = abs(value)
    if 0.01 <= size < 100_000:
        return with_minus(f"{value:.{3 if size < 10 else 2 if size < 100 else 1 if size < 1000 else 0}f}")
    if 0.001 <= size < 0.01:
        return with_minus(f"{value:.3g}")
    return "too large" if size == math.inf else scientific(value, 2 if 1e-9 <= size < 1e10 else 1)


def significant(value: float | None, digits: int) -> str:
    return DASH if value is None or value != value else typeset(f"{value:.{digits}g}")


def supported(value: float | None, error: float | None) -> str:
    """`value` as far as the second digit of its standard error, or to six digits if it has none."""
    if not (value and error and math.isfinite(error)):
        return significant(value, 6)
    digits = math.floor(math.log10(abs(value))) - math.floor(math.log10(error)) + 2
    return typeset(f"{value:#.{min(max(digits, 1), 15)}g}".replace(".e", "e").removesuffix("."))


def exact(value: float) -> str:
    """The shortest text that reads back as the same double."""
    return repr(float(value)).removesuffix(".0")


def describe_scaling(x_range: tuple[float, float]) -> str:
    """The min-max scaling of x, with every digit."""
    low, high = x_range
    return f"u = (x {'+' if low < 0 else '-'} {exact(abs(low))})/{exact(high - low)}"


def scientific(value: float, decimals: int) -> str:
    return typeset(f"{value:.{decimals}e}") if value else "0"


def power_of_ten(exponent: int, lead: int = 1) -> str:
    if -3 <= exponent <= 3:
        return f"{lead * 10.0**exponent:g}"
    return ("" if lead == 1 else f"{lead}×") + "10" + raised(exponent)


def decade(value: float) -> str:
    """For a value that is a power of ten."""
    return power_of_ten(round(math.log10(value)))


def typeset(text: str) -> str:
    """A number as Python writes it, with a true minus sign and any exponent raised."""
    digits, _, exponent = text.partition("e")
    return with_minus(digits) + (f"×10{raised(int(exponent))}" if exponent else "")


def with_minus(text: str) -> str:
    return text.replace("-", "−")


def raised(exponent: int) -> str:
    return str(exponent).translate(_RAISED)


def lowered(index: int) -> str:
    return str(index).translate(_LOWERED)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
