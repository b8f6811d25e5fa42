"""Camera RAW: the preview that the camera put in it, or else LibRaw's development of the sensor's data."""

import io
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

import rawpy
from PIL import Image

from simapp import formats
from simapp.errors import Unreadable
from simapp.media.limits import check_size
from simapp.media.metadata.exif import exif_facts
from simapp.media.metadata.facts import Fact
from simapp.media.metadata.tags import Tags, tags_of
from simapp.media.readers import raw_layout
from simapp.media.readers.jpeg import JpegSource
from simapp.media.readers.source import SIDEWAYS_ORIENTATIONS, ImageSource, PillowSource
from simapp.media.reduction import Reduction

ORIENTATION_OF_FLIP = {1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}
# A preview below both of these is a mere thumbnail, often with black bars.
MIN_PREVIEW_SIDE = 512
MIN_PREVIEW_SHARE = 0.25
SRGB_GAMMA = (2.4, 12.92)  # the power, and the slope near black
# Copies of the picture that LibRaw holds, by whether it develops at half size.
COPIES_HELD = {True: 2, False: 5}


class RawSource(ImageSource):
    """A camera's RAW file. Its size is the sensor's, even where the embedded preview is shown for it."""

    def __init__(self, data: bytes) -> None:
        check_size(raw_layout.largest_size(data))
        self._data = data
        self._raw = rawpy.RawPy()
        try:
            self._raw.open_buffer(io.BytesIO(data))
        except rawpy.LibRawError as error:
            raise Unreadable("a RAW file that is damaged, or from a camera that is not supported") from error
        sizes = self._raw.sizes
        check_size((sizes.raw_width, sizes.raw_height))
        super().__init__(formats.RAW, (sizes.width, sizes.height), raw_layout.sensor_depth(data))
        self._orientation = ORIENTATION_OF_FLIP.get(sizes.flip, 1)
        self._preview: ImageSource | None = None

    def prepare(self, reduction: Reduction) -> int:
        """Choose the embedded preview if it is large enough, and give the memory that the decode takes."""
        self._preview = self._embedded_preview()
        if self._preview and max(self._preview.size) >= min(MIN_PREVIEW_SIDE, MIN_PREVIEW_SHARE * max(self.size)):
            return self._preview.prepare(reduction)
        self._preview = None
        return self.size[0] * self.size[1] * COPIES_HELD[self._half_will_do(reduction)]

    def load(self, reduction: Reduction) -> Image.Image:
        """Decode the preview, or develop the sensor's data if there is none that can be read."""
        with self._raw:
            # The preview comes first in a file and outlives a cut. Some cameras misstate lengths, so LibRaw decides.
            if raw_layout.seems_cut_short(self._data):
                try:
                    self._raw.unpack()
                except rawpy.LibRawError as error:
                    raise EOFError("truncated") from error
            if self._preview:
                with suppress(OSError, EOFError):
                    return self._load_preview(self._preview, reduction)
            return reduction.apply(self._developed(reduction))

    @cached_property
    def tags(self) -> Tags:
        """The EXIF tags of the preview, with those of the RAW file over them."""
        return tags_of(self.metadata_image) | raw_layout.camera_tags(self._data)

    @property
    def orientation(self) -> int:
        """The orientation that LibRaw reports, unless the preview was stored upright."""
        return self._orientation

    def recorded_facts(self) -> Iterator[Fact]:
        """The facts in the preview, and in the file's own EXIF."""
        if self._preview:
            yield from self._preview.recorded_facts()
        for block in raw_layout.exif_blocks(self._data):
            yield from exif_facts(block)

    def _embedded_preview(self) -> ImageSource | None:
        with suppress(rawpy.LibRawError, NotImplementedError, OSError, EOFError):
            preview = self._raw.extract_thumb().data
            if isinstance(preview, bytes):
                return JpegSource(preview)
            return PillowSource(Image.fromarray(preview if preview.shape[2] == 3 else preview[..., 0]))
        return None

    def _load_preview(self, preview: ImageSource, reduction: Reduction) -> Image.Image:
        image = preview.load(reduction)
        self.metadata_image = preview.metadata_image
        is_turned_from_sensor = (image.width - image.height) * (self.size[0] - self.size[1]) < 0
        if self._orientation in SIDEWAYS_ORIENTATIONS and is_turned_from_sensor:  # it was stored upright
            self.size = self.size[::-1]
            self._orientation = 1
        return image

    def _half_will_do(self, reduction: Reduction) -> bool:
        return 2 * reduction.smallest_size(self.size)[0] <= self.size[0]

    def _developed(self, reduction: Reduction) -> Image.Image:
        try:
            pixels = self._raw.postprocess(
                use_camera_wb=True, half_size=self._half_will_do(reduction), user_flip=0, gamma=SRGB_GAMMA
            )
        except rawpy.LibRawError as error:
            raise Unreadable("a RAW file with no usable preview, whose sensor data cannot be read") from error
        return Image.fromarray(pixels if pixels.shape[2] == 3 else pixels[..., 0])
