"""No value is dropped or retyped on a guess. All the numbers are invented."""

import json
import re
from pathlib import Path

import pytest

from overfitlab.api import Lab
from overfitlab.files.reader import Choices, NeedsChoice, read_file

SAMPLES = Path(__file__).parent / "ambiguous"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())
ANSWERS = {
    "first-row-like-years.csv": {"header_row": 0},
    "tabbed-thousands.tsv": {"decimal": ","},
    "code-minus-200.csv": {"missing": -200},
    "second-table.csv": {"table": 1},
    "stacked-periods.csv": {"table": 3},
    "two-runs.txt": {"table": 1},
}


def read_dataset(text, x=None, t=None, **choices):
    return read_file(text, "sample", x, t, Choices(**choices)).dataset_or_raise({})


def read_points(text, x=None, t=None, **choices):
    dataset = read_dataset(text, x, t, **choices)
    return dataset.x.tolist(), dataset.t.tolist()


def read_question(text, x=None, t=None, **choices):
    with pytest.raises(NeedsChoice) as raised:
        read_dataset(text, x, t, **choices)
    return raised.value


def format_columns(x, t, header="a,b"):
    return "\n".join([header, *(f"{first},{second}" for first, second in zip(x, t, strict=True))])


@pytest.mark.parametrize("name", EXPECTED)
def test_samples(name):
    expected = EXPECTED[name]
    options = {
        key[2:]: value for key, value in zip(expected["args"][::2], expected["args"][1::2], strict=True)
    }
    for choice in ANSWERS.get(name, ()):
        with pytest.raises(NeedsChoice, match=expected["may_ask"]) as raised:
            Lab.open(SAMPLES / name, **options)
        assert f"--{choice.replace('_', '-')}" in str(raised.value)
    results = Lab.open(SAMPLES / name, order=1, **options, **ANSWERS.get(name, {})).results()
    assert results["count"] == expected["count"]
    assert results["weights"] == pytest.approx(expected["weights"])


@pytest.mark.parametrize(
    "title",
    [
        "Transmission from -40 to 2020",
        "Missing persons by 2020",
        "Commission: -40",
        "No missing values; offset -40",
        "Data missing for 2020",
        "2020 data missing in part",
        "Missing values: 0",
        "0 missing values",
        "Null hypothesis tested at -40 C",
        "NA sales by 2020",
        "Band gaps: -40 to 2020",
        "Invalid ballots, 2020",
        "Annulled with 0",
    ],
)
@pytest.mark.parametrize("prefix", ["", "# "])
def test_a_title_declares_no_code(prefix, title):
    x, t = [-40, 10, 500, 2020], [0, 3, 2, 7]
    assert read_points(f"{prefix}{title}\n{format_columns(x, t)}") == (x, t)


@pytest.mark.parametrize(
    ("note", "code"),
    [
        ("Missing values are coded as 88", 88),
        ("Missing data are indicated by -1.", -1),
        ("-77 = no data", -77),
        ("0 = not measured", 0),
        ("NODATA_value -32768", -32768),
        ("_FillValue: 32767", 32767),
        ("Missing: 999.9", 999.9),
        ("(-1 if no data)", -1),
        ("A value of -5 means that the reading is missing", -5),
        ("Fehlwerte: -777", -777),
    ],
)
def test_a_declared_code_is_missing(note, code):
    assert read_points(f"# {note}\n{format_columns([1, 2, 3, 4], [5, code, 6, 9])}") == ([1, 3, 4], [5, 6, 9])


@pytest.mark.parametrize(
    "t",
    [
        [19, 29, 39, 49, 999],
        [12, 15, 11, 9999, 14],
        [99.1, 99.2, 99.15, 99.9, 99.9],
        [-41, -43, -44, -45, -99],
        [-41, -46, -55, -99, -99],
        [199, 249, 399, 999, 999, 999],
        [-800, -400, 0, 300, -999],
        [1, 1, 10, 10, 100, 100, 1000, 1000],
        [0, 0, 0, 1, 1, 1],
        [5, 6, 7, 8, -200],
    ],
)
def test_real_values_are_kept(t):
    assert read_points(format_columns(range(len(t)), t))[1] == t


@pytest.mark.parametrize("codes", [[-999], [-9999, -9999], [-99.99], [-999, -9999, -99.99]])
def test_conventional_codes_far_outside_are_missing(codes):
    assert read_points(format_columns(range(3 + len(codes)), [5, 7, 6, *codes]))[1] == [5, 7, 6]


