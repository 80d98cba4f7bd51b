"""`overfitlab mark`: a row of CSV for each link that students have handed in."""

import io
import re
import sys
from argparse import ArgumentParser, Namespace
from itertools import islice
from pathlib import Path

from ..api import Lab
from ..dataset import InputError
from ..files.reader import MAX_BYTES, decode_text
from ..files.writers import csv_text
from ..lab.exercise import hand_in

COLUMNS = ("line", "label", "question", "answer", "choice", "training_error", "test_error", "problem")
MAX_LINES = 20_000
# A link has these characters escaped, so any of them ends it. Punctuation at its end is the sentence's.
_HASH = re.compile(r"""(?:#|^(?=v=\d+&))([a-z-]+=[^\s,;"<>#|\]]*)(?<![.:!?')*`])[.:!?')*`]*""")
_SEPARATORS = " \t,;\"'<>()[]|"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", help="text with a link on each line, after any name; - for standard input")


def run(arguments: Namespace) -> int:
    with sys.stdin.buffer if arguments.file == "-" else Path(arguments.file).open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"The file of links is over the limit of {MAX_BYTES // 2**20} MB.")
    numbered = enumerate(io.StringIO(decode_text(content), newline=None), 1)
    lines = list(islice(((number, line) for number, line in numbered if line.strip()), MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise InputError(f"The file of links has more than {MAX_LINES:,} lines, which is the limit.")
    rows = ({"line": str(number)} | _row(line.rstrip("\n")) for number, line in lines)
    sys.stdout.buffer.write(csv_text(COLUMNS, (map(row.get, COLUMNS) for row in rows)).encode())
    return 0


def _row(line: str) -> dict[str, str | float | None]:
    if not (found := _HASH.search(line)):
        return {"label": line.strip(_SEPARATORS), "problem": "There is no link to a lab on this line."}
    before, _, _ = line[: found.start()].partition("://")
    around = re.sub(r"(https?|file)$", "", before), line[found.end() :]
    label = " ".join(part.strip(_SEPARATORS) for part in around).strip()
    if len(set(_HASH.findall(line))) > 1:
        return {"label": label, "problem": "There is more than one link on this line."}
    try:
        row = hand_in(Lab.from_link(found[1]).state.settings)
    except InputError as error:
        return {"label": label, "problem": str(error)}
    return row | {"label": label, "problem": None if row["choice"] else "No choice was committed."}
