"""An address opens what it named, and moving about the page never changes a lab."""

import json
from hashlib import sha256
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

from overfitlab.dataset import Dataset
from overfitlab.lab import actions, edits, links
from overfitlab.lab.state import Pin
from tests.browser.driver import Driver
from tests.browser.test_data import LINE, many_rows

KEYS = """() => new Promise((resolve) => {
    indexedDB.open("overfitlab").onsuccess = ({ target: { result } }) => {
        const request = result.transaction("labs").objectStore("labs").getAllKeys();
        request.onsuccess = () => resolve(request.result.filter((key) => !key.startsWith("use of ")));
        result.close();
    };
})"""


def stored(lab, action):
    """The address that `action` leads to."""
    before = lab.page.url
    action()
    lab.page.wait_for_function(
        "old => location.href !== old && location.hash.includes('stored=')", arg=before
    )
    return lab.page.url


def opened(lab, count):
    return stored(lab, lambda: lab.open(f"{count}.csv", many_rows(count)))


def edited(lab):
    """Deletes the first row."""
    if not (button := lab.lab.locator("[data-do='delete 0']")).count():
        lab.lab.locator("[data-do='show points']").dispatch_event("click")
    return stored(lab, lambda: button.press("Enter"))


def go_to(lab, address, count):
    lab.page.evaluate("address => { location.href = address }", address)
    lab.page.wait_for_function("n => document.querySelector('overfit-lab').results.count === n", arg=count)


def jump(page):
    page.locator("a[href^='#']:not([href*='=']):visible", has_text="esson").first.click()
    page.wait_for_function("scrollY > 300")


def test_two_tabs_and_a_bookmark_each_keep_their_own_lab(open_lab, ready):
    first = Driver(open_lab())
    bookmark = opened(first, 2000)
    other = first.page.context.new_page()
    other.goto(bookmark)
    ready(other)
    other.reload()
    second = Driver(ready(other))
    assert first.page.evaluate(KEYS) == [links.link_fields(bookmark.partition("#")[2])["stored"]]

    edited(first)
    stored(second, lambda: second.lab.locator("#order").press("End"))
    assert len(first.page.evaluate(KEYS)) == 1
    first.page.reload()
    ready(first.page)
    assert (first.results["count"], first.results["order"] < 9) == (1999, True)
    opened(first, 2100)
    go_to(first, bookmark, 2000)
    go_to(first, other.url, 2000)
    first.page.wait_for_function("document.querySelector('overfit-lab').results.order === 9")


def test_eviction_goes_by_last_use_and_edits_crowd_nothing_out(open_lab, run_python):
    lab = Driver(open_lab())
    limits = "store.MAX_TOTAL_BYTES, journal.MAX_INLINE_LENGTH = 2 * store.MIN_GROUP_BYTES, 0"
    run_python(
        lab.page, f"from overfitlab.browser import store; from overfitlab.lab import journal; {limits}"
    )
    oldest = opened(lab, 2000)
    opened(lab, 2050)
    unused = edited(lab)
    go_to(lab, oldest, 2000)
    opened(lab, 2100)
    for _ in range(6):
        latest = edited(lab)
    assert len(lab.page.evaluate(KEYS)) == 2 + 6
    go_to(lab, oldest, 2000)
    go_to(lab, latest, 2094)
    lab.page.evaluate("address => { location.href = address }", unused)
    expect(lab.lab).to_contain_text("not kept in this browser")


def test_a_stored_address_of_format_1_opens(open_lab):
    lab = Driver(open_lab())
    lab.page.evaluate(
        """(text) => new Promise((resolve) => {
            const opening = indexedDB.open("overfitlab");
            opening.onupgradeneeded = () => opening.result.createObjectStore("labs").put(text, "170-5");
            opening.onsuccess = () => resolve(opening.result.close());
        })""",
        '{"format": "overfit-lab", "v": "1", "data": "sine80", "order": "7"}',
    )
    go_to(lab, "#stored=170-5", 80)
    assert lab.results["order"] == 7


def test_edited_labs_in_the_released_storage_layout_open_and_survive_new_edits(open_lab):
    x = np.linspace(0, 1, 3000)
    state = actions.start(Dataset(x, np.sin(9 * x * x)), {"test": "sealed", "question": "Why? " * 50})
    state = edits.swap_sets(edits.move(edits.delete(state, 7), 11, 0.5, 3.0), ~state.points.sealed[1:])
    state = state._replace(pin=Pin("pinned order 3", (0.0, 1.0), x[:200]))
    # Format 2 stored every field of over 200 characters whole, and marked a superseded edit with 0 visits.
    fields = links.fields_of(state) | {"v": "2"}
    text = json.dumps({name: fields.pop(name) for name in ("question", "packed")})
    key = sha256(text.encode()).hexdigest()[:24]
    address, expected = f"#stored={key}&{urlencode(fields)}", links.restore(json.loads(text) | fields)

    lab = Driver(open_lab())
    lab.page.evaluate(
        """(records) => new Promise((resolve) => {
            const opening = indexedDB.open("overfitlab");
            opening.onupgradeneeded = () => {
                const table = opening.result.createObjectStore("labs");
                for (const key in records) table.put(records[key], key);
            };
            opening.onsuccess = () => resolve(opening.result.close());
        })""",
        {key: text, f"use of {key}": json.dumps([1.7e12, key, len(text), 0])},
    )
    go_to(lab, address, 2999)
    assert lab.download("Save lab").decode() == links.saved(expected)
    index = int(expected.visible.argmax())
    lab.press("Points")
    bookmark = stored(lab, lambda: lab.press(f"Delete row {index + 1}"))
    go_to(lab, address, 2999)
    go_to(lab, bookmark, 2998)
    assert lab.download("Save lab").decode() == links.saved(edits.delete(expected, index))