@pytest.mark.parametrize("codes", [[-200] * 2, [9999] * 3, [-1] * 2, [0] * 2, [-999.9], [-7777, -8888] * 2])
def test_other_codes_are_asked_about(codes):
    values = [51.5, 57, 56, 52, 54]
    text = format_columns(range(1, 6 + len(codes)), values + codes)
    question = read_question(text)
    assert question.choice == "missing" and float(next(iter(question.answers))) in codes
    assert read_points(text, missing=codes)[1] == values
    assert read_points(text, missing="none")[1] == values + codes


COMPANIES = ["Aster,12,30", "Brill,18,41", "Cove,31,70", "Dunn,40,97"]


@pytest.mark.parametrize("index", range(5))
@pytest.mark.parametrize("row", ["Total,25,66", "TOTAL,55,120", "Average,38,90", "Sum,2,4"])
def test_a_label_that_the_numbers_contradict_is_a_name(index, row):
    text = "\n".join(["company,a,b", *COMPANIES[:index], row, *COMPANIES[index:]])
    dataset = read_dataset(text)
    assert len(dataset.x) == 5 and "may be a total" in dataset.about.notices[0]
    assert read_points(text, where=f"company!={row.partition(',')[0]}")[1] == [30, 41, 70, 97]


@pytest.mark.parametrize(
    "rows",
    [
        ["Total,101,238", *COMPANIES],
        [*COMPANIES[:2], "Subtotal,30,71", *COMPANIES[2:], "Subtotal,71,167", "Grand total,101,238"],
        ["Total,30,71", *COMPANIES[:2], "Total,71,167", *COMPANIES[2:]],
        [*COMPANIES, "Total,150,390"],
        [*COMPANIES, "Total,101,59.5"],
        [*COMPANIES, "Mean,25.3,59.5"],
        [*COMPANIES, "Total,101,238", "Average,25,60", "Std dev,12.6,30.2", "n,4,4"],
    ],
)
def test_a_label_that_the_numbers_confirm_is_a_summary(rows):
    assert read_points("\n".join(["company,a,b", *rows]))[1] == [30, 41, 70, 97]


MONTHS = [202010, 202011, 202012, 202101, 202102]


@pytest.mark.parametrize(
    ("title", "x"),
    [
        ("candidate", [202301, 202302, 202303, 202401, 202402]),
        ("ticket", [202301, 202307, 202312, 202402, 202409]),
        ("km", [160210, 175503, 182011, 190105, 201512]),
        ("orderId", MONTHS),
        ("pupil_no", [20230101, 20230102, 20230201, 20230202, 20240101]),
    ],
)
def test_digits_stay_numbers(title, x):
    assert read_points(format_columns(x, range(5), f"{title},b"))[0] == x


def test_the_type_of_x_is_the_users():
    text = format_columns(MONTHS, range(5))
    assert read_points(text)[0] == [0, 31, 61, 92, 123]
    assert read_points(text, x_type="number")[0] == read_points(text, "b", "a")[1] == MONTHS
    assert read_points(format_columns([202301, 202303], [1, 2], "id,b"), x_type="date")[0] == [0, 59]
    assert read_points(format_columns([2023, 2024, 2025], [1, 2, 3]), x_type="date")[0] == [0, 365, 731]
    assert read_question(format_columns([1.5, 2.5], [1, 2]), x_type="date").choice == "x_type"
    assert (
        read_question(format_columns(["2024-01-05", "2024-02-01"], [1, 2]), x_type="number").choice
        == "x_type"
    )


@pytest.mark.parametrize(
    ("cells", "days"),
    [([20240105, 20240220, 20240221], [0, 46, 47]), (["1-11", "1-12", "2-01"], [0, 30, 61])],
)
def test_likely_dates_with_no_telling_title_are_asked_about(cells, days):
    text = format_columns(cells, range(3))
    assert read_question(text).choice == "x_type"
    assert read_points(text, x_type="date")[0] == days


@pytest.mark.parametrize(
    "cells",
    [
        ("2009-10", "2010-11", "2011-12"),
        ("2011/12", "2012/13", "2013/14"),
        ("1998-1999", "1999-2000", "2000-2001"),
        ("1998–99", "1999–00", "2000–01*"),
    ],
)
def test_a_school_year_is_its_first_year(cells):
    assert read_points(format_columns(cells, [5.5, 6, 8]))[0] == [int(cell[:4]) for cell in cells]


def test_months_that_resemble_school_years_can_be_chosen():
    assert read_points(format_columns(["2002-03", "2003-04"], [1, 2]), x_type="date")[0] == [0, 396]
    assert read_points(format_columns(["2002-03", "2002-04"], [1, 2]))[0] == [0, 31]


