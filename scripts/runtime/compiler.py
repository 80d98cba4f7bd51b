"""Byte-compiles the runtime's library and the product with pyodide-build."""

import json
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

from . import HERE, ROOT
from .cache import cached
from .fetch import node_modules, run, wheels
from .patches import PYTHON, REPLACED, patched

NATIVE_ONLY = ("__init__.py", "api.py", "cli", "notebook", "site")
FIRST_RUN = ("sitecustomize.py", "bundles.py")
_PYTHON_2_ONLY = ("olefile/olefile2.py",)
_TOOLS = ["compiler.py", "imports.py", "in_pyodide.py", "in_pyodide.mjs", "requirements-compiler.txt"]


@dataclass(frozen=True)
class Compiled:
    files: dict[str, bytes]
    """Bytecode, shared libraries and data, by path."""
    imports: dict[str, dict[str, bool]]
    """What each source file may import, and whether it always does, by path."""


def library() -> Compiled:
    """The standard library, PyScript's Python and the wheels: all of each, to choose from."""
    return _read(_library_folder())


def product(sources: dict[str, bytes]) -> Compiled:
    # Starting the compiler on the library's bytecode halves the wait after an edit.
    standard_library = _library_folder() / "modules.zip"
    inputs = [standard_library.parent.name.encode(), *map(str.encode, sources), *sources.values()]
    return _read(cached("product", inputs, lambda job: _compile(sources, job, standard_library)))


def product_sources() -> dict[str, bytes]:
    """The package as the browser sees it."""
    package, data = ROOT / "py", ROOT / "data"
    paths = {
        path.relative_to(package): path
        for path in package.rglob("*.py")
        if path.relative_to(package).parts[0] not in NATIVE_ONLY
    } | {path.relative_to(ROOT): path for path in data.rglob("*") if path.is_file()}
    return {f"overfitlab/{name.as_posix()}": paths[name].read_bytes() for name in sorted(paths)}


def _library_folder() -> Path:
    def make(job: Path) -> None:
        print("Byte-compiling the runtime (only the first time; about a minute)", file=sys.stderr)
        _compile(library_sources(), job, node_modules() / "pyodide" / "python_stdlib.zip")

    pins = [*_TOOLS, "package-lock.json", "patches.py", "requirements.txt", *FIRST_RUN]
    return cached("library", [(HERE / name).read_bytes() for name in pins], make)


def library_sources() -> dict[str, bytes]:
    sources = stock_sources()
    sources |= {path: patched(sources[path].decode(), changes) for path, changes in PYTHON.items()}
    return sources | {path: text.encode() for path, text in REPLACED.items()}


def stock_sources() -> dict[str, bytes]:
    """The library before it is patched."""
    with zipfile.ZipFile(node_modules() / "pyodide" / "python_stdlib.zip") as archive:
        sources = {path: archive.read(path) for path in archive.namelist() if path.endswith(".py")}
    sources |= {name: (HERE / name).read_bytes() for name in FIRST_RUN}
    installed = wheels()
    for path in sorted([*installed.rglob("*.py"), *installed.rglob("*.so")]):
        name = path.relative_to(installed)
        if "tests" not in name.parts and name.as_posix() not in _PYTHON_2_ONLY:
            sources[name.as_posix()] = path.read_bytes()
    # PyScript keeps its Python inside a JavaScript module.
    holder = (node_modules() / "@pyscript/core/src/stdlib/pyscript.js").as_uri()
    script = "import(process.argv[1]).then(module => console.log(JSON.stringify(module.default.pyscript)))"
    for path, text in json.loads(run("node", "-e", script, holder)).items():
        sources[f"pyscript/{path}"] = text.encode()
    return sources


def _compile(sources: dict[str, bytes], job: Path, standard_library: Path) -> None:
    with zipfile.ZipFile(job / "modules.zip", "w") as archive:
        for path, content in sources.items():
            archive.writestr(path, content)
    compiler = wheels("requirements-compiler.txt")
    bytecode = cached("bytecode", [(HERE / name).read_bytes() for name in _TOOLS], lambda folder: None)
    folders = [node_modules() / "pyodide", compiler, HERE.parent, job, bytecode]
    run("node", HERE / "in_pyodide.mjs", *folders, standard_library)


def _read(job: Path) -> Compiled:
    with zipfile.ZipFile(job / "modules.zip") as archive:
        files = {path: archive.read(path) for path in archive.namelist()}
    return Compiled(files, json.loads((job / "imports.json").read_bytes()))
