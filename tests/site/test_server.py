import threading
from http.client import HTTPConnection

import pytest

from overfitlab.site.server import SiteServer


@pytest.fixture
def get():
    with SiteServer({"index.html": b"page", "assets/a.bin": b"", "embed.js": b""}.get, 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()

        def request(path):
            connection = HTTPConnection("127.0.0.1", server.server_port)
            connection.request("GET", path)
            return connection.getresponse()

        yield request
        server.shutdown()


def test_the_root_is_the_page(get):
    assert get("/?from=somewhere").read() == b"page"


def test_scripts_have_the_type_that_browsers_insist_on(get):
    assert get("/embed.js").getheader("Content-Type").startswith("text/javascript")


@pytest.mark.parametrize("path", ["/pyproject.toml", "/../pyproject.toml", "/assets/", "/.git/config"])
def test_nothing_but_the_site_is_served(get, path):
    assert get(path).status == 404
