"""Retrievers for requests with neither a picture nor words: by colour, or by the filter alone."""

import numpy as np

from simapp.ann import Hits
from simapp.indexing.gallery import Gallery
from simapp.jobs.budget import TimeBudget
from simapp.search.colours import colour_scores
from simapp.search.retrievers.base import EncodedQuery, Retriever, sorted_hits


class FilterRetriever(Retriever):
    """Lists the pictures that pass the filter."""

    def retrieve(self, query: EncodedQuery, gallery: Gallery, depth: int) -> Hits:
        """Give the newest contents, all with the same score."""
        return [(content_id, 1.0) for content_id in _newest_first(gallery)[:depth].tolist()]


class ColourRetriever(Retriever):
    """Ranks pictures by how much of them the wanted colours cover."""

    def retrieve(self, query: EncodedQuery, gallery: Gallery, depth: int) -> Hits:
        """Score every palette, and give the best. Among equals, the newest comes first."""
        ids = _newest_first(gallery)
        scores = colour_scores(self.services.catalog, ids, query.colours)
        if len(ids) > depth:  # sorting a whole large library would take too long
            is_among_best = scores >= np.partition(scores, -depth)[-depth]
            ids = ids[is_among_best]
            scores = scores[is_among_best]
        best = np.argsort(-scores, kind="stable")[:depth]
        return list(zip(ids[best].tolist(), scores[best].tolist(), strict=True))

    def weigh(self, query: EncodedQuery, hits: Hits, budget: TimeBudget) -> Hits:
        """Lower the scores of flawed pictures."""
        ids = [content_id for content_id, _ in hits]
        scores = np.array([score for _, score in hits])
        return sorted_hits(ids, scores - self._flaw_penalties(ids, budget))


def _newest_first(gallery: Gallery) -> np.ndarray:
    return gallery.allowed().ids[::-1]
