"""Score given pairs of contents the way that a search would."""

from contextlib import suppress
from functools import partial

from simapp.encoders.head import Head
from simapp.errors import Unreadable
from simapp.indexing import scores
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import parallel_map, single_threaded_blas
from simapp.models import Level, Pair
from simapp.services import Services


def pair_cosines(services: Services, pairs: list[Pair], head: Head) -> dict[Pair, float]:
    """Of the pairs that have features. A pair that the head was trained on is scored as if it had not been."""
    encoded = services.catalog.columns.having(each.id for each in head.backbones)
    pairs = [pair for pair in pairs if max(pair) < len(encoded) and encoded[[*pair]].all()]
    ids = sorted({each for pair in pairs for each in pair})
    vectors = dict(zip(ids, services.indexes.vectors(head, ids), strict=True)) if ids else {}
    held_out = tuned[1].held_out if (tuned := services.registry.of_head(head)) else {}
    return {(a, b): held_out.get((a, b), min(1, float(vectors[a] @ vectors[b]))) for a, b in pairs}


def pair_search_scores(
    services: Services, pairs: list[Pair], level: Level, head: Head
) -> dict[Pair, tuple[float, float]]:
    """For each pair, the score that the index gives and the score that a result shows."""
    with single_threaded_blas():
        if level is Level.PIXEL:
            return dict(zip(pairs, parallel_map(partial(_by_pixels, services), pairs), strict=True))
        cosines = pair_cosines(services, pairs, head)
        points = _agreeing_points(services, [*cosines]) if level is Level.INSTANCE else {}
    return {pair: (score, scores.with_geometry(score, points.get(pair, 0), head)) for pair, score in cosines.items()}


def _by_pixels(services: Services, pair: Pair) -> tuple[float, float]:
    a, b = services.catalog.contents.hashes(list(pair))
    match = float(scores.hash_match(a, b[:1])[0])
    return match, scores.pixel_score(services.verifier.relate(*pair, TimeBudget.within(None)), match)


def _agreeing_points(services: Services, pairs: list[Pair]) -> dict[Pair, int]:
    def counted(pair: Pair) -> int | None:
        with suppress(Unreadable):
            return services.verifier.agreeing_points(services.verifier.match_image(pair[0]), pair[1])
        return None

    known = {pair: services.catalog.learning.agreeing_points(*pair) for pair in pairs}
    missing = sorted(pair for pair, points in known.items() if points is None)
    new = {pair: n for pair, n in zip(missing, parallel_map(counted, missing), strict=True) if n is not None}
    services.catalog.learning.store_agreeing_points([(*pair, points) for pair, points in new.items()])
    return {pair: points or 0 for pair, points in (known | new).items()}
