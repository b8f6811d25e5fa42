"""Find pairs of similar pictures, the candidates for sets and bursts, from a stored k-nearest-neighbour graph.

A picture is compared with the library once, and its neighbours are stored in the catalog.
"""

import numpy as np

from simapp.catalog.column_cache import padded
from simapp.catalog.neighbours import NEIGHBOUR
from simapp.encoders.head import Head
from simapp.indexing.services import IndexingServices
from simapp.jobs.progress import Progress

NEIGHBOURS = 24
CHUNK = 4096
# Rows of two content ids, the lower first, and the score of each row.
ScoredPairs = tuple[np.ndarray, np.ndarray]


def near_pairs(
    services: IndexingServices, head: Head, least: float, newest: int | None, progress: Progress
) -> np.ndarray:
    """The pairs of contents that score at least `least`, as rows of two ids, each pair once and the best first.

    With `newest`, only that many of the newest pictures are compared, all with all.
    """
    ids = services.indexes.ids(head, newest)
    if newest and len(ids):
        pairs, scores = _compare_all(services.indexes.vectors(head, ids.tolist()), ids, least)
    else:
        pairs, scores = _pairs_from_neighbours(services, head, ids, least, progress)

    id_limit = pairs.max(initial=0) + 1
    _, unique_rows = np.unique(pairs[:, 0] * id_limit + pairs[:, 1], return_index=True)
    pairs = pairs[unique_rows[np.argsort(-scores[unique_rows], kind="stable")]]
    is_member = padded(services.indexes.members(head), id_limit)  # a stored neighbour may have left the library
    return pairs[is_member[pairs].all(axis=1)]


def _compare_all(vectors: np.ndarray, ids: np.ndarray, min_score: float) -> ScoredPairs:
    margins = np.triu(vectors @ vectors.T - min_score, 1)
    is_near = margins > 0
    return ids[np.argwhere(is_near)], margins[is_near]


def _pairs_from_neighbours(
    services: IndexingServices, head: Head, ids: np.ndarray, min_score: float, progress: Progress
) -> ScoredPairs:
    progress.begin("Comparing pictures", len(ids))
    pairs = [np.zeros((0, 2), int)]
    scores = [np.zeros(0)]
    for start in range(0, len(ids), CHUNK):
        by_content = _neighbours_of(services, head, ids[start : start + CHUNK].tolist())
        own_ids = np.repeat(list(by_content), [len(nearest) for nearest in by_content.values()])
        neighbours = np.concatenate(list(by_content.values()))
        is_near = neighbours["score"] >= min_score
        pairs.append(np.sort(np.stack([own_ids, neighbours["id"]], axis=1)[is_near]))
        scores.append(neighbours["score"][is_near])
        progress.advance(len(by_content))
    return np.concatenate(pairs), np.concatenate(scores)


def _neighbours_of(services: IndexingServices, head: Head, ids: list[int]) -> dict[int, np.ndarray]:
    """Each content's stored neighbours. Those that have none yet are searched for, and stored."""
    stored = services.catalog.neighbours.of(head.id, ids)
    new_ids = [content_id for content_id in ids if content_id not in stored]
    if not new_ids:
        return stored
    index = services.indexes.vector_index(head)
    results = index.search(services.indexes.vectors(head, new_ids), NEIGHBOURS + 1)  # each also finds itself
    found = {
        content_id: np.array([hit for hit in hits if hit[0] != content_id], NEIGHBOUR)
        for content_id, hits in zip(new_ids, results, strict=True)
    }
    services.catalog.neighbours.store(head.id, found)
    return stored | found
