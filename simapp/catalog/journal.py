"""The trash's journal. Each step is written here before a file is touched."""

from dataclasses import replace
from pathlib import Path

from simapp.catalog.contents import content_from
from simapp.catalog.database import Database
from simapp.catalog.files import to_path
from simapp.records import File, Move, Trashed, TrashState, now


class Journal:
    def __init__(self, database: Database) -> None:
        self._db = database

    def begin_cleanup(self) -> int:
        with self._db.writing():
            return self._db.value("INSERT INTO cleanups (time) VALUES (?) RETURNING id", now())

    def intend(self, cleanup_id: int, file: File, kept: File, moves: list[Move]) -> Trashed:
        with self._db.writing():
            trash_id = self._db.value(
                """INSERT INTO trash (cleanup_id, content_id, kept_content_id, kept_path, state)
                   VALUES (?, ?, ?, ?, ?) RETURNING id""",
                *(cleanup_id, file.content.id, kept.content.id, bytes(kept.path), TrashState.MOVING),
            )
            self._store_moves(trash_id, moves)
            return self._select("WHERE t.id = ?", trash_id)[0]

    def update(self, item: Trashed, state: TrashState, moves: list[Move] | None = None) -> Trashed:
        with self._db.writing():
            self._db.rows("UPDATE trash SET state = ? WHERE id = ?", state, item.id)
            if moves is not None:
                self._store_moves(item.id, moves)
        return replace(item, state=state, moves=moves or item.moves)

    def forget(self, item: Trashed) -> None:
        with self._db.writing():
            self._db.rows("DELETE FROM trash WHERE id = ?", item.id)

    def items(self) -> list[Trashed]:
        """The newest first."""
        return self._select("WHERE state = ?", TrashState.TRASHED)

    def stored_paths(self, content_id: int) -> list[Path]:
        return [item.moves[0].stored for item in self._select("WHERE content_id = ?", content_id)]

    def unfinished(self) -> list[Trashed]:
        return self._select("WHERE state != ?", TrashState.TRASHED)

    def _store_moves(self, trash_id: int, moves: list[Move]) -> None:
        rows = [(trash_id, position, bytes(move.home), bytes(move.stored)) for position, move in enumerate(moves)]
        self._db.many("INSERT OR REPLACE INTO trash_moves VALUES (?, ?, ?, ?)", rows)

    def _select(self, clause: str, *parameters: object) -> list[Trashed]:
        items: dict[int, Trashed] = {}
        for id_, cleanup_id, time, kept_id, kept_path, state, home, stored, *content in self._db.rows(
            f"""SELECT t.id, cleanup_id, time, kept_content_id, kept_path, state, home, stored, c.id, sha256, details
                FROM trash t JOIN cleanups ON cleanups.id = cleanup_id JOIN contents c ON c.id = content_id
                JOIN trash_moves ON trash_id = t.id {clause} ORDER BY t.id DESC, position""",
            *parameters,
        ):
            if id_ not in items:
                kept = kept_id, to_path(kept_path)
                items[id_] = Trashed(id_, cleanup_id, time, content_from(*content), *kept, TrashState(state), [])
            items[id_].moves.append(Move(to_path(home), to_path(stored)))
        return list(items.values())
