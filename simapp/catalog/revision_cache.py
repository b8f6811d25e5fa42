"""One cache for values that are computed from the catalog, and that hold until it changes."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache

from simapp.catalog.changes import Changes, Topic

Value = TypeVar("Value")
MAX_ENTRIES = 32
NOT_STORED: tuple[None, Any] = (None, None)


class RevisionCache:
    """Keeps each value until the change log has news on one of the topics that the value depends on."""

    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._entries: LRUCache[Hashable, tuple[int, Any]] = LRUCache(MAX_ENTRIES)
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], Value], *topics: Topic) -> Value:
        """The value under this key, computed anew if one of the topics has changed since it was stored."""
        position = self._changes.position()
        with self._lock:
            stored_at, value = self._entries.get(key, NOT_STORED)
        if stored_at != position and self._changes.since(stored_at, *topics) != []:
            value = compute()
        with self._lock:
            self._entries[key] = position, value
        return value
