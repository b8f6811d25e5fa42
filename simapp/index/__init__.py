"""Nearest-neighbour search over ids and arrays."""

import threading
from collections.abc import Callable, Iterable

import faiss
import numpy as np

Hits = list[tuple[int, float]]
LOAD_BATCH = 8192


class Index:
    """Exact search. Vectors score by dot product, and hashes by the share of their bits that agree."""

    def __init__(self, binary: bool = False) -> None:
        self._binary = binary
        self._faiss: faiss.Index | faiss.IndexBinary | None = None
        self._lock = threading.Lock()
        self.ids: frozenset[int] = frozenset()

    def hold(self, ids: Iterable[int], load: Callable[[list[int]], np.ndarray]) -> None:
        """Hold exactly these ids. Only those that are new are loaded."""
        wanted = frozenset(ids)
        with self._lock:
            if self._faiss and (gone := self.ids - wanted):
                self._faiss.remove_ids(np.fromiter(gone, np.int64))
            new = sorted(wanted - self.ids)
            for start in range(0, len(new), LOAD_BATCH):
                batch = new[start : start + LOAD_BATCH]
                rows = load(batch)
                self._faiss = self._faiss or self._empty(rows.shape[1])
                self._faiss.add_with_ids(np.ascontiguousarray(rows), np.array(batch, np.int64))
            self.ids = wanted

    def search(self, queries: np.ndarray, k: int) -> list[Hits]:
        with self._lock:
            if not (self._faiss and self.ids):
                return [[] for _ in queries]
            scores, ids = self._faiss.search(np.ascontiguousarray(queries), min(k, len(self.ids)))
        scores = 1 - scores / (8 * queries.shape[1]) if self._binary else scores.clip(-1, 1)
        return [list(zip(*row, strict=True)) for row in zip(ids.tolist(), scores.tolist(), strict=True)]

    def _empty(self, width: int) -> "faiss.Index | faiss.IndexBinary":
        if self._binary:
            return faiss.IndexBinaryIDMap(faiss.IndexBinaryFlat(8 * width))
        return faiss.IndexIDMap(faiss.IndexFlatIP(width))
