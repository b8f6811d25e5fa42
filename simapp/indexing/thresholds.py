"""Each level's threshold. It belongs to the encoder that it was measured on."""

from dataclasses import replace

from simapp.encoders.head import Head
from simapp.indexing.scores import SCALES, Scale
from simapp.indexing.services import IndexingServices
from simapp.models import Level


def calibration_key(level: Level, head: Head) -> str:
    """Give the name under which a calibration is stored: that of whatever makes the level's scores."""
    return level if level is Level.PIXEL else head.id


def score_scale(services: IndexingServices, level: Level, head: Head) -> Scale:
    """Give a level's scale for a picture as the query, with the calibrated threshold if there is one."""
    default = SCALES[level]
    calibration = services.catalog.learning.calibration(calibration_key(level, head))
    if level is Level.PIXEL:  # its bands say what was proved, which no threshold changes
        threshold = calibration["threshold"] if calibration else default.threshold
        return replace(default, threshold=threshold, lowest=min(threshold, default.lowest))
    if calibration:
        return default.measured_at(calibration["threshold"])
    tuned = services.registry.of_head(head)
    if tuned is None:
        return default
    version, _ = tuned
    return default if version.threshold == default.threshold else default.measured_at(version.threshold)
