"""Find the pictures on drives that are away which an incoming picture may be a copy of."""

import threading

import numpy as np

from simapp.catalog import Catalog
from simapp.dedup.candidates import MIN_HASH_MATCH
from simapp.dedup.verifier import Verifier
from simapp.errors import Unreadable
from simapp.indexing import scores
from simapp.matching.alignment import MIN_OUTLINE_MATCH, outline_match
from simapp.models import File
from simapp.queries.query import Query

MAX_CANDIDATES = 8


class OfflineMatches:
    """No index holds these pictures and no proof can read them, so their stored hashes and thumbnails answer."""

    def __init__(self, catalog: Catalog, verifier: Verifier) -> None:
        self._catalog = catalog
        self._verifier = verifier
        self._lock = threading.Lock()
        self._ids = np.zeros(0, int)
        self._hashes = np.zeros((0, 8), np.uint8)
        self._position: int | None = None

    def find(self, query: Query) -> File | None:
        """An offline file with the query's bytes or, failing that, one that looks like it."""
        known = self._catalog.contents.by_sha256(query.sha256)
        if known and (identical := self._catalog.files.offline_files(known.id)):
            return identical[0]
        ids, hashes = self._offline()
        match = scores.hash_match(query.hashes, hashes)
        near = np.flatnonzero(match >= MIN_HASH_MATCH)
        for content_id in ids[near[np.argsort(-match[near])][:MAX_CANDIDATES]].tolist():
            if self._looks_like(query, content_id) and (files := self._catalog.files.offline_files(content_id)):
                return files[0]
        return None

    def _offline(self) -> tuple[np.ndarray, np.ndarray]:
        """The contents that no connected drive holds, and their upright hashes."""
        with self._lock:
            position = self._catalog.changes.position()
            if self._catalog.changes.since(self._position, "files") != []:
                live = np.flatnonzero(self._catalog.columns.live())
                self._ids = np.setdiff1d(self._catalog.files.offline_contents(), live)
                self._hashes = self._catalog.contents.hashes(self._ids.tolist())[:, 0].copy()
            self._position = position
            return self._ids, self._hashes

    def _looks_like(self, query: Query, content_id: int) -> bool:
        try:
            return outline_match(query.match_image, self._verifier.match_image(content_id))[0] > MIN_OUTLINE_MATCH
        except Unreadable:  # without a thumbnail, the hash has to do
            return True
