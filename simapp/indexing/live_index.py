"""One index, kept in step with the catalog. It is exact while that is quick, and then chooses inverted lists."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from simapp.ann import Load
from simapp.catalog import Catalog
from simapp.fs.atomic import atomic_write
from simapp.jobs.locks import try_job_lock
from simapp.jobs.progress import Progress
from simapp.jobs.runner import JobRunner

if TYPE_CHECKING:
    from simapp.ann.exact import ExactIndex
    from simapp.ann.inverted import InvertedIndex

EXACT_BELOW = 100_000
REBUILT_AT_GROWTH = 2
SAVED_AT_CHANGE = 0.02


class LiveIndex:
    def __init__(
        self, catalog: Catalog, jobs: JobRunner, members: Callable[[], np.ndarray], load: Load, path: Path | None
    ) -> None:
        """Without a `path` it holds hashes, whose exact search is quick at any size."""
        self._catalog = catalog
        self._jobs = jobs
        self._members = members
        self._load = load
        self._path = path
        self._lock = threading.Lock()
        self._position: int | None = None
        self._built_for = self._saved_size = 0
        self.index: ExactIndex | None = None

    def current(self, progress: Progress | None = None) -> "ExactIndex":
        with self._lock:
            if (position := self._catalog.changes.position()) != self._position or self.index is None:
                members = self._members()
                self.index = self.index or self._opened(members, progress or Progress())
                self.index.hold(members)
                self._position, size = position, len(self.index.ids)
                if self._path and size >= max(EXACT_BELOW, REBUILT_AT_GROWTH * self._built_for):
                    self._jobs.start(self._path.name, self._rebuild)
                elif self._built_for and size > (1 + SAVED_AT_CHANGE) * self._saved_size:
                    self._save(self.index)  # type: ignore[arg-type]
            return self.index

    def stored(self) -> "InvertedIndex | None":
        """What the file holds, unless it is missing, damaged, or from a catalog whose ids name other pictures."""
        from simapp.ann.inverted import InvertedIndex

        found = self._path and InvertedIndex.read(self._path, self._load)
        return found[0] if found and found[1] == self._stamp(found[0]) else None

    def _opened(self, members: np.ndarray, progress: Progress) -> "ExactIndex":
        from simapp.ann.exact import ExactIndex

        size = np.count_nonzero(members)
        if self._path is None or size < EXACT_BELOW:
            return ExactIndex(self._load, binary=self._path is None)
        progress.begin("Opening the index")
        index = self.stored()
        # A command ends before a rebuild in the background would, so it must not leave a file far behind for ever.
        if index is None or size >= REBUILT_AT_GROWTH**2 * index.probing.built_for:
            index = self._built(progress)
        self._built_for, self._saved_size = index.probing.built_for, len(index.ids)
        return index

    def _rebuild(self, progress: Progress) -> None:
        """The old index serves until the new one has caught up with it."""
        index = self._built(progress)
        with self._lock:
            index.hold(self._members())
            self.index, self._built_for = index, index.probing.built_for

    def _built(self, progress: Progress) -> "InvertedIndex":
        from simapp.ann.inverted import InvertedIndex

        ids = np.flatnonzero(self._members())
        progress.begin("Building the index", len(ids))
        index = InvertedIndex.build(ids, self._load, progress.advance)
        self._save(index)
        return index

    def _save(self, index: "InvertedIndex") -> None:
        assert self._path
        self._saved_size = len(index.ids)
        # Only a cache: if the disk is full, the index serves from memory.
        with suppress(OSError, RuntimeError), try_job_lock(self._catalog.folder, self._path.name) as has_lock:
            if not has_lock:
                return
            with atomic_write(self._path, self._path.with_suffix(".part")) as temporary, temporary.open("wb") as file:
                index.write(file, self._stamp(index))

    def _stamp(self, index: "ExactIndex") -> str:
        """Ids are never used twice, unless an older backup has been restored. Then the last one differs."""
        return self._catalog.contents.sha256_of(int(index.ids.max(initial=0))) or ""
