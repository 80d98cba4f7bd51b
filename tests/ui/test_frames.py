"""Events in and frames out, with a stand-in for static/view.js that sees nothing but JSON and a buffer."""

import json
import random
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, SubElement, tostring

import pytest

from overfitlab.figures import panels
from overfitlab.lab import links
from overfitlab.ui import warming
from overfitlab.ui.app import App
from overfitlab.ui.markup import shell
from overfitlab.ui.nodes import html, node
from overfitlab.ui.patches import diff
from overfitlab.ui.session import Session


def parse(text):
    class Parser(HTMLParser):
        def handle_starttag(self, tag, attributes):
            element = SubElement(stack[-1], tag, {name: value or "" for name, value in attributes})
            stack.extend([] if tag == "input" else [element])

        def handle_endtag(self, tag):
            stack.pop()

        def handle_data(self, data):
            stack[-1].text = data

    stack = [Element("top")]
    Parser().feed(text)
    return stack[0][0]


def patch(root, operation, path, *arguments):
    element = root.find(f".//*[@id='{path[0]}']") if path[0] else root
    if element is None or operation == "style":
        return
    for place in path[1:]:
        element = element[place]
    if operation == "attribute":
        name, value = arguments
        element.set(name, "" if value is True else value) if value is not False else element.attrib.pop(name)
    elif operation == "children":
        element[:] = [
            element[source] if isinstance(source, int) else parse(source) for source in arguments[0]
        ]
        element.text = None
    else:
        element[:], element.text = [], arguments[0] or None


def outline(element):
    attributes = {name: value for name, value in element.attrib.items() if name != "aria-busy"}
    return element.tag, attributes, element.text, [outline(child) for child in element]


class Host:
    def __init__(self, state, hidden=()):
        self.app, self.root, self.hidden = App(Session(state)), Element("div"), hidden
        self.session, self.plans, self.pictures, self.requests = self.app.session, {}, {}, []
        self.apply(self.app.start())
        self.settle()

    def send(self, kind, **fields):
        return self.apply(self.app.handle({"type": kind, **fields}))

    def apply(self, frame):
        """Returns the panels that were painted."""
        patches, paints, requests = json.loads(frame.json())
        self.requests, self.buffer = self.requests + requests, frame.buffer.tobytes()
        for step in patches:
            patch(self.root, *step)
        for name, place, plan in paints:
            self.plans[name] = plan or self.plans[name]
            count = sum(xs + ys for _, _, xs, ys in self.plans[name][2][0])
            self.pictures[name] = self.plans[name], frame.buffer[place : place + count].tobytes()
        for name, *arguments in requests:
            if name == "watch":
                self.watched = arguments[0]
                self.measure()
        return [name for name, _, _ in paints]

    def measure(self):
        boxes = {name: [600, 300, True] for name in self.watched if name not in self.hidden}
        return self.send("measure", panels=boxes, window=[1280, 800], density=2)

    def settle(self):
        while self.app.stage.scheduler.jobs:
            self.send("tick")

    def pointer(self, kind, x=0, y=0):
        return self.send(kind, pointer=1, device="mouse", shift=False, x=x, y=y)

    def point(self, index):
        points = self.session.state.points
        return self.app.stage.surfaces["plot"].figure.axes.pixel(points.x.item(index), points.t.item(index))

    def text(self, name):
        return tostring(self.root.find(f".//*[@id='{name}']"), "unicode", method="text")

    def shown(self):
        """Everything that depends on the state alone."""
        self.settle()
        return {
            name: self.pictures[name] if name in panels.PANELS else self.text(f"panel-{name}")
            for name in self.watched
        }


def tree(rng, depth=3, **attributes):
    attributes |= {name: rng.choice(["a", "<b>", True, False, None]) for name in ("title", "lang")}
    if not depth or rng.random() < 0.2:
        return node("div", rng.choice(["", "text", "<i>", None, []]), **attributes)
    names = rng.sample([None, None, "a", "b", "c"], rng.randint(1, 5))
    return node("div", [tree(rng, depth - 1, id=name) for name in names], **attributes)


def test_patches_turn_any_tree_into_any_other():
    rng = random.Random(0)
    for _ in range(200):
        old, new, patches = tree(rng), tree(rng), []
        diff(old, new, ("",), patches)
        root = parse(html(old))
        for step in patches:
            patch(root, *step)
        assert outline(root) == outline(parse(html(new)))


