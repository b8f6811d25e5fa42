"""Keep many shots of one subject from filling the top of the results."""

import numpy as np

from simapp.ann import Hits
from simapp.indexing.scores import Scale

MMR_CANDIDATES = 400
# At full variety, a repeat falls behind every picture that is not one.
STRENGTH = 1.5


def mmr(hits: Hits, vectors: np.ndarray, variety: float, scale: Scale) -> Hits:
    """Maximal marginal relevance over the hits that have `vectors`. `scale` says from where two pictures repeat."""
    scores = np.array([score for _, score in hits[: len(vectors)]])
    relevance = (scores - scores.min()) / max(np.ptp(scores), 1e-6)
    repeating = ((vectors @ vectors.T - scale.threshold) / (scale.bands[0][0] - scale.threshold)).clip(0, 1)
    penalty, order = np.zeros(len(scores)), []
    for _ in scores:
        order.append(int(np.argmax(relevance - STRENGTH * variety * penalty)))
        # A third shot of one subject costs more than the second did, so that subjects take turns.
        penalty = np.maximum(penalty, repeating[order[-1]]) + 0.1 * repeating[order[-1]] ** 2
        relevance[order[-1]] = -np.inf
    return [hits[each] for each in order] + hits[len(vectors) :]
