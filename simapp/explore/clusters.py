"""Cluster vectors so that no chain of near matches joins unlike ends."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from simapp.ann import Load
from simapp.models import Pair

# The two least alike members of a cluster may be this many times as far from a perfect score as its mean may.
SPREAD = 1.5
VECTORS_KEPT = 50_000
MAX_COMPARED = 200


def cluster(load: Load, near: np.ndarray, confirmed: np.ndarray, rejected: np.ndarray, least: float) -> list[list[int]]:
    """Merge along the `near` pairs, best first, while all pairs across stay alike. Verdicts outrank scores."""
    vector: Callable[[int], np.ndarray] = lru_cache(VECTORS_KEPT)(lambda item: load([item])[0])
    pairs = np.concatenate([confirmed, near])
    cluster_of = {item: [item] for item in np.unique(pairs).tolist()}
    apart = defaultdict(set)
    for a, b in rejected.tolist():
        apart[a].add(b)
        apart[b].add(a)
    # Clusters only grow, and growing seldom makes two of them more alike.
    refused: set[Pair] = set()

    def alike(large: list[int], small: list[int]) -> bool:
        x, y = (np.stack([*map(vector, side[:: len(side) // MAX_COMPARED + 1])]) for side in (large, small))
        scores = x @ y.T
        return bool(scores.mean() >= least and 1 - scores.min() <= SPREAD * (1 - least))

    for position, (a, b) in enumerate(map(np.ndarray.tolist, pairs)):
        small, large = sorted((cluster_of[a], cluster_of[b]), key=len)
        if small is large or (small[0], large[0]) in refused:
            continue
        barred = any(cluster_of.get(other) is large for each in small for other in apart[each])
        if barred or not (position < len(confirmed) or alike(large, small)):
            refused.add((small[0], large[0]))
            continue
        large += small
        cluster_of |= dict.fromkeys(small, large)
    return [members for item, members in cluster_of.items() if members[0] == item and len(members) > 1]
