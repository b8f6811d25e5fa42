"""Rank the library's contents against a query, at one level."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from simapp.encoders.client import Encoders
from simapp.encoders.head import Head, unit
from simapp.errors import ModelsUnavailable
from simapp.index import Hits
from simapp.library import scores
from simapp.library.indexes import Indexes, best_of
from simapp.library.nominate import CANDIDATES, Nominator, least_score
from simapp.library.parallel import in_parallel
from simapp.library.prover import Prover
from simapp.library.queries import Queries, Query

FRUITLESS_PROOFS = 8


class Ranker:
    def __init__(
        self, indexes: Indexes, queries: Queries, encoders: Encoders, prover: Prover, nominator: Nominator
    ) -> None:
        self._indexes = indexes
        self._queries = queries
        self._encoders = encoders
        self._prover = prover
        self._nominator = nominator

    def by_vector(self, images: Sequence[Query], text: str, head: Head, depth: int) -> Hits:
        return self._indexes.of_vectors(head).search(self._vector(images, text, head)[None], depth)[0]

    def by_vector_and_geometry(self, images: Sequence[Query], head: Head, depth: int) -> Hits:
        def points_with(content_id: int) -> int:
            return max(self._prover.agreeing_points(query.specimen, content_id) for query in images)

        hits = self.by_vector(images, "", head, depth)
        best = [content_id for content_id, _ in hits[: scores.RERANKED]]
        points = dict(zip(best, in_parallel(points_with, best), strict=True))
        hits = scores.reranked(hits, head, points.__getitem__)
        if head.tuning is None:  # its neighbourhoods follow the background as much as the object
            return hits
        index, vectors_of = self._indexes.of_vectors(head), partial(self._indexes.vectors, head)
        return scores.by_company(hits, self._vector(images, "", head), index, vectors_of)

    def by_pixels(self, images: Sequence[Query], depth: int) -> Hits:
        found: list[Hits] = []
        for query in images:
            by_hash = self._indexes.near_hashes(query.hashes, depth)[0]
            found.append([(each, scores.pixel_score(None, match)) for each, match in by_hash])
            found.append(self._proved(query, [each for each, match in by_hash if match >= least_score(None)]))
            found.append(self._proved(query, self._possible_crops(query)))
        return best_of(found)

    def _vector(self, images: Sequence[Query], text: str, head: Head) -> np.ndarray:
        parts = [self._queries.vectors(list(images), head)] if images else []
        parts += [unit(self._encoders.encode_words(head.backbones[0], [text]))] if text else []
        return unit(np.vstack(parts).sum(axis=0))

    def _possible_crops(self, query: Query) -> list[int]:
        if head := self._nominator.nominating_head():
            with suppress(ModelsUnavailable):  # hashes still propose
                return [
                    each for each, score in self.by_vector([query], "", head, CANDIDATES) if score >= least_score(head)
                ]
        return []

    def _proved(self, query: Query, candidates: list[int]) -> Hits:
        proved: Hits = []
        for tried, content_id in enumerate(candidates[:CANDIDATES]):
            if tried - len(proved) >= FRUITLESS_PROOFS:
                break
            if (proof := self._queries.relate(query, content_id)) and proof.is_copy:
                proved.append((content_id, scores.pixel_score(proof, 0)))
        return proved
