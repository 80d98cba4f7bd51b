"""The Open drawer: how a file was read, the controls that correct it, and the ways to open another."""

from collections import Counter
from collections.abc import Mapping

from ..files.choices import ALL_TABLES, DATE_ORDERS, DECIMAL_MARKS, X_TYPES, NeedsChoice
from ..files.grid import DATE, TEXT, cell_at, kind_of, spread
from ..files.packs import packs_for
from ..files.preview import FAULT, HEADER, UNREAD, USED, Line, Preview
from ..files.reader import Reading, Table
from ..files.shapes import quoted
from ..formatting import counted
from .inputs import button, group, select, text_field
from .nodes import Node, node
from .session import File, Session

# In one string, since the build would ship a codec that is named alone to every visitor.
_ENCODINGS = """\
utf-8 Unicode (UTF-8)
utf-16-le Unicode (UTF-16)
cp1252 Western
mac-roman Western (Mac)
cp850 Western (DOS)
cp1250 Central European
cp1257 Baltic
cp1251 Cyrillic
koi8-r Cyrillic (KOI8)
cp1253 Greek
cp1254 Turkish
cp1255 Hebrew
cp1256 Arabic
cp874 Thai
cp932 Japanese (Shift JIS)
euc-jp Japanese (EUC)
gb18030 Chinese, simplified
cp950 Chinese, traditional
cp949 Korean"""
ENCODINGS = {line.partition(" ")[0]: line.partition(" ")[2] for line in _ENCODINGS.split("\n")}
ROLES = {
    HEADER: "titles",
    FAULT: "problem",
    "above": "above",
    "below": "below",
    "repeated header": "repeat",
    "too few cells": "short",
    "note": "text",
    "excluded": "other",
}
MAX_OPTIONS = 200
FORMATS = "CSV, text, a workbook, JSON or a saved lab, up to 200,000 points. You can also drop it on the lab."
_SEALED = node("p", "The rows are hidden while a test set is sealed.", id="read-sealed", class_="aside")
BROWSE = button("Choose a file", "browse")


def open_drawer(session: Session) -> list[Node | None]:
    file = session.file
    return [
        _reading(session, file, file.reading) if file and file.reading else None,
        None if file and file.reading and file.reading.columns else group("browsing", [BROWSE]),
        node("p", FORMATS, id="formats", class_="aside"),
        node("label", "Or paste rows, cells or lists", id="paste-label", for_="pasted"),
        node("textarea", None, id="pasted", rows=4, spellcheck="false"),
        group("pasting", [button("Use pasted data", "read")]),
    ]


def has_question(session: Session) -> bool:
    """Whether the drawer has an alert of its own."""
    file = session.file
    return bool(session.drawer == "open" and file and file.reading and file.reading.problem)


def _reading(session: Session, file: File, reading: Reading) -> Node | None:
    earlier = session.loaded_file
    back = earlier and earlier.content is not file.content
    summary = reading.summary()
    if reading.table and reading.dataset and not file.accepted:
        summary = f"There are {len(reading.table.columns):,} columns. Choose two."
        if not reading.table.needs_choice:
            points = counted(len(reading.dataset.x), "point")
            summary = f"This is only {points}, so your data has not been replaced."
    # The rows of the loaded file stay hidden while a correction is in doubt, too.
    is_loaded = file.gave(session.state) or (earlier and not back and earlier.gave(session.state))
    parts = [
        node(
            "p",
            [node("strong", file.name), node("span", f" {summary}")],
            id="read-summary",
            role="status",
            tabindex=-1,
        ),
        _question(file, reading, alert=not session.problem),
        _columns(file, reading),
        _SEALED if is_loaded and not session.state.visible.all() else _rows(reading.preview),
        group("read-choices", _choices(file, reading), "How the file is read", style="choices"),
        group("back", [button(f"Back to {quoted(earlier.name)}", "reopen")]) if earlier and back else None,
    ]
    return group("reading", parts, f"Reading of {file.name}", style="stack")


def _question(file: File, reading: Reading, alert: bool) -> Node | None:
    """The problem, with a button for each answer that would settle it."""
    if (problem := reading.problem) is None:
        return None
    choice, answers = (problem.choice, problem.answers) if isinstance(problem, NeedsChoice) else ("", {})
    if choice == "missing":  # An answer adds to the codes that are already chosen.
        earlier = f"{file.choices.missing}; " if file.choices.missing else ""
        answers = {earlier + code: label for code, label in answers.items() if ";" not in code}
    elif choice == "decimal":
        answers = {mark: f"Decimal {name.lower()}" for mark, name in DECIMAL_MARKS.items()}
    elif choice == "table":
        answers = {key: "All, joined" if key == ALL_TABLES else f"Table {key}" for key in answers}
    field = f"read-{choice.replace('_', '-')}"
    buttons = [
        button(label, f"answer {field} {value}", id=f"answer-{place}")
        for place, (value, label) in enumerate(answers.items())
    ]
    message = node("p", str(problem), role="alert" if alert else None)
    return node("div", [message, group("answers", buttons)], id="question", class_="question")


def _columns(file: File, reading: Reading) -> Node | None:
    if not (reading.table and reading.columns):
        return None
    # From the file, which takes a choice at once, while the reading follows it.
    names = {str(index): name for index, name in enumerate(reading.table.columns)}
    x, t = (next((key for key in names if names[key] == name), "even") for name in (file.x, file.t))
    fields = [
        select("x-column", "x", x, names | {"even": "Evenly spaced"}),
        select("t-column", "t", t, names),
        button("Use these columns", "columns", reading.dataset is not None, class_="primary"),
        BROWSE,
    ]
    return group("choice", fields, "Columns")


