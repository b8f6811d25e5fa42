"""Uploaded pictures. They never reach the disk unless they get a verdict, and are dropped once unused."""

import threading
import time
from collections import OrderedDict

from simapp.config import MAX_UPLOAD_BYTES
from simapp.queries.query import Query

MAX_KEPT = 200
IDLE_SECONDS = 15 * 60


class Uploads:
    def __init__(self) -> None:
        self._held: OrderedDict[str, tuple[Query, float]] = OrderedDict()
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None

    def hold(self, query: Query) -> Query:
        with self._lock:
            self._held.pop(query.sha256, None)
            self._held[query.sha256] = query, time.monotonic()
            while len(self._held) > MAX_KEPT or (len(self._held) > 1 and self._bytes() > MAX_UPLOAD_BYTES):
                self._held.popitem(last=False)
            self._timer = self._timer or self._next_sweep()
        return query

    def get(self, sha256: str) -> Query | None:
        held = self._held.get(sha256)
        return held and self.hold(held[0])

    def drop(self, sha256: str) -> None:
        with self._lock:
            self._held.pop(sha256, None)

    def sweep(self) -> None:
        with self._lock:
            for sha256, (_, used) in list(self._held.items()):
                if time.monotonic() - used >= IDLE_SECONDS:
                    del self._held[sha256]
            self._timer = self._next_sweep() if self._held else None

    def _bytes(self) -> int:
        return sum(query.details.size for query, _ in self._held.values())

    def _next_sweep(self) -> threading.Timer:
        timer = threading.Timer(60, self.sweep)
        timer.daemon = True
        timer.start()
        return timer
