"""Re-rank the best hits of an instance search by geometric verification."""

from collections.abc import Mapping

from simapp.ann import Hits

RERANK_DEPTH = 20
GEOMETRY_WEIGHT = 0.8


def geometric_score(cosine: float, evidence: float) -> float:
    """Raise a score for keypoints that agree on one viewpoint. They close part of the gap to a perfect score."""
    return cosine + (1 - cosine) * GEOMETRY_WEIGHT * evidence


def geometric_rerank(hits: Hits, evidence: Mapping[int, float]) -> Hits:
    """Score and sort the best hits anew, given what the keypoints of each say about the query."""
    best = [(content_id, geometric_score(cosine, evidence[content_id])) for content_id, cosine in hits[:RERANK_DEPTH]]
    return sorted(best, key=lambda hit: -hit[1]) + hits[RERANK_DEPTH:]
