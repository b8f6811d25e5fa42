"""What hangs on a SHA-256: details, hashes and features."""

import json
from collections.abc import Iterable
from dataclasses import asdict

import numpy as np

from simapp.catalog.database import IDS, Database, id_list
from simapp.models import DETAILS_VERSION, Content, Fingerprint, ImageInfo


def content_from(id_: int, sha256: str, details: str) -> Content:
    return Content(id_, sha256, ImageInfo(**{"version": 0, **json.loads(details)}))


class Contents:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, sha256: str, found: Fingerprint) -> int:
        """Store what reading a file gave, unless the catalog has it in the current version, and give the id."""
        with self._db.writing():
            known = self.by_sha256(sha256)
            values = json.dumps(asdict(found.details)), found.hashes, found.look, sha256
            if known is None:
                insert = "INSERT INTO contents (details, hashes, look, sha256) VALUES (?, ?, ?, ?) RETURNING id"
                return self._db.value(insert, *values)
            if known.details.is_outdated:
                self._db.rows("UPDATE contents SET details = ?, hashes = ?, look = ? WHERE sha256 = ?", *values)
            return known.id

    def is_current(self, sha256: str) -> bool:
        """Whether this content is known, and need not be read again."""
        known = self.by_sha256(sha256)
        return known is not None and not known.details.is_outdated

    def outdated(self) -> list[int]:
        """The contents on connected drives whose details an earlier release recorded."""
        return self._db.column(
            """SELECT id FROM contents c WHERE coalesce(json_extract(details, '$.version'), 0) < ?
               AND EXISTS (SELECT 1 FROM live_files WHERE content_id = c.id)""",
            DETAILS_VERSION,
        )

    def look(self, content_id: int) -> bytes:
        """The digest of the content's pixels."""
        return self._db.value("SELECT look FROM contents WHERE id = ?", content_id)

    def by_sha256(self, sha256: str) -> Content | None:
        rows = self._db.rows("SELECT id, sha256, details FROM contents WHERE sha256 = ?", sha256)
        return content_from(*rows[0]) if rows else None

    def get(self, content_id: int) -> Content:
        return content_from(*self._db.rows("SELECT id, sha256, details FROM contents WHERE id = ?", int(content_id))[0])

    def look_alike(self, a: int, b: int) -> bool:
        return self._db.value("SELECT count(DISTINCT look) FROM contents WHERE id IN (?, ?)", a, b) == 1

    def sha256_of(self, content_id: int) -> str | None:
        return self._db.value("SELECT sha256 FROM contents WHERE id = ?", content_id)

    def hashes(self, ids: list[int]) -> np.ndarray:
        """Bytes, shaped (content, orientation, 8)."""
        found = dict(self._db.rows(f"SELECT id, hashes FROM contents WHERE id IN {IDS}", id_list(ids)))
        return np.frombuffer(b"".join(found[each] for each in ids), np.uint8).reshape(-1, 8, 8)

    def features(self, encoder: str, ids: list[int]) -> np.ndarray:
        """A row for each of these contents, which must all have the features."""
        select = f"SELECT content_id, vector FROM features WHERE encoder = ? AND content_id IN {IDS}"
        found = dict(self._db.rows(select, encoder, id_list(ids)))
        return np.frombuffer(b"".join(found[each] for each in ids), "<f2").reshape(len(ids), -1).astype(np.float32)

    def encoders_of(self, content_id: int, encoders: Iterable[str]) -> list[str]:
        """Those of these encoders whose features the content has."""
        select = "SELECT 1 FROM features WHERE encoder = ? AND content_id = ?"
        return [encoder for encoder in encoders if self._db.value(select, encoder, content_id)]

    def store_features(self, ids: list[int], by_encoder: dict[str, np.ndarray]) -> None:
        with self._db.writing():
            for encoder, vectors in by_encoder.items():
                rows = [(encoder, id_, row.tobytes()) for id_, row in zip(ids, vectors.astype("<f2"), strict=True)]
                self._db.many("INSERT OR IGNORE INTO features VALUES (?, ?, ?)", rows)

    def flaws(self, ids: Iterable[int]) -> dict[int, int]:
        """Of the contents whose traits are measured."""
        return dict(self._db.rows(f"SELECT content_id, flaws FROM traits WHERE content_id IN {IDS}", id_list(ids)))

    def store_traits(self, rows: list[tuple[int, bytes, int]]) -> None:
        """Each is a content, its palette and its flaws."""
        with self._db.writing():
            self._db.many("INSERT OR IGNORE INTO traits VALUES (?, ?, ?)", rows)

    def sharpness(self, content_id: int) -> float | None:
        return self._db.value("SELECT sharpness FROM contents WHERE id = ?", content_id)

    def store_sharpness(self, content_id: int, sharpness: float) -> None:
        with self._db.writing():
            self._db.rows("UPDATE contents SET sharpness = ? WHERE id = ?", sharpness, content_id)
