"""A real JupyterLab on loopback, for the test and the benchmark of the notebook widget."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page

START_SECONDS = 120
_LOG = "jupyter.log"
_QUIET = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}


@contextmanager
def notebook(page: Page, folder: Path, cells: Sequence[str]) -> Iterator[Path]:
    """Opens a notebook of these cells in `page`, with its kernel ready. All files stay in `folder`."""
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    content = {
        "cells": [blank | {"source": source} for source in cells],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    (folder / "lab.ipynb").write_text(json.dumps(content))
    for name, settings in _QUIET.items():
        path = folder / "lab/user-settings" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(settings))
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--log-level=ERROR"),
        *("--expose-app-in-browser", "--LabApp.extension_manager=readonly"),
        "--ServerApp.jpserver_extensions=jupyter_lsp=False",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    variables = os.environ | dict.fromkeys(places, str(folder))
    with (
        (folder / _LOG).open("w") as log,
        subprocess.Popen(command, cwd=folder, env=variables, stdout=log, stderr=log) as server,
    ):
        try:
            about = _announcement(folder, server)
            page.goto(f"{about['url']}lab/tree/lab.ipynb?token={about['token']}")
            status = "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus"
            page.wait_for_function(f"{status} === 'idle'", timeout=1000 * START_SECONDS)
            yield folder / "lab.ipynb"
        finally:
            page.goto("about:blank")
            server.terminate()


def run_all(page: Page) -> None:
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")


def _announcement(folder: Path, server: subprocess.Popen[bytes]) -> dict[str, str]:
    """The server writes its address to a file once it listens."""
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        if any(folder.glob("jpserver-*-open.html")):
            return dict(json.loads(next(folder.glob("jpserver-*.json")).read_text()))
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start.\n{(folder / _LOG).read_text()}")
