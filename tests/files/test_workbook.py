import contextlib
import io
import zipfile
from datetime import date, time, timedelta

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overfitlab.dataset import InputError, TimeAxis
from overfitlab.files.reader import Choices, read_file, read_table
from overfitlab.files.workbook.layout import MAX_UNPACKED


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(output := io.BytesIO())
    return output.getvalue()


def zipped(members):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def read(content):
    table = read_table(content, "book.xlsx")
    return table.dataset(*table.default_columns)


def test_a_table_anywhere_on_any_sheet():
    rows = [[], [None, "Survey"], [None, "day", "mass"]]
    rows += [[None, date(2024, 1, day), mass] for day, mass in [(1, 1.234), (2, "#DIV/0!"), (5, 1 / 3)]]
    dataset = read(workbook([["Read me"]], rows))
    assert (dataset.x.tolist(), dataset.t.tolist()) == ([0, 4], [1.234, 1 / 3])
    assert (dataset.about.t_title, dataset.about.time) == ("mass", TimeAxis("days", "2024-01-01"))
    assert dataset.about.notices == ("1 row with a missing value was left out (row 5).",)


def test_times_and_durations():
    assert read(workbook([[time(6, 30), 1], [timedelta(hours=30), 2]])).x.tolist() == [6.5, 30]


def test_a_stored_number_is_never_taken_for_thousands():
    with pytest.raises(InputError, match="Row 2, column 2: “2,5” does not match"):
        read(workbook([[1, 1.234], [2, "2,5"]]))


def test_the_longest_sheet_is_read_and_named():
    dataset = read(workbook([[1, 2]], [[3, 4], [5, 6]]))
    assert dataset.x.tolist() == [3, 5]
    assert "“Sheet1”" in dataset.about.notices[0]


def test_workbooks_that_would_fill_memory_are_refused():
    with pytest.raises(InputError, match="unpacks to more than 200 MB"):
        read(zipped({"xl/workbook.xml": b" " * (MAX_UNPACKED + 1)}))
    with pytest.raises(InputError, match="span more than"):
        read(workbook([[1, 2], *[[]] * 5000, {"XFD": 1}]))


def test_other_archives_are_refused():
    with pytest.raises(InputError, match="zip archive"):
        read(zipped({"data.csv": "1,2"}))


def test_an_open_document_spreadsheet():
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    rows = "".join(f"<table:table-row>{cell(x)}{cell(t)}</table:table-row>" for x, t in [(1, 2.5), (3, 4)])
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<office:body><table:table table:name="A">{rows}</table:table></office:body>',
    }
    assert read(zipped(members)).t.tolist() == [2.5, 4]


def test_a_sheet_is_chosen_by_name_or_number():
    content = workbook([[1, 2], [7, 8]], [[3, 4], [5, 6], [6, 6]])
    for sheet in ("sheet", "1"):
        reading = read_file(content, "book", choices=Choices(sheet=sheet))
        assert (reading.dataset.x.tolist(), reading.sheets) == ([1, 7], ("Sheet", "Sheet1"))
    assert read_file(content, "book", choices=Choices(sheet="3")).problem.choice == "sheet"


def test_formulas_with_no_value_harm_only_their_own_column():
    content = workbook([["a", "b", "c"], [1, 2, 5], [2, 4, "=A3*2"], [3, 6, 9], ["Total", "=SUM(B2:B4)"]])
    assert read_file(content, "book", "a", "b").dataset.t.tolist() == [2, 4, 6]
    assert "Row 3, column “c”: “=formula” has no value" in str(read_file(content, "book", "a", "c").problem)
    with pytest.raises(InputError, match="never calculated"):
        read(workbook([["a", "b"], [1, "=A2"], [2, "=A3"]]))


SMALL = workbook([["a", "b"], [1, 2.5], [date(2024, 1, 1), 4]], [["a", "b"], [1, 2], [3, 4], [5, 6]])


@given(st.randoms(use_true_random=False), st.booleans())
def test_a_damaged_workbook_gives_points_or_a_message(random, inside):
    def damaged(content):
        at = random.randrange(len(content))
        return content[:at] + bytes([random.choice(b'09AZ<>"/\0\xff')]) + content[at + 1 :]

    with zipfile.ZipFile(io.BytesIO(SMALL)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = random.choice([name for name in members if name.startswith("xl/")])
    with contextlib.suppress(InputError):
        dataset = read(zipped(members | {name: damaged(members[name])}) if inside else damaged(SMALL))
        assert np.isfinite([dataset.x, dataset.t]).all()


def test_a_merged_title_stays_a_title_and_merged_groups_qualify_the_names():
    book = openpyxl.Workbook()
    for row in (
        ["Survey"],
        ["age", "men", None, "women"],
        [None, *["low", "high"] * 2],
        *([k] * 5 for k in range(3)),
    ):
        book.active.append(row)
    for cells in "A1:E1", "A2:A3", "B2:C2", "D2:E2":
        book.active.merge_cells(cells)
    book.save(output := io.BytesIO())
    assert read_table(output.getvalue(), "book").columns == (
        "age",
        "men low",
        "men high",
        "women low",
        "women high",
    )


def test_durations_do_not_roll_over_at_midnight():
    assert read(workbook([[timedelta(hours=hours), 1] for hours in (18, 22, 2)])).x.tolist() == [18, 22, 2]