@pytest.mark.parametrize("seed", range(3))
def test_after_any_events_the_host_shows_what_a_fresh_one_would(seed):
    rng, host = random.Random(seed), Host(links.follow("data=sine10"))
    for _ in range(25):
        buttons = [b.get("data-do") for b in host.root.iter("button") if not b.get("aria-disabled")]
        if rng.random() < 0.3:
            for kind in ("down", "move", "move", "up"):
                host.pointer(kind, rng.uniform(60, 550), rng.uniform(30, 250))
        elif (does := rng.choice(buttons)) != "present":
            host.send("click", does=does)
    fresh = Host(host.session.state).shown()
    assert {name: shown for name, shown in host.shown().items() if name in fresh} == fresh
    assert [request for request in host.requests if request[0] == "log"] == []
    wanted = [button.get("data-do") for button in parse(html(shell(host.session))).iter("button")]
    assert set(wanted) <= {button.get("data-do") for button in host.root.iter("button")}


def test_a_drag_paints_the_plot_on_still_axes_and_everything_is_exact_on_release():
    host = Host(links.follow("data=sine10&panels=plot errors readouts"))
    axes, (x, y) = host.text("panel-plot"), host.point(4)
    host.pointer("down", x, y)
    for step in range(1, 20):
        assert "plot" in host.pointer("move", x + step, y - 20 * step)
        assert host.text("panel-plot") == axes
    host.pointer("up")
    assert host.shown() == Host(host.session.state).shown()


def test_a_hidden_panel_costs_nothing_until_it_is_shown(monkeypatch):
    drawn, draw = [], panels.draw
    monkeypatch.setattr(panels, "draw", lambda name, *rest: drawn.append(name) or draw(name, *rest))
    host = Host(links.follow("panels=plot errors"), hidden={"errors"})
    host.send("change", name="order", value="5")
    host.settle()
    assert set(drawn) == {"plot"}
    host.hidden = ()
    host.measure()
    assert host.shown() == Host(host.session.state).shown()


def test_a_panel_that_fails_is_cleared_and_the_others_carry_on(monkeypatch):
    host, draw = Host(links.follow("panels=plot errors readouts")), panels.draw
    wanted = Host(links.follow("panels=plot errors readouts&order=5")).shown()
    monkeypatch.setattr(panels, "draw", lambda name, *rest: 1 / 0 if name == "errors" else draw(name, *rest))
    host.send("change", name="order", value="5")
    assert [name for name, shown in host.shown().items() if shown != wanted[name]] == ["errors"]
    assert "could not be drawn" in host.text("panel-errors")
    assert "Something went wrong (ZeroDivisionError)" in tostring(host.root, "unicode")


def test_a_file_comes_in_with_an_event_and_goes_out_in_the_buffer():
    host = Host(links.follow("order=1"))
    host.send("file", name="huge.csv", size=10**9)
    assert "limit" in host.session.problem
    assert ["read"] not in host.requests
    host.send("open", name="line.csv", content="x,t °C\n0,1\n1,3\n2,5".encode())
    host.settle()
    host.send("click", does="export lab")
    ((_, _, _, start, length),) = (request for request in host.requests if request[0] == "download")
    assert links.reopen(host.buffer[start : start + length]).points.t.tolist() == [1, 3, 5]


def test_an_action_can_be_put_off():
    host = Host(links.follow("order=1"))
    host.apply(host.app.run(lambda: host.app.after(0, lambda: host.session.configure({"order": "2"}))))
    assert (host.requests[-1], host.session.state.settings.order) == (["again", 0], 1)
    host.send("tick")
    assert host.session.state.settings.order == 2


def test_the_rehearsal_really_drags(monkeypatch):
    drawn, draw = [], panels.draw
    monkeypatch.setattr(panels, "draw", lambda name, *rest: drawn.append(name) or draw(name, *rest))
    monkeypatch.setattr(warming, "MOVES", 20)
    list(warming.rehearsal())
    assert drawn.count("plot") == 21


def test_a_dragged_point_does_not_snap_to_a_sealed_one():
    host = Host(links.follow("data=sine10&test=sealed"))
    state = host.session.state
    sealed, dragged = state.visible.argmin(), state.visible.argmax()
    x, y = host.point(sealed)
    host.pointer("down", *host.point(dragged))
    host.pointer("move", x + 1, y)
    host.pointer("up", x + 1, y)
    assert host.point(dragged)[0] == pytest.approx(x + 1, abs=0.5)


def test_without_a_sandbox_code_is_not_offered_and_a_link_to_it_says_what_to_do():
    assert Host(links.follow("data=sine10")).root.find(".//*[@id='model-code']") is None
    host = Host(links.follow("model=code"))
    assert "from_function" in host.text("panel-code")
    assert host.root.find(".//*[@data-do='code run']").get("aria-disabled") == "true"


def test_a_gaussian_process_has_a_probability_to_quote():
    host = Host(links.follow("model=gp&panels=plot+numbers&numbers=probability"))
    assert "%of length scale" in host.text("panel-numbers")
