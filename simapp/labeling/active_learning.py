"""Active learning: choose the pairs whose verdicts teach most, by uncertainty sampling and hard negatives."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import cycle

import numpy as np

from simapp.ann import Hits
from simapp.models import Origin

# The sources of pairs take turns in this order.
MIX = (Origin.BORDERLINE, Origin.BORDERLINE, Origin.HARD, Origin.BORDERLINE, Origin.RANDOM)
CLOSE_NEIGHBOURS = 10
BOUNDARIES_TRIED = 201
# One verdict's loss is capped, so that a slip of the finger counts little.
MAX_LOSS = 4
# How strongly the boundary is drawn to the threshold.
PRIOR_WEIGHT = 0.1
# What each earlier verdict on one of its pictures adds to a pair's distance from the boundary, in widths.
REUSE_PENALTY = 0.05

Candidate = tuple[int, int, Origin]
ScoredPair = tuple[int, int, float]


def decision_boundary(scores: np.ndarray, confirmed: np.ndarray, threshold: float) -> float:
    """The score at which yes becomes as likely as no. It starts at the threshold and follows the verdicts."""
    width = _uncertain_width(threshold)
    boundaries = np.linspace(0, 1, BOUNDARIES_TRIED)
    margins = (scores[:, None] - boundaries) / width * np.where(confirmed, 1, -1)[:, None]
    logistic_loss = np.logaddexp(0, -margins).clip(max=MAX_LOSS).sum(axis=0)
    prior_loss = PRIOR_WEIGHT * ((boundaries - threshold) / width) ** 2
    return float(boundaries[np.argmin(logistic_loss + prior_loss)])


def mixed_pairs(
    neighbours: Mapping[int, Hits],
    pictures: np.ndarray,
    boundary: float,
    is_open: Callable[[int, int], bool],
    verdict_counts: Counter[int],
    rng: np.random.Generator,
) -> Iterator[Candidate]:
    """Borderline, hard and random pairs in turn, from the `neighbours` of a sample of all `pictures`.

    Of equally telling pairs, those whose pictures have few verdicts come first.
    """
    sources = {
        Origin.BORDERLINE: iter(_borderline_pairs(neighbours, boundary, verdict_counts)),
        Origin.HARD: iter(_hard_pairs(neighbours, boundary, verdict_counts)),
        Origin.RANDOM: _random_pairs(neighbours, pictures, rng),
    }
    shown: set[int] = set()  # each picture once, as one verdict may settle the next pair with it
    misses = 0
    for origin in cycle(MIX):
        usable = ((a, b) for a, b, _ in sources[origin] if shown.isdisjoint((a, b)) and is_open(a, b))
        pair = next(usable, None)
        if pair:
            misses = 0
            shown.update(pair)
            yield *pair, origin
        else:
            misses += 1
            if misses >= len(MIX):
                return


def _uncertain_width(boundary: float) -> float:
    """The difference in score over which a verdict goes from a toss-up to fairly sure."""
    return (1 - boundary) / 8 + 1e-3


def _borderline_pairs(neighbours: Mapping[int, Hits], boundary: float, counts: Counter[int]) -> list[ScoredPair]:
    """All pairs, those nearest to the boundary first."""
    width = _uncertain_width(boundary)

    def distance(pair: ScoredPair) -> float:
        a, b, score = pair
        return abs(score - boundary) / width + REUSE_PENALTY * (counts[a] + counts[b])

    return sorted(((a, b, score) for a, hits in neighbours.items() for b, score in hits), key=distance)


def _hard_pairs(neighbours: Mapping[int, Hits], boundary: float, counts: Counter[int]) -> list[ScoredPair]:
    """Pairs that score high, those with the fewest neighbours in common first: these are often two look-alike items."""
    close = {a: {b for b, _ in hits[:CLOSE_NEIGHBOURS]} for a, hits in neighbours.items()}

    def ease(pair: ScoredPair) -> int:
        a, b, _ = pair
        shared_neighbours = close[a] & close.get(b, close[a])
        return len(shared_neighbours) + counts[a] + counts[b]

    pairs = ((a, b, score) for a, hits in neighbours.items() for b, score in hits[:CLOSE_NEIGHBOURS])
    return sorted((pair for pair in pairs if pair[2] > boundary), key=ease)


def _random_pairs(
    neighbours: Mapping[int, Hits], pictures: np.ndarray, rng: np.random.Generator
) -> Iterator[ScoredPair]:
    """Pairs whose rank is log-uniform, since most uniformly random pairs would be plainly unrelated."""
    for a in rng.permutation(list(neighbours)).tolist():
        rank = int(len(pictures) ** rng.random()) - 1
        b = neighbours[a][rank][0] if rank < len(neighbours[a]) else int(rng.choice(pictures))
        yield a, b, 0
