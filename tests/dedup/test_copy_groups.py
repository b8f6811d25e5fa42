"""The worker that keeps the copy groups current, and those who wait for it."""

import threading

import pytest
from outcomes import scan, until
from photos import copy, pattern, save

from simapp import Library
from simapp.cleanup.overview import GroupFilter
from simapp.dedup.grouping import build_groups
from simapp.errors import Cancelled, SimappError
from simapp.explore.summaries import copy_groups_so_far
from simapp.jobs.progress import Progress
from simapp.models import Level


def add_pairs(folder, count):
    for number in range(count):
        copy(save(pattern(number), folder / f"{number}.png"), folder / f"{number} copy.png")


def sizes(groups):
    return sorted(len(group.members) for group in groups)


def page(library):
    groups, is_final = copy_groups_so_far(library.services, GroupFilter())
    return sizes(groups), is_final


class Gate:
    """Holds the worker back after it has built a batch of groups, and before it stores them."""

    def __init__(self, monkeypatch):
        self.reached = threading.Event()
        self.opened = threading.Event()
        monkeypatch.setattr("simapp.dedup.copy_groups.MAX_DRAFT_WAIT_SECONDS", 0)
        monkeypatch.setattr("simapp.dedup.copy_groups.build_groups", self.build_groups)

    def build_groups(self, **arguments):
        groups = build_groups(**arguments)
        self.reached.set()
        self.opened.wait(120)
        return groups


def test_a_snapshot_only_reads_and_a_page_shows_a_verdict_at_once(library, folder):
    add_pairs(folder, 2)
    scan(library, folder)
    assert library.services.copy_groups.snapshot().groups == []
    assert page(library) == ([2, 2], True)

    before = library.services.copy_groups.snapshot()
    library.judge(folder / "0.png", folder / "0 copy.png", "pixel", "no")
    assert library.services.copy_groups.snapshot() is before
    assert page(library) == ([2], True)
    assert sizes(before.groups) == [2, 2]


def test_a_page_stops_waiting_and_a_change_during_the_batch_is_not_lost(library, folder, monkeypatch):
    add_pairs(folder, 2)
    scan(library, folder)
    monkeypatch.setattr("simapp.dedup.copy_groups.MAX_WAIT_SECONDS", 0.05)
    gate = Gate(monkeypatch)
    assert page(library) == ([], False)
    assert gate.reached.wait(120)

    library.judge(folder / "0.png", folder / "0 copy.png", "pixel", "no")
    assert page(library) == ([], False)
    gate.opened.set()
    library.services.jobs.wait()
    assert sizes(library.services.copy_groups.snapshot().groups) == [2]


def test_a_page_whose_time_is_up_sees_out_the_draft_under_way(library, folder, monkeypatch):
    add_pairs(folder, 2)
    scan(library, folder)
    monkeypatch.setattr("simapp.dedup.copy_groups.MAX_WAIT_SECONDS", 0)
    gate = Gate(monkeypatch)
    page(library)
    assert gate.reached.wait(120)

    monkeypatch.setattr("simapp.dedup.copy_groups.MAX_DRAFT_WAIT_SECONDS", 120)
    threading.Timer(0.2, gate.opened.set).start()
    assert page(library) == ([2, 2], True)


def test_invalidating_during_a_batch_has_its_groups_formed_again(library, folder, monkeypatch):
    add_pairs(folder, 1)
    scan(library, folder)
    monkeypatch.setattr("simapp.dedup.copy_groups.MAX_WAIT_SECONDS", 0)
    gate = Gate(monkeypatch)
    page(library)
    assert gate.reached.wait(120)

    sidecar = folder / "0 copy.xmp"
    sidecar.write_text("<x/>")
    library.services.copy_groups.invalidate()
    page(library)
    gate.opened.set()
    library.services.jobs.wait()
    (group,) = library.services.copy_groups.snapshot().groups
    assert group.members[0].facts.companions == (sidecar,)


