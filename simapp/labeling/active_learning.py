"""Choose the pairs whose verdicts teach most."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import cycle

import numpy as np

from simapp.ann import Hits
from simapp.models import Origin

MIX = (Origin.BORDERLINE, Origin.BORDERLINE, Origin.HARD, Origin.BORDERLINE, Origin.RANDOM)
CLOSE_NEIGHBOURS = 10
Candidate = tuple[int, int, Origin]


def turning_point(scores: np.ndarray, confirmed: np.ndarray, threshold: float) -> float:
    """The score at which yes becomes as likely as no. It starts at the threshold and follows the verdicts."""
    width = (1 - threshold) / 8 + 1e-3
    candidates = np.linspace(0, 1, 201)
    leaning = (scores[:, None] - candidates) / width * np.where(confirmed, 1, -1)[:, None]
    surprise = np.logaddexp(0, -leaning).clip(max=4).sum(axis=0)  # capped, so that a slip of the finger counts little
    return float(candidates[np.argmin(surprise + 0.1 * ((candidates - threshold) / width) ** 2)])


def mixed_pairs(
    neighbours: Mapping[int, Hits],
    everyone: np.ndarray,
    turning: float,
    is_open: Callable[[int, int], bool],
    uses: Counter[int],
    rng: np.random.Generator,
) -> Iterator[Candidate]:
    """`uses` counts the verdicts on each picture. Of equally telling pairs, those with few come first."""
    pairs = [(a, b, score) for a, hits in neighbours.items() for b, score in hits]
    width = (1 - turning) / 8 + 1e-3
    close = {a: {b for b, _ in hits[:CLOSE_NEIGHBOURS]} for a, hits in neighbours.items()}

    def borderline(a: int, b: int, score: float) -> float:
        return abs(score - turning) / width + 0.05 * (uses[a] + uses[b])

    def hard(a: int, b: int, _: float) -> float:
        """Two pictures that score high and keep different company are often two look-alike items."""
        return len(close[a] & close.get(b, close[a])) + uses[a] + uses[b]

    def at_random() -> Iterator[tuple[int, int, float]]:
        """Even over the orders of magnitude of the rank: most random pairs would be plainly unrelated."""
        for a in rng.permutation(list(neighbours)).tolist():
            rank = int(len(everyone) ** rng.random()) - 1
            yield a, neighbours[a][rank][0] if rank < len(neighbours[a]) else int(rng.choice(everyone)), 0

    above = [pair for pair in pairs if pair[2] > turning and pair[1] in close[pair[0]]]
    sources = {
        Origin.BORDERLINE: iter(sorted(pairs, key=lambda pair: borderline(*pair))),
        Origin.HARD: iter(sorted(above, key=lambda pair: hard(*pair))),
        Origin.RANDOM: at_random(),
    }
    shown: set[int] = set()  # each picture once, as one verdict may settle the next pair with it
    misses = 0
    for origin in cycle(MIX):
        found = next(((a, b) for a, b, _ in sources[origin] if not {a, b} & shown and is_open(a, b)), None)
        misses = 0 if found else misses + 1
        if found:
            shown.update(found)
            yield *found, origin
        elif misses >= len(MIX):
            return
