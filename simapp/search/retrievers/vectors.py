"""The retrievers that search embeddings: of the semantic level, and of the instance level, which also re-ranks."""

from dataclasses import dataclass

import numpy as np

from simapp.ann import Hits
from simapp.encoders.head import Head
from simapp.errors import Unreadable
from simapp.indexing.embed import embed_missing
from simapp.indexing.gallery import Gallery
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import parallel_map
from simapp.jobs.progress import Progress
from simapp.matching.keypoints import agreeing_points
from simapp.models import Pair, Proof
from simapp.queries.query import Query
from simapp.search.colours import colour_scores
from simapp.search.mmr import diversify
from simapp.search.notes import BORDER_TRIMMED, language_notes, picture_notes
from simapp.search.query_vector import query_vector
from simapp.search.request import SearchRequest
from simapp.search.rerank import GEOMETRIC_RERANK_DEPTH, geometric_rerank, geometric_score, neighbour_rerank
from simapp.search.retrievers.base import EncodedQuery, LevelRetriever, sorted_hits
from simapp.services import Services

# How much of the gap to a perfect score the wanted colours can close, as a share of the scale's span.
COLOUR_BONUS = 0.4
# Of a query with many pictures, only the first are matched by their keypoints.
MAX_KEYPOINT_PICTURES = 5


@dataclass
class VectorRetriever(LevelRetriever):
    """Ranks by the cosine between one query vector and each picture's vector."""

    head: Head

    def load_index(self, progress: Progress) -> None:
        """Open the head's index, or build it."""
        self.services.indexes.vector_index(self.head, progress)

    def encode(self, request: SearchRequest) -> EncodedQuery:
        """Trim the borders off the request's pictures, and sum them and its phrases into one vector."""
        pictures = [self.services.queries.trimmed(picture) for picture in request.positive_pictures]
        return EncodedQuery(pictures, query_vector(self.services, request, self.head), request.colours)

    def notes(self, request: SearchRequest) -> list[str]:
        """Mention a trimmed border, a poor query picture, and words that the model cannot read."""
        if request.lone_picture is None:
            return language_notes([text for text, _ in request.phrases], self.head)
        trimmed = self.services.queries.trimmed(request.lone_picture)
        if trimmed is request.lone_picture:
            return picture_notes(trimmed)
        return [BORDER_TRIMMED, *picture_notes(trimmed)]

    def retrieve(self, query: EncodedQuery, gallery: Gallery, depth: int) -> Hits:
        """Find the nearest vectors."""
        assert query.vector is not None
        return gallery.search_vectors(self.head, query.vector[None], depth)[0]

    def weigh(self, query: EncodedQuery, hits: Hits, budget: TimeBudget) -> Hits:
        """Lower the scores of flawed pictures, and raise those of pictures with the wanted colours."""
        if not hits:
            return hits
        ids = [content_id for content_id, _ in hits]
        scores = np.array([score for _, score in hits]) - self._flaw_penalties(ids, budget)
        if query.colours:
            colour_match = colour_scores(self.services.catalog, np.array(ids), query.colours)
            scores += COLOUR_BONUS * self.scale.span * colour_match * (1 - scores)
        return sorted_hits(ids, scores)

    def diversify(self, hits: Hits, variety: float) -> Hits:
        """Reorder the library's hits so that subjects take turns, as this level tells them apart."""
        return diversify(self.services, hits, variety, self.level, self.head)

    def prepare(self, ids: list[int], progress: Progress) -> None:
        """Embed the contents, and measure their flaws."""
        embed_missing(self.services, self.head.backbones, progress, ids)
        distinct = sorted(set(ids))
        progress.begin("Measuring colours and quality", len(distinct))
        self._flaw_penalties(distinct, TimeBudget.within(None, progress))

    def compare(self, a: Query, b: Query, proof: Proof) -> float:
        """Give the cosine of the two pictures."""
        vector_a, vector_b = self.services.queries.vectors([a, b], self.head)
        return _cosine(vector_a, vector_b)

    def index_scores(self, pairs: list[Pair]) -> dict[Pair, float]:
        """Give the cosines of the pairs that have features."""
        return stored_cosines(self.services, pairs, self.head)


