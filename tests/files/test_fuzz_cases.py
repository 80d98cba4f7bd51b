"""Inputs on which fuzzing raised something other than InputError."""

import base64
import io
import json
import struct
import zipfile
import zlib

import pytest

from overfitlab.api import Lab
from overfitlab.dataset import InputError
from overfitlab.files.reader import Choices, read_file
from tests.files.test_workbook_layout import CELLS, pack_record, write_archive, write_xlsb


def test_a_target_that_looks_like_dates_beside_dates():
    assert read_file("day,Date\n2024-01-31,202103\n2024-02-01,202104", "sample").dataset.t.tolist() == [
        202103,
        202104,
    ]


def test_an_empty_comment_as_the_header_of_a_chosen_table():
    assert read_file("#\n1 2\n3 4", "sample", choices=Choices(header_row=1, table=1)).dataset.t.tolist() == [
        2,
        4,
    ]


def test_a_short_last_row_does_not_name_a_column():
    assert read_file("# u,v\n# a,b\n1,2\n3,4\n5,", "sample").dataset.about.x_title == "a"


def write_panicking_xlsb():
    with zipfile.ZipFile(io.BytesIO(write_xlsb(CELLS))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["xl/sharedStrings.bin"] = pack_record(0x9F)
    return write_archive(members)


def test_a_panic_in_the_workbook_library_is_a_message():
    assert "damaged" in str(read_file(write_panicking_xlsb(), "book").problem)


def pack_link(time, **extra):
    header = json.dumps({"own": [2, "a", "x", "t", time, []], **extra}).encode()
    stream = zlib.compress(header + b"\n" + struct.pack("<4d", 0, 1, 2, 3))
    return f"#v=2&data=own&packed={base64.urlsafe_b64encode(stream).decode().rstrip('=')}"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("link", [pack_link(["hours", "0001-01-01T00:00+14:00"]), "#data=own&packed=a/b%2Bc"])
def test_a_damaged_link_is_refused(link):
    with pytest.raises(InputError, match="damaged"):
        Lab.from_link(link)


@pytest.mark.parametrize("zone", ["Asia", "../etc", "+99:99", "Nowhere/Town", 5])
def test_an_unknown_zone_in_a_link_asks_for_an_offset(zone):
    lab = Lab.from_link(pack_link(["hours", "2024-01-01T00:00:00+00:00"], zone=zone)).changed(order=1)
    assert lab.predict("2024-01-01 01:00Z").value == pytest.approx(3)
    with pytest.raises(InputError, match="needs a UTC offset"):
        lab.predict("2024-01-01 01:00")
