"""Nearest-neighbour search over ids and arrays. FAISS is slow to import, so only the submodules do."""

import os
from collections.abc import Callable
from functools import cached_property

import numpy as np

# Read when FAISS loads. Threads that spin between searches would starve the decoders and the models.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

Hits = list[tuple[int, float]]
Load = Callable[[list[int]], np.ndarray]
LOAD_BATCH = 8192


class Subset:
    """The ids that a search may give, as a mask indexed by id. Keep it, and repeated searches prepare it once."""

    def __init__(self, mask: np.ndarray) -> None:
        self.mask = mask
        self.prepared: dict[object, np.ndarray] = {}

    def __contains__(self, item: int) -> bool:
        return item < len(self.mask) and bool(self.mask[item])

    @cached_property
    def bits(self) -> np.ndarray:
        return np.packbits(self.mask, bitorder="little")

    @cached_property
    def ids(self) -> np.ndarray:
        return np.flatnonzero(self.mask)
