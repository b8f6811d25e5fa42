"""Facts about every content, as arrays indexed by its id. Each is read once, and then follows the log of changes."""

import json
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial, reduce

import numpy as np

from simapp.catalog.changes import Changes, Topic
from simapp.catalog.database import IDS, Database, id_list
from simapp.models import FORMATS, PALETTE_SIZE

DETAILS = np.dtype([("width", "i4"), ("height", "i4"), ("day", "i4"), ("format", "i1")])
# A colour is 5 bits each of red, green and blue, and its share of the picture is out of 255.
PALETTE = np.dtype([("colours", "<u2", PALETTE_SIZE), ("shares", "u1", PALETTE_SIZE)])
TRAITS = np.dtype([("known", "?"), ("flaws", "u1"), ("palette", PALETTE)])
ROWS_AT_ONCE = 50_000
# Reads the rows of these ids, or of all, as (ids, values).
Reader = Callable[[list[int] | None], tuple[np.ndarray, np.ndarray]]


@dataclass
class Column:
    read: Reader
    topics: tuple[Topic, ...]
    values: np.ndarray
    position: int | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


def padded(values: np.ndarray, size: int) -> np.ndarray:
    """Arrays that were read at different moments differ in length. Ids beyond the end have nothing."""
    return (
        values[:size] if len(values) >= size else np.concatenate([values, np.zeros(size - len(values), values.dtype)])
    )


def both(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a & padded(b, len(a))


def without(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a & ~padded(b, len(a))


def mask_of(ids: Iterable[int]) -> np.ndarray:
    return np.bincount(ids if isinstance(ids, np.ndarray) else np.fromiter(ids, np.int64)) > 0


class ColumnCache:
    """An array that it has given never changes, and the same array is given for as long as it is right."""

    def __init__(self, database: Database, changes: Changes) -> None:
        self._db = database
        self._changes = changes
        self._columns: dict[str, Column] = {}

    def files(self) -> np.ndarray:
        """How many files on connected drives hold each content."""
        return self._column("files", np.int32, partial(self._counted, "live_files WHERE 1"), "files")

    def live(self, encoders: Iterable[str] = ()) -> np.ndarray:
        """Which contents are in the library, with features from all of these encoders."""
        return reduce(both, map(self.encoded, encoders), self.files() > 0)

    def having(self, encoders: Iterable[str]) -> np.ndarray:
        """Which contents have features from all of these, in the library or not."""
        return reduce(both, map(self.encoded, encoders))

    def encoded(self, encoder: str) -> np.ndarray:
        read = partial(self._counted, "features WHERE encoder = ?", parameters=(encoder,))
        return self._column(f"encoded by {encoder}", np.bool_, read, "measures")

    def nominated(self, method: str) -> np.ndarray:
        read = partial(self._counted, "nominated WHERE method = ?", parameters=(method,))
        return self._column(f"nominated by {method}", np.bool_, read, "nominations")

    def details(self) -> np.ndarray:
        """The day taken is a number like 20240131, or 0. A format is its place in FORMATS."""
        return self._column("details", DETAILS, self._details, "files", lasting=True)

    def traits(self) -> np.ndarray:
        return self._column("traits", TRAITS, self._traits, "measures")

    def _column(self, name: str, kind: object, read: Reader, *topics: Topic, lasting: bool = False) -> np.ndarray:
        """The rows of a `lasting` column are only ever added to."""
        column = self._columns.setdefault(name, Column(read, topics, np.zeros(0, kind)))  # type: ignore[call-overload]
        with column.lock:
            if (position := self._changes.position()) != column.position:
                changed = self._changes.since(column.position, *column.topics)
                if lasting and column.position is not None and changed != []:
                    changed = self._db.column("SELECT id FROM contents WHERE id >= ?", len(column.values))
                if changed != []:
                    column.values = _updated(column.values, changed, *column.read(changed))
                column.position = position
            return column.values

    def _counted(
        self, source: str, ids: list[int] | None, parameters: tuple[object, ...] = ()
    ) -> tuple[np.ndarray, np.ndarray]:
        if ids is not None:
            source, parameters = f"{source} AND content_id IN {IDS}", (*parameters, id_list(ids))
        counts = np.bincount(self._db.numbers(f"SELECT content_id AS number FROM {source}", *parameters))
        return np.flatnonzero(counts), counts[counts > 0]

    def _details(self, ids: list[int] | None) -> tuple[np.ndarray, np.ndarray]:
        select = "SELECT id, json_extract(details, '$.width', '$.height', '$.taken', '$.format') FROM contents WHERE id"

        def row(width: int, height: int, taken: str | None, name: str) -> tuple[int, int, int, int]:
            day = int(taken[:10].replace("-", "")) if taken else 0
            return width, height, day, FORMATS.index(name) if name in FORMATS else -1

        def parsed(rows: list[tuple[int, str]]) -> np.ndarray:
            return np.array([row(*each) for each in json.loads(f"[{','.join(text for _, text in rows)}]")], DETAILS)

        return self._in_pieces(select, ids, parsed)

    def _traits(self, ids: list[int] | None) -> tuple[np.ndarray, np.ndarray]:
        def parsed(rows: list[tuple[int, int, bytes]]) -> np.ndarray:
            return np.frombuffer(b"".join(bytes((1, flaws)) + palette for _, flaws, palette in rows), TRAITS)

        return self._in_pieces("SELECT content_id, flaws, palette FROM traits WHERE content_id", ids, parsed)

    def _in_pieces(
        self, select: str, ids: list[int] | None, parsed: Callable[[list], np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        if ids is None:
            starts = range(0, (self._db.value("SELECT max(id) FROM contents") or 0) + 1, ROWS_AT_ONCE)
            pieces = (self._db.rows(f"{select} BETWEEN ? AND ?", each, each + ROWS_AT_ONCE - 1) for each in starts)
        else:
            pieces = (self._db.rows(f"{select} IN {IDS}", id_list(each)) for each in [ids])
        found, values = zip(*((np.array([row[0] for row in rows], int), parsed(rows)) for rows in pieces), strict=True)
        return np.concatenate(found), np.concatenate(values)


def _updated(old: np.ndarray, changed: list[int] | None, ids: np.ndarray, values: np.ndarray) -> np.ndarray:
    new = np.zeros(max(len(old), ids.max(initial=0) + 1), old.dtype)
    if changed is not None:
        new[: len(old)] = old
        new[[each for each in changed if each < len(new)]] = np.zeros(1, old.dtype)
    new[ids] = values
    return old if old.tobytes() == new.tobytes() else new
