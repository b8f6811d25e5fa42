"""A picture that is asked about, from the library or from outside it."""

import tempfile
import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from simapp.catalog import Catalog
from simapp.encoders.client import Encoders
from simapp.encoders.head import Head
from simapp.errors import Unreadable
from simapp.imaging.decode import read_file
from simapp.imaging.fingerprint import fingerprint
from simapp.imaging.proof.prove import prove
from simapp.imaging.proof.specimen import Specimen
from simapp.imaging.views import model_input
from simapp.library.folders import as_typed
from simapp.library.pictures import Pictures, sha256_of, write_whole
from simapp.library.prover import Effort, Prover
from simapp.records import SAME_BYTES, Details, File, Fingerprint, PathLike, Proof

UPLOADS_KEPT = 32


@dataclass
class Query:
    sha256: str
    details: Details
    hashes: np.ndarray
    thumbnail: bytes
    read: Callable[[], bytes]
    specimen: Specimen
    fingerprint: Fingerprint | None = None  # only of a picture that the catalog did not know
    features: dict[str, np.ndarray] = field(default_factory=dict)
    proofs: dict[int, Proof] = field(default_factory=dict)


class Queries:
    def __init__(self, catalog: Catalog, pictures: Pictures, prover: Prover, encoders: Encoders) -> None:
        self._catalog = catalog
        self._pictures = pictures
        self._prover = prover
        self._encoders = encoders
        self._uploads: OrderedDict[str, Query] = OrderedDict()
        self._upload_folder: tempfile.TemporaryDirectory[str] | None = None
        self._lock = threading.Lock()

    def from_file(self, typed: PathLike) -> Query:
        path = as_typed(typed)
        try:
            data = read_file(path)
            return _made_from(data, lambda: data)
        except Unreadable as error:
            raise Unreadable(f"Cannot read {path}: {error}.") from error

    def file_or_query(self, typed: PathLike) -> File | Query:
        """The library's own record of a path, if the file is as it was scanned."""
        query, file = self.from_file(typed), self._catalog.files.at(as_typed(typed))
        return file if file and file.content.sha256 == query.sha256 else query

    def upload(self, data: bytes) -> Query:
        """Held in a private temporary folder until the app stops, unless it gets a verdict."""
        with self._lock:
            self._upload_folder = self._upload_folder or tempfile.TemporaryDirectory(prefix="simapp-")
            folder = Path(self._upload_folder.name)
            query = _made_from(data, partial(read_file, folder / sha256_of(data)))
            write_whole(folder / query.sha256, data)
            self._uploads[query.sha256] = query
            self._uploads.move_to_end(query.sha256)
            if len(self._uploads) > UPLOADS_KEPT:
                (folder / self._uploads.popitem(last=False)[0]).unlink(missing_ok=True)
            return query

    def uploaded(self, sha256: str) -> Query | None:
        return self._uploads.get(sha256)

    def find(self, sha256: str) -> Query:
        if query := self.uploaded(sha256):
            return query
        content = self._pictures.find(sha256)
        hashes, thumbnail = self._catalog.contents.hashes([content.id])[0], self._pictures.thumbnail(content)
        read = partial(self._pictures.read, content)
        return Query(sha256, content.details, hashes, thumbnail, read, self._prover.specimen(content.id))

    def content_id(self, query: Query) -> int | None:
        content = self._catalog.contents.by_sha256(query.sha256)
        return content.id if content else None

    def keep(self, query: Query) -> int:
        """Enter a query in the catalog, so that a verdict can hang on it."""
        known = self.content_id(query)
        if known is not None and self._catalog.files.paths_of(known):
            return known
        if query.fingerprint is not None:
            write_whole(self._pictures.kept_query_path(query.sha256), query.read())
            known = self._catalog.contents.add(query.sha256, query.fingerprint)
            self._catalog.contents.store_features([known], {name: row[None] for name, row in query.features.items()})
        assert known is not None
        return known

    def vectors(self, queries: list[Query], head: Head) -> np.ndarray:
        """From stored features where there are some, and otherwise from the models."""
        for query in queries:
            if (known := self.content_id(query)) is not None:
                for backbone in head.backbones:
                    for stored in self._catalog.contents.features(backbone.id, [known]).values():
                        query.features[backbone.id] = stored
        if lacking := [query for query in queries if any(b.id not in query.features for b in head.backbones)]:
            pixels = np.stack([model_input(query.read()) for query in lacking])
            for name, rows in self._encoders.encode_images(head.backbones, pixels).items():
                for query, row in zip(lacking, rows, strict=True):
                    query.features.setdefault(name, row)
        return np.stack([head(query.features) for query in queries])

    def relate(self, query: Query, content_id: int) -> Proof | None:
        """How a content of the library relates to the query; None if it cannot be read."""
        known = self.content_id(query)
        if known == content_id:
            return SAME_BYTES
        if known is not None and (proof := self._prover.relate(known, content_id, Effort.within(None))):
            return proof
        if content_id not in query.proofs:
            try:
                query.proofs[content_id] = prove(query.specimen, self._prover.specimen(content_id))
            except Unreadable:
                return None
        return query.proofs[content_id]

    def close(self) -> None:
        with self._lock:
            self._uploads.clear()
            if self._upload_folder:
                self._upload_folder.cleanup()
                self._upload_folder = None


def _made_from(data: bytes, read: Callable[[], bytes]) -> Query:
    found, thumbnail = fingerprint(data)
    hashes = np.frombuffer(found.hashes, np.uint8).reshape(8, 8)
    return Query(
        sha256_of(data), found.details, hashes, thumbnail, read, Specimen(found.details, thumbnail, read), found
    )
