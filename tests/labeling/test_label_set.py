"""The cached label set follows the verdicts one by one, and always equals one that is built from all of them."""

import random
from pathlib import Path

from crowds import add_crowd

from simapp.catalog.label_set import LabelSet, current_label_set
from simapp.models import Answer, Level, Origin, Verdict


def everything_in(label_set, ids):
    """All that a label set can tell, with the order of its pairs."""
    by_level = [
        (
            list(label_set.answers(level).items()),
            [label_set.agreed(level, answer) for answer in Answer],
            label_set.disputed(level),
            {content_id: set(others) for content_id, others in label_set.cannot_link(level).items()},
        )
        for level in Level
    ]
    return by_level, label_set.latest, label_set.confirmed_copies(ids), label_set.cannot_link_paths()


def random_verdict(rng, ids):
    a, b = rng.choice(ids), rng.choice(ids)
    paths = (Path(f"/{a}.jpg"), Path(f"/{a} copy.jpg")) if a == b else None
    time = f"2025-01-01T00:00:{rng.randrange(30):02}"  # imported verdicts come in any order
    origin = Origin.SETTLED if rng.random() < 0.15 else Origin.CHOSEN
    return Verdict(a, b, rng.choice(list(Level)), rng.choice(list(Answer)), rng.choice("xyz"), time, paths, origin)


def test_following_verdicts_gives_what_a_rebuild_gives_and_leaves_earlier_sets_alone(library, folder):
    ids = add_crowd(library, folder, 7)
    catalog = library.services.catalog
    rng = random.Random(0)
    stored = []
    for _ in range(150):
        earlier = current_label_set(catalog.cache, catalog.verdicts)
        as_it_was = everything_in(earlier, ids)
        if stored and rng.random() < 0.35:
            catalog.verdicts.remove(stored.pop(rng.randrange(len(stored))))
        else:
            stored.append(catalog.verdicts.add(random_verdict(rng, ids)))
        followed = current_label_set(catalog.cache, catalog.verdicts)
        assert everything_in(followed, ids) == everything_in(LabelSet(catalog.verdicts.all()), ids)
        assert everything_in(earlier, ids) == as_it_was


def test_one_verdict_does_not_have_all_of_them_read_again(library, folder, monkeypatch):
    a, b, c = add_crowd(library, folder, 3)
    catalog = library.services.catalog
    catalog.verdicts.add(Verdict(a, b, Level.PIXEL, Answer.NO, "me"))
    assert current_label_set(catalog.cache, catalog.verdicts).cannot_link(Level.PIXEL) == {a: {b}, b: {a}}

    monkeypatch.setattr(catalog.verdicts, "all", None)
    catalog.verdicts.add(Verdict(b, c, Level.PIXEL, Answer.NO, "me"))
    assert current_label_set(catalog.cache, catalog.verdicts).cannot_link(Level.PIXEL) == {a: {b}, b: {a, c}, c: {b}}
