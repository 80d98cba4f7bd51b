"""How marks look. On a page each colour comes from the CSS variable of the same name."""

from typing import NamedTuple

FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif'
FONT_SIZE = 12
# Wide enough for the average character of any common interface font.
CHARACTER = 6.9

COLOURS = {
    "paper": "#ffffff",
    "ink": "#1b2430",
    "muted": "#596372",
    "rule": "#e4e7ec",
    "truth": "#6b7482",
    "training": "#0072b2",
    "validation": "#d55e00",
    "validation-text": "#b34f00",
    "bayes": "#009e73",
    "bayes-text": "#007a59",
    "purple": "#8344ad",
    "amber": "#8f6a00",
}


class Style(NamedTuple):
    colour: str
    width: float = 0
    """Of the outline. With none, the shape is filled."""
    dash: tuple[float, ...] = ()
    opacity: float = 1
    marker: str = "circle"
    size: float = 3
    """From a marker's centre to its edge."""


# Markers are polygons around their centre, in units of their size. A circle needs no corners.
MARKERS: dict[str, tuple[tuple[float, float], ...]] = {
    "circle": (),
    "square": ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    "up": ((0, -1.3), (1.2, 0.9), (-1.2, 0.9)),
    "down": ((0, 1.3), (1.2, -0.9), (-1.2, -0.9)),
    "arrow up": ((0, -1.2), (1, 0), (0.2, -0.2), (0.2, 1.2), (-0.2, 1.2), (-0.2, -0.2), (-1, 0)),
    "arrow down": ((0, 1.2), (1, 0), (0.2, 0.2), (0.2, -1.2), (-0.2, -1.2), (-0.2, 0.2), (-1, 0)),
    "diamond": ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
}

STYLES = {
    "grid": Style("rule", 1),
    "axis": Style("muted", 1, opacity=0.6),
    "guide": Style("muted", 1, (2, 3)),
    "landmark": Style("ink", 1, (4, 3)),
    "basis function": Style("purple", 1.25, opacity=0.7),
    "current": Style("training", opacity=0.12),
    "chosen": Style("ink", 2),
    "best": Style("ink", 1.5, size=7),
    "best square": Style("ink", 1.5, marker="square", size=8),
    "brush": Style("validation", opacity=0.15),
    "above": Style("muted", marker="arrow up", size=4.5),
    "below": Style("muted", marker="arrow down", size=4.5),
    "curve": Style("ink", 2.25),
    "thin curve": Style("ink", 1.5),
    "textbook": Style("purple", 2.25, (7, 4)),
    "truth": Style("truth", 1.5, (5, 4)),
    "thin truth": Style("truth", 1, (3, 3)),
    "stale": Style("muted", 4, opacity=0.35),
    "pinned": Style("amber", 2, (2, 3)),
    "by hand": Style("purple", 2.25),
    "handle": Style("purple", marker="diamond", size=7),
    "prediction": Style("ink", 1.5),
    "new point": Style("validation", opacity=0.85, marker="up", size=4),
    "mean fit": Style("training", 3),
    "hidden point": Style("muted", 1, marker="diamond", size=4),
    "residual": Style("training", 1.25, opacity=0.6),
    "bell": Style("training", opacity=0.2),
    "resampled": Style("training", 1, opacity=0.12),
    "few resampled": Style("training", 1, opacity=0.28),
    "posterior": Style("bayes", 3),
    "posterior sample": Style("bayes", 1, opacity=0.5),
    "curve band": Style("bayes", opacity=0.22),
    "observation band": Style("bayes", opacity=0.1),
    "averaged": Style("purple", 2.25),
    "averaged edge": Style("purple", 1, (2, 3)),
    "positive": Style("training"),
    "negative": Style("training", 1.5),
    "probability": Style("bayes"),
    "spread": Style("purple", opacity=0.16),
    "split": Style("validation", 1.25, opacity=0.65),
    "fold dot": Style("purple", opacity=0.45, size=1.75),
}

# A series on a chart is a line with markers. Each has its own colour, dash and marker.
for _name, _colour, _dash, _marker in (
    ("training", "training", (), "circle"),
    ("validation", "validation", (), "up"),
    ("kfold", "purple", (), "square"),
    ("loo", "amber", (6, 3), "down"),
    ("true", "truth", (5, 4), "diamond"),
    ("evidence", "bayes", (), "diamond"),
    ("test", "ink", (2, 3), "diamond"),
    ("norm", "purple", (6, 3), "square"),
    ("total", "ink", (), "diamond"),
    ("unused", "truth", (), "diamond"),
):
    STYLES[f"{_name} line"] = Style(_colour, 1.75, _dash)
    STYLES[f"{_name} dot"] = Style(_colour, marker=_marker, size=2.75)
    STYLES[f"{_name} point"] = Style(_colour, marker=_marker, size=5)
    STYLES[f"{_name} tiny"] = Style(_colour, marker="square" if _marker == "circle" else _marker, size=1.25)

# The models of a comparison. With five colours, the later ones are dashed.
RIVALS = 10
for _n in range(RIVALS):
    _colour, _line = ("training", "validation", "amber", "bayes", "purple")[_n % 5], (5, 2.5) * (_n // 5)
    STYLES[f"rival {_n}"] = Style(_colour, 1.25, _line, 0.85)
    STYLES[f"winning {_n}"] = Style(_colour, 5, tuple(2 * length for length in _line), 0.7)

SHADES = 10
STYLES |= {f"shade {n}": Style("training", opacity=0.05 + 0.95 * n / (SHADES - 1)) for n in range(SHADES)}


def text_colour(style: str) -> str:
    """The colour for words about marks of this style: the same, but dark enough to read."""
    colour = STYLES[style].colour
    return f"{colour}-text" if f"{colour}-text" in COLOURS else colour
