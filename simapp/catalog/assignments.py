"""Pairs that wait for a verdict, and who is looking at which."""

import time
from collections.abc import Iterable

from simapp.catalog.database import Database
from simapp.models import Level, Pair

LEASE_SECONDS = 15 * 60


class Assignments:
    def __init__(self, database: Database) -> None:
        self._db = database

    def queued(self, level: Level) -> list[Pair]:
        """Pairs of contents that were imported without a verdict."""
        return self._db.rows("SELECT a, b FROM queued WHERE level = ? ORDER BY rowid", level)

    def enqueue(self, level: Level, pair: Pair) -> bool:
        with self._db.writing():
            return bool(self._db.rows("INSERT OR IGNORE INTO queued VALUES (?, ?, ?) RETURNING 1", level, *pair))

    def held_by_others(self, level: Level, labeler: str) -> dict[Pair, set[str]]:
        """Pairs of file ids, each with the labelers who have it."""
        select = "SELECT a, b, labeler FROM leases WHERE level = ? AND labeler != ? AND until > ?"
        held: dict[Pair, set[str]] = {}
        for a, b, name in self._db.rows(select, level, labeler, time.time()):
            held.setdefault((a, b), set()).add(name)
        return held

    def hold(self, level: Level, labeler: str, pairs: Iterable[Pair]) -> None:
        """From now on the labeler has these pairs, and no others."""
        with self._db.writing():
            self._db.rows("DELETE FROM leases WHERE labeler = ? OR until < ?", labeler, time.time())
            rows = [(level, *pair, labeler, time.time() + LEASE_SECONDS) for pair in pairs]
            self._db.many("INSERT OR IGNORE INTO leases VALUES (?, ?, ?, ?, ?)", rows)