def _rows(preview: Preview) -> Node | None:
    if not preview.lines:
        return None
    marks = dict.fromkeys(preview.x, "x") | ({} if preview.t is None else {preview.t: "t"})
    # The used columns come first in a wide table, or they would be out of sight.
    places = list(range(len(preview.positions)))
    if len(places) > 3:
        places.sort(key=lambda place: preview.positions[place] not in marks)
    positions = [preview.positions[place] for place in places]
    titles = [
        node(
            "th",
            [node("b", marks.get(k, "")), node("span", str(k + 1))],
            scope="col",
            class_=_used(k in marks),
        )
        for k in positions
    ]
    corner = node("th", "Column" if preview.transposed else "Row", scope="col")
    rows = []
    for line in preview.lines:
        if line.after_gap:
            rows.append(node("tr", [node("td", "⋮", colspan=len(titles) + 1)], class_="gap"))
        if len(line.cells) == len(places):
            cells = [node("td", line.cells[k], class_=_used(preview.positions[k] in marks)) for k in places]
        else:
            cells = [node("td", line.cells[0], colspan=len(places), class_="whole")]
        rows.append(_row(line, cells))
    table = node("table", [node("thead", [node("tr", [corner, *titles])]), node("tbody", rows)])
    return node("div", [table], id="preview", role="group", aria_label="First and last rows", tabindex=0)


def _row(line: Line, cells: list[Node]) -> Node:
    kept = line.role in (HEADER, USED, UNREAD, FAULT)
    tag = "" if line.role in (USED, UNREAD) else ROLES.get(line.role, line.role)
    heading = [
        node("span", f"{line.number:,}"),
        node("small", f" {tag}"),
        None if kept else node("span", ", left out", class_="unseen"),
    ]
    return node("tr", [node("th", heading, scope="row"), *cells], data_role=line.role if kept else "out")


def _used(used: bool) -> str | None:
    return "used" if used else None


def _choices(file: File, reading: Reading) -> list[Node | None]:
    """Only those that can matter to this file."""
    chosen, found, table = file.choices, reading.found, reading.table

    def pick(name: str, label: str, options: Mapping[str, str]) -> Node:
        guess = None if getattr(chosen, name) else options.get(getattr(found, name))
        automatic = {"": f"Auto: {guess}" if guess else "Automatic"}
        return select(
            f"read-{name.replace('_', '-')}", label, getattr(chosen, name) or "", automatic | {**options}
        )

    header = "" if chosen.header_row is None else str(chosen.header_row)
    usual_header = "Automatic" if found.header_row is None else f"Auto: {found.header_row or 'none'}"
    usual_codes = f"Auto: {found.missing}" if found.missing else "Automatic"
    dated = chosen.date_order or (table and any(column.kind == DATE for column in table.usable))
    first_rows = enumerate(table.tables[:MAX_OPTIONS] if table else (), 1)
    tables = {str(number): f"{number}, from row {row:,}" for number, row in first_rows}
    tables |= ({chosen.table: chosen.table} if chosen.table and chosen.table not in tables else {}) | {
        ALL_TABLES: "All, joined"
    }
    return [
        pick("sheet", "Sheet", {name: name for name in reading.sheets}) if len(reading.sheets) > 1 else None,
        pick("table", "Table", tables) if len(tables) > 2 or chosen.table else None,
        text_field("read-header-row", header, "Header row (0 for none)", placeholder=usual_header),
        _render_where_field(chosen.where or "", table),
        pick("series", "Series are in", {"columns": "Columns", "rows": "Rows"}),
        text_field("read-missing", chosen.missing or "", "Missing-value code", placeholder=usual_codes),
        pick("decimal", "Decimal mark", DECIMAL_MARKS),
        pick("x_type", "Type of x", X_TYPES),
        pick("date_order", "Date order", DATE_ORDERS) if dated else None,
        pick("encoding", "Encoding", ENCODINGS) if "text" in packs_for(file.content) else None,
    ]


def _render_where_field(where: str, table: Table | None) -> Node:
    """A text field that suggests the groups of a long table."""
    conditions = _list_conditions(table) if table and not table.grid.transposed else []
    field = text_field(
        "read-where", where, "Only rows where", placeholder=next(iter(conditions), "Column=value")
    )
    assert isinstance(field.content, tuple)
    label, entry = field.content
    entry = entry._replace(attributes=entry.attributes | {"list": "read-groups"})
    options = node(
        "datalist", [node("option", value=condition) for condition in conditions], id="read-groups"
    )
    return field._replace(content=(label, entry, options))


def _list_conditions(table: Table) -> list[str]:
    """Column=value for each text that recurs in a column, in a sample of the rows of every group."""
    indices = sorted(
        [
            *spread(table.body, 500),
            *spread([k for k, why in table.left_out.items() if why == "excluded"], 500),
        ]
    )
    conditions: list[str] = []
    for position, name in enumerate(table.header.names[:12]):
        counts = Counter(cell_at(table.grid.rows[index], position).strip() for index in indices)
        groups = [cell for cell, count in counts.items() if count > 1 and kind_of(cell) == TEXT]
        conditions += [f"{name or position + 1}={cell}" for cell in groups if len(groups) > 1]
    return conditions[:MAX_OPTIONS]
