"""Make queries of files, uploads and boxes, and get their vectors and proofs."""

from contextlib import suppress
from functools import lru_cache, partial

import numpy as np

from simapp.catalog import Catalog
from simapp.dedup.verifier import Verifier
from simapp.encoders.backbones import Backbone
from simapp.encoders.client import Encoders
from simapp.encoders.head import Head, unit
from simapp.errors import Unreadable, UsageError
from simapp.fs.atomic import write_whole
from simapp.fs.typed_paths import resolve_typed_path
from simapp.indexing.embed import by_framing
from simapp.indexing.pictures import Pictures
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import parallel_map
from simapp.matching.prove import prove
from simapp.media.borders import inner_box
from simapp.media.decode import read_file
from simapp.media.decoder_pool import DecoderPool
from simapp.media.fingerprint import opened
from simapp.media.views import model_input, part_of
from simapp.models import SAME_BYTES, Box, Content, File, ImageInfo, PathLike, Proof
from simapp.queries.query import Query
from simapp.queries.statistics import SearchStatistics
from simapp.queries.uploads import Uploads

PARTS_KEPT = 8
MAX_TEXT_VECTORS = 256


class QueryLoader:
    def __init__(self, catalog: Catalog, pictures: Pictures, verifier: Verifier, encoders: Encoders) -> None:
        self._catalog = catalog
        self._pictures = pictures
        self._verifier = verifier
        self._encoders = encoders
        self._decoders = DecoderPool()  # its own, which a cancelled scan does not interrupt
        self.uploads = Uploads()
        self.statistics = SearchStatistics()
        self.text_vector = lru_cache(MAX_TEXT_VECTORS)(self._text_vector)  # refining a query repeats its phrases

    def _text_vector(self, backbone: Backbone, text: str) -> np.ndarray:
        return unit(self._encoders.encode_words(backbone, [text]))[0]

    def from_bytes(self, data: bytes) -> Query:
        sha256, decoded = self._decoders.decode(data)
        assert decoded
        found, thumbnail = decoded
        hashes = np.frombuffer(found.hashes, np.uint8).reshape(8, 8)
        return Query(sha256, found.details, hashes, thumbnail, lambda: data, found)

    def from_file(self, typed: PathLike) -> Query:
        path = resolve_typed_path(typed)
        try:
            return self.from_bytes(read_file(path))
        except Unreadable as error:
            raise Unreadable(f"Cannot read {path}: {error}.") from error

    def file_or_query(self, typed: PathLike) -> File | Query:
        """The library's own record of a path, if the file is as it was scanned."""
        query, file = self.from_file(typed), self._catalog.files.at(resolve_typed_path(typed))
        return file if file and file.content.sha256 == query.sha256 else query

    def library_file(self, typed: PathLike) -> File:
        if file := self._catalog.files.at(resolve_typed_path(typed)):
            return file
        raise UsageError(f"{resolve_typed_path(typed)} is not in the library. Scan its folder first.")

    def find(self, sha256: str) -> Query:
        if query := self.uploads.get(sha256):
            return query
        content = self._pictures.find(sha256)
        hashes, thumbnail = self._catalog.contents.hashes([content.id])[0], self._pictures.thumbnail(content)
        return Query(sha256, content.details, hashes, thumbnail, partial(self._pictures.read, content))

    def part(self, query: Query, box: Box | None) -> Query:
        """The box, as far as it lies inside the picture."""
        if box is None:
            return query
        size = query.details.width, query.details.height
        left, top = max(0, box[0]), max(0, box[1])
        inside = left, top, min(size[0], box[0] + box[2]) - left, min(size[1], box[1] + box[3]) - top
        if min(inside[2:]) < 1:
            raise UsageError(f"The box holds nothing of the picture, which is {size[0]} × {size[1]} pixels.")
        if (part := query.parts.get(inside)) is None:
            part = self.from_bytes(part_of(query.read(), size, inside))
            query.parts = dict([*query.parts.items(), (inside, part)][-PARTS_KEPT:])
        return part

    def trimmed(self, query: Query) -> Query:
        """Without its plain border, if it has one."""
        if query.untrimmed:
            query.inner = inner_box(opened(query.thumbnail), (query.details.width, query.details.height))
            query.untrimmed = False
        return self.part(query, query.inner)

    def current_details(self, content: Content) -> ImageInfo:
        """A content's details, read from its file if an earlier release stored them."""
        if content.details.is_outdated:
            with suppress(Unreadable):
                return self.from_bytes(self._pictures.read(content)).details
        return content.details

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
        contents = self._catalog.contents
        for query in queries:
            if (known := self.content_id(query)) is not None:
                for name in contents.encoders_of(known, (backbone.id for backbone in head.backbones)):
                    query.features[name] = contents.features(name, [known])[0]
        for backbones in by_framing(head.backbones):
            if lacking := [query for query in queries if any(each.id not in query.features for each in backbones)]:
                framed = partial(model_input, squashed=backbones[0].squashed)
                pixels = np.stack([*parallel_map(framed, (query.read() for query in lacking))])
                for name, rows in self._encoders.encode_images(backbones, pixels).items():
                    for query, row in zip(lacking, rows, strict=True):
                        query.features.setdefault(name, row)
        return np.stack([head(query.features) for query in queries])

    def relate(self, query: Query, content_id: int) -> Proof | None:
        """How a content of the library relates to the query; None if it cannot be read."""
        known = self.content_id(query)
        if known == content_id:
            return SAME_BYTES
        if known is not None and (proof := self._verifier.relate(known, content_id, TimeBudget.within(None))):
            return proof
        if content_id not in query.proofs:
            try:
                query.proofs[content_id] = prove(query.match_image, self._verifier.match_image(content_id))
            except Unreadable:
                return None
        return query.proofs[content_id]
