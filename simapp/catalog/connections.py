"""One SQLite connection for each thread, closed when its thread ends or the catalog is closed."""

import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager

MAX_CLOSE_SECONDS = 1.0


class Slot:
    """Holds one thread's connection. Whoever uses or closes the connection holds the lock."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.connection: sqlite3.Connection | None = None
        self._process_id = os.getpid()

    def close(self, seconds: float, last_use: Callable[[sqlite3.Connection], object] | None = None) -> bool:
        """Close the connection unless it stays in use for that long, and say whether one was closed."""
        if os.getpid() != self._process_id:  # a forked child must not touch its parent's connection
            return False
        if not self.lock.acquire(timeout=max(0, seconds)):
            return False
        try:
            if self.connection is None or self.connection.in_transaction:
                return False
            if last_use:
                last_use(self.connection)
            self.connection.close()
            self.connection = None
            return True
        finally:
            self.lock.release()


class ThreadMark:
    """Lives in thread-local storage alone, so it is freed as soon as its thread ends."""

    def __init__(self, slot: Slot) -> None:
        self.slot = slot


class Connections:
    """Gives each thread a connection of its own, which any thread can close safely."""

    def __init__(self, connect: Callable[[], sqlite3.Connection]) -> None:
        self._connect = connect
        self._local = threading.local()
        self._slots: weakref.WeakSet[Slot] = weakref.WeakSet()
        self._slots_lock = threading.Lock()

    @contextmanager
    def use(self) -> Iterator[sqlite3.Connection]:
        """This thread's connection, opened if need be. Nothing closes it before the block ends."""
        slot = self._own_slot()
        with slot.lock:
            if slot.connection is None:
                slot.connection = self._connect()
            yield slot.connection

    def close(self, last_use: Callable[[sqlite3.Connection], object]) -> bool:
        """Close every connection that is soon idle, and say whether there was any. One is given to `last_use` first."""
        with self._slots_lock:
            slots = list(self._slots)
        deadline = time.monotonic() + MAX_CLOSE_SECONDS
        closed_any = False
        for slot in slots:
            closed_any |= slot.close(deadline - time.monotonic(), None if closed_any else last_use)
        return closed_any

    def _own_slot(self) -> Slot:
        if not hasattr(self._local, "mark"):
            slot = Slot()
            self._local.mark = ThreadMark(slot)
            # A connection is part of a reference cycle, so it would stay open until a full collection.
            # The finalizer also runs when the program exits.
            weakref.finalize(self._local.mark, slot.close, 0)
            with self._slots_lock:
                self._slots.add(slot)
        return self._local.mark.slot
