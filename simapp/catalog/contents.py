"""What is stored for each content: its image details, perceptual hashes, features and quality measures."""

import json
from collections.abc import Iterable
from dataclasses import asdict

import numpy as np

from simapp.catalog.column_cache import CURRENT_TRAITS
from simapp.catalog.database import IDS, Database, id_list
from simapp.models import DETAILS_VERSION, Content, Fingerprint, ImageInfo

# A picture has a perceptual hash for each of its rotations and reflections.
ORIENTATIONS = 8
HASH_BYTES = 8
FEATURE_DTYPE = "<f2"


def content_from_row(content_id: int, sha256: str, details: str) -> Content:
    """Build a `Content` from its row. Details that were stored without a version have version 0."""
    fields = json.loads(details)
    fields.setdefault("version", 0)
    return Content(content_id, sha256, ImageInfo(**fields))


class Contents:
    """The tables `contents`, `features` and `traits`. A row stays after its last file has gone."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, sha256: str, found: Fingerprint) -> int:
        """Store what decoding a file gave, unless the catalog has it in the current version. Return its id."""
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
        """The ids of the contents on connected drives whose details an earlier release recorded."""
        return self._db.column(
            """SELECT id FROM contents c WHERE coalesce(json_extract(details, '$.version'), 0) < ?
               AND EXISTS (SELECT 1 FROM live_files WHERE content_id = c.id)""",
            DETAILS_VERSION,
        )

    def look(self, content_id: int) -> bytes:
        """The digest of the content's pixels."""
        return self._db.value("SELECT look FROM contents WHERE id = ?", content_id)

    def by_sha256(self, sha256: str) -> Content | None:
        """The content with this SHA-256, if the catalog knows it."""
        rows = self._db.rows("SELECT id, sha256, details FROM contents WHERE sha256 = ?", sha256)
        return content_from_row(*rows[0]) if rows else None

    def get(self, content_id: int) -> Content:
        """The content with this id, which must exist."""
        rows = self._db.rows("SELECT id, sha256, details FROM contents WHERE id = ?", int(content_id))
        return content_from_row(*rows[0])

    def have_same_pixels(self, a: int, b: int) -> bool:
        """Whether two contents have the same digest of pixels, so that only their metadata can differ."""
        return self._db.value("SELECT count(DISTINCT look) FROM contents WHERE id IN (?, ?)", a, b) == 1

    def sha256_of(self, content_id: int) -> str | None:
        """A content's SHA-256, or None if there is no such id."""
        return self._db.value("SELECT sha256 FROM contents WHERE id = ?", content_id)

    def hashes(self, ids: list[int]) -> np.ndarray:
        """The perceptual hashes of these contents, as bytes in the shape (content, orientation, byte)."""
        by_id = dict(self._db.rows(f"SELECT id, hashes FROM contents WHERE id IN {IDS}", id_list(ids)))
        joined = b"".join(by_id[content_id] for content_id in ids)
        return np.frombuffer(joined, np.uint8).reshape(-1, ORIENTATIONS, HASH_BYTES)

    def features(self, encoder: str, ids: list[int]) -> np.ndarray:
        """An encoder's feature vectors, with a float32 row for each of these contents. All of them must have one."""
        select = f"SELECT content_id, vector FROM features WHERE encoder = ? AND content_id IN {IDS}"
        by_id = dict(self._db.rows(select, encoder, id_list(ids)))
        joined = b"".join(by_id[content_id] for content_id in ids)
        return np.frombuffer(joined, FEATURE_DTYPE).reshape(len(ids), -1).astype(np.float32)

    def encoders_of(self, content_id: int, encoders: Iterable[str]) -> list[str]:
        """Those of these encoders whose features the content has."""
        select = "SELECT 1 FROM features WHERE encoder = ? AND content_id = ?"
        return [encoder for encoder in encoders if self._db.value(select, encoder, content_id)]

    def store_features(self, ids: list[int], by_encoder: dict[str, np.ndarray]) -> None:
        """Store feature vectors in half precision. Each encoder's array has a row for each id."""
        with self._db.writing():
            for encoder, vectors in by_encoder.items():
                rows = [
                    (encoder, content_id, vector.tobytes())
                    for content_id, vector in zip(ids, vectors.astype(FEATURE_DTYPE), strict=True)
                ]
                self._db.many("INSERT OR IGNORE INTO features VALUES (?, ?, ?)", rows)

    def flaws(self, ids: Iterable[int]) -> dict[int, int]:
        """The bits of the flaws of each of these contents, leaving out those that are not measured yet."""
        select = f"SELECT content_id, flaws FROM traits WHERE content_id IN {IDS} AND {CURRENT_TRAITS}"
        return dict(self._db.rows(select, id_list(ids)))

    def store_traits(self, rows: list[tuple[int, bytes, int]]) -> None:
        """Store quality measures. Each row is a content id, its packed palette and the bits of its flaws."""
        with self._db.writing():
            self._db.many("INSERT OR REPLACE INTO traits VALUES (?, ?, ?)", rows)

    def sharpness(self, content_id: int) -> float | None:
        """A content's stored sharpness, or None if it is not measured yet."""
        return self._db.value("SELECT sharpness FROM contents WHERE id = ?", content_id)

    def store_sharpness(self, content_id: int, sharpness: float) -> None:
        """Keep a content's sharpness, which takes a decode to measure."""
        with self._db.writing():
            self._db.rows("UPDATE contents SET sharpness = ? WHERE id = ?", sharpness, content_id)