@dataclass
class InstanceRetriever(VectorRetriever):
    """Finds other photos of one object: by vector, and then by geometric verification of keypoints."""

    is_tuned: bool

    def rerank(self, query: EncodedQuery, gallery: Gallery, hits: Hits) -> Hits:
        """Re-rank by keypoint inliers and, with a tuned encoder, by each hit's neighbours."""
        assert query.vector is not None
        self._count_inliers(query, [content_id for content_id, _ in hits[:GEOMETRIC_RERANK_DEPTH]])
        hits = geometric_rerank(hits, query.inliers, self.is_tuned)
        if not self.is_tuned:  # its neighbourhoods follow the background as much as the object
            return hits
        return neighbour_rerank(hits, query.vector, gallery, self.head)

    def compare(self, a: Query, b: Query, proof: Proof) -> float:
        """Give the cosine of the two pictures, raised by their keypoint inliers."""
        cosine = super().compare(a, b, proof)
        inliers = agreeing_points(a.match_image.keypoints, b.match_image.keypoints)
        return geometric_score(cosine, inliers, self.is_tuned)

    def reranked_scores(self, index_scores: dict[Pair, float]) -> dict[Pair, float]:
        """Raise each pair's cosine by its keypoint inliers."""
        inliers = self._stored_inliers(list(index_scores))
        return {
            pair: geometric_score(cosine, inliers.get(pair, 0), self.is_tuned) for pair, cosine in index_scores.items()
        }

    def _count_inliers(self, query: EncodedQuery, ids: list[int]) -> None:
        """Add to `query.inliers` the contents that it lacks, each with its count for the best of the pictures."""
        verifier = self.services.verifier
        pictures = query.pictures[:MAX_KEYPOINT_PICTURES]

        def count(content_id: int) -> int:
            return max((verifier.agreeing_points(picture.match_image, content_id) for picture in pictures), default=0)

        missing = [content_id for content_id in ids if content_id not in query.inliers]
        query.inliers.update(zip(missing, parallel_map(count, missing), strict=True))

    def _stored_inliers(self, pairs: list[Pair]) -> dict[Pair, int]:
        """Count the inliers of judged pairs, which the catalog keeps because they are scored again and again."""
        verifier = self.services.verifier
        learning = self.services.catalog.learning

        def count(pair: Pair) -> int | None:
            try:
                return verifier.agreeing_points(verifier.match_image(pair[0]), pair[1])
            except Unreadable:
                return None

        stored = {pair: learning.agreeing_points(*pair) for pair in pairs}
        missing = sorted(pair for pair, inliers in stored.items() if inliers is None)
        counted = dict(zip(missing, parallel_map(count, missing), strict=True))
        learning.store_agreeing_points([(a, b, inliers) for (a, b), inliers in counted.items() if inliers is not None])
        return {pair: inliers for pair, inliers in (stored | counted).items() if inliers is not None}


def stored_cosines(services: Services, pairs: list[Pair], head: Head) -> dict[Pair, float]:
    """Give the cosines of pairs of contents from their stored features. A pair that lacks them is left out."""
    is_embedded = services.catalog.columns.having(backbone.id for backbone in head.backbones)
    pairs = [(a, b) for a, b in pairs if max(a, b) < len(is_embedded) and is_embedded[a] and is_embedded[b]]
    if not pairs:
        return {}
    ids = sorted({content_id for pair in pairs for content_id in pair})
    vectors = dict(zip(ids, services.indexes.vectors(head, ids), strict=True))
    return {(a, b): _cosine(vectors[a], vectors[b]) for a, b in pairs}


def _cosine(a: np.ndarray, b: np.ndarray) -> float:
    """Multiply two unit vectors, which rounding may take a little past 1."""
    return min(1.0, float(a @ b))
