"""Data into the page, and results out of it, on the trimmed runtime."""

import csv
import io
import math
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from playwright.sync_api import expect

from overfitlab.lab import links
from tests.browser.driver import Driver

LINE = "x,t\n0,1\n1,3\n2,5\n3,7.5\n"


def many_rows(count):
    x = np.linspace(0, 1, count)
    return "".join(
        f"{a:.6f},{b:.4f}\n" for a, b in zip(x, np.sin(6 * x) + np.cos(1e4 * x * x), strict=True)
    ).encode()


def test_files_as_people_save_them(open_lab):
    lab = Driver(open_lab())
    book, workbook = openpyxl.Workbook(), io.BytesIO()
    for row in [("Größe", "t"), *((n, 2 * n + 0.5) for n in range(6))]:
        book.active.append(row)
    book.save(workbook)
    german = "Messung\r\n\r\nGröße;t\r\n0;0,5\r\n1;2,5\r\n2;\r\n3;6,5\r\n"
    for count, name, content in [
        (3, "windows.csv", german.encode("cp1252")),
        (6, "book.xlsx", workbook.getvalue()),
        (4, "unicode.txt", (german + "4;8,5").replace(";", "\t").encode("utf-16")),
    ]:
        lab.open(name, content)
        lab.wait_for_points(count)
        assert lab.results["weights"][:2] == pytest.approx([0.5, 2])
        expect(lab.lab.locator("#still-plot")).to_contain_text("Größe")
    expect(lab.lab.locator(".notices")).to_contain_text("1 row")
    for _ in range(3):
        lab.press("Undo")
    assert lab.results["count"] == 10


def test_a_bad_file_names_the_row_and_leaves_the_work(open_lab):
    lab = Driver(open_lab())
    lab.click(0.5, 1)
    lab.open("bad.csv", b"x,t\n0,1\n1,2\n2,three\n3,4\n4,5\n")
    expect(lab.lab.get_by_role("alert")).to_contain_text("three")
    expect(lab.lab.get_by_role("alert")).to_contain_text("ow 4")
    lab.open("huge.csv", b"1,2\n" * 5_300_000)
    expect(lab.lab.get_by_role("alert")).to_contain_text("the limit is 20 MB")
    assert lab.results["count"] == 11


def test_pasting_dropping_and_choosing_columns(open_lab, new_page):
    lab = Driver(open_lab("order=1", new_page(permissions=["clipboard-read", "clipboard-write"])))
    lab.page.evaluate("text => navigator.clipboard.writeText(text)", LINE.replace(",", "\t"))
    lab.page.keyboard.press("ControlOrMeta+v")
    lab.wait_for_points(4)

    text = "day,rain,sun\n2024-01-01,1,9\n2024-02-01,2,8\n2024-03-01,4,6\n"
    script = "text => { const d = new DataTransfer(); d.items.add(new File([text], 'w.csv')); return d; }"
    lab.plot.dispatch_event("drop", {"dataTransfer": lab.page.evaluate_handle(script, text)})
    lab.lab.get_by_label("t", exact=True).select_option(label="sun")
    lab.press("Use these columns")
    lab.wait_for_points(3)
    expect(lab.plot).to_be_focused()
    assert (lab.results["t_title"], lab.results["time"]["unit"]) == ("sun", "days")
    expect(lab.lab.locator("#still-plot")).to_contain_text("Feb")

    lab.press("Open")
    lab.lab.get_by_label("Or paste").fill("1 2 4 8 16")
    lab.press("Use pasted data")
    lab.wait_for_points(5)


