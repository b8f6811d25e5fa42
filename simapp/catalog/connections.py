"""One SQLite connection for each thread, closed when its thread ends or the catalog is closed."""

import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager

MAX_CLOSE_SECONDS = 1.0


class ConnectionSlot:
    """Holds one thread's connection. Whoever uses or closes the connection holds the lock."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.connection: sqlite3.Connection | None = None
        self._process_id = os.getpid()

    def close(self, seconds: float, before_closing: Callable[[sqlite3.Connection], object] | None = None) -> bool:
        """Close the connection unless it stays in use for that long, and say whether one was closed."""
        if os.getpid() != self._process_id:  # a forked child must not touch its parent's connection
            return False
        if not self.lock.acquire(timeout=max(0, seconds)):
            return False
        try:
            if self.connection is None or self.connection.in_transaction:
                return False
            if before_closing:
                before_closing(self.connection)
            self.connection.close()
            self.connection = None
            return True
        finally:
            self.lock.release()


class ThreadSentinel:
    """Signals the end of a thread: only thread-local storage refers to it, so it is freed when its thread ends."""

    def __init__(self, slot: ConnectionSlot) -> None:
        self.slot = slot


class ConnectionPool:
    """Gives each thread a connection of its own, which any thread can close safely."""

    def __init__(self, connect: Callable[[], sqlite3.Connection]) -> None:
        self._connect = connect
        self._local = threading.local()
        self._slots: weakref.WeakSet[ConnectionSlot] = weakref.WeakSet()
        self._slots_lock = threading.Lock()

    @contextmanager
    def use(self) -> Iterator[sqlite3.Connection]:
        """Lend this thread's connection, opened if need be. Nothing closes it before the block ends."""
        slot = self._own_slot()
        with slot.lock:
            if slot.connection is None:
                slot.connection = self._connect()
            yield slot.connection

    def close(self, before_closing: Callable[[sqlite3.Connection], object]) -> bool:
        """Close every connection that is idle or soon will be, and say whether there was any.

        The first of them is passed to `before_closing`.
        """
        with self._slots_lock:
            slots = list(self._slots)
        deadline = time.monotonic() + MAX_CLOSE_SECONDS
        closed_any = False
        for slot in slots:
            seconds_left = deadline - time.monotonic()
            if slot.close(seconds_left, None if closed_any else before_closing):
                closed_any = True
        return closed_any

    def _own_slot(self) -> ConnectionSlot:
        if not hasattr(self._local, "sentinel"):
            slot = ConnectionSlot()
            self._local.sentinel = ThreadSentinel(slot)
            # A connection is part of a reference cycle, so it would stay open until a full collection.
            # The finalizer also runs when the program exits.
            weakref.finalize(self._local.sentinel, slot.close, 0)
            with self._slots_lock:
                self._slots.add(slot)
        return self._local.sentinel.slot
