"""The retriever that finds the query as a part of other pictures. It looks into each one that passes the filter."""

from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
from PIL import Image

from simapp.ann import Hits
from simapp.catalog.column_cache import mask_minus, mask_of
from simapp.errors import Unreadable, UsageError
from simapp.indexing.gallery import Gallery
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import parallel_map
from simapp.matching.inside import FEATURE, Part, local_features
from simapp.media.fingerprint import open_thumbnail
from simapp.models import Box, Content, File
from simapp.queries.inside_searches import InsideSearch
from simapp.queries.query import Query
from simapp.search.request import SearchRequest
from simapp.search.retrievers.base import EncodedQuery, Retriever

NO_DETAIL = "This picture has too little detail to be looked for inside others. Search with all of it instead."


@dataclass
class InsideRetriever(Retriever):
    """Goes on where the last search for the same picture stopped, so a short time budget gives results as they come."""

    picture: Query

    @property
    def _search(self) -> InsideSearch:
        return self.services.queries.inside_searches.of(self.picture.sha256)

    def encode(self, request: SearchRequest) -> EncodedQuery:
        """Give nothing: the picture's features are made when there is a picture left to look into."""
        return EncodedQuery()

    def rank(
        self, query: EncodedQuery, gallery: Gallery, depth: int, budget: TimeBudget, first_stage: bool = False
    ) -> Hits:
        """Look into pictures for as long as the budget allows, and give the best of all that are found so far."""
        self._look_into(self._unsearched(gallery)[::-1].tolist(), budget)
        return self.retrieve(query, gallery, depth)

    def retrieve(self, query: EncodedQuery, gallery: Gallery, depth: int) -> Hits:
        """Give the best of the pictures in which it has been found, other than itself."""
        allowed = gallery.allowed()
        itself = self.services.queries.content_id(self.picture)
        found = [(content_id, at) for content_id, at in self._search.found.copy().items() if content_id != itself]
        hits = [(content_id, at.score) for content_id, at in found if content_id in allowed]
        return sorted(hits, key=lambda hit: (-hit[1], hit[0]))[:depth]

    def box_in(self, file: File) -> Box:
        """Give the box around the part in a result, in that picture's pixels."""
        size = file.details.width, file.details.height
        left, top, right, bottom = np.multiply(self._search.found[file.content.id].edges, size * 2).round().astype(int)
        return int(left), int(top), int(right - left), int(bottom - top)

    def coverage(self, gallery: Gallery) -> tuple[int, int]:
        """Give how many pictures have been looked into, and how many there are."""
        total = len(gallery.allowed().ids)
        return total - len(self._unsearched(gallery)), total

    def _unsearched(self, gallery: Gallery) -> np.ndarray:
        return np.flatnonzero(mask_minus(gallery.allowed().mask, self._search.searched))

    def _look_into(self, ids: list[int], budget: TimeBudget) -> None:
        from simapp.ann.hamming import two_nearest  # FAISS is slow to import

        if not ids or not budget.allows_more():
            return
        part = Part(open_thumbnail(self.picture.thumbnail), two_nearest)
        if not part.has_detail:
            raise UsageError(NO_DETAIL)
        search = self._search
        done = []
        budget.progress.begin("Looking inside pictures", len(ids))
        with closing(parallel_map(self._features_of, ids)) as all_features:
            for content, features in all_features:
                with suppress(Unreadable):
                    placement = part.locate(features, partial(self._thumbnail, content))
                    if placement is not None:
                        search.found[content.id] = placement
                done.append(content.id)
                budget.progress.advance()
                if not budget.allows_more():
                    break
        search.add_searched(mask_of(done))

    def _features_of(self, content_id: int) -> tuple[Content, np.ndarray]:
        """A content with its local features, which are cached on first use. One that cannot be read has none."""
        content = self.services.catalog.contents.get(content_id)
        pictures = self.services.pictures
        stored = pictures.local_features(content.sha256)
        if stored is not None and len(stored) % FEATURE.itemsize == 0:
            return content, np.frombuffer(stored, FEATURE)
        try:
            features = local_features(self._thumbnail(content))
        except Unreadable:
            return content, np.zeros(0, FEATURE)
        pictures.store_local_features(content.sha256, features.tobytes())
        return content, features

    def _thumbnail(self, content: Content) -> Image.Image:
        return open_thumbnail(self.services.pictures.thumbnail(content))
