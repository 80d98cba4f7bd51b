"""The single file, and the hosted site after one visit."""

import pytest

from overfitlab.site.hosted import site_files
from overfitlab.site.parts import Parts

SAVED_SITE = "navigator.serviceWorker.controller?.state === 'activated'"
SAVED_FILES = """async () => {
    const [name] = await caches.keys();
    return name ? (await (await caches.open(name)).keys()).length : 0;
}"""


def release(parts, name):
    """The site, with a loader that says which release it is."""
    loader = parts.files["embed.js"] + f";window.release='{name}'".encode()
    return site_files(Parts(parts.files | {"embed.js": loader}))


def test_the_single_file_runs_from_disk_with_the_network_off(
    new_page, single_file, files, ready, open_a_file
):
    assert len(files["overfitlab.html"]) <= 11_000_000
    page, requests = new_page(offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{single_file}#data=sine80&order=5")
    assert ready(page).evaluate("lab => [lab.results.count, lab.results.order]") == [80, 5]
    open_a_file(page)
    assert [url for url in requests if not url.startswith(("blob:", "data:", single_file))] == []


def test_the_site_offers_the_single_file(page, site, files):
    page.goto(site)
    with page.expect_download() as download:
        page.locator("a[href='overfitlab.html']").first.click()
    assert download.value.path().read_bytes() == files["overfitlab.html"]


def test_after_one_visit_the_site_is_installable_and_works_with_the_server_gone(
    new_page, host, ready, open_a_file
):
    host.headers["Cache-Control"] = "no-store"
    page = new_page(service_workers="allow")
    page.goto(host.url)
    page.wait_for_function(SAVED_SITE, timeout=90_000)
    faults = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {fault["errorId"] for fault in faults} <= {"in-incognito"}
    host.close()
    page.goto(f"{host.url}?from=slides#order=7")
    assert ready(page).evaluate("lab => lab.results.order") == 7
    open_a_file(page)


@pytest.mark.parametrize(
    "damage",
    ["caches.delete(name)", "(await caches.open(name)).delete(new URL('index.html', scope))"],
    ids=["all", "one file"],
)
def test_an_online_visit_saves_the_site_again_after_a_neighbour_deleted_it(new_page, host, ready, damage):
    host.headers["Cache-Control"] = "no-store"
    host.files["neighbour.html"] = b"<title>Another site</title>"
    page = new_page(service_workers="allow")
    page.goto(host.url)
    page.wait_for_function(SAVED_SITE, timeout=90_000)
    whole = page.evaluate(SAVED_FILES)
    page.goto(f"{host.url}neighbour.html")
    page.evaluate(f"async (scope) => {{ for (const name of await caches.keys()) await {damage} }}", host.url)
    assert page.evaluate(SAVED_FILES) < whole

    page.goto(host.url)
    ready(page)
    for _ in range(300):
        if page.evaluate(SAVED_FILES) == whole:
            break
        page.wait_for_timeout(100)
    host.close()
    page.goto(f"{host.url}?offline#order=7")
    assert ready(page).evaluate("lab => lab.results.order") == 7


def test_a_new_deployment_takes_over_and_keeps_the_work(new_page, host, built_parts, ready):
    page = new_page(service_workers="allow")
    page.goto(host.url)
    page.wait_for_function(SAVED_SITE, timeout=90_000)
    ready(page).locator("[part=plot]").click(position={"x": 200, "y": 60})
    host.files = release(built_parts, "new")
    page.reload()
    assert ready(page).evaluate("lab => [window.release, lab.results.count]") == ["new", 11]
    page.evaluate("""async () => {
        const registration = await navigator.serviceWorker.ready;
        while ((await caches.keys()).length < 2 || registration.installing || registration.waiting) {
            await new Promise((resolve) => setTimeout(resolve, 50));
        }
    }""")
    host.close()
    page.reload()
    assert ready(page).evaluate("lab => [window.release, lab.results.count]") == ["new", 11]


def test_half_a_deployment_is_never_saved(new_page, host, built_parts, ready):
    page = new_page(service_workers="allow")
    page.goto(host.url)
    page.wait_for_function(SAVED_SITE, timeout=90_000)
    host.files |= {
        name: content for name, content in release(built_parts, "new").items() if name != "index.html"
    }
    outcome = page.evaluate("""async () => {
        const worker = (await (await navigator.serviceWorker.ready).update()).installing;
        return new Promise((resolve) => (worker.onstatechange = () => resolve(worker.state)));
    }""")
    assert outcome == "redundant"
    host.close()
    page.reload()
    assert ready(page).evaluate("lab => window.release") is None


@pytest.mark.parametrize("when", ["property", "call"])
def test_the_lab_runs_where_storage_and_service_workers_are_denied(new_page, site, ready, when):
    page = new_page(service_workers="allow")
    deny = "const deny = () => { throw new DOMException('Denied', 'SecurityError') };"
    if when == "call":
        page.add_init_script(deny + "indexedDB.open = caches.open = navigator.serviceWorker.register = deny")
    else:
        page.add_init_script(f"""{deny}
            for (const name of ["indexedDB", "caches", "localStorage"])
                Object.defineProperty(window, name, {{ get: deny }});
            Object.defineProperty(navigator, "serviceWorker", {{ get: deny }});""")
    page.goto(site)
    assert ready(page).evaluate("lab => lab.results.count") == 10
