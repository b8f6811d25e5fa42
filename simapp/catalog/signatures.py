"""Folder signatures, by which a protected or preferred folder is recognised after it is renamed or moved."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from simapp.catalog.database import Database
from simapp.catalog.paths import below, to_path

MAX_SAMPLES = 24
# Fibonacci hashing in 16 bits. Ordering by it spreads the samples over the subfolders.
SCRAMBLED_ID = "id * 40503 % 65536"


class Sample(NamedTuple):
    """One of a folder's pictures."""

    relative_path: str
    size: int
    modified_ns: int
    content_id: int


@dataclass(frozen=True)
class Signature:
    """A folder's identity on its disk, if the disk gives one, and some of its pictures."""

    identity: str | None
    samples: list[Sample]
    # The library's newest file when the folder first had pictures. A copy that is no newer is not where it went.
    newest_file_id: int


class SignatureStore:
    """The signature of each folder that has a rule."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, folder: Path) -> Signature | None:
        """A folder's signature. A rule that an earlier release made has none until the next scan."""
        select = "SELECT identity, samples, newest_file_id FROM folder_signatures WHERE path = ?"
        rows = self._db.rows(select, bytes(folder))
        if not rows:
            return None
        identity, samples, newest_file_id = rows[0]
        return Signature(identity, [Sample(*sample) for sample in json.loads(samples)], newest_file_id)

    def update(self, folder: Path, identity: str | None) -> Signature:
        """Sample the pictures that the catalog has in a folder. If it has none, the earlier samples are kept."""
        with self._db.writing():
            earlier = self.get(folder)
            samples = self._sample(folder)
            if earlier and earlier.samples:
                signature = Signature(identity, samples or earlier.samples, earlier.newest_file_id)
            else:
                signature = Signature(identity, samples, self._db.value("SELECT coalesce(max(id), 0) FROM files"))
            if signature != earlier:
                row = bytes(folder), identity, json.dumps(signature.samples), signature.newest_file_id
                self._db.rows("REPLACE INTO folder_signatures VALUES (?, ?, ?, ?)", *row)
        return signature

    def remove(self, folder: Path) -> None:
        """Forget the signature of a folder whose rule is cleared."""
        with self._db.writing():
            self._db.rows("DELETE FROM folder_signatures WHERE path = ?", bytes(folder))

    def _sample(self, folder: Path) -> list[Sample]:
        chosen = f"SELECT id FROM files WHERE path >= ? AND path < ? ORDER BY {SCRAMBLED_ID} LIMIT ?"
        select = f"SELECT path, size, modified_ns, content_id FROM files WHERE id IN ({chosen})"
        return [
            Sample(str(to_path(path).relative_to(folder)), size, int(modified_ns), content_id)
            for path, size, modified_ns, content_id in self._db.rows(select, *below(folder), MAX_SAMPLES)
        ]
