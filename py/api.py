"""The lab's answers in one call, for scripts and notebooks. docs/python.md has examples."""

import threading
from collections.abc import Sequence
from datetime import date
from importlib import import_module
from importlib.util import find_spec
from math import isclose
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast, overload

import numpy as np
from numpy.typing import ArrayLike

from .dataset import Dataset, InputError
from .files.reader import MAX_BYTES, Choices, read_file
from .formatting import counted
from .lab import actions, curves, links, views
from .lab.analysis import Analysis
from .lab.exports import EXPORTS
from .lab.kinds import written
from .lab.report import report
from .lab.results import Results, results
from .lab.settings import FIELDS, no_such_setting
from .lab.state import State
from .models import Family
from .notebook import columns
from .prediction import Prediction, Predictions
from .programs.local import trusting

# The figures take a fifth as long to import as numpy, which a report or a prediction need not pay.
lazy from .figures import panels, svg
lazy from .figures.figure import Viewport
lazy from .ui.layout import panel_names

if TYPE_CHECKING:
    from .notebook.widget import Widget

type ColumnName = str | int | None

_HINTS = {
    "columns": "--x and --y (x= and y= in Python)",
    "missing": "--missing (missing= in Python)",
    "decimal": "--decimal . or --decimal , (decimal= in Python)",
    "date_order": "--date-order dmy, mdy or ymd (date_order= in Python)",
    "header_row": "--header-row (header_row= in Python)",
    "x_type": "--x-type number or --x-type date (x_type= in Python)",
    "table": "--table (table= in Python)",
}


class Lab:
    """Points and settings, as on the page. Keyword arguments are the settings, with _ for -."""

    def __init__(self, state: State, read: str = "", trusted: str | None = None) -> None:
        self._read = read
        """What was read from the file, for the report."""
        self.state = state
        self._trusted = trusted
        """The one text that may run as the model `code`."""
        self._thread = threading.local()

    @property
    def _analysis(self) -> Analysis:
        """One for each thread, since it holds work in progress."""
        if not hasattr(self._thread, "analysis"):
            self._thread.analysis = Analysis(self.state)
            self._thread.analysis.memo.run_code = trusting(self._trusted)
        return cast(Analysis, self._thread.analysis)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.state, self._read, self._trusted)

    @classmethod
    def _asked(
        cls, state: State, settings: dict[str, Any], read: str = "", trusted: str | None = None
    ) -> Lab:
        """Code runs if the caller has passed it in, or has vouched for it with `run_code=True`."""
        vouched = "code" in settings or settings.get("run_code") is True
        lab = cls(state, read, state.settings.code if vouched else trusted)
        runs = state.settings.is_code and state.settings.code in (None, lab._trusted)
        if runs and settings.get("test") == "revealed":
            # The reveal records a level, and only the code knows which it has.
            level = lab._analysis.family.knob.values[lab._analysis.index]
            if level != state.settings.level:
                return cls(actions.change(state, level=level, revealed_at=None), read, lab._trusted)
        return lab

    @classmethod
    def of(cls, *data: Any, x: Any = None, t: Any = None, y: Any = None, **settings: Any) -> Lab:
        """A lab on inputs and targets, as in `of(x, t)`, or on a frame, as in `of(frame, x="a", y="b")`.

        A lone series is fitted against its index. Rows with a missing value are left out.
        """
        if t is not None and y is not None:
            raise InputError("Give the targets as t or as y, not as both.")
        return cls._asked(
            _started(columns.dataset_of(list(data), x, y if t is None else t), settings), settings
        )

    @classmethod
    def preset(cls, name: str, **settings: Any) -> Lab:
        """A lab on a preset, or on "generated" data."""
        return cls._asked(_started(name, settings), settings)

    @classmethod
    def open(
        cls, path: str | PathLike[str], x: ColumnName = None, y: ColumnName = None, **settings: Any
    ) -> Lab:
        """A lab on a data file, with its columns `x` and `y` chosen by name or number; or a saved lab.

        Beside the settings it takes the fields of `Choices`, such as `sheet` and `decimal`.
        A saved lab's code runs only with `run_code=True`.
        """
        with Path(path).open("rb") as file:
            return cls.read(file.read(MAX_BYTES + 1), Path(path).name, x, y, **settings)

    @classmethod
    def read(
        cls, content: bytes | str, name: str, x: ColumnName = None, y: ColumnName = None, /, **settings: Any
    ) -> Lab:
        """`open` for a file's content."""
        chosen: dict[str, Any] = {key: settings.pop(key) for key in vars(Choices()) if key in settings}
        if links.is_saved(content):
            return cls(links.reopen(content)).changed(**settings)
        across, up = (None if column is None else str(column) for column in (x, y))
        reading = read_file(content, name, across, up, Choices(**chosen))
        return cls._asked(_started(reading.dataset_or_raise(_HINTS), settings), settings, reading.summary())

    def changed(self, **settings: Any) -> Lab:
        """A lab on the same points with other settings."""
        state = actions.change(self.state, **_values(settings, self.state.settings.family))
        return self._asked(state, settings, self._read, self._trusted)

    def results(self) -> Results:
        """The results object."""
        return results(self._analysis)

    @classmethod
    def from_link(cls, text: str, *, run_code: bool = False) -> Lab:
        """The lab in a link's hash, or in a whole address. Any code in it runs only with `run_code`."""
        return cls._asked(links.follow(text.strip().rpartition("#")[2]), {"run_code": run_code})

    def link(self) -> str:
        """The lab as a link's hash, to put after the address of any Overfit Lab."""
        if (text := links.link(self.state)) is None:
            raise InputError('These points are too many for a link. Use export("lab") instead.')
        return f"#{text}"

    @np.errstate(all="ignore")
    def equation(self) -> str:
        """A formula for the curve that the view draws."""
        if (formula := self._curve().equation) is None:
            raise InputError(f"The model “{self._analysis.family.model.name}” has no equation.")
        return formula().text

    @overload
    def predict(self, x: float | str | date) -> Prediction: ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, x: ArrayLike | date | Sequence[date]) -> Predictions: ...
    def predict(self, x: object) -> Prediction | Predictions:
        """The curve that the view draws at `x`, with a 95% interval for a new observation."""
        inputs = columns.inputs_of(x, self.state.about.time)
        with np.errstate(all="ignore"):
            found = curves.predictions(self._curve(), self._analysis, inputs)
        return found if inputs.ndim else found.single()

    @np.errstate(all="ignore")
    def svg(self, *names: str, title: str = "", width: int = 760, height: int | None = None) -> str:
        """The named figures, one below the other: by default the view's, or the plot and the `chart`."""
        if not (width >= 300 and (height is None or height >= 160)):
            raise InputError("A figure must be at least 300 pixels wide and 160 high.")
        sheets: list[svg.Sheet] = []
        chart = self.state.settings.chart
        usual = ("plot", chart) if chart and chart in panels.PANELS else panel_names(self._analysis)
        for name in names or [name for name in dict.fromkeys(usual) if name in panels.PANELS]:
            viewport = Viewport(width, height or (420 if name == "plot" else 280))
            sheets.append(panels.sheet(name, self._analysis, viewport, "" if sheets else title))
        return svg.document(*sheets)

    @np.errstate(all="ignore")
    def export(self, what: str) -> str:
        """A "script", the "lab", or CSV: "points", "fits", "orders", "weights", "weight-table", "compare"."""
        if what not in EXPORTS:
            raise InputError(f"There is no export called “{what}”. Choose from {', '.join(EXPORTS)}.")
        return EXPORTS[what].write(self._analysis)

    def report(self, *inputs: float | str | date) -> str:
        """What `overfitlab fit` prints, with a prediction at each of the `inputs`."""
        places = [columns.inputs_of(x, self.state.about.time).item() for x in inputs]
        return report(self._analysis, places, self._read)

    def widget(self) -> "Widget":  # noqa: UP037 (help() must work without anywidget)
        """The live lab for a notebook. Its `lab` attribute follows what is done in it."""
        if not find_spec("anywidget"):
            raise ImportError(
                "The live lab needs anywidget, which comes with the extra overfitlab[notebook]."
            )
        from .notebook.widget import Widget

        return Widget(self)

    def __repr__(self) -> str:
        model, points = self.state.settings.chosen_model, counted(len(self.state.points.x), "point")
        return f"<Lab: {points}, {model.title}, {model.knob.key}={self.state.settings.level!r}>"

    def __str__(self) -> str:
        return self.report()

    def _repr_svg_(self) -> str:
        return self.svg("plot")

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]] | None:
        return self.widget()._repr_mimebundle_(**options) if find_spec("anywidget") else None

    def _display_(self) -> object:
        """What marimo shows."""
        return self.widget() if find_spec("anywidget") else import_module("marimo").Html(self._repr_svg_())

    def _curve(self) -> curves.Curve:
        if not self._analysis.count:
            raise InputError("There are no points to fit.")
        return views.view_of(self._analysis).curve(self._analysis)