def test_a_large_library_does_not_wait_for_its_backlog(library, folder, monkeypatch):
    add_pairs(folder, 3)
    scan(library, folder)
    assert page(library) == ([2, 2, 2], True)
    monkeypatch.setattr("simapp.dedup.copy_groups.MAX_AWAITED_CONTENTS", 2)
    monkeypatch.setattr("simapp.dedup.copy_groups.MAX_WAIT_SECONDS", 600)
    gate = Gate(monkeypatch)
    library.services.copy_groups.invalidate()
    assert page(library) == ([2, 2, 2], False)
    gate.opened.set()


def test_a_removed_file_leaves_the_page_before_slow_proofs_are_done(library, folder, monkeypatch):
    add_pairs(folder, 2)
    scan(library, folder)
    assert page(library) == ([2, 2], True)
    proof_may_end = threading.Event()

    def build_with_a_slow_proof(**arguments):
        budget = arguments["relate"].keywords["budget"]
        if budget.allows_more():
            proof_may_end.wait(120)
        return build_groups(**arguments)

    monkeypatch.setattr("simapp.dedup.copy_groups.build_groups", build_with_a_slow_proof)
    monkeypatch.setattr("simapp.dedup.copy_groups.DRAFT_SECONDS", 0)
    monkeypatch.setattr("simapp.dedup.copy_groups.MAX_WAIT_SECONDS", 0.05)
    library.services.catalog.files.forget([folder / "0.png"])
    until(lambda: page(library) == ([2], False))
    proof_may_end.set()
    until(lambda: page(library) == ([2], True))


def test_the_workers_error_reaches_the_caller_and_its_batch_is_tried_again(library, folder, monkeypatch, caplog):
    add_pairs(folder, 1)
    scan(library, folder)

    def fail(**_):
        raise SimappError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr("simapp.dedup.copy_groups.build_groups", fail)
        with pytest.raises(SimappError, match="disk is full"):
            library.dupes()
        library.services.jobs.wait()
    assert "disk is full" not in caplog.text
    assert page(library) == ([2], True)


def test_cancelling_ends_the_wait_for_the_worker(library, folder, monkeypatch):
    add_pairs(folder, 2)
    scan(library, folder)
    progress = Progress()
    was_heard = threading.Event()

    def cancel_and_build(**arguments):
        progress.cancel()
        was_heard.wait(120)
        return build_groups(**arguments)

    monkeypatch.setattr("simapp.dedup.copy_groups.BATCH_SIZE", 1)
    monkeypatch.setattr("simapp.dedup.copy_groups.build_groups", cancel_and_build)
    with pytest.raises(Cancelled):
        library.dupes(progress)
    was_heard.set()
    library.services.jobs.wait()
    assert library.services.copy_groups.is_forming()
    assert sizes(library.dupes()) == [2, 2]


def test_groups_follow_another_process_change_by_change(library, folder, monkeypatch):
    monkeypatch.setattr("simapp.dedup.copy_groups.BATCH_SIZE", 2)
    monkeypatch.setattr("simapp.dedup.copy_groups.MAX_AWAITED_CONTENTS", 4)

    def final_page():
        page(library)
        library.services.jobs.wait()
        group_sizes, is_final = page(library)
        assert is_final
        return group_sizes

    add_pairs(folder, 9)
    with Library() as other:
        scan(other, folder)
        assert final_page() == [2] * 9
        copy(folder / "0.png", folder / "third.png")
        (folder / "1.png").unlink()
        scan(other)
        other.judge(folder / "2.png", folder / "2 copy.png", "pixel", "no")
        assert final_page() == [2] * 6 + [3]
        for _ in range(26):  # more changes than the log keeps
            other.services.catalog.changes.invalidate_all(*["measures"] * 2000)
        (folder / "3.png").unlink()
        scan(other)
        assert final_page() == [2] * 5 + [3]
        assert library.services.indexes.ready(Level.PIXEL) == 9
