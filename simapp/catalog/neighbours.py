"""A cache of each content's nearest neighbours, as they were when it was compared with the library."""

from collections.abc import Iterable, Mapping

import numpy as np

from simapp.catalog.database import IDS, Database, id_list

NEIGHBOUR = np.dtype([("id", "<i4"), ("score", "<f4")])


class Neighbours:
    """The table `neighbours`. Each list is an array of NEIGHBOUR, stored under the id of an embedding head."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def of(self, head: str, ids: Iterable[int]) -> dict[int, np.ndarray]:
        """The stored lists of these contents, by content id. One that has no list is left out."""
        select = f"SELECT content_id, nearest FROM neighbours WHERE head = ? AND content_id IN {IDS}"
        return {id_: np.frombuffer(nearest, NEIGHBOUR) for id_, nearest in self._db.rows(select, head, id_list(ids))}

    def store(self, head: str, nearest: Mapping[int, np.ndarray]) -> None:
        """Store a list for each of these content ids, in place of any earlier one."""
        with self._db.writing():
            rows = [(content_id, head, neighbours.tobytes()) for content_id, neighbours in nearest.items()]
            self._db.many("REPLACE INTO neighbours VALUES (?, ?, ?)", rows)

    def forget(self, head: str) -> None:
        """Delete all the lists of a head that is no longer in use."""
        with self._db.writing():
            self._db.rows("DELETE FROM neighbours WHERE head = ?", head)
