"""Whole kinds of file, as agencies, instruments and languages write them. All the numbers are invented."""

import json
from pathlib import Path

import numpy as np
import pytest

from overfitlab.files.packs import packs_for
from overfitlab.files.reader import Choices, NeedsChoice, read_file

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())


def points(content, x=None, t=None, **choices):
    reading = read_file(content, "sample", x, t, Choices(**choices))
    if reading.problem:
        raise reading.problem
    return reading.dataset.x.tolist(), reading.dataset.t.tolist()


@pytest.mark.parametrize("name", EXPECTED)
def test_samples(name):
    expected = EXPECTED[name]
    reading = read_file((SAMPLES / name).read_bytes(), name, *expected["args"][1::2])
    if expected.get("may_ask"):
        assert "decimal mark" in str(reading.problem) or "never calculated" in str(reading.problem)
        return
    line = np.polyfit(reading.dataset.x, reading.dataset.t, 1)
    found = line[::-1] if "weights" in expected else np.polyval(line, reading.dataset.x)
    assert len(reading.dataset.x) == expected["count"]
    assert found == pytest.approx(expected.get("weights") or expected["fitted"])


NOAA = """\
# --------------------------------------------------------------------
# Values are in ppm, from 1958 on. Months that were not measured are denoted
# by -99.99; the count of days is -1 where it is missing.
#
# year month  decimal  average  days
1958   3    1958.208      315.71    -1
1958   4    1958.292      317.45    21
1958   5    1958.375      -99.99    -1
1958   6    1958.458      317.10    19
"""
GISS = """\
        GLOBAL Temperature Index in 0.01 degrees Celsius   base period: 1951-1980

                    sources:  1880-07/2024 + SST: 1880-07/2024
                  Notes: 1950 DJF = Dec 1949 - Feb 1950 ;  ***** = missing

                                 AnnMean
Year   Jan  Feb  Mar    J-D D-N    DJF  Year
1880   -18  -24   -9    -17 ***   ****  1880
1881   -19  -14    3     -9  -9    -17  1881

Year   Jan  Feb  Mar    J-D D-N    DJF  Year
1882    16   14    5    -11  -9      8  1882
1883   -29  -36 ****   **** ***    -34  1883
Year   Jan  Feb  Mar    J-D D-N    DJF  Year

Divide by 100 to get changes in degrees Celsius (deg-C).
Example      --      Table Value :      40
                        change :    0.40 deg-C  or  0.72 deg-F
"""
PSL = """\
 1948 1951
 1948  26.1  26.4  27.0  27.5
 1949  25.2  26.0  26.2  27.1
 1950  24.5 -99.9  25.9  26.3
 1951  25.4  26.3  26.8  27.4
  -99.9
  Index from 5N to 5S
"""
USGS = """\
# Data for the following 1 site(s) are contained in this file
#    USGS 01000000 INVENTED RIVER
#     Ice  Ice affected
#
agency_cd\tsite_no\tdatetime\t68_00060\t68_00060_cd
5s\t15s\t20d\t14n\t10s
USGS\t01000000\t2024-01-01\t4210\tA
USGS\t01000000\t2024-01-02\tIce\tP
USGS\t01000000\t2024-01-03\t3980\tA:e
USGS\t01000000\t2024-01-04\t\t
USGS\t01000000\t2024-01-05\t3770\tP
"""
NIST = """\
NIST/ITL StRD
Dataset Name:  Sample            (Sample.dat)
               Starting Values   (lines 41 to 42)
               Data              (lines 61 to 64)
Data:          1 Response Variable  (y = volume)
               1 Predictor Variable (x = pressure)
               4 Observations
Model:         2 Parameters (b1 and b2)
               y = b1*(1-exp[-b2*x])  +  e

        Start 1     Start 2           Parameter     Standard Deviation
  b1 =   500         250           2.3894212918E+02  2.7070075241E+00
  b2 =     0.0001      0.0005      5.5015643181E-04  7.2668688436E-06

Residual Sum of Squares:                    1.2455138894E-01
Degrees of Freedom:                                2

Data:   y               x
      10.07E0      77.6E0
      14.73E0     114.9E0
      17.94E0     141.1E0
      23.93E0     190.8E0
"""
BANK = """\
"Data Source","Invented Indicators",

"Last Updated Date","2024-06-28",

"Country Name","Country Code","Indicator Name","1960","1961","1962","1963",
"Aland","ALA","Share (%)","","","","",
"Borduria, Rep.","BOR","Share (%)","","5.5","6.25","7",
"Carpania","CAR","Share (%)","1.5","2.5","","4",
"Dalmar","DAL","Share (%)","3","4","5","6.5",
"""
LOGGER = """\
"TOA5","Mast","CR1000","1234","Std.32","CPU:mast.CR1","5678","Hourly"
"TIMESTAMP","RECORD","AirT"
"TS","RN","Deg C"
"","","Avg"
"2024-05-01 00:00:00",0,11.5
"2024-05-01 01:00:00",1,"NAN"
"2024-05-01 03:00:00",2,10.25
"""
BUOY = "#YY  MM WSPD\n#yr  mo m/s\n2024 01 5.1\n2024 02 99.0\n2024 03 6.2\n"
SETTINGS = "".join(f"Setting {k}: {k * 3}\n" for k in range(70))


