import pytest
from outcomes import groups, plan, scan
from photos import copy, pattern, photo, save, scaled
from PIL import ImageOps

from simapp import Library
from simapp.catalog.label_set import LabelSet
from simapp.labeling.queue import next_questions
from simapp.labeling.review import remove_verdict
from simapp.models import Answer, Level, Verdict


def answers(*given):
    verdicts = [Verdict(1, 2, Level(level), Answer(answer), who) for who, level, answer in map(str.split, given)]
    return [LabelSet(verdicts).answer(2, 1, level) for level in Level]


def test_yes_holds_for_broader_levels_and_no_for_narrower_ones():
    assert answers("a instance yes") == [None, "yes", "yes"]
    assert answers("a instance no") == ["no", "no", None]
    assert answers("a pixel no") == ["no", None, None]


def test_a_later_verdict_outranks_an_earlier_one_and_labelers_who_disagree_leave_it_open():
    assert answers("a pixel yes", "a instance no") == ["no", "no", "yes"]
    assert answers("a pixel yes", "a pixel unsure") == ["unsure", None, None]
    assert answers("a instance yes", "b instance no") == ["no", "unsure", "yes"]


def test_a_rejection_splits_a_group_lasts_and_can_be_taken_back(library, folder):
    a, b = save(photo(), folder / "a.jpg"), save(scaled(photo(), 0.5), folder / "b.jpg")
    scan(library, folder)
    verdict = library.judge(b, a, "semantic", "no")
    with Library() as restarted:
        assert (groups(restarted), next_questions(restarted.services, Level.PIXEL, 10, "me")) == ([], [])
        assert [each.path for each in restarted.search(a, level="pixel", k=5)] == [a]
    remove_verdict(library.services, verdict)
    assert groups(library) == [["a.jpg", "b.jpg"]]


def test_a_confirmation_joins_two_pictures_but_makes_neither_removable(library, folder):
    a, b = save(pattern(1), folder / "a.png"), save(pattern(2), folder / "b.png")
    scan(library, folder)
    library.judge(a, b, "pixel", "yes")
    assert (groups(library), plan(library)) == ([["a.png", "b.png"]], {})
    assert library.dupes()[0].members[1].confirmed


def test_rejecting_identical_files_keeps_both_and_no_others(library, folder):
    a = save(photo(), folder / "a.jpg")
    b, c = copy(a, folder / "b.jpg"), copy(a, folder / "c.jpg")
    scan(library, folder)
    library.judge(a, b, "pixel", "no")
    assert (groups(library), plan(library)) == ([["a.jpg", "c.jpg"]], {c: a})


@pytest.mark.parametrize("answer", ["yes", "no", "unsure"])
def test_a_judged_pair_is_not_asked_again(library, folder, answer):
    a = save(photo(), folder / "a.jpg")
    copy(a, folder / "b.jpg")
    save(ImageOps.mirror(photo()), folder / "c.jpg")
    scan(library, folder)
    library.dupes()
    asked = next_questions(library.services, Level.PIXEL, 10, "me")
    assert [question.b.path.name for question in asked] == ["c.jpg", "b.jpg"]
    for question in asked:
        library.judge(question.a.path, question.b.path, "pixel", answer)
    assert next_questions(library.services, Level.PIXEL, 10, "me") == []


def test_an_outside_query_with_a_verdict_is_kept_outside_the_library(library, folder, tmp_path):
    inside, outside = save(photo(), folder / "a.jpg"), save(scaled(photo(), 0.5), tmp_path / "query.jpg")
    save(ImageOps.mirror(photo()), folder / "its copy.jpg")
    scan(library, folder)
    assert [each.path for each in library.search(outside, level="pixel")] == [inside]
    library.judge(outside, inside, "pixel", "no")
    assert library.search(outside, level="pixel") == []
    assert [path.read_bytes() for path in (library.services.catalog.folder / "queries").iterdir()] == [
        outside.read_bytes()
    ]
    assert library.services.indexes.ready(Level.PIXEL) == 2
