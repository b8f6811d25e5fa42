"""Rank the library's contents against a query, at one level."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from simapp.ann import Hits, Subset
from simapp.dedup.candidates import CANDIDATES, least_score
from simapp.encoders.head import Head
from simapp.errors import ModelsUnavailable
from simapp.indexing import scores
from simapp.indexing.indexes import merge_hits
from simapp.jobs.parallel import parallel_map
from simapp.queries.query import Query
from simapp.services import Services

FRUITLESS_PROOFS = 8


def rank_by_vector(services: Services, vector: np.ndarray, head: Head, depth: int, among: Subset | None = None) -> Hits:
    return services.indexes.of_vectors(head).search(vector[None], depth, among)[0]


def geometric_rerank(services: Services, hits: Hits, images: Sequence[Query], vector: np.ndarray, head: Head) -> Hits:
    def points_with(content_id: int) -> int:
        return max(services.verifier.agreeing_points(query.match_image, content_id) for query in images)

    best = [content_id for content_id, _ in hits[: scores.RERANKED]]
    points = dict(zip(best, parallel_map(points_with, best), strict=True))
    hits = scores.reranked(hits, head, points.__getitem__)
    if head.tuning is None:  # its neighbourhoods follow the background as much as the object
        return hits
    return scores.neighbour_rerank(
        hits, vector, services.indexes.of_vectors(head), partial(services.indexes.vectors, head)
    )


def rank_by_hashes(services: Services, images: Sequence[Query], depth: int, among: Subset | None = None) -> Hits:
    found = services.indexes.near_hashes(np.stack([query.hashes for query in images]), depth, among)
    return [(each, scores.pixel_score(None, match)) for each, match in merge_hits(found)]


def rank_by_proofs(services: Services, images: Sequence[Query], among: Subset | None = None) -> Hits:
    found: list[Hits] = []
    for query in images:
        by_hash = services.indexes.near_hashes(query.hashes, CANDIDATES, among)[0]
        found.append(_proved(services, query, [each for each, match in by_hash if match >= least_score(None)]))
        found.append(_proved(services, query, _possible_crops(services, query, among)))
    return merge_hits(found)


def _possible_crops(services: Services, query: Query, among: Subset | None) -> list[int]:
    if head := services.candidate_finder.nominating_head():
        with suppress(ModelsUnavailable):  # hashes still propose
            hits = rank_by_vector(services, services.queries.vectors([query], head)[0], head, CANDIDATES, among)
            return [each for each, score in hits if score >= least_score(head)]
    return []


def _proved(services: Services, query: Query, candidates: list[int]) -> Hits:
    proved: Hits = []
    for tried, content_id in enumerate(candidates):
        if tried - len(proved) >= FRUITLESS_PROOFS:
            break
        if (proof := services.queries.relate(query, content_id)) and proof.is_copy:
            proved.append((content_id, scores.pixel_score(proof, 0)))
    return proved
