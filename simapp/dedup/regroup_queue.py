"""Follow the catalog's change log, to know whose copy groups are out of date."""

import threading
from collections.abc import Callable
from itertools import islice

from simapp.catalog.changes import Changes


class RegroupQueue:
    """The contents whose groups must be formed again. Any thread may fill it, and one worker empties it.

    A content stays in the queue until `mark_done`, so a batch that fails or is cancelled is not lost.
    """

    def __init__(self, changes: Changes, all_groupable: Callable[[], set[int]]) -> None:
        """`all_groupable` gives what to queue when the log cannot say which contents have changed."""
        self._changes = changes
        self._all_groupable = all_groupable
        self._position: int | None = None
        self._changed: set[int] = set()  # named by the log; someone may be waiting to see these, so they go first
        self._backlog: set[int] = set()  # the rest of the library
        self._changed_during_batch: set[int] | None = set()  # None if any content may have
        self._lock = threading.Lock()

    def count(self) -> int:
        """How many contents are queued."""
        with self._lock:
            return len(self._changed) + len(self._backlog)

    def count_changed(self) -> int:
        """How many of them are queued for a change of their own."""
        with self._lock:
            return len(self._changed)

    def invalidate(self) -> None:
        """Have the next `read_log` queue everything."""
        with self._lock:
            self._position = None

    def read_log(self) -> None:
        """Queue the contents that have changed since the last call."""
        with self._lock:
            self._read_log()

    def next_batch(self, size: int) -> list[int]:
        """The contents for the worker to regroup next, or none if it is done."""
        with self._lock:
            self._changed_during_batch = set()
            return list(islice(self._changed or self._backlog, size))

    def mark_done(self, regrouped: set[int]) -> None:
        """Take these contents off the queue, except those that may have changed after the worker read them."""
        with self._lock:
            self._read_log()
            if self._changed_during_batch is None:
                self._backlog |= regrouped
                return
            done = regrouped - self._changed_during_batch
            self._changed -= done
            self._backlog -= done

    def _read_log(self) -> None:
        position = self._changes.position()
        changed = self._changes.since(self._position, "files", "links")
        if changed is None:
            self._backlog |= self._all_groupable()
            self._changed_during_batch = None
        else:
            self._changed.update(changed)
            if self._changed_during_batch is not None:
                self._changed_during_batch.update(changed)
        self._position = position