def _started(data: str | Dataset, settings: dict[str, Any]) -> State:
    return actions.start(data, **_values(settings, None))


def _values(settings: dict[str, Any], family: Family | None) -> dict[str, Any]:
    """`model` may be a family. Its knob is then a keyword, even if a setting has the same name."""
    rest, own = dict(settings), dict[str, Any]()
    rest.pop("run_code", None)
    if isinstance(model := rest.get("model"), Family):
        own["family"] = family = rest.pop("model")
    elif isinstance(model, str):
        family = None
    elif "model" in rest:
        raise InputError(
            "The model must be a name, or come from models.from_estimator or models.from_function."
        )
    if family and (key := family.model.knob.key) in rest:
        own["family_index"] = _place_of(rest.pop(key), family)
    knob = [family.model.knob.key] if family else []
    return actions.values_of(_fields(rest, knob)) | own


def _place_of(level: Any, family: Family) -> int:
    """Values such as those of `np.logspace` are rarely round, so one that agrees to nine digits will do."""
    name, values = family.knob.name, family.knob.values
    if level in values:
        return values.index(level)
    for index, value in enumerate(values):
        if isinstance(level, int | float) and isinstance(value, float) and isclose(level, value):
            return index
    raise InputError(f"{name} must be one of {', '.join(map(repr, values))}, not {level!r}.")


def _fields(settings: dict[str, Any], knobs: list[str]) -> dict[str, str]:
    """Asking for a split asks for the view that uses it."""
    fields = {key.replace("_", "-"): written(value) for key, value in settings.items()}
    if unknown := sorted(fields.keys() - FIELDS.keys()):
        raise no_such_setting(unknown[0], knobs)
    if fields.get("split", "none") != "none":
        fields.setdefault("view", "validate")
    return fields
