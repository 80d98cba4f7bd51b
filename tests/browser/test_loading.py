"""Start-up, and every way that it can go wrong. None may end in an endless wait."""

import io
import json
import struct
from compression import zstd

import openpyxl
import pytest
from playwright.sync_api import expect

from overfitlab.site.folder import write
from scripts.static_host import COMPRESSED_TYPES, gzipped

MESSAGE = ".loader [role=alert], body > [role=alert]"


def failure(page):
    expect(page.locator("overfit-lab").first).to_have_attribute("state", "failed", timeout=60_000)
    return page.locator(MESSAGE).first


def retry(page):
    page.get_by_role("button", name="Retry").first.click()


def test_a_first_visit_is_within_budget_and_fetches_nothing_twice(page, host, ready):
    page.goto(host.url)
    ready(page)
    paths = [path for path, _ in host.sent]
    assert len(paths) == len(set(paths))
    assert not any("workbook" in path or "text." in path for path in paths)
    sent = [gzipped(host.files[p]) if p.endswith(COMPRESSED_TYPES) else host.files[p] for p in paths]
    assert sum(map(len, sent)) <= 5_700_000


def test_the_opening_view_runs_none_of_the_other_views_mathematics(page, open_lab, run_python):
    open_lab()
    ran = "import sys; ' '.join(n for n, m in sys.modules.items() if type(m) is type(sys))"
    later = {f"overfitlab.{name}" for name in ("bayes", "penalties", "resampling", "files.reader")}
    assert later & set(run_python(page, ran).split()) == set()
    page.get_by_role("button", name="Regularise").first.click()
    assert "overfitlab.bayes" in run_python(page, ran).split()


def test_pyscript_runs_it_with_the_projects_configuration(page, site, ready):
    page.add_init_script("addEventListener('py:done', (event) => (window.ran = event.target.type), true)")
    page.goto(site)
    ready(page)
    assert page.evaluate("[ran, globalThis[Symbol.for('@pyscript/core')].config.py.name]") == [
        "py",
        "Overfit Lab",
    ]


def test_every_shipped_module_can_be_imported(page, open_lab, built_parts, open_a_file, run_python):
    """Trimming must not have taken anything that the modules which are left need."""
    open_lab()
    # The pack for users' code is only ever loaded in their sandbox.
    names = [name for name in built_parts.assets if name.endswith(".bin")]
    names = [name for name in names if name not in ("python.bin", "code.bin")]
    packs = [zstd.decompress(built_parts.files[built_parts.assets[name]]) for name in names]
    indexes = [json.loads(pack[4 : 4 + struct.unpack_from("<I", pack)[0]]) for pack in packs]
    paths = [path for index in indexes for path, _ in index if path.endswith((".pyc", ".so"))]
    modules = [path.partition(".")[0].removesuffix("/__init__").replace("/", ".") for path in paths]
    open_a_file(page)
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [("x", "t"), (0, 1), (1, 3), (2, 4)]:
        book.active.append(row)
    book.save(content)
    workbook = {"name": "book.xlsx", "mimeType": "application/octet-stream", "buffer": content.getvalue()}
    page.locator("overfit-lab input[type=file]").first.set_input_files(workbook)
    page.wait_for_function("document.querySelector('overfit-lab').results.count === 3")
    script = f"""
import importlib, sys, bundles
(finder,) = [each for each in sys.meta_path if isinstance(each, bundles.Bundles)]
faults = [] if "overfitlab.lasso" in finder._places else ["The bundles were not listed."]
for module in [*{modules}, *finder._places]:
    try:
        vars(importlib.import_module(module))  # The lab's own modules wait for their first use.
    except Exception as error:
        faults.append(f"{{module}}: {{error}}")
"\\n".join(faults)"""
    faults = run_python(page, script).splitlines()
    windows_only = ("encodings.mbcs", "encodings.oem", "encodings._win")
    assert [fault for fault in faults if not fault.startswith(windows_only)] == []


def test_the_figure_shows_without_javascript(new_page, site):
    page = new_page(java_script_enabled=False)
    page.goto(site)
    expect(page.locator("overfit-lab svg").first).to_be_visible()


