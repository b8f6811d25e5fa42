"""Latency and top scores of the latest searches."""

from collections import defaultdict, deque
from dataclasses import dataclass

import numpy as np

MAX_SEARCHES_PER_KIND = 1000
PERCENTILES = (50, 95, 99)
HISTOGRAM_BINS = 20


@dataclass(frozen=True)
class Readings:
    """A summary of the latest searches of one kind."""

    searches: int
    milliseconds: dict[int, float]  # by percentile
    top_scores: list[int]  # how many best results fell into each twentieth from 0 to 1


class SearchStatistics:
    """Keeps the duration and the top score of the latest searches, in memory only."""

    def __init__(self) -> None:
        self._latest: dict[str, deque[tuple[float, float]]] = defaultdict(lambda: deque(maxlen=MAX_SEARCHES_PER_KIND))

    def record(self, kind: str, seconds: float, top_score: float | None) -> None:
        """Count one search. Its top score is None if it found nothing."""
        self._latest[kind].append((seconds, np.nan if top_score is None else top_score))

    def readings(self) -> dict[str, Readings]:
        """Summarise the latest searches of each kind."""
        # Other threads may record meanwhile, so this works on copies.
        return {kind: _summarise(latest.copy()) for kind, latest in list(self._latest.items()) if latest}


def _summarise(searches: deque[tuple[float, float]]) -> Readings:
    seconds, top_scores = np.array(searches).T
    milliseconds = {
        percentile: round(1000 * float(np.percentile(seconds, percentile)), 1) for percentile in PERCENTILES
    }
    counts, _ = np.histogram(top_scores.clip(0, 1), HISTOGRAM_BINS, (0, 1))
    return Readings(len(searches), milliseconds, counts.tolist())
