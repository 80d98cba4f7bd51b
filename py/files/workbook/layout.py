"""What calamine does not report about a sheet: its hidden rows, and its size before it is loaded.

calamine allocates a sheet's whole rectangle, however few cells are filled, and a failed allocation aborts.
"""

import html
import io
import re
import struct
import zipfile
from collections import defaultdict

from olefile import OleFileIO

from ...dataset import InputError
from ...work import Work
from ..packs import ZIP

type Layouts = dict[int | str, Layout]
"""By the sheet's index, or in an .ods by its name."""

MAX_UNPACKED = 200 * 2**20
MAX_CELLS = 5_000_000
HAS_PASSWORD = "This workbook has a password, so it cannot be read."
_XLSX_CELL = rb"""c(?:\s[^<>]*?\br=["']([A-Za-z]{1,9})(\d+)["'])?([\s/][^<>]*|)>"""
_XLSX_FORMULA = rb"(<(?:\w+:)?f\b(?:[^<>]*/>|[^<>]*>[^<>]*<[^<>]*>)(?:<(?:\w+:)?v>([^<>]*))?)?"
_XLSB_HEADER = re.compile(rb"(?s)([\0-\x7f]|..)([\x80-\xff]{0,3}.)")
_ODS_TAG = rb"""<table:(table|table-row|(?:covered-)?table-cell)(?![\w-])((?:[^>"']|"[^"]*"|'[^']*')*+)>"""
_ODS_COUNTS = [b"number-%s-%s" % (a, b) for b in (b"repeated", b"spanned") for a in (b"rows", b"columns")]
_XLS_CELL_RECORDS = frozenset((0x6, 0xBD, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x206, 0x27E, 0x406))


class Layout:
    """`hidden` holds row numbers, from 1. `uncalculated` holds the positions of formulas with no value."""

    def __init__(self) -> None:
        self.height = self.width = 0
        self.hidden, self.uncalculated = set[int](), defaultdict[int, list[int]](list)
        self.merged: list[tuple[tuple[int, int], tuple[int, int]]] = []

    def include(self, row_number: int, column_number: int) -> None:
        self.height, self.width = max(row_number, self.height), max(column_number, self.width)
        check_cell_count(self.height * self.width)


def check_cell_count(cell_count: int) -> None:
    if cell_count > MAX_CELLS:
        raise InputError(f"The workbook's filled cells span more than {MAX_CELLS:,} cells, the limit.")


def scan_workbook(content: bytes) -> Work[Layouts]:
    layouts = yield from (_scan_archive if content.startswith(ZIP) else _scan_xls)(content)
    check_cell_count(sum(layout.height * layout.width for layout in layouts.values()))
    return layouts


def _parse_attributes(tag: bytes) -> dict[bytes, bytes]:
    return {name: value[1:-1] for name, value in re.findall(rb"""([\w-]++)\s*=\s*("[^"]*"|'[^']*')""", tag)}


def _scan_archive(content: bytes) -> Work[Layouts]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
        raise InputError(f"The workbook unpacks to more than {MAX_UNPACKED >> 20} MB, which is the limit.")
    paths = {re.split(r"[/\\]", path)[-1].lower(): path for path in sorted(archive.namelist(), key=len)[::-1]}
    if not (book_name := next((name for name in paths if re.fullmatch(r"workbook\.(xml|bin)", name)), None)):
        if "content.xml" not in paths:
            raise InputError("This is a zip archive or a document, not a workbook. Open the table inside it.")
        return (yield from _scan_ods(archive.read(paths["content.xml"])))
    book, links, sheets = archive.read(paths[book_name]), archive.read(paths[f"{book_name}.rels"]), {}
    for link in map(_parse_attributes, re.findall(rb"<(?:\w+:)?Relationship\s[^<>]*", links)):
        wide_id = struct.pack("<I", len(link[b"Id"])) + link[b"Id"].decode().encode("utf-16-le")
        if match := re.search(b"id=[\"']%s[\"']|%s" % (re.escape(link[b"Id"]), re.escape(wide_id)), book):
            sheets[match.start()] = link[b"Target"].decode().lower()
    layouts, is_stale = dict[int | str, Layout](), bool(re.search(b'fullCalcOnLoad="(1|true)"', book))
    for index, target in enumerate(sheets[offset] for offset in sorted(sheets) if "sheet" in sheets[offset]):
        sheet = archive.read(paths[name]) if (name := target.rpartition("/")[2]) in paths else b""
        layouts[index] = yield from _scan_xlsb(sheet) if ".bin" in name else _scan_xlsx(sheet, is_stale)
    return layouts


