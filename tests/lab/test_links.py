import base64
import json
import zlib
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from overfitlab import splits
from overfitlab.api import Lab
from overfitlab.dataset import Dataset, InputError
from overfitlab.lab import actions, edits, links
from overfitlab.lab.settings import FIELDS, read
from overfitlab.ui.still import prerender
from tests import monkey

FIXTURES = Path(__file__).parents[1] / "fixtures"
STORED = [case for v in (1, 2, 3) for case in json.loads((FIXTURES / f"format-{v}.json").read_bytes())]
EDITED = links.link(edits.add(actions.start(monkey.AWKWARD["dates"]), 3.0, 0.5))


def score_on_both_sides(state, key, left_score):
    """The score of a tree of depth 2 on the stored folds, once those are known to give the stored score."""
    x, t = state.points.x, state.points.t
    numbers = np.arange(len(x)) if key == "loo_mse" else splits.fold_numbers(len(x), 5, 0)
    losses = np.empty((2, len(x)))
    for number in set(numbers.tolist()):
        is_held = numbers == number
        tree = Lab.of(x[~is_held], t[~is_held], model="tree", depth=2)
        losses[:, is_held] = (tree.predict([x[is_held] - 1e-9, x[is_held] + 1e-9]).value - t[is_held]) ** 2
    assert losses[0].mean() == pytest.approx(left_score)
    return losses.mean()


@pytest.mark.parametrize("case", STORED, ids=lambda case: case["about"])
def test_what_each_format_stored_still_opens_whole(case):
    """Never regenerate these: they stand for what users have kept."""
    state = (
        links.follow(case["link"]) if "link" in case else links.reopen((FIXTURES / case["file"]).read_bytes())
    )
    found = Lab(state).results()
    assert {key: state.settings.value(key) for key in case["settings"]} == case["settings"]
    assert {key: found[key] for key in case["exact"]} == case["exact"]
    assert found["weights"] == (case["weights"] and pytest.approx(case["weights"], rel=1e-9))
    for key, score in case["scores"].items():
        if key == "log_evidence" and state.points.sealed.any():  # Sealed points no longer set its range.
            kept = ~state.points.sealed
            score = Lab.of(state.points.x[kept], state.points.t[kept]).results()["orders"][2][key]
        if found["model"] == "tree" and key in ("loo_mse", "kfold_mse"):  # A point on a cut has two sides.
            score = score_on_both_sides(state, key, left_score=score)
        assert found["orders"][2][key] == (score and pytest.approx(score, rel=1e-6))


def test_a_plain_state_has_a_readable_link():
    assert links.link(actions.start("sine80", {"order": "9"})) == "v=3&data=sine80&order=9"


@given(st.lists(st.tuples(st.floats(-1e300, 1e300), st.floats(-1e100, 1e100)), max_size=12), st.text())
def test_any_points_and_titles_survive_to_the_last_bit(rows, title):
    x, t = np.array(rows).reshape(-1, 2).T
    state = edits.add(actions.start(Dataset(x, t, monkey.About(title, title))), 1.0, 2.0)
    for restored in (links.follow(links.link(state)), links.reopen(links.saved(state).encode())):
        assert restored.points.same_as(state.points)
        assert (restored.about, restored.extent) == (state.about, state.extent)
        assert actions.reset(restored).points.x.tobytes() == x.tobytes()


def test_too_many_points_have_no_link_but_can_be_saved():
    x = np.random.default_rng(0).random(3000)
    state = actions.start(Dataset(x, np.sin(x)))
    assert links.link(state) is None
    assert links.reopen(links.saved(state)).points.same_as(state.points)


def opens(link):
    """Whether the link gives a working lab. The only other outcome allowed is a refusal that says so."""
    try:
        state = links.follow(link)
    except InputError as error:
        assert str(error).startswith("This link cannot be opened. ")
        return False
    json.dumps(Lab(state).results(), allow_nan=False)
    assert "<svg" in prerender(links.fields_of(state) | {"panels": "plot"})
    return True


@given(st.integers(0, len(EDITED)), st.integers(0, 30), st.text(max_size=3))
@example(0, 0, "")
def test_a_damaged_link_never_opens_with_other_points(start, length, insert):
    link = EDITED[:start] + insert + EDITED[start + length :]
    assert opens(link) or link != EDITED
    if opens(link) and "packed" in links.link_fields(link):
        assert links.follow(link).points.same_as(links.follow(EDITED).points)


@given(st.sampled_from([*FIELDS, "v", "data"]), st.text(max_size=5) | st.sampled_from(monkey.EXTREMES))
def test_any_text_for_any_field_opens_or_is_refused(name, text):
    opened = opens(urlencode({name: text}))
    if name in FIELDS and not name.endswith("precision"):
        assert opened == is_allowed(name, text)


def is_allowed(name, text):
    with suppress(InputError):
        read(name, text)
        return True
    return False


_JUNK = st.recursive(
    st.none() | st.integers(-2, 3) | st.floats() | st.text(max_size=3), st.lists, max_leaves=4
)


@given(
    st.sampled_from(["own", "edited"]),
    st.integers(0, 5),
    _JUNK | st.tuples(st.just("days"), st.text(max_size=4)),
)
def test_a_link_with_a_sound_checksum_and_nonsense_inside_opens_or_is_refused(part, place, junk):
    line, _, columns = zlib.decompress(
        base64.urlsafe_b64decode(links.link_fields(EDITED)["packed"] + "==")
    ).partition(b"\n")
    header = json.loads(line)

    def repacked():
        packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(header).encode() + b"\n" + columns))
        return f"data=own&packed={packed.decode()}"

    assert links.follow(repacked()).points.same_as(links.follow(EDITED).points)
    header[part][place % len(header[part])] = junk
    if opens(repacked()):
        assert len(links.follow(repacked()).points.x) == header["edited"][0]


def test_a_link_that_would_unpack_to_a_flood_is_refused():
    packed = base64.urlsafe_b64encode(zlib.compress(b"{}\n" + bytes(10_000_000), 9)).decode()
    with pytest.raises(InputError, match="damaged"):
        links.follow(f"packed={packed}")


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"format": "overfit-lab", "v": "7"}', "newer"), ('{"format": "overfit-lab", "v', "cut short")],
)
def test_a_saved_lab_that_cannot_be_opened_says_why(text, cause):
    with pytest.raises(InputError, match=cause):
        links.reopen(text)
