"""Re-rank the best hits of an instance search: by geometric verification, and by the hits' own neighbours."""

from collections.abc import Mapping

import numpy as np

from simapp.ann import Hits
from simapp.encoders.head import Head, unit
from simapp.indexing.gallery import Gallery

GEOMETRIC_RERANK_DEPTH = 20
UNTUNED_GEOMETRY_WEIGHT = 0.8
# Look-alikes share much of their print, so geometry gets less say once the head has learnt to tell them apart.
TUNED_GEOMETRY_WEIGHT = 0.25

NEIGHBOUR_RERANK_DEPTH = 10
NEIGHBOURS_PER_HIT = 12
NEIGHBOUR_WEIGHT = 0.7
# A hit keeps its place if its score is this share of the way from the threshold to a perfect one.
SURE_SHARE = 0.7


def geometric_score(cosine: float, evidence: float, is_tuned: bool) -> float:
    """Raise a score for keypoints that agree on one viewpoint. They close part of the gap to a perfect score."""
    weight = TUNED_GEOMETRY_WEIGHT if is_tuned else UNTUNED_GEOMETRY_WEIGHT
    return cosine + (1 - cosine) * weight * evidence


def geometric_rerank(hits: Hits, evidence: Mapping[int, float], is_tuned: bool) -> Hits:
    """Score and sort the best hits anew, given what the keypoints of each say about the query."""
    rescored = [
        (content_id, geometric_score(cosine, evidence[content_id], is_tuned))
        for content_id, cosine in hits[:GEOMETRIC_RERANK_DEPTH]
    ]
    return sorted(rescored, key=lambda hit: -hit[1]) + hits[GEOMETRIC_RERANK_DEPTH:]


def neighbour_rerank(hits: Hits, query_vector: np.ndarray, gallery: Gallery, head: Head, threshold: float) -> Hits:
    """Reorder the best hits by how well their own neighbours match the query. The scores stay with the places.

    A look-alike shot from the same spot can beat the right item, but the pictures around it do not.
    """
    sure = sum(score >= threshold + SURE_SHARE * (1 - threshold) for _, score in hits[:NEIGHBOUR_RERANK_DEPTH])
    doubtful = hits[sure:NEIGHBOUR_RERANK_DEPTH]
    if len(doubtful) < 2:
        return hits
    ids = [content_id for content_id, _ in doubtful]
    scores = [score for _, score in doubtful]

    centroids = []
    for neighbours in gallery.index(head).search(gallery.vectors(head, ids), NEIGHBOURS_PER_HIT):
        centroids.append(gallery.vectors(head, [content_id for content_id, _ in neighbours]).mean(axis=0))
    support = unit(np.stack(centroids)) @ query_vector
    combined = NEIGHBOUR_WEIGHT * support + (1 - NEIGHBOUR_WEIGHT) * np.array(scores)
    reordered = [ids[position] for position in np.argsort(-combined, kind="stable")]
    return hits[:sure] + list(zip(reordered, scores, strict=True)) + hits[NEIGHBOUR_RERANK_DEPTH:]
