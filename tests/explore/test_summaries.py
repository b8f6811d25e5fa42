"""Summaries of the whole library, and how they follow it as it grows. The sizes are scaled down."""

import threading

import pytest
from crowds import add_crowd

from simapp import Library
from simapp.ann.inverted import InvertedIndex
from simapp.explore.subjects import find_subject_sets
from simapp.explore.summaries import subject_sets_so_far
from simapp.jobs.progress import Progress


def count_sets(library):
    sets, is_final = subject_sets_so_far(library.services)
    return len(sets), is_final


@pytest.mark.slow
def test_old_pictures_are_never_compared_again(library, folder, monkeypatch):
    monkeypatch.setattr("simapp.indexing.live_index.MIN_APPROXIMATE_SIZE", 1500)
    add_crowd(library, folder, 1800)
    assert [len(members) for members in find_subject_sets(library.services, None, Progress())] == [3] * 600
    add_crowd(library, folder, 6, seed=1)
    asked = []
    search = InvertedIndex.search

    def counting_search(index, rows, k):
        asked.append(len(rows))
        return search(index, rows, k)

    monkeypatch.setattr(InvertedIndex, "search", counting_search)
    with Library() as reopened:
        assert len(find_subject_sets(reopened.services, None, Progress())) == 602
    assert asked == [6]


def test_a_large_library_answers_from_a_part_and_later_from_the_last_answer(library, folder, monkeypatch):
    monkeypatch.setattr("simapp.explore.summaries.MAX_AWAITED_ITEMS", 60)
    add_crowd(library, folder, 300)
    may_finish = threading.Event()

    def hold_back_the_whole(services, newest, progress):
        if newest is None:
            may_finish.wait(120)
        return find_subject_sets(services, newest, progress)

    def finish():
        may_finish.set()
        library.services.jobs.wait()
        may_finish.clear()

    monkeypatch.setattr("simapp.explore.summaries.find_subject_sets", hold_back_the_whole)
    assert count_sets(library) == (10, False)
    assert count_sets(library) == (10, False)
    finish()
    assert count_sets(library) == (100, True)

    add_crowd(library, folder, 6, seed=1)
    assert count_sets(library) == (100, False)
    finish()
    assert count_sets(library) == (102, True)


def test_a_summary_is_kept_until_a_topic_that_it_depends_on_changes(library, folder):
    add_crowd(library, folder, 30)
    first, _ = subject_sets_so_far(library.services)
    library.services.catalog.changes.invalidate_all("nominations")
    assert subject_sets_so_far(library.services)[0] is first
    add_crowd(library, folder, 3, seed=1)
    assert count_sets(library) == (len(first) + 1, True)
