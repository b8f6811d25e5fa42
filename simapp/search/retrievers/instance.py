"""The retriever of the instance level. It crops a query to its subject, and re-ranks by local features."""

from dataclasses import dataclass

from simapp.ann import Hits, Subset
from simapp.errors import Unreadable
from simapp.indexing.gallery import Gallery
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import parallel_map
from simapp.matching.same_subject import keypoint_evidence
from simapp.media.fingerprint import open_thumbnail
from simapp.media.subject import middle_box, subject_box
from simapp.models import Box, Pair, Proof
from simapp.queries.query import Query
from simapp.search.notes import MIN_QUERY_SIDE
from simapp.search.rerank import RERANK_DEPTH, geometric_rerank, geometric_score
from simapp.search.retrievers.base import EncodedQuery
from simapp.search.retrievers.vectors import VectorRetriever

# Of a query with many pictures, only the first are matched by their keypoints.
MAX_KEYPOINT_PICTURES = 5
# A crop replaces the whole query if its best score closes this share of the gap to a perfect one.
MIN_CROP_GAIN = 0.1
# From this score on, the whole query has found a copy or as good as one.
COPY_SCORE = 0.95


@dataclass
class InstanceRetriever(VectorRetriever):
    """Finds other photos of one object: by vector, and then by geometric verification of keypoints."""

    def rank(
        self, query: EncodedQuery, gallery: Gallery, depth: int, budget: TimeBudget, first_stage: bool = False
    ) -> Hits:
        """Rank by the whole picture or, if that finds a better match, by its subject. `query` then keeps that part."""
        hits = super().rank(query, gallery, depth, budget, first_stage)
        picture = query.croppable
        if first_stage or picture is None or not hits:
            return hits
        query.croppable = None
        best = hits[0][1]
        box = self._subject_to_try(picture, best, gallery)
        if box is None:
            return hits
        part = self.services.queries.part(picture, box)
        cropped = EncodedQuery([part], self.services.queries.vectors([part], self.head)[0], query.colours, part=box)
        cropped_hits = super().rank(cropped, gallery, depth, budget)
        if cropped_hits[0][1] < best + MIN_CROP_GAIN * (1 - best):
            return hits
        query.pictures, query.vector, query.evidence, query.part = [part], cropped.vector, cropped.evidence, box
        return cropped_hits

    def rerank(self, query: EncodedQuery, gallery: Gallery, hits: Hits) -> Hits:
        """Re-rank the best hits by their keypoints."""
        self._add_evidence(query, [content_id for content_id, _ in hits[:RERANK_DEPTH]])
        return geometric_rerank(hits, query.evidence)

    def compare(self, a: Query, b: Query, proof: Proof) -> float:
        """Give the cosine of the two pictures, raised by their keypoints."""
        cosine = super().compare(a, b, proof)
        evidence = keypoint_evidence(a.match_image.keypoints, b.match_image.keypoints)
        return geometric_score(cosine, evidence)

    def reranked_scores(self, index_scores: dict[Pair, float]) -> dict[Pair, float]:
        """Raise each pair's cosine by its keypoints."""
        evidence = self._stored_evidence(list(index_scores))
        return {pair: geometric_score(cosine, evidence.get(pair, 0)) for pair, cosine in index_scores.items()}

    def _subject_to_try(self, picture: Query, best_score: float, gallery: Gallery) -> Box | None:
        """The subject that stands out in a query or, if the whole matches nothing, its middle.

        A picture of the gallery is compared whole, as the gallery's other pictures are.
        """
        content_id = self.services.queries.content_id(picture)
        size = picture.details.width, picture.details.height
        is_member = content_id is not None and content_id in Subset(gallery.members(self.head))
        if is_member or best_score >= COPY_SCORE or min(size) < MIN_QUERY_SIDE:
            return None
        box = subject_box(open_thumbnail(picture.thumbnail), size)
        return box or (middle_box(size) if best_score < self.scale.threshold else None)

    def _add_evidence(self, query: EncodedQuery, ids: list[int]) -> None:
        """Add to `query.evidence` the contents that it lacks, each with its evidence for the best of the pictures."""
        verifier = self.services.verifier
        pictures = query.pictures[:MAX_KEYPOINT_PICTURES]

        def measure(content_id: int) -> float:
            return max((verifier.keypoint_evidence(picture.match_image, content_id) for picture in pictures), default=0)

        missing = [content_id for content_id in ids if content_id not in query.evidence]
        query.evidence.update(zip(missing, parallel_map(measure, missing), strict=True))

    def _stored_evidence(self, pairs: list[Pair]) -> dict[Pair, float]:
        """Give the evidence for judged pairs. The catalog keeps it, because they are scored again and again."""
        verifier = self.services.verifier
        learning = self.services.catalog.learning

        def measure(pair: Pair) -> float | None:
            try:
                return verifier.keypoint_evidence(verifier.match_image(pair[0]), pair[1])
            except Unreadable:
                return None

        stored = {pair: learning.keypoint_evidence(*pair) for pair in pairs}
        missing = sorted(pair for pair, evidence in stored.items() if evidence is None)
        measured = dict(zip(missing, parallel_map(measure, missing), strict=True))
        learning.store_keypoint_evidence(
            [(a, b, evidence) for (a, b), evidence in measured.items() if evidence is not None]
        )
        return {pair: evidence for pair, evidence in (stored | measured).items() if evidence is not None}