@pytest.mark.parametrize("gap", ["", "-", "k.A."])
def test_points_between_tabs_may_group_thousands(gap):
    text = f"Sales in 2020\na\tb\n1\t1.234\n2\t{gap}\n3\t12.500"
    assert read_question(text).choice == "decimal"
    assert read_points(text, decimal=",")[1] == [1234, 12500]


def test_three_decimals_between_tabs_are_explained():
    assert "read as the decimal mark" in read_dataset("a\tb\n1\t1.234\n3\t12.500").about.notices[0]


@pytest.mark.parametrize(
    "mark", ["*", "**", " *", "†", "#", "¹", "[a]", " [1]", " (p)", " e", " bep", "r", "E"]
)
@pytest.mark.parametrize("row", range(3))
@pytest.mark.parametrize("separator", ",\t")
def test_a_mark_after_a_value_is_ignored(mark, row, separator):
    cells = [f"{value}{mark * (index == row)}" for index, value in enumerate([4.5, 6.5, 7.5])]
    dataset = read_dataset(format_columns([1, 2, 3], cells).replace(",", separator))
    assert (dataset.t.tolist(), dataset.about.t_title) == ([4.5, 6.5, 7.5], "b")
    assert "Footnote marks and flags were ignored" in dataset.about.notices[0]


@pytest.mark.parametrize("cell", ["5k", "5 M", "5 bn", "5 g", "5 m", "4.7u", "10³"])
def test_a_multiplier_or_a_unit_is_no_flag(cell):
    assert "does not match" in str(read_question(format_columns([1, 2, 3], [4, cell, 8])))


@pytest.mark.parametrize(
    "header",
    ['"a\n(s)","b\n(g)"', 'a (s),"b\n(g)"', '"a\n(s)",b (g)', 'Title\n"a\r\n\r\n(s)","b\n(g)"'],
)
@pytest.mark.parametrize("separator", ",;\t")
def test_titles_of_several_lines(header, separator):
    dataset = read_dataset(format_columns([0, 1, 2], [1, 3, 2], header).replace(",", separator))
    assert (dataset.about.x_title, dataset.about.t_title, dataset.t.tolist()) == ("a (s)", "b (g)", [1, 3, 2])


def test_a_second_line_of_a_title_is_no_comment():
    assert read_dataset('a,"Share\n% of all"\n1,2\n3,x\n5,6', missing="x").about.t_title == "Share % of all"
    assert "Row 4," in str(read_question('a,"Share\n% of all"\n1,2\n3,x\n5,6'))


@pytest.mark.parametrize(
    ("header", "t"),
    [
        ("Price,Close,Close,Open,Open\nTicker,A,B,A,B\nDate,,,,", "Close B"),
        ("Ticker,A,A,B,B\nPrice,Open,Close,Open,Close\nDate,,,,", "A Close"),
        (",rain,rain,sun,sun\n,min,max,min,max\nDate,,,,", "rain max"),
        ("Price,Open,Close,High,Low\nTicker,A,A,A,A\nDate,,,,", "Close"),
    ],
)
def test_the_header_of_pandas_with_two_levels(header, t):
    text = f"{header}\n2025-03-03,1,2,3,4\n2025-03-04,5,6,7,8\n2025-03-06,9,10,11,12"
    assert read_points(text, "Date", t) == ([0, 1, 3], [2, 6, 10])


@pytest.mark.parametrize(
    "units",
    [
        "           degC    mm",
        "          knots hours",
        "                   mm",
        "degC mm",
        "knots hours",
        "mm",
    ],
)
def test_a_short_row_of_units_shifts_no_title(units):
    text = (
        f"yyyy  mm   high   wet\n{units}\n2001   6   17.1  51.1\n2002   7   16.8  48.2\n2003   8   17.5  38.1"
    )
    assert read_points(text, "yyyy", "mm")[1] == [6, 7, 8]
    assert read_points(text, "high", "wet") == ([17.1, 16.8, 17.5], [51.1, 48.2, 38.1])


def test_a_short_row_of_units_between_commas_shifts_no_title():
    assert read_points("year,high,wet\ndegC,mm\n2001,17,51\n2002,16,48\n2003,15,3", "high", "wet")[0] == [
        17,
        16,
        15,
    ]


FIRST, SECOND = "0,1.5\n1,2.5\n2,4\n", "0,7\n1,8.5\n2,9\n3,12\n"


