"""Export the library as a manifest with a row for each file, and as vectors in the same order."""

import io
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from simapp.boards.boards import all_boards
from simapp.dedup.grouping import CopyGroup
from simapp.errors import SimappError
from simapp.fs.spreadsheet import to_csv
from simapp.indexing.dates import capture_times
from simapp.models import File, Flaw, Level
from simapp.services import Services

COLUMNS = ["path", "sha256", "group", "relation", "keeper", "date", "flaws", "boards", "format", "width", "height"]
LIST_SEPARATOR = " | "
VECTORS_PER_QUERY = 20_000


@dataclass(frozen=True)
class Embeddings:
    """The library's files in order of path, and a row of `vectors` for each."""

    paths: list[Path]
    vectors: np.ndarray

    def __iter__(self) -> Iterator[list[Path] | np.ndarray]:
        """Allow `paths, vectors = library.embeddings()`."""
        return iter((self.paths, self.vectors))

    def as_npy(self) -> bytes:
        """The vectors as a NumPy file."""
        out = io.BytesIO()
        np.save(out, self.vectors, allow_pickle=False)
        return out.getvalue()


def manifest(services: Services, files: list[File], groups: list[CopyGroup], as_json_lines: bool) -> bytes:
    """The bytes of a manifest of these files, as CSV or as JSON Lines."""
    rows = _rows(services, files, groups)
    if as_json_lines:
        return "".join(json.dumps(dict(zip(COLUMNS, row, strict=True)), default=str) + "\n" for row in rows).encode()
    return to_csv(COLUMNS, (map(_cell, row) for row in rows))


def embeddings_of(services: Services, files: list[File], level: Level) -> Embeddings:
    """The vectors that a level searches with: of unit length, or at the pixel level the 64 bits of the pHash."""
    ids = [file.content.id for file in files]
    paths = [file.path for file in files]
    if level is Level.PIXEL:
        return Embeddings(paths, np.unpackbits(services.catalog.contents.hashes(ids)[:, 0], axis=1))
    lacking = services.indexes.ready(Level.PIXEL) - services.indexes.ready(level)
    if lacking or not ids:
        raise SimappError(f"The {level} level is not wholly scanned ({lacking:,} pictures lack it). Scan the library.")
    head = services.indexes.head(level)
    chunks = (ids[start : start + VECTORS_PER_QUERY] for start in range(0, len(ids), VECTORS_PER_QUERY))
    vectors = np.concatenate([services.indexes.vectors(head, chunk) for chunk in chunks])
    return Embeddings(paths, vectors.astype(np.float32, copy=False))


def _rows(services: Services, files: list[File], groups: list[CopyGroup]) -> Iterator[list[object]]:
    """A file without copies has no group and no relation, and is its own keeper."""
    numbered = enumerate(sorted(groups, key=lambda group: group.keeper.path), 1)
    grouped = {
        member.file.id: (number, member.relation, group.keeper.path)
        for number, group in numbered
        for member in group.members
    }
    boards = defaultdict(list)
    for board in all_boards(services):
        for content_id in board.contents:
            boards[content_id].append(board.name)
    times = capture_times(services.catalog, files)
    flaws = services.catalog.contents.flaws(file.content.id for file in files)
    for file in files:
        content, details = file.content, file.details
        yield [
            file.path,
            content.sha256,
            *grouped.get(file.id, (None, None, file.path)),
            times[file.id],
            Flaw.among(flaws.get(content.id, 0)),
            boards.get(content.id, []),
            details.format,
            details.width,
            details.height,
        ]


def _cell(value: object) -> object:
    if isinstance(value, list):
        return LIST_SEPARATOR.join(value)
    return "" if value is None else value
