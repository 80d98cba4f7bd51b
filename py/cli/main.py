"""Chooses the sub-command, and imports only that one, so that each starts quickly."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
lazy from importlib.metadata import version

lazy from ..dataset import InputError  # This brings in numpy, which must wait for `start`.

COMMANDS = {
    "serve": "run the lab in your browser",
    "build": "write the lab as a static site",
    "fit": "fit a model to the points in a file or a link",
    "mark": "turn a file of handed-in links into a table",
}


def main(command_line: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if command_line is None else list(command_line)
    parser = argparse.ArgumentParser(prog="overfitlab", description="See and teach overfitting.")
    if words[:1] not in ([name] for name in COMMANDS):  # Looking the version up takes as long as a fit.
        parser.add_argument("--version", action="version", version=f"%(prog)s {version('overfitlab')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if words[:1] == [name]:
            module = import_module(f".{name}", __package__)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(words)
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, OSError) as error:
        print(f"overfitlab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def start() -> int:
    """`main` as a process of its own, which can leave out work that a short life does not need."""
    if sys.argv[1:2] == ["fit"]:
        # Importing makes almost no garbage, and these matrices are too small for threads to help.
        gc.disable()
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    status = main()
    gc.freeze()  # Or else Python would look through every object once more on its way out.
    return status


if __name__ == "__main__":
    sys.exit(start())
