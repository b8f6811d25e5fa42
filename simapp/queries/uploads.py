"""A cache of uploaded pictures. They never reach the disk unless they get a verdict, and are dropped once unused."""

import threading

from cachetools import TTLCache

from simapp.config import MAX_UPLOAD_BYTES
from simapp.queries.query import Query

MAX_UPLOADS = 200
IDLE_SECONDS = 15 * 60
SWEEP_SECONDS = 60


class Uploads:
    """Holds uploads in memory by their SHA-256. When it is full, the least recently used goes first."""

    def __init__(self) -> None:
        self._held: TTLCache[str, Query] = TTLCache(MAX_UPLOAD_BYTES, IDLE_SECONDS, getsizeof=_counted_bytes)
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None

    def hold(self, query: Query) -> Query:
        """Keep an upload for later requests, and give it back."""
        with self._lock:
            self._held[query.sha256] = query
            if self._timer is None:
                self._schedule_sweep()
        return query

    def get(self, sha256: str) -> Query | None:
        """Give an upload if it is still held, and start its idle time anew."""
        with self._lock:
            query = self._held.get(sha256)
            if query is not None:
                self._held[sha256] = query
            return query

    def drop(self, sha256: str) -> None:
        """Forget an upload at once."""
        with self._lock:
            self._held.expire()
            self._held.pop(sha256, None)

    def sweep(self, now: float | None = None) -> None:
        """Free the uploads that have been idle too long, by the monotonic clock unless `now` is given.

        A timer calls this, because the cache itself frees nothing while nobody uses it.
        """
        with self._lock:
            self._held.expire(now)
            self._timer = None
            if self._held:
                self._schedule_sweep()

    def _schedule_sweep(self) -> None:
        self._timer = threading.Timer(SWEEP_SECONDS, self.sweep)
        self._timer.daemon = True
        self._timer.start()


def _counted_bytes(query: Query) -> int:
    """Give an upload's cost in the cache: never so little that more than `MAX_UPLOADS` fit, nor too much to fit."""
    return min(max(query.details.size, MAX_UPLOAD_BYTES // MAX_UPLOADS), MAX_UPLOAD_BYTES)
