"""`overfitlab fit`: the lab's results for a file."""

import json
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..api import Lab
from ..dataset import InputError
from ..files.cells import parse_value
from ..files.reader import MAX_BYTES
from ..lab.exports import EXPORTS
from ..models import MODELS

# Each is the setting of the same name, which checks its value.
SETTINGS = {
    "model": (
        "|".join([*MODELS, "FILE.py"]),
        "the kind of curve (default polynomial), or a file with your own",
    ),
    "order": ("M", "the order whose weights are reported (default 3)"),
    "max-order": ("K", "score orders 0 to K (default: the larger of 9 and M)"),
    "split": ("none|centre|random|forward", "hold points out for validation (default: every point trains)"),
    "training-share": ("SHARE", "the share that trains in a random or forward split (default 0.7)"),
    "folds": ("K", "the number of cross-validation folds (default 5)"),
    "cv-scheme": (
        "shuffled|grouped|forward",
        "the folds (default: forward for dates and years, grouped where x repeats, else shuffled)",
    ),
    "test": ("off|sealed|revealed", "keep a fifth of the points back as a test set"),
    "seed": ("S", "for the random split, the folds and resampling (default 0)"),
    "prior-precision": ("A", "α (default: learnt)"),
    "noise-precision": ("B", "β (default: learnt)"),
    "basis": ("power|legendre", "what the prior and the ridge penalty apply to"),
    "ln-lambda": ("L", "the penalty (default: α/β for ridge, and by cross-validation for the lasso)"),
    "method": (
        "ridge|lasso|bayes",
        "the curve of the regularise view (default: ridge if --ln-lambda is given)",
    ),
    "solver": ("stable|textbook", "the solver whose curve is plotted"),
    "view": ("VIEW", "fit, validate, regularise, resample (adds bias and variance) or compare (all models)"),
    "blind": ("on|off", "whether an exercise hides its answers"),
    "sample-size": ("N", "the size of each resampled dataset"),
    "penalty": ("none|ridge|lasso", "of the resample view (default: as --method or --ln-lambda asks)"),
    "new-inputs": ("on|off", "resample x too, for a saved lab whose true function is known"),
    "chart": ("NAME", "the one chart to plot; learning, splits, weight-table and posterior also print"),
    "error-axis": ("log|linear", "for the charts of errors (default log)"),
    **{
        f"{axis}-{end}": ("VALUE", f"where the plot's {axis} axis {verb}")
        for axis in "xt"
        for end, verb in (("min", "starts"), ("max", "ends"))
    },
    **{
        setting.name: ("N", f"{setting.label.lower()}, for {model.name} (default {setting.default:g})")
        for model in MODELS.values()
        for setting in (model.knob, *model.options)
        if model.name != "polynomial"
    },
}
# Each is the field of `Choices` with the same name.
READING = {
    "sheet": ("NAME", "a workbook's sheet, by name or number (default: the longest)"),
    "header-row": ("N", "the row with the titles, or 0 for none"),
    "series": ("columns|rows", "what each series fills"),
    "missing": ("CODES", "more codes for a missing value, separated by ; or none to drop those found"),
    "decimal": (".|,", "the decimal mark"),
    "date-order": ("dmy|mdy|ymd", "the order of day, month and year"),
    "encoding": ("NAME", "of a text file, such as cp1251"),
    "x-type": ("number|date", "whether inputs such as 202401 are numbers or dates"),
    "table": ("NUMBER", "which of the file's tables, from 1, or all to join those with the same titles"),
    "where": ("COLUMN=VALUE", "read only the rows with this value, or with != the others; may be repeated"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", help="CSV, text, a workbook, JSON, a saved lab or a link; - for standard input"
    )
    parser.add_argument("--x", metavar="COLUMN", help="the column of inputs, by name or number")
    parser.add_argument("--y", metavar="COLUMN", help="the column of targets, by name or number")
    reading = parser.add_argument_group("reading the file", "Each is found from the file unless it is given.")
    for name, (value, summary) in READING.items():
        action = "append" if name == "where" else "store"
        reading.add_argument(
            f"--{name}", metavar=value, help=summary, type=int if value == "N" else str, action=action
        )
    for name, (value, summary) in SETTINGS.items():
        parser.add_argument(f"--{name}", metavar=value, help=summary)
    parser.add_argument(
        "--predict",
        metavar="X",
        action="append",
        default=[],
        help="predict at this input, or at several if repeated, with a 95%% interval",
    )
    parser.add_argument(
        "--run-code",
        action="store_true",
        help="let the code in a link or saved lab run, with all your rights",
    )
    parser.add_argument("--plot", metavar="FILE.svg", type=Path, help="also draw the view's figures")
    parser.add_argument("--title", default="", help="of the first figure")
    parser.add_argument(
        "--size", default="760x420", metavar="WxH", help="of each figure (default %(default)s)"
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print the results object")
    output.add_argument("--export", choices=EXPORTS, help="print a CSV table, a numpy script or a saved lab")


def run(arguments: Namespace) -> int:
    lab = _open(arguments)
    inputs = [parse_value(text, lab.state.about.time) for text in arguments.predict]
    if arguments.plot:
        if arguments.plot.suffix.lower() != ".svg":
            raise InputError(
                f"The plot is SVG, so its file must end in .svg, unlike “{arguments.plot.name}”."
            )
        arguments.plot.write_text(_drawn(lab, arguments, inputs), encoding="utf-8")
    if arguments.export:
        text = lab.export(arguments.export)
    elif arguments.json:
        predictions = [{"x": x} | vars(lab.predict(x)) for x in inputs]
        asked = {"prediction": vars(lab.predict(inputs[-1])), "predictions": predictions} if inputs else {}
        text = json.dumps(lab.results() | asked) + "\n"
    else:
        text = lab.report(*inputs)
    sys.stdout.buffer.write(text.encode())
    return 0


def _drawn(lab: Lab, arguments: Namespace, inputs: list[float]) -> str:
    if not (size := re.fullmatch(r"([0-9]{1,5})[x×]([0-9]{1,5})", arguments.size)):
        raise InputError(
            f"--size is a width and a height in pixels, such as 760x420, not “{arguments.size}”."
        )
    marked = lab.changed(predict_at=inputs[-1]) if inputs else lab
    return marked.svg(title=arguments.title, width=int(size[1]), height=int(size[2]))


def _open(arguments: Namespace) -> Lab:
    given = {
        name.replace("-", "_"): getattr(arguments, name.replace("-", "_")) for name in SETTINGS | READING
    }
    settings = {key: text for key, text in given.items() if text is not None}
    if settings.get("model", "").endswith(".py"):
        settings |= {"model": "code", "code": Path(settings["model"]).read_text("utf-8-sig", "replace")}
    settings["run_code"] = arguments.run_code
    if arguments.file == "-":
        lab = Lab.read(
            sys.stdin.buffer.read(MAX_BYTES + 1), "Standard input", arguments.x, arguments.y, **settings
        )
    elif re.search(r"#[a-z-]+=|^v=\d+&", arguments.file) and not os.path.exists(arguments.file):
        lab = Lab.from_link(arguments.file).changed(**settings)
    else:
        lab = Lab.open(arguments.file, arguments.x, arguments.y, **settings)
    for model in MODELS.values():
        unused = [option.name for option in (model.knob, *model.options) if option.key in settings]
        if unused and model.name != lab.state.settings.model:
            raise InputError(f"--{unused[0]} is for --model {model.name}, not {lab.state.settings.model}.")
    if "max_order" in settings and lab.state.settings.max_order != int(settings["max_order"]):
        raise InputError(f"--order {settings['order']} is above --max-order {settings['max_order']}.")
    return lab
