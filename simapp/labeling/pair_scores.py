"""Score given pairs of contents the way that a search would."""

from contextlib import suppress

from simapp.catalog import Catalog
from simapp.dedup.verifier import Verifier
from simapp.encoders.head import Head
from simapp.errors import Unreadable
from simapp.indexing import scores
from simapp.indexing.indexes import Indexes
from simapp.indexing.model_registry import ModelRegistry
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import parallel_map, single_threaded_blas
from simapp.models import Level, Pair


class PairScores:
    def __init__(self, catalog: Catalog, indexes: Indexes, versions: ModelRegistry, verifier: Verifier) -> None:
        self._catalog = catalog
        self._indexes = indexes
        self._versions = versions
        self._verifier = verifier

    def cosines(self, pairs: list[Pair], head: Head) -> dict[Pair, float]:
        """Of the pairs that have features. A pair that the head was trained on is scored as if it had not been."""
        encoded = self._catalog.columns.having(each.id for each in head.backbones)
        pairs = [pair for pair in pairs if max(pair) < len(encoded) and encoded[[*pair]].all()]
        ids = sorted({each for pair in pairs for each in pair})
        vectors = dict(zip(ids, self._indexes.vectors(head, ids), strict=True)) if ids else {}
        held_out = tuned[1].held_out if (tuned := self._versions.of_head(head)) else {}
        return {(a, b): held_out.get((a, b), min(1, float(vectors[a] @ vectors[b]))) for a, b in pairs}

    def as_searched(self, pairs: list[Pair], level: Level, head: Head) -> dict[Pair, tuple[float, float]]:
        """For each pair, the score that the index gives and the score that a result shows."""
        with single_threaded_blas():
            if level is Level.PIXEL:
                return dict(zip(pairs, parallel_map(self._by_pixels, pairs), strict=True))
            cosines = self.cosines(pairs, head)
            points = self._agreeing_points([*cosines]) if level is Level.INSTANCE else {}
        return {
            pair: (score, scores.with_geometry(score, points.get(pair, 0), head)) for pair, score in cosines.items()
        }

    def _by_pixels(self, pair: Pair) -> tuple[float, float]:
        a, b = self._catalog.contents.hashes(list(pair))
        match = float(scores.hash_match(a, b[:1])[0])
        return match, scores.pixel_score(self._verifier.relate(*pair, TimeBudget.within(None)), match)

    def _agreeing_points(self, pairs: list[Pair]) -> dict[Pair, int]:
        def counted(pair: Pair) -> int | None:
            with suppress(Unreadable):
                return self._verifier.agreeing_points(self._verifier.match_image(pair[0]), pair[1])
            return None

        known = {pair: self._catalog.learning.agreeing_points(*pair) for pair in pairs}
        missing = sorted(pair for pair, points in known.items() if points is None)
        new = {pair: n for pair, n in zip(missing, parallel_map(counted, missing), strict=True) if n is not None}
        self._catalog.learning.store_agreeing_points([(*pair, points) for pair, points in new.items()])
        return {pair: points or 0 for pair, points in (known | new).items()}
