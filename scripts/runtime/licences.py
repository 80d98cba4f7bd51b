"""Gathers the licences of everything that the site ships."""

import json
from pathlib import Path

from . import EDITOR, HERE, ROOT
from .fetch import node_modules, wheels

_NOT_SHIPPED = ("binaryen", "esbuild", "@esbuild/", "@types/", "ws")
_PREFACE = """Overfit Lab ships the software below, without the parts that it does not use.
PyScript, Pyodide, Python, numpy and zstddec carry small changes, which are listed in
patches.py and trim.mjs, under scripts/runtime in Overfit Lab's source. The source of each package is on npm
or PyPI under the name and version given.
"""


def licences() -> bytes:
    sections = {"Overfit Lab": _text([ROOT / "LICENSE"])}
    locks = {project: json.loads((project / "package-lock.json").read_bytes()) for project in (HERE, EDITOR)}
    packages = [(project, path) for project, lock in locks.items() for path in lock["packages"]]
    for project, path in packages:
        name = path.rpartition("node_modules/")[2]
        if name and not name.startswith(_NOT_SHIPPED):
            folder = node_modules(project).parent / path
            package = json.loads((folder / "package.json").read_bytes())
            files = [*folder.glob("LICEN[CS]E*")]
            if name == "pyodide":  # Its package has no copy of the licence that it shares with pyodide-build.
                files = [*wheels("requirements-compiler.txt").glob("pyodide_build-*/licenses/LICENSE")]
            sections[f"{name} {package['version']} ({package['license']})"] = _text(files)
    for path in sorted((HERE / "licences").iterdir()):
        sections[f"{path.stem}, within Pyodide"] = _text([path])
    for folder in sorted(wheels().glob("*.dist-info")):
        sections[folder.stem] = _text([*folder.rglob("*LICEN[CS]E*")])
    rule = "=" * 79
    return "\n".join([_PREFACE, *(f"{rule}\n{a}\n{rule}\n{b}" for a, b in sections.items())]).encode()


def _text(files: list[Path]) -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in sorted(files))
