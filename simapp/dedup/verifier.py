"""Verify pairs of the library's contents. Each pair is proved once, and the proof is stored in the catalog."""

import threading

from cachetools import LRUCache

from simapp.catalog import Catalog
from simapp.errors import Unreadable
from simapp.indexing.pictures import Pictures
from simapp.jobs.budget import TimeBudget
from simapp.matching.match_image import MatchImage
from simapp.matching.pool import prove_in_worker
from simapp.matching.same_subject import keypoint_evidence
from simapp.models import SAME_BYTES, Proof

# About 100 KB each.
MAX_MATCH_IMAGES = 2000


class Verifier:
    """Tells how two contents relate, from a stored proof or by comparing their pictures. Any thread may use it."""

    def __init__(self, catalog: Catalog, pictures: Pictures) -> None:
        self._catalog = catalog
        self._pictures = pictures
        self._match_images: LRUCache[int, MatchImage] = LRUCache(MAX_MATCH_IMAGES)
        self._lock = threading.Lock()

    def relate(self, a: int, b: int, budget: TimeBudget, forms_groups: bool = False) -> Proof | None:
        """How b relates to a. None if the pair is not proved yet, and there is no time or a file cannot be read.

        Only the search for copies passes `forms_groups`, so that no other question changes the groups.
        """
        if a == b:
            return SAME_BYTES
        stored = self._catalog.proofs.get(a, b, forms_groups)
        if stored:
            return stored
        first, second = sorted((a, b))
        # A proof that was made for another question only needs to be stored again, as one that forms groups.
        proof = self._catalog.proofs.get(first, second) if forms_groups else None
        if proof is None:
            if not budget.allows_more():
                return None
            try:
                proof = prove_in_worker(self.match_image(first), self.match_image(second))
            except Unreadable:
                return None
        self._catalog.proofs.store(first, second, proof, forms_groups)
        return proof if a == first else proof.reversed()

    def keypoint_evidence(self, query: MatchImage, content_id: int) -> float:
        """How strongly local features say that a query and a content show one subject. 0 if it cannot be read."""
        with self._lock:
            cached = self._match_images.get(content_id)  # its keypoints need no fresh look at the catalog
        try:
            return keypoint_evidence(query.keypoints, (cached or self.match_image(content_id)).keypoints)
        except Unreadable:
            return 0

    def match_image(self, content_id: int) -> MatchImage:
        """A content's picture, prepared for matching and cached. Raises `Unreadable` if it cannot be read."""
        content = self._catalog.contents.get(content_id)
        read = self._pictures.locate(content).read
        with self._lock:
            match_image = self._match_images.get(content_id)
        if match_image is None or match_image.details != content.details:
            match_image = MatchImage(content.sha256, content.details, self._pictures.thumbnail(content), read)
            with self._lock:
                self._match_images[content_id] = match_image
        match_image.read = read  # the file may have moved
        match_image.video = self._pictures.video(content)
        return match_image
