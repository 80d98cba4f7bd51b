"""Stray cells, hidden rows and merged cells, in every workbook format."""

import io
import struct
import zipfile

import openpyxl
import pytest
import xlwt

from overfitlab.files.reader import read_file

ROWS = [("group", "a", "b"), ("u", 1, 2), (None, 2, None), ("v", 3, 7), ("v", 4, 9)]
CELLS = {(r, c): value for r, row in enumerate(ROWS) for c, value in enumerate(row) if value is not None}
# Each is (first row, last row, column), from 0.
MERGES = [(1, 2, 0), (1, 2, 2)]


def write_archive(members):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def write_xlsx(cells, hidden_row=None, merges=()):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Data")
    for (row, column), value in cells.items():
        sheet.cell(row + 1, column + 1, value)
    if hidden_row:
        sheet.row_dimensions[hidden_row + 1].hidden = True
    for first, last, column in merges:
        sheet.merge_cells(None, first + 1, column + 1, last + 1, column + 1)
    book.save(output := io.BytesIO())
    return output.getvalue()


def write_xls(cells, hidden_row=None, merges=()):
    book = xlwt.Workbook()
    book.add_sheet("Empty")
    sheet = book.add_sheet("Data")
    for (row, column), value in cells.items():
        sheet.write(row, column, value)
    if hidden_row:
        sheet.row(hidden_row).hidden = True
    for first, last, column in merges:
        sheet.merge(first, last, column, column)
    book.save(output := io.BytesIO())
    return output.getvalue()


def write_ods(cells, hidden_row=None, merges=()):
    spans, tags, next_row = {(first, column): last - first + 1 for first, last, column in merges}, [], 0
    for row in sorted({row for row, _ in cells}):
        if row > next_row:
            tags.append(f'<table:table-row table:number-rows-repeated="{row - next_row}"></table:table-row>')
        tags.append(
            '<table:table-row table:visibility="filter">' if row == hidden_row else "<table:table-row>"
        )
        next_row, next_column = row + 1, 0
        for column in sorted(c for r, c in cells if r == row):
            if column > next_column:
                tags.append(f'<table:table-cell table:number-columns-repeated="{column - next_column}"/>')
            value, next_column = cells[row, column], column + 1
            attribute = "string-value" if isinstance(value, str) else "value"
            span = spans.get((row, column), 1)
            tags.append(
                f'<table:table-cell office:{attribute}="{value}" table:number-rows-spanned="{span}"/>'
            )
        tags.append("</table:table-row>")
    tables = (
        f'<table:table table:name="Empty"></table:table><table:table table:name="D&amp;A">{"".join(tags)}'
    )
    members = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<m/>"}
    return write_archive(members | {"content.xml": f"<office:body>{tables}</table:table></office:body>"})


def pack_record(record_type, body=b""):
    prefix = [record_type] if record_type < 128 else [record_type & 127 | 128, record_type >> 7]
    return bytes([*prefix, len(body)]) + body


def pack_text(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def write_xlsb(cells, hidden_row=None, merges=()):
    records = [pack_record(0x81), pack_record(0x94, bytes(16)), pack_record(0x91)]
    for row in sorted({row for row, _ in cells}):
        records.append(
            pack_record(0, struct.pack("<IIHBBBI", row, 0, 300, 0, 16 * (row == hidden_row), 0, 0))
        )
        for column in sorted(c for r, c in cells if r == row):
            is_text = isinstance(value := cells[row, column], str)
            body = pack_text(value) if is_text else struct.pack("<d", value)
            records.append(pack_record(6 if is_text else 5, struct.pack("<II", column, 0) + body))
    records += [pack_record(0x92), pack_record(0xB1, struct.pack("<I", len(merges)))]
    records += [pack_record(0xB0, struct.pack("<4I", first, last, c, c)) for first, last, c in merges]
    records += [pack_record(0xB2), pack_record(0x82)]
    sheet = pack_record(0x9C, struct.pack("<II", 0, 1) + pack_text("rId1") + pack_text("Data"))
    link = '<Relationship Id="rId1" Type="http://x/worksheet" Target="worksheets/sheet1.bin"/>'
    root = '<Relationship Id="rId1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships'
    root += "/officeDocument"
    return write_archive(
        {
            "_rels/.rels": f'<Relationships>{root}" Target="xl/workbook.bin"/></Relationships>',
            "xl/workbook.bin": pack_record(0x83) + sheet + pack_record(0x90) + pack_record(0x84),
            "xl/_rels/workbook.bin.rels": f"<Relationships>{link}</Relationships>",
            "xl/worksheets/sheet1.bin": b"".join(records),
        }
    )


pytestmark = pytest.mark.parametrize("write", [write_xlsx, write_xls, write_ods, write_xlsb])


def test_a_far_stray_cell_is_refused_before_the_sheet_is_loaded(write, monkeypatch):
    monkeypatch.delattr("overfitlab.files.workbook.CalamineWorkbook")
    assert "span more than 5,000,000 cells" in str(
        read_file(write(CELLS | {(60_000, 250): 1}), "book").problem
    )


def test_hidden_rows_among_the_points_are_reported(write):
    dataset = read_file(write(CELLS, hidden_row=3), "book").dataset
    assert dataset.t.tolist() == [2, 7, 9]
    assert "Hidden rows are among the points: 1, from row 4." in dataset.about.notices
    assert "Hidden" not in str(read_file(write(CELLS, hidden_row=2), "book").dataset.about.notices)


def test_merged_cells_are_filled(write):
    dataset = read_file(write(CELLS, merges=MERGES), "book").dataset
    assert (dataset.x.tolist(), dataset.t.tolist()) == ([1, 2, 3, 4], [2, 2, 7, 9])