def test_the_table_is_edited_by_keyboard(open_lab):
    lab = Driver(open_lab())
    lab.press("Points")
    lab.lab.get_by_label("x, row 2").focus()
    lab.page.keyboard.press("Tab")
    lab.page.keyboard.type("25\n")
    expect(lab.lab.get_by_label("t, row 2")).to_be_focused()
    lab.lab.get_by_label("New x").focus()
    for key in ("2", "Tab", "-", "3", "Tab", "Enter"):
        lab.page.keyboard.press(key)
    points = links.follow(lab.page.evaluate("location.hash")).points
    assert (points.t[1], points.x[10], points.t[10]) == (25, 2, -3)
    lab.lab.get_by_label("t, row 11").fill("many")
    lab.page.keyboard.press("Enter")
    expect(lab.lab.get_by_role("alert")).to_contain_text("Row 11")
    lab.press("Delete row 11")
    assert lab.results["count"] == 10


def test_exports_keep_column_names_as_text(open_lab, tmp_path):
    lab = Driver(open_lab("order=2"))
    hostile = "=<img src=x onerror=alert(1)>"
    lab.open("data.csv", LINE.replace("x,", f"{hostile},").encode())
    lab.wait_for_points(4)
    lab.press("Export")
    lab.lab.get_by_label("Title").fill("My <b>figure</b>")
    lab.lab.get_by_label("Width").fill("500")
    lab.lab.get_by_label("Width").blur()
    root = ElementTree.fromstring(lab.download("SVG"))
    assert "My <b>figure</b>Polynomial, order 2, least squares, fitted to all 4 points" in "".join(
        root.itertext()
    )
    assert root.get("width") == "516"
    weights = [
        float(row[1]) for row in list(csv.reader(io.StringIO(lab.download("Weights CSV").decode())))[1:]
    ]
    assert weights == lab.results["weights"]
    assert lab.lab.locator("img").count() == 0
    assert hostile in "".join(ElementTree.fromstring(lab.download("SVG")).itertext())
    picture = lab.download("PNG")
    assert picture.startswith(b"\x89PNG")
    assert len(picture) > 20_000

    fitted = lab.results["fitted"]
    header, *rows = csv.reader(io.StringIO(lab.download("Fits CSV").decode("utf-8-sig")))
    assert header[0] == f"'{hostile}"
    assert [float(row[header.index("fitted")]) for row in rows] == fitted
    assert len(lab.download("Points CSV").splitlines()) == 5
    assert len(lab.download("Orders CSV").splitlines()) == 11
    (tmp_path / "fit.py").write_bytes(lab.download("Python script") + b"\nprint(fitted[-1])")
    printed = subprocess.check_output([sys.executable, tmp_path / "fit.py"], text=True)
    assert float(printed.split()[-1]) == pytest.approx(fitted[-1])

    formula = lab.lab.get_by_label("Equation", exact=True).input_value()
    assert eval(formula.removeprefix("y =").replace("^", "**"), {"x": 3}) == pytest.approx(fitted[-1])
    lab.lab.get_by_label("Predict at x").fill("9")
    lab.page.keyboard.press("Enter")
    expect(lab.lab).to_contain_text("This is extrapolation")


def test_nist_weights_have_thirteen_digits(open_lab, reference, expected):
    lab = Driver(open_lab())
    for name, certified in expected.items():
        if name.startswith("nist/"):
            lab.open(name.removeprefix("nist/"), (reference / name).read_bytes())
            expect(lab.lab.locator("#data option:checked")).to_have_text(name.removeprefix("nist/"))
            lab.lab.evaluate("(lab, order) => lab.setAttribute('order', order)", certified["order"])
            assert lab.results["weights"] == pytest.approx(certified["weights"], rel=1e-13, abs=0), name


def test_a_link_a_saved_lab_and_both_snippets_restore_the_work(open_lab, blog, ready):
    lab = Driver(open_lab("view=validate&order=4"))
    page = lab.page
    lab.click(0.5, 1)
    wanted = lab.results
    page.reload()
    assert Driver(ready(page)).results == wanted

    lab.press("Share")
    link, script, frame = (lab.lab.locator(f"#{name}").input_value() for name in ("link", "script", "frame"))
    saved = lab.download("Save lab")
    assert link == page.url
    lab = Driver(open_lab())
    lab.open("lab.json", saved)
    expect(lab.lab.get_by_label("Order M")).to_have_value("4")
    assert lab.results == wanted

    blog.files |= {"script.html": f"<meta charset=utf-8>{script}".encode(), "frame.html": frame.encode()}
    page.goto(blog.url + "script.html")
    assert ready(page).evaluate("lab => lab.results") == wanted
    page.goto(blog.url + "frame.html")
    assert ready(page.frame_locator("iframe")).evaluate("lab => lab.results") == wanted


