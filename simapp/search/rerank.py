"""Re-rank the best hits of an instance search: by geometric verification, and by the hits' own neighbours."""

from collections.abc import Mapping

import numpy as np

from simapp.ann import Hits
from simapp.encoders.head import Head, unit
from simapp.indexing.gallery import Gallery

GEOMETRIC_RERANK_DEPTH = 20
# Unrelated pictures have up to this many keypoint inliers. This many more earn half of the whole bonus.
CHANCE_INLIERS = 5
HALFWAY_INLIERS = 15
UNTUNED_GEOMETRY_WEIGHT = 0.8
# Geometry also matches a shared background, so it gets less say once the head has learnt to ignore backgrounds.
TUNED_GEOMETRY_WEIGHT = 0.25

NEIGHBOUR_RERANK_DEPTH = 10
NEIGHBOURS_PER_HIT = 12
NEIGHBOUR_WEIGHT = 0.7
# A hit with this score keeps its place.
SURE_SCORE = 0.9


def geometric_score(cosine: float, inliers: int, is_tuned: bool) -> float:
    """Raise a score for keypoints that agree on one viewpoint. They close part of the gap to a perfect score."""
    weight = TUNED_GEOMETRY_WEIGHT if is_tuned else UNTUNED_GEOMETRY_WEIGHT
    evidence = max(0, inliers - CHANCE_INLIERS)
    return cosine + (1 - cosine) * weight * evidence / (evidence + HALFWAY_INLIERS)


def geometric_rerank(hits: Hits, inliers: Mapping[int, int], is_tuned: bool) -> Hits:
    """Score and sort the best hits anew, given the number of keypoint inliers that each has with the query."""
    rescored = [
        (content_id, geometric_score(cosine, inliers[content_id], is_tuned))
        for content_id, cosine in hits[:GEOMETRIC_RERANK_DEPTH]
    ]
    return sorted(rescored, key=lambda hit: -hit[1]) + hits[GEOMETRIC_RERANK_DEPTH:]


def neighbour_rerank(hits: Hits, query_vector: np.ndarray, gallery: Gallery, head: Head) -> Hits:
    """Reorder the best hits by how well their own neighbours match the query. The scores stay with the places.

    A look-alike shot from the same spot can beat the right item, but the pictures around it do not.
    """
    sure = sum(score >= SURE_SCORE for _, score in hits[:NEIGHBOUR_RERANK_DEPTH])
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
