"""One picture of a pair, in the views that the steps of a proof need. Each view is made when it is first asked for."""

from collections.abc import Callable
from functools import cached_property, lru_cache

import cv2
import numpy as np

from simapp.matching import documents, keypoints
from simapp.matching.resave.decoded_file import DecodedFile
from simapp.media.arrays import rescale, shrink_to_area, to_grey
from simapp.media.decode import decode_pixels
from simapp.media.filters import band
from simapp.media.fingerprint import open_thumbnail
from simapp.media.verified_file import VideoFile
from simapp.models import ImageInfo

OUTLINE_SIZE = (48, 48)
SWATCH_SIZE = (12, 12)
SMALL_AREA = 160 * 120
WORKING_SIDE = 768
# Print is small, so documents and screenshots are looked at more closely.
GRAPHIC_WORKING_SIDE = 1600
# A picture that is only a little larger than the working size is used as it is.
MAX_WORKING_SCALE = 0.7
# In grey levels, between the darkest and the brightest pixel.
MIN_TONAL_RANGE = 6
MAX_DECODED_THUMBNAILS = 24
# The memory that the thumbnail and its views take.
VIEW_BYTES = 150_000
SMALL_VIEWS = ("small", "swatches", "outline", "is_featureless", "is_graphic", "writing_share", "_keypoints")


class MatchImage:
    """A picture that is ready to be matched. `read` gives its file's bytes, and must be picklable for a worker.

    For a video it is the poster frame, and `video` leads to the other frames.
    """

    def __init__(
        self,
        sha256: str,
        details: ImageInfo,
        thumbnail: bytes,
        read: Callable[[], bytes],
        video: VideoFile | None = None,
    ) -> None:
        self.sha256 = sha256
        self.details = details
        self.thumbnail = thumbnail
        self.read = read
        self.video = video
        self._working: dict[bool, np.ndarray] = {}
        self._file: DecodedFile | None = None

    def __reduce__(self) -> tuple[object, ...]:
        """Send a worker the small views, and none of the decoded pixels."""
        return MatchImage, (self.sha256, self.details, self.thumbnail, self.read, self.video), self.small_views()

    def small_views(self) -> dict[str, object]:
        """The views of the thumbnail that have been made so far, by name."""
        return {name: vars(self)[name] for name in SMALL_VIEWS if name in vars(self)}

    def adopt(self, small_views: dict[str, object]) -> None:
        """Take over the small views that another process has made of this picture."""
        vars(self).update(small_views)

    @property
    def nbytes(self) -> int:
        """About how much memory its views take now."""
        decoded = self._file.nbytes if self._file else 0
        return VIEW_BYTES + decoded + sum(pixels.nbytes for pixels in self._working.values())

    def thumbnail_pixels(self) -> np.ndarray:
        """The thumbnail in RGB."""
        return _decode_thumbnail(self.thumbnail)

    @cached_property
    def small(self) -> np.ndarray:
        """A small grey view, on which most wrong alignments can be rejected."""
        return shrink_to_area(self._grey(), SMALL_AREA)

    @cached_property
    def swatches(self) -> np.ndarray:
        """The mean colours of a coarse grid of cells."""
        return cv2.resize(self.thumbnail_pixels(), SWATCH_SIZE, interpolation=cv2.INTER_AREA)

    @cached_property
    def outline(self) -> np.ndarray:
        """The picture's main shapes as a unit vector, whatever its tones and its aspect ratio."""
        tiny = cv2.resize(self._grey().astype(np.float32), OUTLINE_SIZE, interpolation=cv2.INTER_AREA)
        shapes = band(tiny, 0.7, 3)
        # The root keeps one bright watermark from outweighing the rest.
        shapes = np.sign(shapes) * np.sqrt(np.abs(shapes))
        return shapes / max(float(np.linalg.norm(shapes)), 1e-6)

    @cached_property
    def is_featureless(self) -> bool:
        """Whether it has one tone throughout."""
        return bool(np.ptp(self.small) < MIN_TONAL_RANGE and np.ptp(self._grey()) < MIN_TONAL_RANGE)

    @cached_property
    def is_graphic(self) -> bool:
        """Whether it is mostly a few flat tones, as a document, a screenshot or a drawing is."""
        return documents.is_graphic(self._grey())

    @cached_property
    def writing_share(self) -> float:
        """How much of it is writing on a plain ground, from 0 to 1."""
        return documents.writing_share(self._grey())

    @property
    def keypoints(self) -> keypoints.Keypoints:
        """Its SIFT keypoints."""
        # Before Python 3.12, `cached_property` would let only one thread at a time find any picture's keypoints.
        if "_keypoints" not in vars(self):
            self._keypoints = keypoints.detect(self._grey())
        return self._keypoints

    @property
    def file(self) -> DecodedFile:
        """The file at full resolution."""
        if self._file is None:
            self._file = DecodedFile(self.read(), self.details)
        return self._file

    def working(self, from_full_decode: bool = False) -> np.ndarray:
        """The picture in sRGB, at the size at which regions are compared.

        A reduced decode gives it, unless the caller is going to need the full one anyway.
        """
        side = GRAPHIC_WORKING_SIDE if self.is_graphic else WORKING_SIDE
        from_full_decode |= max(self.details.width, self.details.height) < 2 * side
        if from_full_decode not in self._working:
            if from_full_decode:
                stored = self.file.picture
                pixels = stored.space.to_srgb(_shrink_to_working_size(stored.pixels, side))
            else:
                pixels = _shrink_to_working_size(np.asarray(decode_pixels(self.file.data, side)), side)
            self._working[from_full_decode] = pixels
        return self._working[from_full_decode]

    def _grey(self) -> np.ndarray:
        return to_grey(self.thumbnail_pixels())


@lru_cache(MAX_DECODED_THUMBNAILS)
def _decode_thumbnail(thumbnail: bytes) -> np.ndarray:
    """A match image does not keep these pixels itself, so that thousands of them fit in memory."""
    return np.asarray(open_thumbnail(thumbnail).convert("RGB"))


def _shrink_to_working_size(pixels: np.ndarray, side: int) -> np.ndarray:
    scale = side / max(pixels.shape)
    return rescale(pixels, scale) if scale < MAX_WORKING_SCALE else pixels
