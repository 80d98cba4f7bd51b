"""The kinds of value that a setting can take: how each is read from text, checked and written back."""

import math
from typing import NamedTuple

from .. import synthetic
from ..dataset import Recipe

type Value = bool | int | float | str | tuple[str, ...] | tuple[float, ...] | None


class Choice:
    """One of a few words."""

    def __init__(self, *words: str) -> None:
        self.words = words
        self.allowed = " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))

    def read(self, text: str) -> str:
        word = "centre" if text == "center" else text
        if word not in self.words:
            raise ValueError
        return word


class Switch:
    """On or off. An attribute with no value is on, as in HTML."""

    allowed = "on or off"

    def read(self, text: str) -> bool:
        if text not in ("", "on", "true", "off", "false"):
            raise ValueError
        return text not in ("off", "false")


class Number(NamedTuple):
    """A number within limits."""

    low: float
    high: float
    whole: bool = False

    @property
    def allowed(self) -> str:
        if self.whole:
            return f"a whole number from {self.low:,} to {self.high:,}"
        return f"a number from {self.low:g} to {self.high:g}"

    def read(self, text: str) -> float:
        text = text.replace("−", "-")
        number = int(text) if self.whole else float(text)
        if not self.low <= number <= self.high:
            raise ValueError
        return number

    def nearest(self, number: float) -> float:
        return self.low if math.isnan(number) else min(max(number, self.low), self.high)


class Names:
    """Any of a set of words, separated by spaces or commas."""

    def __init__(self, words: str) -> None:
        self.words = tuple(words.split())
        self.allowed = "none, or a list from " + ", ".join(self.words)

    def read(self, text: str) -> tuple[str, ...]:
        names = tuple(dict.fromkeys(name for name in text.replace(",", " ").split() if name != "none"))
        if not set(names) <= set(self.words):
            raise ValueError
        return names


class Numbers(NamedTuple):
    """A few numbers, separated by spaces."""

    each: Number
    most: int

    @property
    def allowed(self) -> str:
        return f"up to {self.most} values with spaces between them, each {self.each.allowed}"

    def read(self, text: str) -> tuple[float, ...]:
        if not 1 <= len(words := text.split()) <= self.most:
            raise ValueError
        return tuple(map(self.each.read, words))


class Text(NamedTuple):
    """Any text, kept as it was typed."""

    longest: int

    @property
    def allowed(self) -> str:
        return f"text of at most {self.longest:,} characters"

    def read(self, text: str) -> str:
        if len(text) > self.longest:
            raise ValueError
        text.encode()  # Refuses half a surrogate pair, which no link or file could hold.
        return text


class NameOrFormula:
    """A true function."""

    allowed = f"{', '.join(synthetic.FUNCTIONS)} or a formula of x"

    def read(self, text: str) -> str:
        synthetic.function(Recipe(text))
        return text


type Kind = NameOrFormula | Choice | Switch | Number | Names | Numbers | Text


def written(value: object) -> str:
    """The text that reads back as `value`."""
    if value is None:
        return "auto"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return " ".join(map(str, value)) or "none"
    return str(value)
