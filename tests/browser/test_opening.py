"""Opening files, and correcting how they were read, on the trimmed runtime."""

import io
import json
from pathlib import Path

import openpyxl
from playwright.sync_api import expect

from tests.browser.driver import Driver
from tests.files import test_workbook_layout as books
from tests.files.test_fuzz_cases import write_panicking_xlsb

SAMPLES = Path(__file__).parents[1] / "files" / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())

# The file is written to storage after the points are in the address.
WAIT_FOR_KEPT_READING = """async (title) => {
    const resolve = (request) => new Promise((done) => { request.onsuccess = () => done(request.result) });
    const database = await resolve(indexedDB.open("overfitlab-files"));
    for (let attempt = 0; attempt < 600; attempt++) {
        const values = await resolve(database.transaction("files").objectStore("files").getAll());
        if (values.some((value) => typeof value === "string" && value.includes(title))) break;
        await new Promise((done) => setTimeout(done, 50));
    }
    database.close();
}"""


def wait_for(lab, key, value):
    lab.page.wait_for_function(
        "([key, value]) => document.querySelector('overfit-lab').results?.[key] === value", arg=[key, value]
    )


def field(lab, label):
    return lab.lab.get_by_label(label, exact=True)


def open_sample(lab, name):
    lab.open(name, (SAMPLES / name).read_bytes())


def test_each_kind_opens_and_only_a_workbook_fetches_its_reader(open_lab):
    lab = Driver(open_lab("order=1"))
    fetched = []
    lab.page.context.on("request", lambda request: fetched.append(request.url))
    for name in "month-short-year.csv", "records.json", "monthly-slash.csv", "two-lists.txt", "sentinel.txt":
        open_sample(lab, name)
        wait_for(lab, "count", EXPECTED[name]["count"])
    expect(lab.lab.locator("#preview [data-role=out]", has_text="2031.75")).to_contain_text("missing")
    assert not any("workbook" in url for url in fetched)

    book = openpyxl.Workbook()
    for sheet, count in (book.active, 5), (book.create_sheet("Short"), 3):
        for n in range(count):
            sheet.append([n, n * n])
    book.save(content := io.BytesIO())
    lab.open("book.xlsx", content.getvalue())
    wait_for(lab, "count", 5)
    assert any("workbook" in url for url in fetched)
    field(lab, "Sheet").select_option("Short")
    wait_for(lab, "count", 3)


def test_doubts_are_asked_and_corrections_take_effect(open_lab):
    lab = Driver(open_lab("order=1"))
    lab.open("log.csv", "日付,質量\n1/2/2024,5\n2/2/2024,lost\n3/2/2024,7\n4/2/2024,-1\n".encode("shift_jis"))
    expect(lab.lab.get_by_role("alert")).to_contain_text("day or the month")
    lab.press("Day first")
    expect(lab.lab.locator("#preview [data-role=fault]")).to_contain_text("lost")
    assert lab.results["count"] == 10
    lab.press("Count it as missing")
    wait_for(lab, "count", 3)
    field(lab, "Encoding").select_option("cp932")
    wait_for(lab, "t_title", "質量")
    field(lab, "Missing-value code").fill("lost; -1")
    lab.press("Use these columns")
    wait_for(lab, "count", 2)
    expect(lab.lab.locator("#drawer")).to_have_count(0)


def test_columns_can_be_changed_after_a_reload_and_a_failed_open(open_lab):
    lab = Driver(open_lab("order=1"))
    open_sample(lab, "year-titles.csv")
    field(lab, "Series are in").select_option("rows")
    field(lab, "t").select_option(label="Region C")
    lab.press("Use these columns")
    wait_for(lab, "t_title", "Region C")

    lab.page.wait_for_function("location.hash.includes('packed')")
    lab.page.evaluate(WAIT_FOR_KEPT_READING, "Region C")
    lab.page.reload()
    wait_for(lab, "t_title", "Region C")
    lab.press("Open")
    field(lab, "t").select_option(label="Region E")
    wait_for(lab, "t_title", "Region E")

    lab.open("photo.csv", b"\x89PNG\r\n\x1a\n")
    expect(lab.lab.get_by_role("alert")).to_contain_text("a picture")
    field(lab, "t").select_option(label="Region A")
    wait_for(lab, "t_title", "Region A")
    lab.open("words.csv", b"no,numbers\nat,all")
    lab.press("Back to “year-titles.csv”")
    field(lab, "t").select_option(label="Region B")
    wait_for(lab, "t_title", "Region B")


