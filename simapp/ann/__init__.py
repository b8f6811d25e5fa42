"""Nearest-neighbour search over ids and arrays. FAISS is slow to import, so only the submodules do."""

import os
from collections.abc import Callable
from functools import cached_property

import numpy as np

# Read when FAISS loads. Threads that spin between searches would starve the decoders and the models.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

# The results for one query: ids with their scores, the best first.
Hits = list[tuple[int, float]]
# Fetches the vectors or hashes of these ids, a row for each.
Load = Callable[[list[int]], np.ndarray]
LOAD_BATCH = 8192


class Subset:
    """The ids that a search may return, as a mask indexed by id. Reuse it, and searches prepare it only once."""

    def __init__(self, mask: np.ndarray) -> None:
        self.mask = mask
        # For each inverted index that has searched this subset: how many of these ids each of its lists holds.
        self.list_sizes: dict[object, np.ndarray] = {}

    def __contains__(self, item: int) -> bool:
        return item < len(self.mask) and bool(self.mask[item])

    @cached_property
    def bits(self) -> np.ndarray:
        """The mask packed into bits, as FAISS's bitmap selector reads it."""
        return np.packbits(self.mask, bitorder="little")

    @cached_property
    def ids(self) -> np.ndarray:
        """The allowed ids, in ascending order."""
        return np.flatnonzero(self.mask)
