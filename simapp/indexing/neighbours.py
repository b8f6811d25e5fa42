"""The candidates for sets and bursts. A picture is compared with the library once, and its neighbours are stored."""

import numpy as np

from simapp.catalog.column_cache import padded
from simapp.catalog.neighbours import NEIGHBOUR
from simapp.encoders.head import Head
from simapp.indexing.services import IndexingServices
from simapp.jobs.progress import Progress

NEIGHBOURS = 24
CHUNK = 4096


def near_pairs(
    services: IndexingServices, head: Head, least: float, newest: int | None, progress: Progress
) -> np.ndarray:
    """Rows of two ids, each pair once, the best first. With `newest`, only among that many pictures."""
    ids = services.indexes.ids(head, newest)
    parts = [(np.zeros((0, 2), int), np.zeros(0))]
    if newest and len(ids):
        vectors = services.indexes.vectors(head, ids.tolist())
        scores = np.triu(vectors @ vectors.T - least, 1)
        parts.append((ids[np.argwhere(scores > 0)], scores[scores > 0]))
    else:
        progress.begin("Comparing pictures", len(ids))
        for start in range(0, len(ids), CHUNK):
            nearest = _neighbours_of(services, head, ids[start : start + CHUNK].tolist())
            own, rows = np.repeat([*nearest], [*map(len, nearest.values())]), np.concatenate([*nearest.values()])
            near = rows["score"] >= least
            parts.append((np.sort(np.stack([own, rows["id"]], axis=1)[near]), rows["score"][near]))
            progress.advance(len(nearest))
    pairs, scores = map(np.concatenate, zip(*parts, strict=True))
    size = pairs.max(initial=0) + 1
    _, first = np.unique(pairs[:, 0] * size + pairs[:, 1], return_index=True)
    pairs = pairs[first[np.argsort(-scores[first], kind="stable")]]
    return pairs[padded(services.indexes.members(head), size)[pairs].all(axis=1)]


def _neighbours_of(services: IndexingServices, head: Head, ids: list[int]) -> dict[int, np.ndarray]:
    known = services.catalog.neighbours.of(head.id, ids)
    if new := [each for each in ids if each not in known]:
        found = services.indexes.of_vectors(head).search(services.indexes.vectors(head, new), NEIGHBOURS + 1)
        nearest = {
            own: np.array([hit for hit in hits if hit[0] != own], NEIGHBOUR)
            for own, hits in zip(new, found, strict=True)
        }
        services.catalog.neighbours.store(head.id, nearest)
        known |= nearest
    return known