def test_progress_follows_the_download_and_nothing_moves_when_python_arrives(page, host, ready):
    held = []
    page.route("**/numpy.*", lambda route: held.append(route))
    page.goto(host.url)
    lab = page.locator("overfit-lab").first
    bar = lab.get_by_role("progressbar").element_handle()
    page.wait_for_function("bar => bar.value > 0.6", arg=bar)
    assert bar.evaluate("bar => bar.value") < 0.85
    assert lab.evaluate("lab => [lab.getAttribute('state'), lab.results]") == ["loading", None]
    box = lab.bounding_box()
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    assert ready(page).bounding_box() == pytest.approx(box, abs=1)
    expect(lab.locator(".loader")).to_have_count(0)


@pytest.mark.parametrize(
    ("file", "fault", "named"),
    [
        ("python.", "missing", "Python. The server answered 404"),
        ("python.", "truncated", "Python. The file arrived incomplete"),
        ("stdlib.", "cut", "Python's library"),
        ("numpy.", "truncated", "numpy"),
        ("emscripten.", "truncated", "Pyodide"),
        ("pyscript.", "missing", "PyScript"),
        ("zstd.", "missing", "the decompressor"),
        ("embed.", "missing", "the lab's script"),
    ],
)
def test_a_broken_download_is_named_and_a_retry_mends_it(page, host, ready, file, fault, named):
    host.faults[file] = fault
    page.goto(host.url)
    expect(failure(page)).to_contain_text(named)
    host.faults.clear()
    retry(page)
    expect(page.locator("overfit-lab").first).to_have_attribute("state", "ready", timeout=60_000)


@pytest.mark.parametrize("name", ["python.bin", "lab.bin"])
def test_a_file_of_the_right_size_but_wrong_content_is_fetched_again(page, host, built_parts, name):
    path = built_parts.assets[name]
    sound = host.files[path]
    host.files[path] = sound[:-1000] + bytes(10) + sound[-990:]
    page.goto(host.url)
    expect(failure(page)).to_contain_text("The file arrived damaged")
    host.files[path] = sound
    retry(page)
    expect(page.locator("overfit-lab").first).to_have_attribute("state", "ready", timeout=60_000)


@pytest.mark.parametrize(("file", "named"), [("python.", "Python"), ("pyodide.", "Pyodide")])
def test_a_stalled_download_is_named_and_a_retry_mends_it(page, host, ready, file, named):
    page.add_init_script(
        "const wait = setTimeout; setTimeout = (f, ms, ...a) => wait(f, Math.min(ms, 3000), ...a)"
    )
    host.faults[file] = "stalled"
    page.goto(host.url, wait_until="commit")
    expect(page.locator(MESSAGE).first).to_have_text(f"The download of {named} has stalled.", timeout=30_000)
    host.faults.clear()
    retry(page)
    expect(page.locator("overfit-lab").first).to_have_attribute("state", "ready", timeout=60_000)


def test_loading_carries_on_by_itself_when_the_network_comes_back(page, host):
    def go_offline(route):
        page.context.set_offline(True)
        route.abort("internetdisconnected")

    page.route("**/numpy.*", go_offline, times=1)
    page.goto(host.url)
    expect(failure(page)).to_contain_text("Check your connection")
    page.context.set_offline(False)
    expect(page.locator("overfit-lab").first).to_have_attribute("state", "ready", timeout=60_000)


def test_an_old_browser_gets_the_figure_and_a_plain_message(page, site):
    page.add_init_script("delete window.DecompressionStream")
    page.goto(site)
    expect(failure(page)).to_contain_text("too old")
    expect(page.locator("overfit-lab svg").first).to_be_visible()


def test_the_hosted_page_opened_from_disk_points_to_the_single_file(page, files, tmp_path, problems):
    write(files, tmp_path)
    page.goto((tmp_path / "index.html").as_uri())
    expect(failure(page).get_by_role("link")).to_have_attribute("href", "overfitlab.html")
    problems.clear()  # The browser logs each file that it refuses to load.


def test_the_site_carries_the_licences_of_what_it_ships(files):
    text = files["licences.txt"].decode()
    for licence in [
        "Apache License",
        "Mozilla Public License",
        "PYTHON SOFTWARE FOUNDATION",
        "NumPy Developers",
    ]:
        assert licence in text
