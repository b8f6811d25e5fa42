"""Agglomerative clustering of vectors, in which no chain of near matches joins unlike ends."""

import numpy as np
from cachetools import LRUCache

from simapp.ann import Load
from simapp.dedup.union_find import ConstrainedUnionFind
from simapp.models import Pair

# The two least alike members of a cluster may be this many times as far from a perfect score as its mean may.
MAX_SPREAD = 1.5
MAX_CACHED_VECTORS = 50_000
PAIRS_PER_FETCH = 1000
# A larger cluster is compared by an even sample of its members.
MAX_COMPARED = 200


def cluster_pairs(
    load: Load, near: np.ndarray, confirmed: np.ndarray, rejected: np.ndarray, min_score: float
) -> list[list[int]]:
    """Merge along the `near` pairs, best first, while the pairs across two clusters score `min_score` on average.

    Verdicts outrank scores: `confirmed` pairs are merged first, and `rejected` ones never share a cluster.
    Each of the three arrays has a pair of ids in a row. Clusters of one are left out.
    """
    vectors: LRUCache[int, np.ndarray] = LRUCache(MAX_CACHED_VECTORS)
    clusters = ConstrainedUnionFind(np.unique(np.concatenate([confirmed, near])).tolist(), rejected.tolist())

    def fetch(items: list[int]) -> None:
        missing = [item for item in items if vectors.get(item) is None]
        if missing:
            vectors.update(zip(missing, map(np.copy, load(missing)), strict=True))

    def sampled_vectors(root: int) -> np.ndarray:
        members = clusters.members[root]
        sample = members[:: len(members) // MAX_COMPARED + 1]
        fetch(sample)
        return np.array([vectors[item] for item in sample])

    def are_alike(a: int, b: int) -> bool:
        scores = sampled_vectors(a) @ sampled_vectors(b).T
        return bool(scores.mean() >= min_score and 1 - scores.min() <= MAX_SPREAD * (1 - min_score))

    for a, b in confirmed.tolist():
        clusters.merge(*clusters.roots_by_size(a, b))

    # Clusters only grow, and growing seldom makes two of them more alike.
    unlike: set[Pair] = set()
    near = _by_component(near, confirmed)
    for start in range(0, len(near), PAIRS_PER_FETCH):  # there can be millions
        pairs = near[start : start + PAIRS_PER_FETCH]
        fetch(np.unique(pairs).tolist())
        for a, b in pairs.tolist():
            larger, smaller = clusters.roots_by_size(a, b)
            if (larger, smaller) in unlike or not clusters.can_merge(larger, smaller):
                continue
            if are_alike(larger, smaller):
                clusters.merge(larger, smaller)
            else:
                unlike.add((larger, smaller))
    return [members for members in clusters.members.values() if len(members) > 1]


def _by_component(near: np.ndarray, confirmed: np.ndarray) -> np.ndarray:
    """Put the pairs of each connected component together, in their order, so that its vectors are loaded only once."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components  # slow to import

    edges = np.concatenate([confirmed, near])
    size = edges.max(initial=0) + 1
    _, components = connected_components(coo_array((np.ones(len(edges), bool), tuple(edges.T)), (size, size)), False)
    return near[np.argsort(components[near[:, 0]], kind="stable")]