def open_ambiguous_sample(lab, name):
    lab.open(name, (SAMPLES.with_name("ambiguous") / name).read_bytes())


def test_a_table_a_group_and_a_type_are_chosen(open_lab):
    lab = Driver(open_lab("order=1"))
    open_ambiguous_sample(lab, "two-runs.txt")
    lab.press("Table 2")
    wait_for(lab, "count", 8)
    field(lab, "Table").select_option("all")
    wait_for(lab, "count", 20)

    open_ambiguous_sample(lab, "long-table.csv")
    wait_for(lab, "count", 30)
    expect(lab.lab.locator("#read-groups option")).to_have_count(3)
    field(lab, "Only rows where").click()
    lab.page.keyboard.type("Country=Sudia\n")
    wait_for(lab, "count", 10)

    open_ambiguous_sample(lab, "code-minus-200.csv")
    lab.press("Count it as missing")
    wait_for(lab, "count", 26)

    open_ambiguous_sample(lab, "six-digit-ids.csv")
    wait_for(lab, "x_title", "student_id")
    assert lab.results["time"] is None
    field(lab, "Type of x").select_option("date")
    lab.page.wait_for_function("document.querySelector('overfit-lab').results.time?.origin === '2023-01-01'")


def test_every_workbook_format_opens_or_gets_a_message(open_lab):
    lab = Driver(open_lab("order=1"))
    open_ambiguous_sample(lab, "stray-cell.ods")
    expect(lab.lab.get_by_role("alert")).to_contain_text("span more than 5,000,000 cells")
    lab.open("damaged.xlsb", write_panicking_xlsb())
    expect(lab.lab.get_by_role("alert")).to_contain_text("it is damaged")
    assert lab.results["count"] == 10
    for write in books.write_xlsx, books.write_xls, books.write_ods, books.write_xlsb:
        lab.open(write.__name__, write(books.CELLS, 3, books.MERGES))
        expect(lab.lab.locator("#read-summary")).to_contain_text(f"{write.__name__} Read 4 points")
        assert "Hidden rows are among the points: 1, from row 4." in lab.results["notices"]


def test_a_stray_paste_and_a_correction_lose_no_work_in_silence(open_lab, new_page):
    lab = Driver(open_lab("order=1", new_page(permissions=["clipboard-read", "clipboard-write"])))
    lab.page.evaluate("navigator.clipboard.writeText('42')")
    lab.page.keyboard.press("ControlOrMeta+v")
    expect(lab.lab.locator("#read-summary")).to_contain_text("has not been replaced")
    assert lab.results["count"] == 10

    open_ambiguous_sample(lab, "title-emissions.csv")
    wait_for(lab, "count", 13)
    lab.press("Close")
    field(lab, "Edit points").check()
    lab.click(2012.5, 165)
    wait_for(lab, "count", 14)
    lab.press("Open")
    field(lab, "Missing-value code").click()
    lab.page.keyboard.type("2020\n")
    wait_for(lab, "count", 12)
    expect(lab.lab.get_by_role("alert")).to_contain_text("your edits were discarded")


def test_an_offset_in_a_file_applies_to_a_typed_time(open_lab):
    lab = Driver(open_lab("order=1"))
    lab.open("tokyo.csv", "".join(f"2024-01-01 0{k}:00+09:00,{2 * k + 1}\n" for k in range(6)).encode())
    wait_for(lab, "count", 6)
    lab.press("Export")
    field(lab, "Predict at x").fill("2024-01-01 03:00")
    lab.page.wait_for_url("**predict-at=3*")
