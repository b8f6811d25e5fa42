"""The search indexes, kept in step with the catalog."""

import threading
from collections.abc import Callable

import numpy as np

from simapp.catalog import Catalog
from simapp.encoders.head import SEMANTIC, Head
from simapp.index import Hits, Index
from simapp.library.tuning.versions import Versions
from simapp.records import Level

NEIGHBOURS = 24
CHUNK = 4096


class Indexes:
    def __init__(self, catalog: Catalog, versions: Versions) -> None:
        self._versions = versions
        self._catalog = catalog
        self._held: dict[str, tuple[Index, tuple[int, ...]]] = {}
        self._pairs: dict[str, tuple[frozenset[int], list[tuple[int, int, float]]]] = {}
        self._lock = threading.Lock()

    def head(self, level: Level) -> Head:
        return SEMANTIC if level is Level.SEMANTIC else self._versions.active_head()

    def ready(self, level: Level) -> int:
        """How many of the library's contents a level can search."""
        return self._catalog.contents.count([] if level is Level.PIXEL else [b.id for b in self.head(level).backbones])

    def drop(self, head: Head) -> None:
        """Free the memory of an encoder that no longer serves."""
        self._held.pop(head.id, None)
        self._pairs.pop(head.id, None)

    def of_hashes(self) -> Index:
        contents = self._catalog.contents
        return self._current("hashes", contents.live, lambda ids: contents.hashes(ids)[:, 0], binary=True)

    def of_vectors(self, head: Head) -> Index:
        contents = self._catalog.contents

        def encoded() -> set[int]:
            return contents.having_all(each.id for each in head.backbones).intersection(contents.live())

        return self._current(head.id, encoded, lambda ids: self.vectors(head, ids), binary=False)

    def vectors(self, head: Head, ids: list[int]) -> np.ndarray:
        return head(self.features(head, ids))

    def features(self, head: Head, ids: list[int]) -> dict[str, np.ndarray]:
        stored = {each.id: self._catalog.contents.features(each.id, ids) for each in head.backbones}
        return {name: np.stack([rows[content_id] for content_id in ids]) for name, rows in stored.items()}

    def near_hashes(self, hashes: np.ndarray, k: int) -> list[Hits]:
        """For each picture's 8 hashes, the nearest contents in whichever orientation is nearest."""
        hits = self.of_hashes().search(hashes.reshape(-1, 8), k)
        return [best_of(hits[start : start + 8])[:k] for start in range(0, len(hits), 8)]

    def near_pairs(self, head: Head) -> list[tuple[int, int, float]]:
        """Every content with its nearest neighbours, each pair once, the best first."""
        index = self.of_vectors(head)
        ids, cached = index.ids, self._pairs.get(head.id)
        if cached is None or cached[0] != ids:
            scores: dict[tuple[int, int], float] = {}
            ordered = sorted(ids)
            for start in range(0, len(ordered), CHUNK):
                chunk = ordered[start : start + CHUNK]
                for a, hits in zip(chunk, index.search(self.vectors(head, chunk), NEIGHBOURS + 1), strict=True):
                    scores |= {(min(a, b), max(a, b)): score for b, score in hits if a != b}
            pairs = sorted(((a, b, score) for (a, b), score in scores.items()), key=lambda pair: -pair[2])
            cached = self._pairs[head.id] = ids, pairs
        return cached[1]

    def _current(
        self, name: str, ids: Callable[[], set[int] | list[int]], load: Callable[[list[int]], np.ndarray], binary: bool
    ) -> Index:
        with self._lock:
            generation = self._catalog.database.generation("files", "features")
            index, seen = self._held.get(name) or (Index(binary), ())
            if seen != generation:
                index.hold(ids(), load)
                self._held[name] = index, generation
            return index


def best_of(searches: list[Hits]) -> Hits:
    best: dict[int, float] = {}
    for content_id, score in sorted((hit for hits in searches for hit in hits), key=lambda hit: (-hit[1], hit[0])):
        best.setdefault(content_id, score)
    return list(best.items())
