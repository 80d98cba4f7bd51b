import contextlib
import csv
import io
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from overfitlab.dataset import MAX_POINTS, InputError
from overfitlab.files.reader import MAX_BYTES, Choices, read_file, read_table


def read(content, **choices):
    table = read_table(content, "sample", Choices(**choices))
    return table.dataset(*table.default_columns)


def points(content, **choices):
    dataset = read(content, **choices)
    return dataset.x.tolist(), dataset.t.tolist()


SPELLINGS = {
    "commas": "a,b\n1,2.5\n2,-1200\n4,0.75\n",
    "semicolons": "a;b\r\n1;2,5\r\n2;-1.200\r\n4;0,75",
    "tabs and old Mac line ends": "a\tb\r1\t2,5\r2\t−1\xa0200\r4\t0,75\r",
    "blanks": "  a   b\n  1   2.5\n  2  -1.2D+03\n  4   .75\n",
    "blanks and decimal commas": "a b\n1,0 2,5\n2,0 -1200\n4,0 0,75",
    "tabs that align": "a\t\tb\n1\t\t2.5\n2\t-1200\n4\t\t0.75",
    "padding": '"a", "b" ,\n1,\t2.5,\n2,\t-1200,\n4,\t0.75,\n,,\n',
    "quoted thousands": 'a,b\n1,2.5\n2,"-1,200"\n4,0.75',
    "accountants": "a\tb\n1\t2.5\n2\t(1'200.00)\n4\t0.75",
    "full width": "a,b\n１,２．５\n2,1200-\n4,0.75",
    "title": 'Run 12 of 2024\n# it\'s 5" wide, "roughly\n\na,b\n1,2.5\n\n2,-1200\n4,0.75',
    "settings above": "Rate,100\nGain,2\nDate,2024-01-05\n\na,b\n1,2.5\n2,-1200\n4,0.75",
    "groups above": "Input,Output\na,b\n1,2.5\n2,-1200\n4,0.75",
    "stated separator": "sep=;\na;b\n1;2.5\n2;-1200\n4;0.75",
    "numpy": "# a b\n1 2.5\n2 -1200 # odd\n4 0.75",
    "pandas": ",a,b\n0,1,2.5\n1,2,-1200\n5,4,0.75",
    "R csv": '"","a","b"\n"1",1,2.5\n"2",2,-1200\n"3",4,0.75',
    "R table": '"a" "b"\n"1" 1 2.5\n"2" 2 -1200\n"3" 4 0.75',
    "Markdown": "| a | b |\n|---|--:|\n| 1 | 2.5 |\n| 2 | -1200 |\n| 4 | 0.75 |",
    "code fence": "```csv\na,b\n1,2.5\n2,-1200\n4,0.75\n```",
    "labels": 'name,a,b\n"Li, A\nB",1,2.5\nx;y,2,-1200\nNew York,4,0.75',
    "rows": "a,1,2,4\nb,2.5,-1200,0.75",
    "total and note": "a,b\n1,2.5\n2,-1200\n4,0.75\nTotal,-1196.75\nSource: a survey",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_ordinary_spellings_give_the_same_points_and_titles(name):
    table = read_table(SPELLINGS[name], name)
    assert (table.columns, table.needs_choice) == (("a", "b"), False)
    assert points(SPELLINGS[name]) == ([1, 2, 4], [2.5, -1200, 0.75])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("titles", [("Temp (°C)", "µm"), ("año", "€"), ("x", "£"), ("Größe", "m²")])
@pytest.mark.parametrize("repeats", [1, 300])
def test_encodings(encoding, titles, repeats):
    dataset = read((";".join(titles) + "\n1;–1\xa0234,5" * repeats).encode(encoding))
    assert (dataset.about.x_title, dataset.about.t_title) == titles
    assert dataset.t.tolist() == [-1234.5] * repeats


@pytest.mark.parametrize(
    ("text", "x", "t"),
    [
        ("1,2", [1], [2]),
        ("7", [0], [7]),
        ("1,2\n2,4\n3,9", [1, 2, 3], [2, 4, 9]),
        ("\n   0, 1\n   1, 3\n  ", [0, 1], [1, 3]),
        ("My data\n1,2\n2,4", [1, 2], [2, 4]),
        ("0.125,3\n0.250,4", [0.125, 0.25], [3, 4]),
        ("1,0\n2,0.5", [1, 2], [0, 0.5]),
        ("1.234,5.678\n2.345,6.789", [1.234, 2.345], [5.678, 6.789]),
        ("3 1 2", [0, 0.5, 1], [3, 1, 2]),
        ("3,1,2\n", [0, 0.5, 1], [3, 1, 2]),
        ("1,5;2,5;3", [0, 0.5, 1], [1.5, 2.5, 3]),
        ("height\n3\nNA\n2", [0, 1], [3, 2]),
        ("height\n3,5\n1,25\n2", [0, 0.5, 1], [3.5, 1.25, 2]),
        ("3,5\n1,05\n2,5", [0, 0.5, 1], [3.5, 1.05, 2.5]),
        ("3,5;\n1;\n2,5;", [0, 0.5, 1], [3.5, 1, 2.5]),
        ("name,height\nAda,3\nBo,2", [0, 1], [3, 2]),
        ("1 2 4\n5 6 7", [1, 2, 4], [5, 6, 7]),
        ("y,x\n5,1\n6,2", [1, 2], [5, 6]),
        ("t,x\n1,5\n2,6", [1, 2], [5, 6]),
        (",0,1\n0,3,4\n1,5,6", [3, 5], [4, 6]),
        ("0,5;1,234\n1,5;2,345", [0.5, 1.5], [1.234, 2.345]),
        ("0.5\t1,234\n1.5\t2,345", [0.5, 1.5], [1234, 2345]),
        ("1;0,234\n2;2,345", [1, 2], [0.234, 2.345]),
        ("1\t12,34,567\n2\t1,000", [1, 2], [1234567, 1000]),
        ("2theta,counts\n10,5\n20,6", [10, 20], [5, 6]),
    ],
)
def test_layouts(text, x, t):
    assert points(text) == (x, t)


def test_the_reference_rows(reference):
    targets, pairs = (np.loadtxt(reference / name) for name in ("Dataset_1.txt", "prml.txt"))
    assert points((reference / "Dataset_1.txt").read_bytes()) == (list(np.linspace(0, 1, 10)), list(targets))
    assert list(points((reference / "prml.txt").read_bytes())) == pairs.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "time,mass\ns,kg\n1,2\n3,4",
        "time,mass\n1 s,2 kg\n3 s,4 kg",
        "time (s) mass (kg)\n1 2\n3 4",
        'time (s),"mass\n(kg)"\n1s,2kg\n3s,4kg',
    ],
)
def test_units_join_the_titles(text):
    dataset = read(text)
    assert (dataset.about.x_title, dataset.about.t_title) == ("time (s)", "mass (kg)")
    assert dataset.t.tolist() == [2, 4]


