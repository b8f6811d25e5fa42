"""The retriever of the pixel level: perceptual hashes retrieve, and proofs re-rank."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from simapp.ann import Hits
from simapp.dedup.candidates import find_copies
from simapp.errors import ModelsUnavailable
from simapp.indexing.embed import embed_missing
from simapp.indexing.gallery import Gallery
from simapp.indexing.indexes import merge_hits
from simapp.indexing.scores import RELATION_SCORES, UNPROVED_WEIGHT, hash_match, pixel_score
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import parallel_map
from simapp.jobs.progress import Progress
from simapp.models import Pair, Proof
from simapp.queries.loader import QueryLoader
from simapp.queries.query import Query
from simapp.search.notes import picture_notes
from simapp.search.request import SearchRequest
from simapp.search.retrievers.base import EncodedQuery, LevelRetriever

# A query tries harder than the grouping of a library does, in which every pair gets a chance from both of its ends.
MAX_QUERY_MISSES = 8


class HashRetriever(LevelRetriever):
    """Finds copies of a picture. A proved copy's score says what was proved, so flaws do not change it."""

    def notes(self, request: SearchRequest) -> list[str]:
        """Warn of a poor query picture."""
        if request.lone_picture is None:
            return []
        return picture_notes(request.lone_picture)

    def retrieve(self, query: EncodedQuery, gallery: Gallery, depth: int) -> Hits:
        """Find the nearest hashes to any of the query's pictures."""
        searches = gallery.search_hashes(np.stack([picture.hashes for picture in query.pictures]), depth)
        return [(content_id, pixel_score(None, match)) for content_id, match in merge_hits(searches)]

    def rerank(self, query: EncodedQuery, gallery: Gallery, hits: Hits) -> Hits:
        """Put the proved copies first, with those that only a vector proposed."""
        if query.proved_copies is None:
            query.proved_copies = proved_copies(self.services.queries, query.pictures, gallery)
        return merge_hits([hits, query.proved_copies])

    def diversify(self, hits: Hits, variety: float) -> Hits:
        """Leave the order as it is: copies have no variety."""
        return hits

    def proof_for(self, picture: Query, content_id: int, score: float) -> Proof | None:
        """Give the proof of a result that scores more than any hash can."""
        if score <= UNPROVED_WEIGHT:
            return None
        return self.services.queries.relate(picture, content_id)

    def prepare(self, ids: list[int], progress: Progress) -> None:
        """Embed the contents if vectors propose crops in the library, so that they do so here too."""
        head = self.services.candidate_finder.proposing_head()
        if head is not None:
            with suppress(ModelsUnavailable):  # hashes still propose
                embed_missing(self.services, head.backbones, progress, ids)

    def compare(self, a: Query, b: Query, proof: Proof) -> float:
        """Score by the proof, or by the hashes if the two are no copies."""
        return pixel_score(proof, _best_match(a.hashes, b.hashes))

    def index_scores(self, pairs: list[Pair]) -> dict[Pair, float]:
        """Give each pair's share of agreeing hash bits."""
        scores = {}
        for pair in pairs:
            a, b = self.services.catalog.contents.hashes(list(pair))
            scores[pair] = _best_match(a, b)
        return scores

    def reranked_scores(self, index_scores: dict[Pair, float]) -> dict[Pair, float]:
        """Prove each pair, and score it by the proof."""

        def score(pair: Pair) -> float:
            proof = self.services.verifier.relate(*pair, TimeBudget.within(None))
            return pixel_score(proof, index_scores[pair])

        return dict(zip(index_scores, parallel_map(score, index_scores), strict=True))


def proved_copies(queries: QueryLoader, pictures: Sequence[Query], gallery: Gallery, by_vector: bool = True) -> Hits:
    """Find the copies of any of these pictures in a gallery, scored by what was proved, the best first."""
    searches = []
    for picture in pictures:
        copies = find_copies(queries.copy_query(picture), gallery, MAX_QUERY_MISSES, by_vector)
        searches.append([(content_id, RELATION_SCORES[proof.relation]) for content_id, proof in copies.items()])
    return merge_hits(searches)


def _best_match(a: np.ndarray, b: np.ndarray) -> float:
    """Match the hashes of a, in every orientation, with the upright one of b."""
    return float(hash_match(a, b[:1])[0])