@pytest.mark.parametrize(
    ("text", "columns", "x", "t"),
    [
        (NOAA, ("month", "average"), [3, 4, 6], [315.71, 317.45, 317.1]),
        (NOAA, ("month", "days"), [4, 6], [21, 19]),
        (GISS, ("Year", "J-D"), [1880, 1881, 1882], [-17, -9, -11]),
        (GISS, ("Year", "DJF"), [1881, 1882, 1883], [-17, 8, -34]),
        (PSL, ("1", "3"), [1948, 1949, 1951], [26.4, 26, 26.3]),
        (USGS, ("datetime", "68_00060"), [0, 2, 4], [4210, 3980, 3770]),
        (NIST, (), [77.6, 114.9, 141.1, 190.8], [10.07, 14.73, 17.94, 23.93]),
        (BANK, ("1961", "1963"), [5.5, 2.5, 4], [7, 4, 6.5]),
        (BANK, (None, "Carpania"), [1960, 1961, 1963], [1.5, 2.5, 4]),
        (BANK.partition('"Aland')[0] + BANK.splitlines()[-1], (), [1960, 1961, 1962, 1963], [3, 4, 5, 6.5]),
        ("Name,1995 [YR1995],1996 [YR1996],1997 [YR1997]\nA,1,..,3", (), [1995, 1997], [1, 3]),
        (
            "Land,1990,2000,2010\nA,2100,2300,2400\nB,1500,1800,1900",
            ("1990", "2010"),
            [2100, 1500],
            [2400, 1900],
        ),
        (
            "name,year,n\nAda,2010,31\nBo,2011,45\nCyril,2012,52\nRazem,2012,128",
            (),
            [2010, 2011, 2012],
            [31, 45, 52],
        ),
        ("time,height\nbegin,oops\n" + "1,2\n3,5", ("time", "height"), [1, 3], [2, 5]),
        (LOGGER, ("TIMESTAMP", "AirT"), [0, 3], [11.5, 10.25]),
        (BUOY, ("MM", "WSPD"), [1, 2, 3], [5.1, 99, 6.2]),
        ("Title: Anomaly\nMissing: -99\nDate,Value\n189511,1\n189512,-99\n189601,2", (), [0, 61], [1, 2]),
        ("t a b\n1 2\n2 3 4\n3 5\n4 6 7\n5 8", ("t", "a"), [1, 2, 3, 4, 5], [2, 3, 5, 6, 8]),
        ("t    a    b\n1         9\n2  3.5    8\n3  4.5    7", ("t", "a"), [2, 3], [3.5, 4.5]),
        (
            "n,dose,resp\n1,11,110\n2,12,108\n3,13,106\n4,16,101\n,52,425",
            ("2", "3"),
            [11, 12, 13, 16],
            [110, 108, 106, 101],
        ),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_published_files(text, columns, x, t):
    assert points(text, *columns) == (x, t)


ROWS = "1,2.5\n2,4\n4,7.5\n"
NAMED = "Oslo,1,2.5\nRome,2,4\nLima,4,7.5\n"


@pytest.mark.parametrize(
    "text",
    [
        SETTINGS + "a,b\n" + ROWS,
        SETTINGS.replace(": ", ",") + "a,b\n" + ROWS + "\nCount,3\nEnd",
        "2048,1\na,b\n" + ROWS,
        "u,v\n2,4\n\na,b\n" + ROWS,
        "Scan\n2024,5,17,12\n\na,b\n" + ROWS + "\n0.1,0.2,0.3",
        "gain,offset\n5,6\n7,8\n\na,b\n" + ROWS + "\nslope,error\n1.6,0.1",
        "a,b\nstart,error\n" + ROWS,
        "a,b\nF8.2,F6.1\n" + ROWS,
        "a,b\n1,2.5\nsensor restarted\n2,4\nSubtotal,6.5\n4,7.5",
        "a,b\n1,2.5\n1.5,M\n2,4\n3,M\n4,7.5\n5,-9999",
        "# Fehlwert = -1\na,b\n1,2.5\n2,4\n3,-1\n4,7.5",
        "# missing_value: 1e20\na,b\n1,2.5\n2,4\n3,1e20\n4,7.5",
        "# Missing: 4\na,b\n" + ROWS,
        "a,b,note\n1,2.5\n2,4,wet, cold, 3 times\n4,7.5,dry",
        "a,b\0\0\0\n" + ROWS + "\0" * 500,
        "city,a,b\nOslo,1,25e-1\nRome,2,4\nLima,4,7.5\nMoyenne,2.333,4.667\nÉcart type,1.528,2.566",
        "id,a,b\nS1,1,2.5\nS2,2,4\nS3,4,7.5\n合計,7,14",
        "id,a,b\nS1,1,2.5\nS2,2,4\nS3,4,7.5\nМин,1,2.5\nМакс,4,7.5\nСреднее,2.3,4.7",
        "city,a,b\n" + NAMED + ",7,14",
        "probe;a;b\nLeer;1;2,5\nNiedrig;2;4\nHoch;4;7,5\nInsgesamt;7;14,0",
        "city a b\nNew York 1 2.5\nRome 2 4\nSan Luis Obispo 4 7.5",
        "a b flag\n1 2.5\n2 4 bad reading\n4 7.5 *",
        "a = [1, 2, 4]  # 3 doses\nb = [2.5, 4, 7.5]",
        "# Values of 0 indicate no measurement\na,b\n3,0\n" + ROWS,
        "city,a,b\nTotal,7,14\n" + NAMED,
        '{"a": [1, 2, 4], "b": [2.5, 4, 7.5], "source": "x"}',
        '{"a": {"0": 1, "1": 2, "2": 4}, "b": {"0": 2.5, "1": 4, "2": 7.5}}',
        '{"columns": ["a", "b"], "index": [0, 1, 2], "data": [[1, 2.5], [2, 4], [4, 7.5]]}',
        '[{"page": 1}, [{"a": "1", "b": 2.5}, {"a": 2, "b": 4}, {"a": 3}, {"a": "4", "b": 7.5}]]',
        '{"a": 1, "b": 2.5}\n{"a": 2, "b": 4}\n{"a": 4, "b": 7.5}\n',
        "{'a': [1, 2, 4], 'b': [2.5, 4, 7.5]}",
        "[{'a': 1, 'b': 2.5}, {'a': 2, 'b': 4}, {'a': 4, 'b': 7.5}]",
        "import numpy as np\na = np.array([1, 2, 4])\nb = np.array([2.5, 4,\n    7.5])",
        "a <- c(1L, 2L, 4L)\nb <- c(2.5, 4, 7.5)",
        "data.frame(a = c(1, 2, 4), b = c(2.5, 4, 7.5))",
        "> a\n[1] 1 2 4\n> b\n[1] 2.5 4.0\n[3] 7.5",
        "a = [1 2 4];\nb = [2.5; 4; 7.5];",
        "a =\n\n     1     2     4\n\nb =\n\n   1.0e+03 *\n\n"
        "  Columns 1 through 2\n\n 0.0025 0.0040\n\n  Column 3\n\n 0.0075",
        r"a=\left[1,2,4\right]" "\n" r"b=\left[2.5,4,7.5\right]",
    ],
    ids=lambda text: text[-30:],
)
def test_the_table_is_found_with_its_titles(text):
    assert points(text) == ([1, 2, 4], [2.5, 4, 7.5])
    assert read_file(text, "sample").table.columns == ("a", "b")


@pytest.mark.parametrize(
    "text",
    [
        "[(1, 2.5), (2, 4), (4, 7.5)]",
        "[(np.int64(1), np.float64(2.5)), (np.int64(2), np.float64(4.0)), (np.int64(4), np.float64(7.5))]",
        "array([[1. , 2.5],\n       [2. , 4. ],\n       [4. , 7.5]], dtype=float32)",
        "[[1.  2.  4. ]\n [2.5 4.  7.5]]",
        "[1, 2, 4]\n[2.5, 4, 7.5]",
        "A = [1 2.5; 2 4; 4 7.5]",
        "A =\n\n    1.0000    2.5000\n    2.0000    4.0000\n    4.0000    7.5000\n",
        "     [,1] [,2]\n[1,]    1  2.5\n[2,]    2  4.0\n[3,]    4  7.5",
        r"\left(1,2.5\right),\left(2,4\right),\left(4,7.5\right)",
        "x_{1}=[1,2,4]\ny_{1}=[2.5,4,7.5]",
        "A = (1, 2.5)\nB = (2, 4)\nC = (4, 7.5)",
        "(1; 2,5) (2; 4) (4; 7,5)",
        "{{1, 2.5}, {2, 4}, {4, 7.5}}",
        '{"data": {"1": {"value": 2.5}, "2": {"value": 4}, "4": {"value": 7.5}}}',
        "{1: 2.5, 2: 4, 4: 7.5}",
        "1,2.5; 2,4; 4,7.5",
        "Region,1995,2005\n" + NAMED,
        ",2005,1995\n" + NAMED,
        "1995,2005\n" + ROWS,
        "Region,Share,Rate\n,1995,2005\n" + NAMED,
        '{"about": {"missing": -99}, "data": {"1": "2.5", "2": "4", "3": "-99", "4": "7.5"}}',
        "[1.  2.  3.  4. ]\n[2.5 4.  nan 7.5]",
    ],
)
def test_points_without_names(text):
    assert points(text) == ([1, 2, 4], [2.5, 4, 7.5])


@pytest.mark.parametrize(
    "text",
    [
        "id,x,y\na,1,2\nb,2,4\nc,3,6",
        "x,y\n1,2\n2,4\n3,6\n4,8\n10,20",
        "name,x,y\nAda,1,5\nBo,3,1\nCy,2,3\nDi,2,3",
        "state,x,y\nRI,1,5\nSC,3,1\nSD,2,8\nTN,7,3",
        "grade,x,y\nBad,1,5\nPoor,3,1\nAverage,2,8\nGood,7,3",
        "id,x,y\nS1,1,5\nS2,3,1\nS3,2,9\ncontrol,2,5",
        "id,x,y\nS1,1,5\nS2,3,1\nS3,2,9\n,2,4",
        "x,y,note\n1,5,\n3,1,\n2,2,\n6,8,repeat",
        "name,x,y\nAda,100,5000\nBo,300,1000\nCy,200,9000\nDi,200,5000",
        "name,x,y\nAda,1,100\nBo,2,210\nCy,3,430\nDi,4,740",
        "x,y\n10,20.13\n20,39.92\n30,60.07\n40,79.95\n100,200.07",
        "x,y\n1990,2000\n1991,2010\n1992,2030",
        "x,y\n1,9\n2,99\n3,500\n4,999",
        "x,y\n1,-200\n2,-99\n3,40\n4,-1",
        'id,x,y,range\na,1,2,"(1, 3)"\nb,2,4,"(3, 5)"',
    ],
)
def test_points_that_resemble_a_summary_or_a_code_are_kept(text):
    assert len(points(text, "x", "y")[0]) == text.count("\n")


@pytest.mark.parametrize("last", ["S9", "control", "", None])
@pytest.mark.parametrize("scale", [1, 0.1, 500])
def test_small_random_tables_lose_no_row(last, scale):
    rng = np.random.default_rng(0)
    for count in rng.integers(3, 8, 100):
        labels = [""] * count if last is None else [*(f"S{k}" for k in range(count - 1)), last]
        rows = zip(labels, *rng.integers(-2, 7, (2, count)) * scale, strict=True)
        text = "id,x,y\n" + "\n".join(f"{label},{x:g},{t:g}" for label, x, t in rows)
        assert len(points(text, "x", "y")[0]) == count, text


@pytest.mark.parametrize("last", ["Yhteensä,54,425.5", ",54,425.5", "Kaikki,54,425.5", "Razem,16,425.500"])
def test_a_total_in_any_language_is_known_by_its_sums(last):
    text = "id,x,y\nS1,11,110.1\nS2,12,108.301\nS3,15,106\nS4,16,101.099\n" + last
    assert points(text)[0] == [11, 12, 15, 16]


def test_a_total_of_targets_alone_is_left_out():
    assert points("name,y\nAda,51\nBob,72\nCyr,93\nDia,34\nTotal,250") == (
        pytest.approx([0, 1 / 3, 2 / 3, 1]),
        [51, 72, 93, 34],
    )


@pytest.mark.parametrize("text", ["x,y\n1,5\n3,1\n2,2\n6,8", "name,y\nAda,51\nBob,72\nCyr,93\nKaikki,216"])
def test_a_row_that_may_be_a_total_is_kept_and_named(text):
    dataset = read_file(text, "sample").dataset
    assert len(dataset.x) == 4
    assert any("may be a total or an average was kept (row 5" in notice for notice in dataset.about.notices)


def dated(*cells):
    return "when,t\n" + "".join(f"{cell},1.5\n" for cell in cells)


@pytest.mark.parametrize(
    ("cells", "x"),
    [
        (("Nov-23", "Dec-23", "Jan-24"), [0, 30, 61]),
        (("Jan-24", "Feb-24", "Mar-24"), [0, 31, 60]),
        (("23-Nov", "23-Dec", "24-Jan"), [0, 30, 61]),
        (("Jan-30", "Jan-31", "Feb-01"), [0, 1, 2]),
        (("Jan 9", "Jan 10", "Feb 1"), [0, 1, 23]),
        (("30-Dec", "31-Dec", "1-Jan"), [0, 1, 2]),
        (("28-Feb", "29-Feb", "1-Mar"), [0, 1, 2]),
        (("28-Feb", "1-Mar"), [0, 1]),
        (("1-Jan", "1-Feb", "1-Mar"), [0, 31, 59]),
        (("1/10/2021", "1/11/2021", "1/12/2021", "1/1/2022", "1/2/2022"), [0, 31, 61, 92, 123]),
        (("4/1/21", "7/1/21", "10/1/21", "1/1/22", "4/1/22"), [0, 91, 183, 275, 365]),
        (("202011", "202012", "202101"), [0, 30, 61]),
        (("2021M01", "2021M02"), [0, 31]),
        (("Sept 2021", "October 2021"), [0, 30]),
        (("18:00", "00:00", "06:00", "12:00", "18:00", "00:00"), [18, 24, 30, 36, 42, 48]),
        (("17:00", "09:00", "12:00"), [17, 9, 12]),
    ],
)
def test_short_dates_and_times(cells, x):
    assert points(dated(*cells))[0] == x


@pytest.mark.parametrize(
    ("content", "choice", "answers"),
    [
        (dated("1/1/2021", "2/1/2021"), "date_order", {"dmy": [0, 1], "mdy": [0, 31]}),
        (dated("Jan-10", "Jun-12"), "date_order", {"dmy": [0, 882], "mdy": [0, 153]}),
        ("a;b\n1,234;1\n5;2", "decimal", {",": [1.234, 5], ".": [1234, 5]}),
        ("0,1; 1,3; 2,4", "decimal", {",": [0, 0.5, 1], ".": [0, 1, 2]}),
        ("a,b\n1,2\n3,lost\n5,6", "missing", {"lost": [1, 5], "lost; 6": [1]}),
    ],
)
def test_a_doubt_names_the_choice_that_settles_it(content, choice, answers):
    with pytest.raises(NeedsChoice) as raised:
        points(content)
    assert raised.value.choice == choice
    assert {answer: points(content, **{choice: answer})[0] for answer in answers} == answers


def test_choices_overrule_the_reader():
    assert points("a,b\n1,2\n2,3\n3,4\n4,-999", missing="none")[1] == [2, 3, 4, -999]
    assert points("a,b\n1,2\n2,3\n3,4\n4,-999\n5,inf", missing="inf")[1] == [2, 3, 4]
    assert points("city,a,b\n" + NAMED + "Zed,7,14", missing="none")[0] == [1, 2, 4, 7]
    assert points("1995,2005\n" + ROWS, header_row=0)[0] == [1995, 1, 2, 4]
    assert points("10,20\n" + ROWS, header_row=1)[0] == [1, 2, 4]
    assert points("u,v\n5,6\n7,8\n\na,b\n" + ROWS, "u", "v", header_row=1)[0] == [5, 7]
    assert points("# u v\n# note: none\n1 2\n3 4", "v", "u", header_row=1)[0] == [2, 4]
    assert points("1 2 3\n4 5 6", "1", "3", series="columns") == ([1, 4], [3, 6])
    assert points(BANK, "Carpania", "Dalmar", series="rows") == ([1.5, 2.5, 4], [3, 4, 6.5])
    assert points("u,1,2\nv,3,4\nw,5,6", "u", "w", series="rows", header_row=0) == ([1, 2], [5, 6])
    for encoding, title in (("cp1251", "Масса"), ("shift_jis", "質量")):
        content = f"x,{title}\n1,2".encode(encoding)
        assert read_file(content, "", choices=Choices(encoding=encoding)).dataset.about.t_title == title


def test_the_preview_marks_every_kind_of_row():
    text = "Survey\nid,a,b\n" + "".join(f"S{k},{k},{'NA' if k == 9 else k * k}\n" for k in range(1, 21))
    shown = read_file(text + "Total,210,2789\nSource: none", "sample").preview
    assert [(line.number, line.role) for line in shown.lines if line.role != "used"] == [
        *[(1, "above"), (2, "header"), (11, "missing"), (23, "summary"), (24, "below")]
    ]
    assert [line.number for line in shown.lines if line.after_gap] == [11, 21]
    assert (shown.x, shown.t) == ((1,), 2)


@pytest.mark.parametrize("text", ["a,b\n1,2\n3,oops\n5,6", "a,b\nc,d\ne,f\ng,h"])
def test_the_preview_survives_a_fault(text):
    reading = read_file(text, "sample")
    assert reading.problem and len(reading.preview.lines) == 4


def test_only_a_workbook_needs_the_workbook_reader():
    assert packs_for(b"1,2") == ("text",)
    assert packs_for((SAMPLES / "other-workbook.xls").read_bytes()) == ("workbook",)
