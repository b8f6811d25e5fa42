"""The search indexes: one of hashes, and one for each head."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from simapp.ann import Hits, Subset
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
    def __init__(self, catalog: Catalog, versions: ModelRegistry, jobs: JobRunner) -> None:
        self._versions = versions
        self._catalog = catalog
        self._jobs = jobs
        self._kept: dict[str, LiveIndex] = {}
        self._hashes = LiveIndex(catalog, jobs, self.members, lambda ids: catalog.contents.hashes(ids)[:, 0], None)
        self.folder = catalog.folder / "indexes"

    def head(self, level: Level) -> Head:
        if level is Level.SEMANTIC:
            return SEMANTIC_HEADS[self._catalog.learning.semantic_model()]
        return self._versions.active_head()

    def members(self, head: Head | None = None) -> np.ndarray:
        """A mask of the contents that a head can search, or the hashes. It loads no index."""
        return (
            self._catalog.columns.live(backbone.id for backbone in head.backbones)
            if head
            else self._catalog.columns.live()
        )

    def ids(self, head: Head | None = None, newest: int | None = None) -> np.ndarray:
        return np.flatnonzero(self.members(head))[-newest if newest else 0 :]

    def ready(self, level: Level) -> int:
        """How many of the library's contents a level can search."""
        return int(np.count_nonzero(self.members(None if level is Level.PIXEL else self.head(level))))

    def kind(self, level: Level) -> str | None:
        """None until the level is first searched."""
        index = (self._hashes if level is Level.PIXEL else self.kept(self.head(level))).index
        return index.kind if index else None

    def drop(self, head: Head) -> None:
        """Free what an encoder holds once it no longer serves."""
        self._kept.pop(head.id, None)
        self.path(head).unlink(missing_ok=True)
        self._catalog.neighbours.forget(head.id)

    def path(self, head: Head) -> Path:
        return self.folder / f"{head.id}.index"

    def kept(self, head: Head) -> LiveIndex:
        members, load = partial(self.members, head), partial(self.vectors, head)
        return self._kept.setdefault(head.id, LiveIndex(self._catalog, self._jobs, members, load, self.path(head)))

    def of_hashes(self) -> "ExactIndex":
        return self._hashes.current()

    def of_vectors(self, head: Head, progress: Progress | None = None) -> "ExactIndex":
        return self.kept(head).current(progress)

    def vectors(self, head: Head, ids: list[int]) -> np.ndarray:
        return head(self.features(head, ids))

    def features(self, head: Head, ids: list[int]) -> dict[str, np.ndarray]:
        return {each.id: self._catalog.contents.features(each.id, ids) for each in head.backbones}

    def near_hashes(self, hashes: np.ndarray, k: int, among: Subset | None = None) -> list[Hits]:
        """For each picture's 8 hashes, the nearest contents in whichever orientation is nearest."""
        hits = self.of_hashes().search(hashes.reshape(-1, 8), k, among)
        return [merge_hits(hits[start : start + 8])[:k] for start in range(0, len(hits), 8)]


def merge_hits(searches: list[Hits]) -> Hits:
    best: dict[int, float] = {}
    for content_id, score in sorted((hit for hits in searches for hit in hits), key=lambda hit: (-hit[1], hit[0])):
        best.setdefault(content_id, score)
    return list(best.items())


def sample_evenly(ids: np.ndarray, count: int) -> list[int]:
    """At most `count` of them, evenly from the oldest to the newest."""
    return ids[np.linspace(0, len(ids) - 1, min(count, len(ids)), dtype=int)].tolist()
