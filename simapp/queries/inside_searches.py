"""What the latest searches inside pictures have found so far, so that the next request for one can go on."""

import threading
from dataclasses import dataclass, field

import numpy as np
from cachetools import LRUCache

from simapp.catalog.column_cache import padded
from simapp.matching.inside import Placement

MAX_SEARCHES = 16


@dataclass
class InsideSearch:
    """The state of the search for one picture."""

    searched: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))  # a mask of the contents
    found: dict[int, Placement] = field(default_factory=dict)  # by content

    def add_searched(self, mask: np.ndarray) -> None:
        """Note that these contents have been looked into."""
        size = max(len(mask), len(self.searched))
        self.searched = padded(self.searched, size) | padded(mask, size)


class InsideSearches:
    """The latest searches, by the SHA-256 of the picture that they look for."""

    def __init__(self) -> None:
        self._latest: LRUCache[str, InsideSearch] = LRUCache(MAX_SEARCHES)
        self._lock = threading.Lock()

    def of(self, sha256: str) -> InsideSearch:
        """The search for a picture, which is new unless there has been one lately."""
        with self._lock:
            return self._latest.setdefault(sha256, InsideSearch())
