"""The library's search indexes: one of perceptual hashes, and one of embeddings for each head.

A head turns stored backbone features into the embeddings that one level of search compares.
"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from simapp.ann import Hits
from simapp.catalog import Catalog
from simapp.encoders.head import SEMANTIC_HEADS, Head
from simapp.indexing.live_index import LiveIndex
from simapp.indexing.model_registry import ModelRegistry
from simapp.jobs.progress import Progress
from simapp.jobs.runner import JobRunner
from simapp.models import Level

if TYPE_CHECKING:
    from simapp.ann.exact import ExactIndex


class Indexes:
    """Hands out the indexes, each loaded on first use and current with the catalog, and the vectors behind them."""

    def __init__(self, catalog: Catalog, registry: ModelRegistry, jobs: JobRunner) -> None:
        self._registry = registry
        self._catalog = catalog
        self._jobs = jobs
        self._by_head: dict[str, LiveIndex] = {}
        self._hash_index = LiveIndex(catalog, jobs, self.members, self._upright_hashes, path=None)
        self.folder = catalog.folder / "indexes"

    def head(self, level: Level) -> Head:
        """The head in use for the semantic level, or else for the instance level."""
        if level is Level.SEMANTIC:
            return SEMANTIC_HEADS[self._catalog.learning.semantic_model()]
        return self._registry.active_head()

    def members(self, head: Head | None = None) -> np.ndarray:
        """A mask of the contents that a head can search, or without one, that the hashes can. It loads no index."""
        backbones = head.backbones if head else []
        return self._catalog.columns.live(backbone.id for backbone in backbones)

    def ids(self, head: Head | None = None, newest: int | None = None) -> np.ndarray:
        """The ids of `members` in ascending order, or only that many of the `newest`."""
        ids = np.flatnonzero(self.members(head))
        return ids[-newest:] if newest else ids

    def ready(self, level: Level) -> int:
        """How many of the library's contents a level can search."""
        head = None if level is Level.PIXEL else self.head(level)
        return int(np.count_nonzero(self.members(head)))

    def kind(self, level: Level) -> str | None:
        """What kind of index serves a level, in words. None until the level is first searched."""
        live_index = self._hash_index if level is Level.PIXEL else self.live_index(self.head(level))
        return live_index.index.kind if live_index.index else None

    def drop(self, head: Head) -> None:
        """Free the index, the index file and the stored neighbours of a head that is no longer in use."""
        self._by_head.pop(head.id, None)
        self.path(head).unlink(missing_ok=True)
        self._catalog.neighbours.forget(head.id)

    def path(self, head: Head) -> Path:
        """Where a head's index is saved, once the library is large enough to need that."""
        return self.folder / f"{head.id}.index"

    def live_index(self, head: Head) -> LiveIndex:
        """The `LiveIndex` that manages a head's index. This loads nothing."""
        members = partial(self.members, head)
        load = partial(self.vectors, head)
        return self._by_head.setdefault(head.id, LiveIndex(self._catalog, self._jobs, members, load, self.path(head)))

    def hash_index(self) -> "ExactIndex":
        """The index of perceptual hashes, brought up to date."""
        return self._hash_index.current()

    def vector_index(self, head: Head, progress: Progress | None = None) -> "ExactIndex":
        """The index of a head's embeddings, loaded or built if need be, and brought up to date."""
        return self.live_index(head).current(progress)

    def vectors(self, head: Head, ids: list[int]) -> np.ndarray:
        """A head's embeddings of these contents, a row for each. All of them must have its features."""
        return head(self.features(head, ids))

    def features(self, head: Head, ids: list[int]) -> dict[str, np.ndarray]:
        """The stored features that a head needs for these contents, by backbone id."""
        return {backbone.id: self._catalog.contents.features(backbone.id, ids) for backbone in head.backbones}

    def _upright_hashes(self, ids: list[int]) -> np.ndarray:
        """The index holds one orientation of each picture, since the queries bring all of theirs."""
        return self._catalog.contents.hashes(ids)[:, 0]


def merge_hits(searches: list[Hits]) -> Hits:
    """Merge several result lists into one, in which each content has its best score. Ties go to the lower id."""
    all_hits = [hit for hits in searches for hit in hits]
    all_hits.sort(key=lambda hit: (-hit[1], hit[0]))
    best: dict[int, float] = {}
    for content_id, score in all_hits:
        best.setdefault(content_id, score)
    return list(best.items())


def sample_evenly(ids: np.ndarray, count: int) -> list[int]:
    """Pick at most `count` of these ids, evenly spaced from the oldest to the newest."""
    return ids[np.linspace(0, len(ids) - 1, min(count, len(ids)), dtype=int)].tolist()
