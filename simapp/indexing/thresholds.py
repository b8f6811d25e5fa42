"""Each level's threshold. It belongs to the encoder that it was measured on."""

from dataclasses import replace

from simapp.encoders.head import Head
from simapp.indexing.scores import SCALES, Scale
from simapp.indexing.services import IndexingServices
from simapp.models import Level


def scorer_of(level: Level, head: Head) -> str:
    return level if level is Level.PIXEL else head.id


def default_threshold(services: IndexingServices, level: Level, head: Head) -> float:
    tuned = services.registry.of_head(head) if level is Level.INSTANCE else None
    return tuned[0].threshold if tuned else SCALES[level].threshold


def score_scale(services: IndexingServices, level: Level, head: Head) -> Scale:
    calibration = services.catalog.learning.calibration(scorer_of(level, head))
    threshold = calibration["threshold"] if calibration else default_threshold(services, level, head)
    if level is Level.PIXEL:  # its bands say what was proved, which no threshold changes
        return replace(SCALES[level], threshold=threshold, lowest=min(threshold, SCALES[level].lowest))
    return SCALES[level].measured_at(threshold) if calibration or head.tuning else SCALES[level]
