"""One cache for values that are computed from the catalog, and that hold until it changes."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from cachetools import LRUCache

from simapp.catalog.changes import Changes, Topic

Value = TypeVar("Value")
MAX_ENTRIES = 48


@dataclass(frozen=True)
class _Entry:
    value: Any
    position: int  # of the change log, just before the value was computed or last found to hold
    inputs: object


class RevisionCache:
    """Keeps each value until the change log has news on one of the topics that the value depends on.

    A value may also depend on `inputs` that the log does not follow. It then holds only while they stay equal.
    """

    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._entries: LRUCache[Hashable, _Entry] = LRUCache(MAX_ENTRIES)
        self._lock = threading.Lock()

    def get(
        self,
        key: Hashable,
        compute: Callable[[], Value],
        *topics: Topic,
        inputs: object = None,
        update: Callable[[Value, list[int]], Value] | None = None,
    ) -> Value:
        """The value under this key, computed anew if it is missing or out of date.

        Where the log names the contents that changed, `update` makes the new value from the old one and their ids.
        It must leave the old value as it is, since other threads may be reading it.
        """
        entry = self._stored(key)
        position = self._changes.position()
        changed = self._changed_since(entry, position, topics, inputs) if entry else None
        if entry and changed == []:
            value = entry.value
        elif entry and changed and update:
            value = update(entry.value, changed)
        else:
            value = compute()
        with self._lock:
            self._entries[key] = _Entry(value, position, inputs)
        return value

    def peek(self, key: Hashable, *topics: Topic, inputs: object = None) -> tuple[Any, bool] | None:
        """The last value under this key and whether it still holds, without computing. None if there is none."""
        entry = self._stored(key)
        if entry is None:
            return None
        return entry.value, self._changed_since(entry, self._changes.position(), topics, inputs) == []

    def _stored(self, key: Hashable) -> _Entry | None:
        with self._lock:
            return self._entries.get(key)

    def _changed_since(
        self, entry: _Entry, position: int, topics: tuple[Topic, ...], inputs: object
    ) -> list[int] | None:
        """The contents that changed since an entry was stored, or None if any may have."""
        was_rolled_back = position < entry.position
        if was_rolled_back or entry.inputs != inputs:
            return None
        if position == entry.position or not topics:
            return []
        return self._changes.since(entry.position, *topics)
