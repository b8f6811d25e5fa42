"""The log of verdicts. A later verdict outranks an earlier one, and taking it back revives the earlier."""

from collections.abc import Iterable
from dataclasses import replace

from simapp.catalog.database import IDS, Database, id_list
from simapp.catalog.paths import to_path
from simapp.models import Answer, Level, Origin, Verdict

COLUMNS = "a, b, level, answer, labeler, time, origin, path_a, path_b"


class Verdicts:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, verdict: Verdict) -> int:
        paths = sorted(map(bytes, verdict.paths)) if verdict.paths else [None, None]
        judged = *sorted((verdict.a, verdict.b)), verdict.level, verdict.answer
        with self._db.writing():
            insert = f"INSERT INTO verdicts ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id"
            return self._db.value(insert, *judged, verdict.labeler, verdict.time, verdict.origin, *paths)

    def remove(self, verdict_id: int) -> None:
        with self._db.writing():
            self._db.rows("DELETE FROM verdicts WHERE id = ?", verdict_id)

    def all(self) -> list[Verdict]:
        return self._select("")

    def get(self, verdict_id: int) -> Verdict | None:
        return next(iter(self._select("WHERE id = ?", verdict_id)), None)

    def touching(self, ids: Iterable[int]) -> list[Verdict]:
        listed = id_list(ids)
        return self._select(f"WHERE a IN {IDS} OR b IN {IDS}", listed, listed)

    def inherit(self, old: int, new: int) -> None:
        """Give a content the verdicts of the one that it replaces."""
        present = {replace(verdict, id=0) for verdict in self.touching([new])}
        for verdict in self.touching([old]):
            a, b = sorted(new if each == old else each for each in (verdict.a, verdict.b))
            if (a != b or verdict.paths) and (moved := replace(verdict, a=a, b=b, id=0)) not in present:
                self.add(moved)

    def _select(self, clause: str, *parameters: object) -> list[Verdict]:
        rows = self._db.rows(f"SELECT id, {COLUMNS} FROM verdicts {clause} ORDER BY time, id", *parameters)
        return [
            Verdict(a, b, Level(level), Answer(answer), who, time, x and (to_path(x), to_path(y)), Origin(origin), id_)
            for id_, a, b, level, answer, who, time, origin, x, y in rows
        ]
