"""Diversify results by maximal marginal relevance, so that many shots of one subject do not fill the top."""

import numpy as np

from simapp.ann import Hits, Subset
from simapp.encoders.head import Head
from simapp.indexing.scores import Scale
from simapp.indexing.services import IndexingServices
from simapp.indexing.thresholds import score_scale
from simapp.models import Level

MMR_CANDIDATES = 400
# At full variety, a repeat falls behind every picture that is not one.
REPEAT_PENALTY = 1.5
# A third shot of one subject costs more than the second did, so that subjects take turns.
FURTHER_REPEAT_PENALTY = 0.1
MIN_SCORE_RANGE = 1e-6


def diversify(services: IndexingServices, hits: Hits, variety: float, level: Level, head: Head) -> Hits:
    """Reorder the best hits so that subjects take turns. Those that have no vector yet come after them."""
    embedded = Subset(services.indexes.members(head))
    best = hits[:MMR_CANDIDATES]
    with_vector = [hit for hit in best if hit[0] in embedded]
    if not with_vector:
        return hits
    without_vector = [hit for hit in best if hit[0] not in embedded]
    vectors = services.indexes.vectors(head, [content_id for content_id, _ in with_vector])
    varied = mmr(with_vector, vectors, variety, score_scale(services, level, head))
    return varied + without_vector + hits[MMR_CANDIDATES:]


def mmr(hits: Hits, vectors: np.ndarray, variety: float, scale: Scale) -> Hits:
    """Order hits by maximal marginal relevance. `vectors` has a row for each.

    Two pictures begin to count as repeats at the scale's threshold, and count fully from its strongest band on.
    """
    scores = np.array([score for _, score in hits])
    relevance = (scores - scores.min()) / max(np.ptp(scores), MIN_SCORE_RANGE)
    full_repeat, _ = scale.bands[0]
    redundancy = ((vectors @ vectors.T - scale.threshold) / (full_repeat - scale.threshold)).clip(0, 1)
    penalty = np.zeros(len(hits))
    ordered = []
    for _ in hits:
        chosen = int(np.argmax(relevance - REPEAT_PENALTY * variety * penalty))
        ordered.append(hits[chosen])
        penalty = np.maximum(penalty, redundancy[chosen]) + FURTHER_REPEAT_PENALTY * redundancy[chosen] ** 2
        relevance[chosen] = -np.inf
    return ordered
