"""The retriever that searches embeddings. It serves the semantic level, and the instance level builds on it."""

from dataclasses import dataclass, replace

import numpy as np

from simapp.ann import Hits
from simapp.encoders.head import Head
from simapp.indexing.embed import embed_missing
from simapp.indexing.gallery import Gallery
from simapp.jobs.budget import TimeBudget
from simapp.jobs.progress import Progress
from simapp.models import Pair, Proof
from simapp.queries.query import Query
from simapp.search.colours import colour_scores
from simapp.search.mmr import diversify
from simapp.search.notes import language_notes, picture_notes
from simapp.search.query_vector import query_vector
from simapp.search.request import SearchRequest
from simapp.search.retrievers.base import EncodedQuery, LevelRetriever, sorted_hits
from simapp.services import Services

# How much of the gap to a perfect score the wanted colours can close, as a share of the scale's span.
COLOUR_BONUS = 0.4


@dataclass
class VectorRetriever(LevelRetriever):
    """Ranks by the cosine between one query vector and each picture's vector."""

    head: Head

    def load_index(self, progress: Progress) -> None:
        """Open the head's index, or build it."""
        self.services.indexes.vector_index(self.head, progress)

    def encode(self, request: SearchRequest) -> EncodedQuery:
        """Trim the borders off the request's pictures, and sum them and its phrases into one vector."""
        lone = request.lone_picture
        trim = None if request.whole or lone is None else lone.box_inside_border
        if not request.whole:
            trimmed = [(self.services.queries.trimmed(picture), weight) for picture, weight in request.pictures]
            request = replace(request, pictures=trimmed)
        vector = query_vector(self.services, request, self.head)
        croppable = None if request.whole or trim else lone
        return EncodedQuery(request.positive_pictures, vector, request.colours, croppable, trim)

    def notes(self, request: SearchRequest) -> list[str]:
        """Mention a poor query picture, and words that the model cannot read."""
        if request.lone_picture is None:
            return language_notes([text for text, _ in request.phrases], self.head)
        return picture_notes(request.lone_picture)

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