def test_back_returns_to_a_file_that_was_still_being_stored_when_a_link_was_followed(open_lab, ready):
    lab = Driver(open_lab())
    lab.page.evaluate("() => { navigator.storage.persist = async () => (window.isStored = true) }")
    lab.lab.evaluate("""(lab) => lab.addEventListener("change", ({ target }) => {
        if (target === lab && lab.results.count === 6000) location.hash ||= "data=sine80";
    })""")
    lab.open("large.csv", many_rows(6000))
    lab.wait_for_points(80)
    lab.page.wait_for_function("window.isStored")
    lab.page.reload()
    ready(lab.page)
    lab.page.go_back()
    lab.wait_for_points(6000)
    lab.page.wait_for_url("**#stored=*")


def test_a_page_with_a_data_file_keeps_edits_over_a_reload_and_returns_to_the_file(page, site, blog, ready):
    blog.files["line.csv"] = LINE.encode()
    blog.files["post.html"] = f"""<script type=module src={site}embed.js></script>
        <overfit-lab link data="line.csv"></overfit-lab>""".encode()
    page.goto(f"{blog.url}post.html")
    lab = Driver(ready(page))
    go_to(lab, "#data=sine80", 80)
    page.go_back()
    lab.wait_for_points(4)
    lab.click(1.5, 6)
    page.wait_for_url("**packed=*")
    page.reload()
    assert Driver(ready(page)).results["count"] == 5


def test_refused_storage_keeps_the_last_link_and_says_so(open_lab, page):
    page.add_init_script("indexedDB.open = () => { throw new DOMException('Denied', 'SecurityError') }")
    lab = Driver(open_lab("order=7"))
    lab.open("large.csv", many_rows(6000))
    expect(lab.lab.get_by_role("alert")).to_contain_text("will not keep so much data")
    assert page.url.endswith("#order=7")
    assert not page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))")


@pytest.mark.parametrize("late", ["**/python.*.bin", "**/embed*.js"])
def test_a_jump_while_loading_keeps_the_link_and_back_keeps_the_work(page, site, ready, late):
    held = []
    page.route(late, lambda route: held.append(route))
    with page.expect_request(late):
        page.goto(site + "#data=sine80&order=7", wait_until="commit")
    jump(page)
    page.unroute(late)
    page.wait_for_url("**order=7")
    page.evaluate("scrollTo({ top: 0, behavior: 'instant' })")
    lab = Driver(ready(page))
    assert (lab.results["count"], lab.results["order"]) == (80, 7)

    jump(page)
    lab.open("line.csv", LINE.encode())
    page.wait_for_url("**data=own**")
    address = page.url
    for step in (-1, -1, 1):
        page.evaluate("n => new Promise((done) => { onhashchange = onpopstate = done; history.go(n) })", step)
        page.wait_for_function("address => location.href === address", arg=address)
        assert lab.results["count"] == 4


def test_back_from_another_link_returns_to_the_work(open_lab):
    lab = Driver(open_lab())
    lab.click(0.5, 1)
    go_to(lab, "#data=sine80", 80)
    lab.page.go_back()
    lab.page.wait_for_function("document.querySelector('overfit-lab').results.count === 11")


def test_pasting_leaves_a_lab_that_is_out_of_sight(open_lab, new_page):
    lab = Driver(open_lab("", new_page(permissions=["clipboard-read", "clipboard-write"])))
    page = lab.page
    for text, top in ((LINE, 3000), ("0,1\n1,2\n2,4", 0)):
        page.evaluate("text => navigator.clipboard.writeText(text)", text)
        page.evaluate("top => scrollTo({ top, behavior: 'instant' })", top)
        page.keyboard.press("ControlOrMeta+v")
    page.wait_for_url("**data=own**")
    assert lab.results["count"] == 3
    lab.plot.press("ControlOrMeta+z")
    assert lab.results["count"] == 10


def test_keys_that_scroll_leave_a_lab_that_is_out_of_sight(open_lab):
    lab = Driver(open_lab())
    before = lab.results
    lab.plot.press("n")
    for control in (lab.plot, lab.lab.locator("#order")):
        control.focus()
        lab.page.evaluate("scrollTo({ top: 3000, behavior: 'instant' })")
        for key in ("ArrowDown", "PageDown"):
            lab.page.keyboard.press(key)
        lab.page.wait_for_function("scrollY > 3000")
    assert lab.results == before


def test_the_address_is_written_sparingly_and_again_if_it_did_not_take(open_lab):
    lab = Driver(open_lab("order=0"))
    page = lab.page
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    page.evaluate("""() => {
        const replace = history.replaceState.bind(history);
        Object.assign(window, { writes: 0, ignoring: false });
        history.replaceState = (...given) => { writes += 1; if (!ignoring) replace(...given) };
    }""")
    slider = lab.lab.locator("#order")
    for key in ["ArrowRight", "ArrowLeft"] * 25 + ["End"]:
        slider.press(key)
    assert page.evaluate("writes") < 40
    page.evaluate("dispatchEvent(new Event('pagehide'))")
    assert "order=9" in page.url

    page.evaluate("ignoring = true")
    slider.press("ArrowLeft")
    page.clock.run_for(3000)
    assert "order=9" in page.url
    page.evaluate("ignoring = false")
    page.clock.run_for(3000)
    assert "order=8" in page.evaluate("location.hash")
