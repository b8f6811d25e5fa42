"""One side of a proof. Each view of the picture is made when a step first needs it."""

import io
from collections.abc import Callable

import cv2
import numpy as np
from PIL import Image

from simapp.matching import keypoints
from simapp.matching.encoding import Encoded
from simapp.media.decode import decode_pixels
from simapp.models import ImageInfo

# Proofs run side by side on a pool of threads already.
cv2.setNumThreads(1)

OUTLINE_SIDE = 48
GLANCE_AREA = 160 * 120
WORKING_SIDE = 768
# Print is small, so documents and screenshots are looked at more closely.
GRAPHIC_WORKING_SIDE = 1600
GRAPHIC_BACKGROUND = 0.45


class MatchImage:
    def __init__(self, details: ImageInfo, thumbnail: bytes, read: Callable[[], bytes]) -> None:
        self.details = details
        self._read = read
        self._thumbnail = thumbnail
        grey = self._grey()
        self.small = _scaled(grey, min(1, (GLANCE_AREA / grey.size) ** 0.5))
        self._keypoints: keypoints.Keypoints | None = None
        self._graphic: bool | None = None
        self._working: np.ndarray | None = None

        tiny = cv2.resize(grey.astype(np.float32), (OUTLINE_SIDE,) * 2, interpolation=cv2.INTER_AREA)
        shapes = cv2.GaussianBlur(tiny, (0, 0), 0.7) - cv2.GaussianBlur(tiny, (0, 0), 3)
        self.featureless = bool(np.ptp(grey) < 6)
        # The root keeps one bright watermark from outweighing the rest.
        shapes = np.sign(shapes) * np.sqrt(np.abs(shapes))
        self.outline = shapes / max(float(np.linalg.norm(shapes)), 1e-6)

    @property
    def keypoints(self) -> keypoints.Keypoints:
        if self._keypoints is None:
            self._keypoints = keypoints.detect(self._grey())
        return self._keypoints

    @property
    def graphic(self) -> bool:
        if self._graphic is None:
            self._graphic = is_graphic(self._grey())
        return self._graphic

    @property
    def working(self) -> np.ndarray:
        """RGB at the size at which regions are compared."""
        pixels = self._working
        if pixels is None:
            side = GRAPHIC_WORKING_SIDE if self.graphic else WORKING_SIDE
            pixels = np.asarray(decode_pixels(self._read(), side))
            scale = side / max(pixels.shape)
            pixels = self._working = _scaled(pixels, scale) if scale < 0.7 else pixels
        return pixels

    def full(self) -> Encoded:
        """The file, read and decoded anew at full resolution."""
        return Encoded(self._read())

    def release(self) -> None:
        """Let go of the large view. It is decoded again when needed."""
        self._working = None

    def _grey(self) -> np.ndarray:
        return np.asarray(Image.open(io.BytesIO(self._thumbnail)).convert("L"))


def _scaled(pixels: np.ndarray, scale: float) -> np.ndarray:
    size = max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale))
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def is_graphic(grey: np.ndarray, within: np.ndarray | None = None) -> bool:
    """Documents, screenshots and drawings are mostly a few flat tones."""
    flat = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) <= 4
    area = grey.size if within is None else int(within.sum())
    counts = np.bincount(grey[flat if within is None else flat & within], minlength=256)
    background = 0
    for _ in range(3):
        tone = int(counts.argmax())
        near = slice(max(0, tone - 1), tone + 2)
        background += counts[near].sum()
        counts[near] = 0
    return bool(background > GRAPHIC_BACKGROUND * area)
