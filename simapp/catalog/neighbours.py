"""Each content's nearest neighbours under a head, as they were when it was compared."""

from collections.abc import Iterable, Mapping

import numpy as np

from simapp.catalog.database import IDS, Database, id_list

NEIGHBOUR = np.dtype([("id", "<i4"), ("score", "<f4")])


class Neighbours:
    def __init__(self, database: Database) -> None:
        self._db = database

    def of(self, head: str, ids: Iterable[int]) -> dict[int, np.ndarray]:
        select = f"SELECT content_id, nearest FROM neighbours WHERE head = ? AND content_id IN {IDS}"
        return {id_: np.frombuffer(nearest, NEIGHBOUR) for id_, nearest in self._db.rows(select, head, id_list(ids))}

    def store(self, head: str, nearest: Mapping[int, np.ndarray]) -> None:
        with self._db.writing():
            rows = [(content_id, head, each.tobytes()) for content_id, each in nearest.items()]
            self._db.many("REPLACE INTO neighbours VALUES (?, ?, ?)", rows)

    def forget(self, head: str) -> None:
        with self._db.writing():
            self._db.rows("DELETE FROM neighbours WHERE head = ?", head)