def _scan_xlsx(sheet: bytes, is_stale: bool) -> Work[Layout]:
    layout, row, column, formulas = Layout(), 0, 0, []
    for match in re.finditer(rb"<(?:\w+:)?(?:row\b([^<>]*)>|%s%s)" % (_XLSX_CELL, _XLSX_FORMULA), sheet):
        row_tag, letters, digits, attributes, formula, value = match.groups()
        if row_tag is not None:
            row_attributes = _parse_attributes(row_tag)
            row, column = int(row_attributes.get(b"r", row + 1)), 0
            layout.hidden |= {row} if row_attributes.get(b"hidden") in (b"1", b"true") else set()
            yield match.end() / len(sheet) / 2
            continue
        column = sum((c - 64) * 26**k for k, c in enumerate(letters.upper()[::-1])) if letters else column + 1
        if not attributes.endswith(b"/"):
            layout.include(int(digits or row), column)
        if formula:
            formulas.append((int(digits or row), column - 1, value or b'"str"' * (b'"str"' in attributes)))
    # Libraries that cannot calculate store no value, or 0 and a request to calculate on opening.
    are_placeholders = is_stale and all(value in (b"", b"0", b'"str"') for *_, value in formulas)
    for row, position, value in formulas:
        if are_placeholders or not value:
            layout.uncalculated[row].append(position)
    return layout


def _scan_xlsb(sheet: bytes) -> Work[Layout]:
    """[MS-XLSB] 2.1.4: each record starts with its type and its size, in seven bits a byte."""
    layout, offset, row, column = Layout(), 0, 0, 0
    while match := _XLSB_HEADER.match(sheet, offset):
        record_type, start = match[1][0], match.end()
        offset = start + sum((byte & 127) << 7 * index for index, byte in enumerate(match[2]))
        if record_type == 0:  # BrtRowHdr
            row, column = struct.unpack_from("<I", sheet, start)[0] + 1, 0
            layout.hidden |= {row} if sheet[start + 11] & 0x10 else set()
            yield offset / len(sheet) / 2
        elif record_type <= 18:  # Cells. Those from 12 on omit their column, and 1 and 12 are blank.
            column = (column if record_type >= 12 else struct.unpack_from("<I", sheet, start)[0]) + 1
            layout.include(*(0, 0) if record_type in (1, 12) else (row, column))
    return layout


def _scan_xls(content: bytes) -> Work[Layouts]:
    """[MS-XLS] 2.1.4: each record starts with its type and its size, in two bytes each."""
    container = OleFileIO(io.BytesIO(content))
    name = next(filter(container.exists, ("Workbook", "Book")), None)
    stream, offset, layout = container.openstream(name).read() if name else b"", 0, Layout()
    starts, by_start = [], dict[int, Layout]()
    while offset + 4 <= len(stream):
        record_type, size = struct.unpack_from("<HH", stream, offset)
        record, layout = stream[offset + 4 : offset + 4 + size], by_start.get(offset, layout)
        offset += 4 + size
        if record_type == 0x2F:  # FilePass
            raise InputError(HAS_PASSWORD)
        if record_type == 0x85:  # BoundSheet8
            starts.append(struct.unpack_from("<I", record)[0])
            by_start[starts[-1]] = Layout()
        elif record_type == 0x208 and record[12] & 0x20:  # Row
            layout.hidden.add(struct.unpack_from("<H", record)[0] + 1)
        elif record_type in _XLS_CELL_RECORDS:  # 0xBD holds a run of cells, of six bytes each.
            row, column = struct.unpack_from("<HH", record)
            layout.include(row + 1, column + (size // 6 - 1 if record_type == 0xBD else 1))
        yield offset / len(stream) / 2
    return {index: by_start[start] for index, start in enumerate(starts)}


def _scan_ods(document: bytes) -> Work[Layouts]:
    layouts: Layouts = {}
    layout, top, bottom, column, is_hidden = Layout(), 0, 0, 0, False
    for match in re.finditer(_ODS_TAG, document):
        attributes = _parse_attributes(match[2])
        row_count, column_count, height, width = (abs(int(attributes.get(name, 1))) for name in _ODS_COUNTS)
        if match[1] == b"table":
            layout, bottom = layouts.setdefault(html.unescape(attributes[b"name"].decode()), Layout()), 0
        elif match[1] == b"table-row":
            top, bottom, column = bottom, bottom + row_count, 0
            is_hidden = attributes.get(b"visibility", b"visible") != b"visible"
            yield match.end() / len(document) / 2
        elif any(b"value" in name or name == b"formula" for name in attributes):
            layout.include(bottom, column + column_count)
            layout.hidden.update(range(top + 1, bottom + 1) if is_hidden else ())
            layout.merged += [((top, column), (top + height - 1, column + width - 1))] * (height * width > 1)
        column += column_count * match[1].endswith(b"cell")
    return layouts
