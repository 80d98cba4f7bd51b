"""The address and records of a large lab restore it exactly, and an edit adds about its own size."""

import random
from contextlib import suppress

import numpy as np
import pytest

from overfitlab.dataset import Dataset, InputError
from overfitlab.lab import actions, edits, journal, links
from overfitlab.ui import commands
from overfitlab.ui.session import Session
from tests import monkey
from tests.ui.test_random_use import act


class Storage:
    def __init__(self):
        self.journal, self.records = journal.Journal(), {}

    def save_state(self, state):
        address, revision = self.journal.record_state(state)
        for key in revision.records.keys() - self.records.keys():
            self.records[key] = journal.format_record(revision.records[key])
        return address

    def load_state(self, address, target_journal=None):
        fields = links.link_fields(address)
        records = {key: self.records[key] for key in journal.list_record_keys(fields)}
        return (target_journal or journal.Journal()).restore_state(fields, records)

    def measure_size(self):
        return sum(map(len, self.records.values()))


def create_large_state(**fields):
    generator = np.random.default_rng(0)
    return actions.start(Dataset(generator.random(50_000), generator.random(50_000)), fields)


@pytest.mark.parametrize("seed", range(12))
def test_every_address_of_a_random_session_restores_its_state(seed, monkeypatch):
    monkeypatch.setattr(journal, "MAX_INLINE_LENGTH", 300)
    rng, storage, expected = random.Random(seed), Storage(), []
    session = Session(actions.start(monkey.data(rng), {"view": "validate"}))
    for step in range(60):
        with suppress(InputError), np.errstate(all="ignore"):
            act(session, rng)
        address = storage.save_state(session.state)
        expected.append((address, links.reopen(links.saved(session.state))))
        if step % 20 == 19:  # A reload, after which the journal continues from the address.
            storage.journal = journal.Journal()
            session = Session(storage.load_state(address, storage.journal))
    for address, state in expected:
        assert links.saved(storage.load_state(address)) == links.saved(state)


@pytest.mark.parametrize("fields", [{}, {"test": "sealed"}, {"split": "centre"}])
def test_edits_add_about_their_own_size(fields):
    rng, storage, state = random.Random(0), Storage(), create_large_state(**fields)
    storage.save_state(state)
    snapshot_size = storage.measure_size()
    storage.save_state(state := edits.delete(state, 0))  # The first edit also stores the sets.
    initial_size = storage.measure_size()
    assert initial_size - snapshot_size < 0.03 * snapshot_size
    for _ in range(25):
        for edit in (
            lambda state: edits.move(state, rng.randrange(40_000), rng.random(), rng.random()),
            lambda state: edits.delete(state, rng.randrange(40_000)),
            lambda state: edits.add(state, rng.random(), rng.random()),
            lambda state: edits.swap_sets(state, rng.randrange(40_000)),
        ):
            address = storage.save_state(state := edit(state))
    assert storage.measure_size() - initial_size < 100 * 200
    assert len(address) < journal.MAX_INLINE_LENGTH + 500
    assert links.saved(storage.load_state(address)) == links.saved(state)


def test_typing_pinning_undo_and_reset_do_not_copy_the_points():
    storage, session = Storage(), Session(create_large_state())
    unedited_address = storage.save_state(session.state)
    initial_size = storage.measure_size()
    for index in 40_000, 3:
        commands.run(session, "delete", str(index))
        edited_address = storage.save_state(session.state)
    for command, expected_address in ("reset", unedited_address), ("undo", edited_address):
        commands.run(session, command)
        assert storage.save_state(session.state) == expected_address
    commands.run(session, "pin")
    for length in range(300, 330):
        commands.enter(session, "question", "?" * length)
        address = storage.save_state(session.state)
    assert storage.measure_size() - initial_size < 0.03 * initial_size
    assert links.saved(storage.load_state(address)) == links.saved(session.state)


def test_a_cleared_lab_does_not_depend_on_the_generator():
    storage, state = Storage(), actions.clear(actions.start("generated", {"size": "6000"}))
    state = edits.add(actions.change(state, size=20), 0.0, 1.0)
    assert storage.load_state(storage.save_state(state)).points.same_as(state.points)


def test_a_truncated_address_is_refused_with_a_message():
    storage = Storage()
    address = storage.save_state(edits.delete(create_large_state(split="none"), 5))
    with pytest.raises(InputError, match="damaged or cut short"):
        storage.load_state(address.partition("&v=")[0][:-9])
