"""Sets up .venv for the scripts beside this file. It may use only the standard library."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST = (3, 15)
# Fails unless the checkout is installed with all of its requirements, and those of the extras it is given.
_FIND_REQUIREMENTS = """
import re, sys
from importlib.metadata import distribution
for line in distribution("overfitlab").requires or []:
    name, _, condition = line.partition(";")
    if not condition or condition.strip() in [f'extra == "{extra}"' for extra in sys.argv[1:]]:
        distribution(re.match(r"[\\w.-]+", name)[0])
"""


def prepare(dev: bool) -> None:
    """Installs the checkout, unless it is all there and its requirements have not changed since."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamps = [FOLDER / "installed", FOLDER / "installed-dev"][: 2 if dev else 1]
    current = stamps[-1].is_file() and stamps[-1].read_text() == wanted
    if current and _runs("-c", _FIND_REQUIREMENTS, *(["dev"] if dev else [])):
        return
    if not _can_install():
        _create()
    print("Installing into .venv", file=sys.stderr)
    for stamp in stamps:
        stamp.unlink(missing_ok=True)
    target = f"{ROOT}[dev]" if dev else ROOT
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", target]
    if subprocess.run(pip).returncode:
        sys.exit(
            "Could not install into .venv, for the reason above. Once that is put right, run this again."
        )
    for stamp in stamps:
        stamp.write_text(wanted)


def _can_install() -> bool:
    """False if .venv is missing or half made, has lost its Python, or was made in another place."""
    activate = PYTHON.with_name("activate")  # Like every program there, it holds the folder's full path.
    in_place = activate.is_file() and bytes(FOLDER) in activate.read_bytes()
    recent = f"import sys; sys.exit(sys.version_info < {OLDEST} or sys.prefix == sys.base_prefix)"
    return in_place and _runs("-c", recent) and _runs("-m", "pip", "--version")


def _create() -> None:
    if sys.version_info < OLDEST:
        sys.exit(f"This needs Python {OLDEST[0]}.{OLDEST[1]} or later, not {sys.version.split()[0]}.")
    if FOLDER.exists():
        print("Making .venv again, because it is incomplete or out of date", file=sys.stderr)
    # This script may itself be running on the Python in .venv, which is about to go.
    python = getattr(sys, "_base_executable", sys.executable)
    if subprocess.run([python, "-m", "venv", "--clear", FOLDER]).returncode:
        shutil.rmtree(FOLDER, ignore_errors=True)
        sys.exit("Could not make .venv. On Debian and Ubuntu, install python3-venv. Then run this again.")


def _runs(*arguments: str) -> bool:
    """Whether the Python in .venv succeeds with these arguments, on its own packages alone."""
    try:
        return subprocess.run([PYTHON, "-I", *arguments], capture_output=True).returncode == 0
    except OSError:
        return False


def require(*command: str | Path) -> None:
    """Runs a command, and stops with its status if it fails. It has already said why."""
    if status := subprocess.run(command).returncode:
        sys.exit(status)


def become(module: str, *arguments: str) -> None:
    """Hands this process over to a module in .venv, so that signals reach it."""
    command = [str(PYTHON), "-m", module, *arguments]
    if os.name == "nt":  # Windows cannot replace a process.
        sys.exit(subprocess.run(command).returncode)
    os.execv(PYTHON, command)
