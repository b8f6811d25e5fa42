"""Agglomerative clustering of vectors, in which no chain of near matches joins unlike ends."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from simapp.ann import Load
from simapp.dedup.union_find import ConstrainedUnionFind
from simapp.models import Pair

# The two least alike members of a cluster may be this many times as far from a perfect score as its mean may.
MAX_SPREAD = 1.5
MAX_CACHED_VECTORS = 50_000
# A larger cluster is compared by an even sample of its members.
MAX_COMPARED = 200


def cluster_pairs(
    load: Load, near: np.ndarray, confirmed: np.ndarray, rejected: np.ndarray, min_score: float
) -> list[list[int]]:
    """Merge along the `near` pairs, best first, while the pairs across two clusters score `min_score` on average.

    Verdicts outrank scores: `confirmed` pairs are merged first, and `rejected` ones never share a cluster.
    Each of the three arrays has a pair of ids in a row. Clusters of one are left out.
    """
    vector_of: Callable[[int], np.ndarray] = lru_cache(MAX_CACHED_VECTORS)(lambda item: load([item])[0])
    clusters = ConstrainedUnionFind(np.unique(np.concatenate([confirmed, near])).tolist(), rejected.tolist())

    def sampled_vectors(root: int) -> np.ndarray:
        members = clusters.members[root]
        stride = len(members) // MAX_COMPARED + 1
        return np.stack([vector_of(item) for item in members[::stride]])

    def are_alike(a: int, b: int) -> bool:
        scores = sampled_vectors(a) @ sampled_vectors(b).T
        return bool(scores.mean() >= min_score and 1 - scores.min() <= MAX_SPREAD * (1 - min_score))

    for a, b in confirmed.tolist():
        clusters.merge(*clusters.roots_by_size(a, b))

    # Clusters only grow, and growing seldom makes two of them more alike.
    unlike: set[Pair] = set()
    for row in near:  # one at a time, since there can be millions
        larger, smaller = clusters.roots_by_size(*row.tolist())
        if (larger, smaller) in unlike or not clusters.can_merge(larger, smaller):
            continue
        if are_alike(larger, smaller):
            clusters.merge(larger, smaller)
        else:
            unlike.add((larger, smaller))
    return [members for members in clusters.members.values() if len(members) > 1]
