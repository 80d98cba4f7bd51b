"""History, storage and pasting in Chromium, Firefox and WebKit. Each test starts Python at most twice."""

import json

from overfitlab.lab import links
from tests.browser.tabs import selenium_driver, tab  # noqa: F401
from tests.browser.test_data import many_rows

# ruff: noqa: F811

ROW_COUNT = 20_000
STORED_SIZE = """new Promise((resolve) => {
    indexedDB.open("overfitlab").onsuccess = ({ target: { result } }) => {
        const request = result.transaction("labs").objectStore("labs").getAll();
        request.onsuccess = () => resolve(request.result.join("").length);
        result.close();
    };
})"""


def wait_for_points(tab, point_count):
    """Reads the table's row count, since `results` would fit every model."""
    tab.wait_until(f"root.getElementById('first-row')?.max === '{point_count}'")


def get_cell(tab, element_id):
    return tab.evaluate(f"root.getElementById('{element_id}').value")


def follow_link_after(tab, event_type, link):
    """Follows `link` directly after the lab's handler of the next event, before any asynchronous write."""
    listener = f"() => {{ location.hash = '{link}' }}"
    tab.evaluate(f"root.addEventListener('{event_type}', {listener}, {{ once: true }})")


def test_history_entries_keep_their_own_labs(tab, host):
    tab.load_lab(host.url)
    tab.click_control("show-points")
    start_value = get_cell(tab, "t-1")

    # An uncommitted value is discarded by Back, whether or not the other lab has the same points.
    for link, point_count in ("data=sine80", 80), ("order=7", 10):
        tab.evaluate(f"location.hash = '{link}'")
        tab.wait_until("root.getElementById('order').value === '7' || lab.results.count === 80")
        wait_for_points(tab, point_count)
        tab.replace_text("t-1", "42")
        tab.evaluate("history.back()")
        tab.wait_until("lab.results.count === 10 && lab.results.order === 3")
        tab.click_at(3, 300)
        assert (get_cell(tab, "t-1"), tab.evaluate("location.hash")) == (start_value, "")

    # Enough edits to start throttling the address, then a link before the last one is written.
    tab.click_control("order")
    tab.press_keys(*["ArrowRight", "ArrowDown"] * 25)
    tab.replace_text("t-1", "0.25")
    follow_link_after(tab, "change", "data=sine80")
    tab.press_keys("Enter")
    wait_for_points(tab, 80)
    tab.evaluate("history.back()")
    wait_for_points(tab, 10)
    assert get_cell(tab, "t-1") == "0.25"
    tab.wait_until("location.hash.includes('packed=')")
    tab.evaluate("history.forward()")
    wait_for_points(tab, 80)


def test_edits_of_large_data_are_stored_incrementally(tab, host, tmp_path):
    tab.load_lab(host.url)
    tab.evaluate(
        "navigator.storage && (navigator.storage.persist = async () => (window.persisted = true), 0)"
    )
    (path := tmp_path / "large.csv").write_bytes(many_rows(ROW_COUNT))
    tab.choose_file(path)
    tab.wait_until("location.hash.startsWith('#stored=') && (window.persisted || !navigator.storage)")
    snapshot_size = tab.evaluate(STORED_SIZE)

    tab.click_control("show-points")
    tab.replace_text("t-1", "0.25")
    follow_link_after(tab, "change", "data=sine80")
    tab.press_keys("Enter")
    wait_for_points(tab, 80)
    tab.evaluate("history.back()")
    wait_for_points(tab, ROW_COUNT)
    assert get_cell(tab, "t-1") == "0.25"

    bookmark = tab.evaluate("location.href")
    tab.evaluate("root.getElementById('delete-0').focus()")
    tab.press_keys(*["Enter"] * 12)
    wait_for_points(tab, ROW_COUNT - 12)
    assert tab.evaluate(STORED_SIZE) < 1.03 * snapshot_size

    tab.load_lab(bookmark)
    tab.click_control("show-points")
    wait_for_points(tab, ROW_COUNT)
    assert get_cell(tab, "t-1") == "0.25"


def test_copied_cells_replace_the_points_unless_a_field_has_the_focus(tab, host):
    cells = "Größe\tt\n0\t1\n1\t3\n2\t5\n3\t7\n"
    tab.load_lab(f"{host.url}#order=1")
    source = (
        f"Object.assign(document.createElement('textarea'), {{ id: 'cells', value: {json.dumps(cells)} }})"
    )
    tab.evaluate(f"document.body.prepend({source})")
    tab.click_element("document.getElementById('cells')")
    tab.press_keys("Control+a", "Control+c")

    tab.click_control("show-open")
    tab.click_control("pasted")
    tab.press_keys("Control+v")
    tab.wait_until("root.getElementById('pasted').value")
    assert (get_cell(tab, "pasted"), tab.evaluate("lab.results.count")) == (cells, 10)

    tab.click_control("close")
    tab.click_at(3, 300)
    tab.press_keys("Control+v")
    tab.wait_until("location.hash.includes('data=own')")
    state = links.follow(tab.evaluate("location.hash"))
    assert (state.about.x_title, state.points.t.tolist()) == ("Größe", [1, 3, 5, 7])