@pytest.mark.parametrize(
    "text",
    [
        f"Run 1\na,b\n{FIRST}Run 2\na,b\n{SECOND}",
        f"a,b\n{FIRST}\nControl group\n\na,b\n{SECOND}",
        f"a,b\n{FIRST}\na,b\n{SECOND}",
        f"a,b\nMales,\n{FIRST}\nFemales,\n{SECOND}",
        f"# a,b\n{FIRST}\n\n# Second scan\n{SECOND}",
        f"Run 1\na,b\n{FIRST}\nRun 2\na,b\n{SECOND}".replace(",", " "),
        f"Gain,2\na,b\ns,m\n{FIRST}\nGain,3\na,b\ns,m\n{SECOND}",
    ],
)
def test_a_second_table_with_the_same_titles_is_asked_about(text):
    assert list(read_question(text).answers) == ["1", "2", "all"]
    assert read_points(text, "a", "b", table=1) == ([0, 1, 2], [1.5, 2.5, 4])
    assert read_points(text, "a", "b", table=2) == ([0, 1, 2, 3], [7, 8.5, 9, 12])
    assert read_points(text, "a", "b", table="all")[1] == [1.5, 2.5, 4, 7, 8.5, 9, 12]
    assert "no table “3”" in str(read_question(text, table=3))


def test_tables_with_other_columns_can_be_chosen():
    text = f"day,n\n2024-01-01,5\n2024-01-03,6\n\na,b\n{SECOND}\nname,u,v\nAda,1,2\nBo,3,4\nCy,5,7"
    assert "(table 2 of 3)" in read_file(text, "sample").summary()
    assert [read_points(text, table=number)[1] for number in (1, 2, 3)] == [
        [5, 6],
        [7, 8.5, 9, 12],
        [2, 4, 7],
    ]


def test_a_header_row_applies_to_the_chosen_table():
    text = (SAMPLES / "two-runs.txt").read_text()
    assert len(read_points(text, "Time", "Position", table=2, header_row=4)[0]) == 8
    assert (
        len(read_points(text, table="all")[0]) == len(read_points(text, table="all", header_row=4)[0]) == 20
    )


def test_interleaved_years_and_quarters_are_separate_tables():
    rows = [
        f"{year}{part},{year % 10}.{index}"
        for year in (2022, 2023)
        for index, part in enumerate(["", " Q1", " Q2"])
    ]
    text = "\n".join(["period,b", *rows])
    assert read_question(text).choice == "table"
    assert read_points(text, table=1) == ([2022, 2023], [2, 3])
    assert read_points(text, table=2)[1] == [2.1, 2.2, 3.1, 3.2]


LONG = "land,run,a,b\nNorth,1,1,2\nSouth; East,1,1,5\nNorth,2,2,3\nSouth; East,2,2,7\nNorth,2,3,9"


@pytest.mark.parametrize(
    ("where", "t"),
    [
        ("land=North", [2, 3, 9]),
        (" LAND = north ", [2, 3, 9]),
        ("1=South; East", [5, 7]),
        ("land!=North", [5, 7]),
        ("run=2.0;land=North", [3, 9]),
        (["run=2", "a!=3"], [3, 7]),
        ({"land": "North", "run": 1}, [2]),
    ],
)
def test_where_selects_rows(where, t):
    assert read_points(LONG, "a", "b", where=where)[1] == t


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("land=West", "Choose from “North”, “South; East”"),
        ("state=North", "“land”, “run”"),
        ("North", "Column=value"),
    ],
)
def test_a_wrong_condition_lists_what_there_is(where, message):
    with pytest.raises(NeedsChoice, match=re.escape(message)):
        read_dataset(LONG, "a", "b", where=where)


def test_where_selects_among_rows_as_series():
    text = "Country,Measure,2000,2001,2002\nA,gdp,1,2,3\nA,pop,4,5,6\nB,gdp,7,8,9\nB,pop,2,4,8"
    assert read_points(text, None, "B", where="Measure=pop") == ([2000, 2001, 2002], [2, 4, 8])


@pytest.mark.parametrize("label", ["", "A,"])
def test_a_first_row_like_years_is_asked_about(label):
    text = "\n".join(label + row for row in ["1900,2100", "3000,3300", "5000,5200", "6000,6400"])
    assert read_question(text).choice == "header_row"
    assert read_points(text, header_row=0)[0] == [1900, 3000, 5000, 6000]
    assert read_points(text, header_row=1)[0] == [3000, 5000, 6000]
    assert len(read_points(f"{label and 'name,'}a,b\n{text}")[0]) == 4
