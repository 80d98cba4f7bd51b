"""Imports point one way, so each layer can be read and tested without those above it."""

import sys
from pathlib import Path

import pytest

from scripts.runtime.imports import imported

PACKAGE = Path(__file__).resolve().parents[1] / "py"
LAYERS = ["maths", "files", "lab", "figures", "ui", "notebook", "api", "browser", "site", "cli"]
OUTSIDE = {
    "files": {"charset_normalizer", "olefile", "python_calamine"},
    "notebook": {"anywidget", "traitlets"},
    "browser": {"js", "pyodide", "pyscript"},
    "site": {"jinja2", "latex2mathml", "markupsafe", "pygments"},
}
SOURCES = sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))


def layer_of(module):
    name = module.split(".")[0].replace("__init__", "api")
    return name if name in LAYERS else "maths"


def imports_of(source):
    return imported(f"overfitlab/{source}", (PACKAGE / source).read_bytes())


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_those_below_it(layer):
    allowed = set(LAYERS[: LAYERS.index(layer) + 1]) - ({"browser"} if layer != "browser" else set())
    upward = [
        (source, name)
        for source in SOURCES
        if layer_of(source.replace("/", ".")) == layer
        for name in imports_of(source)
        if name.startswith("overfitlab.") and layer_of(name.removeprefix("overfitlab.")) not in allowed
    ]
    assert upward == []


def test_each_outside_library_but_numpy_stays_in_its_own_layer():
    everywhere = {"numpy", "overfitlab", *sys.stdlib_module_names}
    strays = [
        (source, name)
        for source in SOURCES
        for name in imports_of(source)
        if name.split(".")[0] not in everywhere | OUTSIDE.get(layer_of(source.replace("/", ".")), set())
    ]
    assert strays == []
