"""Each level's threshold. It belongs to the encoder that it was measured on."""

from dataclasses import replace

from simapp.catalog import Catalog
from simapp.encoders.head import Head
from simapp.indexing.model_registry import ModelRegistry
from simapp.indexing.scores import SCALES, Scale
from simapp.models import Level


def scorer_of(level: Level, head: Head) -> str:
    return level if level is Level.PIXEL else head.id


class Thresholds:
    def __init__(self, catalog: Catalog, versions: ModelRegistry) -> None:
        self._learning = catalog.learning
        self._versions = versions

    def default(self, level: Level, head: Head) -> float:
        tuned = self._versions.of_head(head) if level is Level.INSTANCE else None
        return tuned[0].threshold if tuned else SCALES[level].threshold

    def scale(self, level: Level, head: Head) -> Scale:
        calibration = self._learning.calibration(scorer_of(level, head))
        threshold = calibration["threshold"] if calibration else self.default(level, head)
        if level is Level.PIXEL:  # its bands say what was proved, which no threshold changes
            return replace(SCALES[level], threshold=threshold, lowest=min(threshold, SCALES[level].lowest))
        return SCALES[level].measured_at(threshold) if calibration or head.tuning else SCALES[level]