def test_a_large_file_survives_a_reload_and_offers_a_file_in_place_of_a_link(open_lab, ready):
    lab = Driver(open_lab())
    lab.open("large.csv", many_rows(30_000))
    lab.wait_for_points(30_000)
    lab.page.wait_for_url("**#stored=*")
    lab.press("Close")
    expect(lab.lab).to_contain_text("Only this browser holds this work")
    error = lab.readout("Error on these points")
    lab.page.reload()
    ready(lab.page)
    assert lab.readout("Error on these points") == error
    lab.press("Share")
    expect(lab.lab).to_contain_text("too many for a link")
    assert len(links.reopen(lab.download("Save lab")).points.x) == 30_000


def test_bad_links_get_a_message_and_a_working_lab(open_lab):
    lab = Driver(open_lab("v=99&order=9"))
    expect(lab.lab.get_by_role("alert")).to_contain_text("newer Overfit Lab")
    for link, message in [
        ("data=own&packed=eJzLSM3J", "damaged or cut short"),
        ("order=99", "from 0 to 25"),
        ("data=http://example.invalid/data.csv", "no preset"),
        ("order=" + "1" * 20_000, "longer than the limit"),
        ("stored=1", "not kept in this browser"),
    ]:
        lab.page.evaluate("link => location.hash = link", link)
        expect(lab.lab.get_by_role("alert")).to_contain_text(message)
    lab.click(0.5, 1)
    assert lab.results["count"] == 11


def test_attributes_choose_the_data_and_the_controls(page, site, blog, ready):
    blog.files["mine.txt"] = b"1\t2\t4\n"
    blog.files["post.html"] = f"""<script type=module src={site}embed.js></script>
        <overfit-lab id=a points="0,1; 1,3; 2,5" order=1 controls=order panels=plot theme=dark></overfit-lab>
        <overfit-lab id=b data=mine.txt order=2 panels=plot></overfit-lab>
        <script>changes = []; onchange = (e) => changes.push(e.target.id)</script>""".encode()
    page.goto(blog.url + "post.html")
    first, second = Driver(ready(page, "#a")), Driver(ready(page, "#b"))
    assert first.results["weights"] == pytest.approx([1, 2])
    assert second.results["fitted"] == pytest.approx([1, 2, 4])
    assert first.lab.get_by_role("button").count() == 0
    page.evaluate("changes.length = 0")
    first.click(1.5, 2)
    first.lab.evaluate("lab => lab.setAttribute('order', 0)")
    assert (first.results["count"], first.results["order"], second.results["count"]) == (4, 0, 3)
    assert page.evaluate("changes") == ["a", "a"]
    second.lab.evaluate("lab => lab.setAttribute('data', 'missing.csv')")
    expect(second.lab.get_by_role("alert")).to_contain_text("HTTP 404")
    second.lab.evaluate("lab => lab.setAttribute('data', 'sine80')")
    assert second.results["count"] == 80
    assert math.isclose(second.results["bayes"]["noise_precision"], 11.1)
    assert page.url.endswith("post.html")


def test_the_single_file_offers_snippets_for_a_hosted_copy(page, single_file, ready):
    page.goto(single_file)
    lab = Driver(ready(page))
    lab.press("Share")
    lab.lab.get_by_label("Hosted at").fill("https://example.org/lab")
    page.keyboard.press("Enter")
    assert 'src="https://example.org/lab/embed.js"' in lab.lab.locator("#script").input_value()
