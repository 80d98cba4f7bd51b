"""The site as it would be without each of the things that make it start sooner."""

import re
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from overfitlab.site.hosted import site_files
from overfitlab.site.parts import Parts, read_folder
from scripts.runtime import HERE, compiler
from scripts.runtime.assets import bundled, module_groups
from scripts.runtime.build import build, configuration
from scripts.runtime.patches import PYTHON, REPLACED

from .pages import our_files

type Groups = Mapping[str, Mapping[str, bytes]]


def without_each_lever() -> Iterator[tuple[str, dict[str, bytes]]]:
    groups = _groups(compiler.library())
    sources = compiler.library_sources() | compiler.product_sources()
    uncompiled = {
        name: {(source := path.removesuffix("c")): sources.get(source, files[path]) for path in files}
        for name, files in groups.items()
    }
    yield "bytecode without docstrings", _built(uncompiled)

    on_demand = groups["text"] | groups["workbook"]
    library = {path: code for path, code in compiler.library().files.items() if path not in on_demand}
    numpy = {path: library[path] for path in library if path.startswith("numpy/")}
    rest = {path: library[path] for path in library if path not in numpy}
    yield "only the modules that are used", _built(groups | {"stdlib": rest, "numpy": numpy})

    stdlib = {path: content for path, content in groups["stdlib"].items() if path != "sitecustomize.pyc"}
    stdlib["sitecustomize.py"] = (HERE / "sitecustomize.py").read_bytes().replace(b"gc.disable()", b"")
    yield "no garbage collection while importing", _built(groups | {"stdlib": stdlib})

    page = re.sub(rb'<link rel="(module)?preload".*?>', b"", our_files()["index.html"])
    yield "preloading from the page's head", our_files() | {"index.html": page}


def without_each_patch() -> Iterator[tuple[str, dict[str, bytes]]]:
    """Each is trimmed anew, since a stock module may import more than a patched one."""
    library, sources = compiler.library(), compiler.stock_sources()
    stock = compiler.product({path: sources[path] for path in PYTHON | REPLACED})
    for path in PYTHON | REPLACED:
        files, imports = {f"{path}c": stock.files[f"{path}c"]}, {path: stock.imports[path]}
        yield (
            f"`{path}`",
            _built(_groups(compiler.Compiled(library.files | files, library.imports | imports))),
        )
    yield "importing from bundles", _built(_groups(library), bundling=False)


def _groups(library: compiler.Compiled) -> dict[str, dict[str, bytes]]:
    return module_groups(configuration()["on_demand"], library)


def _built(groups: Groups, bundling: bool = True) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder), {name: bundled(name, groups[name]) for name in groups} if bundling else groups)
        return site_files(Parts(read_folder(Path(folder))))
