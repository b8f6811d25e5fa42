"""Indexes that choose themselves, and answers that follow a changing catalog. The sizes are scaled down."""

import threading

import numpy as np
import pytest
from crowds import add_crowd
from outcomes import scan
from photos import copy, pattern, save, write

from simapp import Library
from simapp.ann import Subset
from simapp.ann.inverted import InvertedIndex
from simapp.catalog.column_cache import mask_of
from simapp.cleanup.overview import GroupFilter
from simapp.encoders.head import SEMANTIC, unit
from simapp.explore.subjects import find_subject_sets
from simapp.explore.summaries import copy_groups_so_far, subject_sets_so_far
from simapp.jobs.progress import Progress
from simapp.models import Level

SWITCH = 1500


@pytest.fixture(autouse=True)
def small_switch(monkeypatch):
    monkeypatch.setattr("simapp.indexing.live_index.EXACT_BELOW", SWITCH)


def recall(library, queries, among=None):
    ids = among.ids if among else library.services.indexes.ids(SEMANTIC)
    truth = ids[np.argsort(-queries @ library.services.indexes.vectors(SEMANTIC, ids.tolist()).T)[:, :10]]
    index = library.services.indexes.of_vectors(SEMANTIC)
    found = [[each for each, _ in index.search(query[None], 10, among)[0]] for query in queries]
    assert set(np.ravel(found)) <= set(ids)
    return np.mean([len({*own} & {*true}) / 10 for own, true in zip(found, truth, strict=True)])


@pytest.mark.slow
def test_one_more_picture_switches_the_index_while_the_old_one_serves(library, folder, monkeypatch):
    ids = add_crowd(library, folder, SWITCH - 1)
    queries, build, go_on = (
        library.services.indexes.vectors(SEMANTIC, ids[::30]),
        InvertedIndex.build,
        threading.Event(),
    )
    assert (recall(library, queries), library.services.indexes.kind(Level.SEMANTIC)) == (1, "exact")
    monkeypatch.setattr(InvertedIndex, "build", lambda *given: (build(*given), go_on.wait())[0])
    add_crowd(library, folder, 1, seed=1)
    assert (recall(library, queries), library.services.indexes.kind(Level.SEMANTIC)) == (1, "exact")

    meanwhile = add_crowd(library, folder, 30, seed=2)
    library.services.catalog.files.forget(folder / f"0-{number}.jpg" for number in range(0, 600, 2))
    go_on.set()
    library.services.jobs.wait()
    assert library.services.indexes.kind(Level.SEMANTIC).startswith("inverted")
    assert recall(library, np.vstack([queries, library.services.indexes.vectors(SEMANTIC, meanwhile)])) >= 0.99


@pytest.mark.slow
def test_filters_and_far_queries_keep_their_recall(library, folder):
    ids = add_crowd(library, folder, 3000)
    near = library.services.indexes.vectors(SEMANTIC, ids[::60])
    far = unit(
        near
        - library.services.indexes.vectors(SEMANTIC, ids[7::60])
        + np.random.default_rng(5).normal(0, 0.1, near.shape)
    )
    for among in (None, Subset(mask_of(ids[::2])), Subset(mask_of(ids[100:130]))):
        assert recall(library, near, among) >= 0.99
        assert recall(library, far, among) >= 0.975  # 0.99 is their aim, and 50 queries scatter around it
    assert library.services.indexes.of_vectors(SEMANTIC).probing.near < 30


@pytest.mark.parametrize("harm", ["none", "missing", "cut", "flipped", "stale"])
@pytest.mark.slow
def test_an_index_file_is_used_only_if_it_is_sound(library, folder, tmp_path, monkeypatch, harm):
    older = library.back_up(tmp_path / "older")
    add_crowd(library, folder, SWITCH)
    library.services.indexes.of_vectors(SEMANTIC)
    path, catalog = library.services.indexes.path(SEMANTIC), library.services.catalog.folder
    data = path.read_bytes()
    if harm == "stale":  # a restored backup gives the same ids to other pictures
        with Library(catalog := older) as restored:
            add_crowd(restored, folder, SWITCH, seed=7)
        write(older / "indexes" / path.name, data)
    elif harm == "missing":
        path.unlink()
    elif harm != "none":
        path.write_bytes(data[: len(data) // 2] if harm == "cut" else data[:9999] + b"?!" + data[10001:])
    with Library(catalog) as reopened:
        assert bool(reopened.services.indexes.kept(SEMANTIC).stored()) == (harm == "none")
        added = add_crowd(reopened, folder, 9, seed=3)
        assert recall(reopened, reopened.services.indexes.vectors(SEMANTIC, [*added, *range(1, 40)])) >= 0.99
        assert reopened.services.indexes.kept(SEMANTIC).stored()


@pytest.mark.slow
def test_old_pictures_are_never_compared_again(library, folder, monkeypatch):
    add_crowd(library, folder, SWITCH + 300)
    assert [len(each) for each in find_subject_sets(library.services, None, Progress())] == [3] * 600
    add_crowd(library, folder, 6, seed=1)
    asked, search = [], InvertedIndex.search
    monkeypatch.setattr(InvertedIndex, "search", lambda self, rows, k: asked.append(len(rows)) or search(self, rows, k))
    with Library() as reopened:
        assert (len(find_subject_sets(reopened.services, None, Progress())), asked) == (602, [6])


def test_a_large_library_first_gives_a_part_and_then_the_whole(library, folder, monkeypatch):
    monkeypatch.setattr("simapp.jobs.runner.WAITED_FOR", 60)
    add_crowd(library, folder, 300)
    part_seen, caller = threading.Event(), threading.current_thread()

    def hold_back_the_whole(services, newest, progress):
        if newest is None and threading.current_thread() is not caller:
            part_seen.wait(120)
        return find_subject_sets(services, newest, progress)

    monkeypatch.setattr("simapp.explore.summaries.find_subject_sets", hold_back_the_whole)
    sets, final = subject_sets_so_far(library.services)
    part_seen.set()
    assert (len(sets), final) == (10, False)
    library.services.jobs.wait()
    sets, final = subject_sets_so_far(library.services)
    assert (len(sets), final) == (100, True)


def test_groups_follow_another_process_change_by_change(library, folder, monkeypatch):
    monkeypatch.setattr("simapp.dedup.copy_groups.BATCH", 2)
    monkeypatch.setattr("simapp.dedup.copy_groups.WAITED_FOR", 4)

    def shown():
        copy_groups_so_far(library.services, GroupFilter())
        library.services.jobs.wait()
        groups, final = copy_groups_so_far(library.services, GroupFilter())
        assert final
        return sorted(len(group.members) for group in groups)

    for number in range(9):
        copy(save(pattern(number), folder / f"{number}.png"), folder / f"{number} copy.png")
    with Library() as other:
        scan(other, folder)
        assert shown() == [2] * 9
        copy(folder / "0.png", folder / "third.png")
        (folder / "1.png").unlink()
        scan(other)
        other.judge(folder / "2.png", folder / "2 copy.png", "pixel", "no")
        assert shown() == [2] * 6 + [3]
        for _ in range(26):  # more changes than the log keeps
            other.services.catalog.changes.note_everything(*["measures"] * 2000)
        (folder / "3.png").unlink()
        scan(other)
        assert (shown(), library.services.indexes.ready(Level.PIXEL)) == ([2] * 5 + [3], 9)
