"""Rank the library's contents against a query, at one level."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from simapp.ann import Hits, Subset
from simapp.dedup.candidates import CANDIDATES, CandidateFinder, least_score
from simapp.dedup.verifier import Verifier
from simapp.encoders.head import Head
from simapp.errors import ModelsUnavailable
from simapp.indexing import scores
from simapp.indexing.indexes import Indexes, merge_hits
from simapp.jobs.parallel import parallel_map
from simapp.queries.loader import QueryLoader
from simapp.queries.query import Query

FRUITLESS_PROOFS = 8


class Ranker:
    def __init__(
        self, indexes: Indexes, queries: QueryLoader, verifier: Verifier, candidate_finder: CandidateFinder
    ) -> None:
        self._indexes = indexes
        self._queries = queries
        self._verifier = verifier
        self._candidate_finder = candidate_finder

    def by_vector(self, vector: np.ndarray, head: Head, depth: int, among: Subset | None = None) -> Hits:
        return self._indexes.of_vectors(head).search(vector[None], depth, among)[0]

    def with_geometry(self, hits: Hits, images: Sequence[Query], vector: np.ndarray, head: Head) -> Hits:
        def points_with(content_id: int) -> int:
            return max(self._verifier.agreeing_points(query.match_image, content_id) for query in images)

        best = [content_id for content_id, _ in hits[: scores.RERANKED]]
        points = dict(zip(best, parallel_map(points_with, best), strict=True))
        hits = scores.reranked(hits, head, points.__getitem__)
        if head.tuning is None:  # its neighbourhoods follow the background as much as the object
            return hits
        return scores.neighbour_rerank(
            hits, vector, self._indexes.of_vectors(head), partial(self._indexes.vectors, head)
        )

    def by_hashes(self, images: Sequence[Query], depth: int, among: Subset | None = None) -> Hits:
        found = self._indexes.near_hashes(np.stack([query.hashes for query in images]), depth, among)
        return [(each, scores.pixel_score(None, match)) for each, match in merge_hits(found)]

    def by_proofs(self, images: Sequence[Query], among: Subset | None = None) -> Hits:
        found: list[Hits] = []
        for query in images:
            by_hash = self._indexes.near_hashes(query.hashes, CANDIDATES, among)[0]
            found.append(self._proved(query, [each for each, match in by_hash if match >= least_score(None)]))
            found.append(self._proved(query, self._possible_crops(query, among)))
        return merge_hits(found)

    def _possible_crops(self, query: Query, among: Subset | None) -> list[int]:
        if head := self._candidate_finder.nominating_head():
            with suppress(ModelsUnavailable):  # hashes still propose
                hits = self.by_vector(self._queries.vectors([query], head)[0], head, CANDIDATES, among)
                return [each for each, score in hits if score >= least_score(head)]
        return []

    def _proved(self, query: Query, candidates: list[int]) -> Hits:
        proved: Hits = []
        for tried, content_id in enumerate(candidates):
            if tried - len(proved) >= FRUITLESS_PROOFS:
                break
            if (proof := self._queries.relate(query, content_id)) and proof.is_copy:
                proved.append((content_id, scores.pixel_score(proof, 0)))
        return proved
