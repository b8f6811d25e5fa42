"""Prove each pair of contents once."""

import threading
from collections import OrderedDict

from simapp.catalog import Catalog
from simapp.config import core_count
from simapp.errors import Unreadable
from simapp.indexing.pictures import Pictures
from simapp.jobs.budget import TimeBudget
from simapp.matching.keypoints import agreeing_points
from simapp.matching.match_image import MatchImage
from simapp.matching.prove import prove
from simapp.models import SAME_BYTES, Proof

# About 100 KB each; the few that keep their working picture, up to 10 MB.
MATCH_IMAGES_KEPT = 2000
WORKING_PICTURES_KEPT = 24 + 4 * core_count()


class Verifier:
    def __init__(self, catalog: Catalog, pictures: Pictures) -> None:
        self._catalog = catalog
        self._pictures = pictures
        self._match_images: OrderedDict[int, MatchImage] = OrderedDict()
        self._recent: OrderedDict[int, MatchImage] = OrderedDict()
        self._lock = threading.Lock()

    def relate(self, a: int, b: int, budget: TimeBudget, forms_groups: bool = False) -> Proof | None:
        """How b relates to a. None if the pair is not proved yet, and there is no time or a file cannot be read.

        Only the search for copies passes `forms_groups`, so that no other question changes the groups.
        """
        if a == b:
            return SAME_BYTES
        if stored := self._catalog.proofs.get(a, b, forms_groups):
            return stored
        first, second = sorted((a, b))
        proof = self._catalog.proofs.get(first, second) if forms_groups else None
        if proof is None:
            if not budget.allows_more():
                return None
            try:
                proof = prove(self.match_image(first), self.match_image(second))
            except Unreadable:
                return None
        self._catalog.proofs.store(first, second, proof, forms_groups)
        return proof if a == first else proof.reversed()

    def agreeing_points(self, query: MatchImage, content_id: int) -> int:
        try:
            return agreeing_points(query.keypoints, self.match_image(content_id).keypoints)
        except Unreadable:
            return 0

    def match_image(self, content_id: int) -> MatchImage:
        match_image = self._match_images.get(content_id)
        if match_image is None:
            content = self._catalog.contents.get(content_id)
            match_image = MatchImage(
                content.details, self._pictures.thumbnail(content), lambda: self._pictures.read(content)
            )
        with self._lock:
            for cache, limit in ((self._match_images, MATCH_IMAGES_KEPT), (self._recent, WORKING_PICTURES_KEPT)):
                cache[content_id] = match_image
                cache.move_to_end(content_id)
                if len(cache) > limit:
                    cache.popitem(last=False)[1].release()
        return match_image
