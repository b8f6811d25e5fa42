"""Exact search, and what every index shares: following a set of ids."""

import threading
from collections.abc import Iterator
from typing import Any

import faiss
import numpy as np

from simapp import ann
from simapp.ann import Hits, Load, Subset


class ExactIndex:
    """Vectors score by dot product, and hashes by the share of their bits that agree."""

    kind = "exact"

    def __init__(self, load: Load, binary: bool = False) -> None:
        self._load = load
        self._binary = binary
        self._faiss: Any = None
        self._lock = threading.Lock()
        self._held = np.zeros(0, bool)
        self.ids = np.zeros(0, np.int64)  # ascending

    def hold(self, wanted: np.ndarray) -> None:
        """Hold exactly the ids of this mask. Only those that are new are loaded."""
        size = max(len(wanted), len(self._held))
        wanted, held = (np.pad(mask, (0, size - len(mask))) for mask in (wanted, self._held))
        self._held = held
        gone, new = np.flatnonzero(held & ~wanted), np.flatnonzero(wanted & ~held)
        if len(gone):
            with self._lock:
                self._faiss.remove_ids(gone)
                held[gone] = False
        for ids, rows in batches(new, self._load):
            with self._lock:
                self._add(ids, rows)
                held[ids] = True
        if len(gone) or len(new):
            self.ids = np.flatnonzero(held)

    def search(self, queries: np.ndarray, k: int, among: Subset | None = None) -> list[Hits]:
        if not len(self.ids):
            return [[] for _ in queries]
        with self._lock:
            scores, ids = self._search(
                np.ascontiguousarray(queries, None if self._binary else np.float32), min(k, len(self.ids)), among
            )
        scores = 1 - scores / (8 * queries.shape[1]) if self._binary else scores.clip(-1, 1)
        rows = zip(ids.tolist(), scores.tolist(), strict=True)
        return [[hit for hit in zip(*row, strict=True) if hit[0] >= 0] for row in rows]

    def _add(self, ids: np.ndarray, rows: np.ndarray) -> None:
        if self._faiss is None and self._binary:
            self._faiss = faiss.IndexBinaryIDMap(faiss.IndexBinaryFlat(8 * rows.shape[1]))
        elif self._faiss is None:
            self._faiss = faiss.IndexIDMap(faiss.IndexFlatIP(rows.shape[1]))
        self._faiss.add_with_ids(rows, ids)

    def _search(self, queries: np.ndarray, k: int, among: Subset | None) -> tuple[np.ndarray, np.ndarray]:
        return self._faiss.search(queries, k, params=among and faiss.SearchParameters(sel=selector(among)))


def selector(among: Subset) -> "faiss.IDSelector":
    return faiss.IDSelectorBitmap(len(among.bits), faiss.swig_ptr(among.bits))


def batches(ids: np.ndarray, load: Load) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for start in range(0, len(ids), ann.LOAD_BATCH):
        batch = ids[start : start + ann.LOAD_BATCH]
        yield batch, np.ascontiguousarray(load(batch.tolist()))
