"""How quickly and how well the latest searches were answered."""

from collections import defaultdict, deque
from dataclasses import dataclass

import numpy as np

KEPT, BARS = 1000, 20


@dataclass(frozen=True)
class Readings:
    searches: int
    milliseconds: dict[int, float]  # by percentile
    top_scores: list[int]  # how many best results fell into each twentieth from 0 to 1


class SearchStatistics:
    def __init__(self) -> None:
        self._latest: dict[str, deque[tuple[float, float]]] = defaultdict(lambda: deque(maxlen=KEPT))

    def note(self, kind: str, seconds: float, top_score: float | None) -> None:
        self._latest[kind].append((seconds, np.nan if top_score is None else top_score))

    def readings(self) -> dict[str, Readings]:
        found = {}
        for kind, latest in list(self._latest.items()):
            if latest:
                seconds, top = np.array(latest.copy()).T
                times = {share: round(1000 * float(np.percentile(seconds, share)), 1) for share in (50, 95, 99)}
                found[kind] = Readings(len(top), times, np.histogram(top.clip(0, 1), BARS, (0, 1))[0].tolist())
        return found