def test_rows_with_missing_values_are_counted():
    dataset = read("a,b\n1,\n#N/A,2\n3,4\n5,NaN\n6\n7,8")
    assert dataset.x.tolist() == [3, 7]
    assert dataset.about.notices == ("4 rows with missing values were left out (the first is row 2).",)


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("a,b\n1,2\n3,4\nTotal,6", "(row 4: “Total 6”)"),
        ("a b c\n1 2 3\n4 6\n7 8 9", "too few cells was left out (row 3"),
        ("a,b\n1,2\n3,4\na,b\n5,6", "repeated header row"),
        ("a,b\n1,2\n#2,9\n3,4", "Comment rows among the data"),
        ("a,b\nAda,2\nBo,4", "Column “a” holds text"),
        ("3,5\n1,25", "read as two numbers"),
    ],
)
def test_nothing_is_passed_over_in_silence(text, notice):
    assert notice in " ".join(read(text).about.notices)


def test_the_manuals_example():
    manual = (Path(__file__).parents[2] / "docs" / "files.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names := {})
    assert names["dataset"].t.tolist() == [1.5, 2.25]


def test_choosing_columns():
    table = read_table("name,Mass (kg),b,b\nAda,1,2,3\nBo,4,5,6", "sample")
    assert table.needs_choice
    assert table.columns == ("Mass (kg)", "b (column 3)", "b (column 4)")
    assert [table.column(name) for name in ("mass", "MASS (KG)", "4", "b (column 3)")] == [0, 0, 2, 1]
    assert table.dataset(2, 0).x.tolist() == [3, 6]
    assert table.dataset(None, 1).x.tolist() == [0, 1]
    with pytest.raises(InputError, match="Choose from “Mass"):
        table.column("name")


def test_a_fault_in_an_unused_column_does_no_harm():
    assert points("a,b,c\n1,2,3\n4,5,oops\n7,8,9") == ([1, 4, 7], [2, 5, 8])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows of numbers"),
        ("a,b\n", "no rows of numbers"),
        ("a,b\n1,2\n\n3,oops\n5,6", "Row 4, column “b”: “oops” is not a number"),
        ("a,b\nabout 1,2\n3,4\n5,6", "Row 2, column “a”: “about 1” is not a number"),
        ("1,2O\n3,4\n5,6\n7,8", "Row 1, column 2"),
        ("1 2 3 4\n5 6 x 8", "Column 3, series 2: “x”"),
        ("1 2 3 4\n5 6 7", "Row 1 has 4 cells, but row 2 has 3"),
        ("a,b\n1,inf\n2,3", "“inf” is not a finite number"),
        ("a,b\n1,1e999", "too large"),
        ("a,b\n1,1e101", "beyond the limit"),
        ("a,b\n1,1e-101\n2,0", "too small"),
        ("a,b\n1,\n2,", "“b” has no values"),
        ("a,b\n1,\n,2", "No row has a value in both"),
        ("a;b\n1;1,234\n2;5", "Row 2, column “b”: “1,234” could mean 1234 or 1.234"),
        ("a;b\n1;1.234\n2;5.678", "could mean 1234 or 1.234"),
        ("a\tb\n1\t1.234\n2\t950", "could mean 1234 or 1.234"),
        ("a;b\n1;1,5\n2;2.5", "Row 3, column “b”: “2.5” does not match"),
        ("a,b\n1,5 kg\n2,700 g", "“700 g” does not match"),
        ("a,b\n1,5.5\n2,1,234.5\n3,6.5", "Row 3 has 3 cells, but the table has 2"),
        ("a,b\n1,5,5\n2,6,5\n3,7,5", "Row 2 has 3 cells"),
        ("1,5\n2\n3,5", "one number or two"),
        ('a,b,c\n1,2,"x\n3,4,y\n5,6,z', "Row 2 has a quotation mark"),
        ("week,b\n2024-W01,1\n2024-W02,2", "“2024-W01” is not a number"),
        ("a,b\n1,2\n3,no\n5,oh\n7,ah", "mixes numbers with text, such as “no”"),
        ("a\n1\n2\n3 4", "Row 4"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is a picture"),
        (b"%PDF-1.7", "is a PDF"),
        (bytes(range(256)), "is a binary file"),
        (b"", "is empty"),
        ('[{"a": 1}, {"a"', "looks like JSON"),
        ("array([0, 1, 2, ..., 8, 9])", "in place of some values"),
        (b"\xd0\xcf\x11\xe0", "not a workbook, or it is damaged"),
    ],
)
def test_messages_name_the_place_and_the_cause(content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(content)


def test_the_largest_table_is_read_in_many_steps():
    text = "a;b\n" + "1,5;2\n" * MAX_POINTS
    assert len(list(read_table.start(text, "long"))) > 30
    assert read(text).x.tolist() == [1.5] * MAX_POINTS


@pytest.mark.parametrize(
    ("piece", "repeats", "message"),
    [
        ("1.5,2\n", MAX_POINTS + 1, "200,000 points"),
        ("1.5,2\n", 2 * MAX_POINTS, "200,000 points"),
        ("1.5 ", 2 * MAX_POINTS, "200,000 points"),
        ("1", MAX_BYTES + 1, "20 MB"),
        ("1," * 1001 + "\n", 3, "1,000 columns"),
    ],
    ids=["one over", "rows", "one row", "bytes", "columns"],
)
def test_limits(piece, repeats, message):
    with pytest.raises(InputError, match=message):
        read(piece * repeats)


NUMBERS = st.floats(-1e99, 1e99).filter(lambda value: value == 0 or abs(value) > 1e-99)


@given(
    st.lists(st.tuples(NUMBERS, NUMBERS), min_size=1, max_size=8),
    st.sampled_from([",", ";", "\t", " ", "|"]),
    st.sampled_from([".", ","]),
    st.sampled_from([".17e", ",.2f", ".5f"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["", "A title\n\n", "# a comment\n"]),
)
def test_any_written_table_reads_back(pairs, separator, mark, style, line_end, preamble):
    written = [[format(value, style) for value in pair] for pair in pairs]
    local = str.maketrans(".,", ",.") if mark == "," else {}
    output = io.StringIO()
    writer = csv.writer(output, delimiter=separator, lineterminator=line_end)
    writer.writerows([["a", "b"], *([cell.translate(local) for cell in row] for row in written)])
    values = [[float(cell.replace(",", "")) for cell in column] for column in zip(*written, strict=True)]
    assert list(points(preamble + output.getvalue(), missing="none")) == values


PIECES = [*"0123456789,,;;\t\t  \n\n\n\r\"'.-+e#|/:()%$−é\0", "NA", "2024-01-31", "13/02/24", "12:30", "Z"]
PIECES += [*"[]{}=*", "[1] ", "x =\n\n", "1995", "-999", "a,b\n", "1,2\n", "3 4\n"]
PIECES += ["Jan", "Total", "date", "1,234", "1e308", "---", "20240131", "sep=;"]


@settings(max_examples=600)
@pytest.mark.filterwarnings("error")
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text() | st.binary())
def test_anything_gives_finite_points_or_a_message(content):
    assert (reading := read_file(content, "sample")).dataset or reading.problem
    with contextlib.suppress(InputError):
        dataset = read(content)
        assert len(dataset.x) == len(dataset.t) > 0
        assert np.isfinite([dataset.x, dataset.t]).all()
