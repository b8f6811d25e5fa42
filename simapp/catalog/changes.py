"""The log of changes, through which one process notices what another wrote. Triggers fill it."""

from typing import Literal

from simapp.catalog.database import Database

# Where contents are; their features and traits; whose candidates are proved; proofs, verdicts and keeper choices.
Topic = Literal["files", "measures", "nominations", "links", "verdicts"]


class Changes:
    def __init__(self, database: Database) -> None:
        self._db = database

    def position(self) -> int:
        return self._db.value("SELECT coalesce(max(id), 0) FROM changes")

    def since(self, position: int | None, *topics: Topic) -> list[int] | None:
        """The contents that changed. None if any may have, or if the log no longer reaches back that far."""
        if position is None:
            return None
        select = f"SELECT DISTINCT content_id FROM changes WHERE id > ? AND topic IN ({', '.join('?' * len(topics))})"
        changed = self._db.column(select, position, *topics)
        is_complete = self._db.value("SELECT coalesce(min(id), 0) FROM changes") <= position + 1
        return changed if is_complete and None not in changed else None

    def note_everything(self, *topics: Topic) -> None:
        with self._db.writing():
            self._db.many("INSERT INTO changes VALUES (NULL, ?, NULL)", [(topic,) for topic in topics])
