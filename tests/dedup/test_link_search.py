"""The search for copies: how many proofs it takes, and that its result does not depend on chance."""

import random
import time

import pytest
from outcomes import scan
from photos import cropped, photo, save, scaled
from PIL import Image, ImageFilter, ImageOps

from simapp import Library
from simapp.dedup import verifier
from simapp.dedup.link_search import MAX_MISSES, LinkSearch
from simapp.models import UNRELATED, Proof, Relation


def run_search(candidates, relate):
    search = LinkSearch(candidates, [], match_image=None, by_hash=False)
    proved = []
    while pairs := search.next_round():
        proved += pairs
        for pair in pairs:
            search.record(*pair, relate(*pair))
    return proved, search.finished


def test_copies_are_connected_by_one_proof_each():
    candidates = {own: [other for other in range(30) if other != own] for own in range(30)}
    proved, finished = run_search(candidates, lambda a, b: Proof(Relation.EDITED))
    assert len(proved) == 29
    assert sorted(finished) == list(range(30))


def test_a_search_ends_after_a_few_misses():
    proved, finished = run_search({0: list(range(1, 30))}, lambda a, b: UNRELATED)
    assert proved == [(0, other) for other in range(1, MAX_MISSES + 1)]
    assert finished == [0]


def test_a_pair_that_waited_for_others_is_proved_when_they_fail():
    candidates = {0: [1], 1: [2], 2: [0]}
    proved, _ = run_search(candidates, lambda a, b: Proof(Relation.EDITED) if {a, b} == {0, 2} else UNRELATED)
    assert proved == [(0, 1), (1, 2), (2, 0)]


def test_a_content_with_an_unreadable_candidate_is_left_for_later():
    _, finished = run_search({0: [1], 2: [3]}, lambda a, b: None if a == 0 else UNRELATED)
    assert finished == [2]


@pytest.mark.slow
@pytest.mark.parametrize("count", [10, 30])
def test_saves_at_rising_qualities_take_a_few_proofs_each(library, folder, count):
    for number in range(count):
        save(photo(side=200), folder / f"{number:02}.jpg", quality=55 + 43 * number // count)
    scan(library, folder)
    (group,) = library.dupes()
    assert len(group.members) == count
    assert library.services.catalog.database.rows("SELECT count(*) FROM proofs")[0][0] <= 6 * count


@pytest.mark.slow
def test_the_same_files_give_the_same_groups_however_the_proofs_are_timed(folder, tmp_path, monkeypatch):
    start, end = (photo(name).resize((180, 120)) for name in ("cat", "coffee"))
    for step in range(0, 20, 2):
        save(Image.blend(start, end, step / 40), folder / f"fade {step:02}.jpg")
    edits = [ImageOps.mirror, cropped, ImageOps.grayscale, lambda image: image.filter(ImageFilter.GaussianBlur(4))]
    for number, edit in enumerate(edits):
        save(edit(photo("astronaut")), folder / f"edit {number}.jpg")
        save(scaled(edit(photo("astronaut")), 0.6), folder / f"edit {number} small.jpg")
    prove = verifier.prove_in_worker
    delays = random.Random(0)
    monkeypatch.setattr(verifier, "prove_in_worker", lambda a, b: time.sleep(delays.random() / 20) or prove(a, b))

    def described(library):
        return [[(member.file.path, member.relation) for member in group.members] for group in library.dupes()]

    results = []
    for name in "ab":
        with Library(tmp_path / name) as library:
            scan(library, folder)
            results.append(described(library))
    with Library(tmp_path / "a") as reopened:
        results.append(described(reopened))
    assert results[0]
    assert results[0] == results[1] == results[2]
