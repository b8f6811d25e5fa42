"""Tell whether one video is another encoded again, by comparing frames from all along their length.

The answer is never more than `likely`: the frames in between and the sound are not compared.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from simapp.media.verified_file import VideoFile
from simapp.media.video import grey_pixels, open_video
from simapp.models import IDENTITY, UNRELATED, Proof, Relation, Side

SAMPLES = 16
# Another frame rate shows each moment a little earlier or later, so the frames this near to a sample are all tried.
MARGIN_SECONDS = 0.1
MAX_LENGTH_GAP_SECONDS = 0.5
MAX_ASPECT_GAP = 0.04
FRAME_SIDE = 64
# Frames are compared in square cells, so that one person who moves in a still scene tells two recordings apart.
CELLS_PER_SIDE = 16
MAX_CELL_DIFFERENCE = 0.3  # in standard deviations of the frame
MIN_CONTRAST = 25  # in grey levels; a flatter frame is not stretched further, as that would magnify its noise


def prove_videos(a: VideoFile, b: VideoFile) -> Proof:
    """How video b relates to video a. The one with more pixels counts as the source."""
    first, second = a.details, b.details
    aspect_gap = abs(first.width * second.height / (first.height * second.width) - 1)
    if abs(first.seconds - second.seconds) > MAX_LENGTH_GAP_SECONDS or aspect_gap > MAX_ASPECT_GAP:
        return UNRELATED
    times = ((np.arange(SAMPLES) + 0.5) / SAMPLES * min(first.seconds, second.seconds)).tolist()
    for frames_a, frames_b in zip(_samples(a, times), _samples(b, times), strict=True):
        if min(_difference(one, other) for one in frames_a for other in frames_b) > MAX_CELL_DIFFERENCE:
            return UNRELATED
    source: Side | None = None if first.pixels == second.pixels else "a" if first.pixels > second.pixels else "b"
    return Proof(Relation.LIKELY, transform=IDENTITY, source=source)


def _samples(file: VideoFile, times: list[float]) -> Iterator[list[np.ndarray]]:
    """The frames around each time, small and with brightness and contrast evened out. They are decoded on demand."""
    with open_video(file.path()) as video:
        for frames in video.frames_around(times, MARGIN_SECONDS):
            greys = [cv2.GaussianBlur(grey_pixels(frame, FRAME_SIDE).astype(np.float32), (0, 0), 1) for frame in frames]
            yield [(grey - grey.mean()) / max(float(grey.std()), MIN_CONTRAST) for grey in greys]


def _difference(a: np.ndarray, b: np.ndarray) -> float:
    """The mean difference of two frames in the cell where it is largest."""
    cells = cv2.resize(np.abs(a - b), (CELLS_PER_SIDE, CELLS_PER_SIDE), interpolation=cv2.INTER_AREA)
    return float(cells.max())
