"""Downloads the pinned packages with npm and pip, which check their hashes."""

import shutil
import subprocess
import sys
from pathlib import Path

from . import HERE, ROOT, BuildError
from .cache import cached

BROWSER_PYTHON = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]


def run(program: str, *arguments: str | Path, folder: Path | None = None) -> str:
    """Runs a program quietly and returns what it printed."""
    found = shutil.which(program)
    if found is None:
        raise BuildError(
            f"building the page needs {program}, which comes with Node.js 26 (https://nodejs.org)"
        )
    result = subprocess.run([found, *arguments], cwd=folder, capture_output=True, encoding="utf-8")
    if result.returncode:
        raise BuildError(f"{Path(program).name} failed:\n{(result.stderr or result.stdout)[-3000:]}")
    return result.stdout


def node_modules(project: Path = HERE) -> Path:
    pins = [project / "package.json", project / "package-lock.json"]

    def install(folder: Path) -> None:
        print(f"Fetching the npm packages of {project.relative_to(ROOT)}", file=sys.stderr)
        for pin in pins:
            shutil.copy(pin, folder)
        run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", folder=folder)

    return cached("npm", [pin.read_bytes() for pin in pins], install) / "node_modules"


def wheels(requirements: str = "requirements.txt") -> Path:
    """A folder with the wheels of a requirements file unpacked in it."""
    pins = HERE / requirements

    def install(folder: Path) -> None:
        options = ["--no-deps", "--no-compile", "--only-binary=:all:", "--ignore-requires-python"]
        run(sys.executable, "-m", "pip", "install", *options, *BROWSER_PYTHON, "-r", pins, "--target", folder)

    return cached("wheels", [pins.read_bytes()], install)
