"""JPEG, and the files that append further pictures to one: MPO and Ultra HDR."""

from typing import cast

from PIL import Image, JpegImagePlugin

from simapp.imaging import metadata
from simapp.imaging.readers.source import JpegRecipe, PillowSource, open_with_pillow
from simapp.imaging.reduction import Reduction

START_OF_SCAN, END_OF_IMAGE = b"\xff\xda", b"\xff\xd9"
VIDEO = b"ftyp"  # a motion photo's clip follows the picture


class JpegSource(PillowSource):
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._jpeg = cast(JpegImagePlugin.JpegImageFile, open_with_pillow(data, "JPEG"))
        super().__init__(self._jpeg)
        # Pillow takes a file with a gain map for a plain JPEG.
        if self._jpeg.format == "MPO" or ("mp" in self._jpeg.info and b"hdrgm:" in self._jpeg.info.get("xmp", b"")):
            self.unshown.add(metadata.FURTHER_PICTURES)
        if self._jpeg.mode != "CMYK":
            self.recipe = JpegRecipe(self._jpeg.quantization, max(0, JpegImagePlugin.get_sampling(self._jpeg)))

    def prepare(self, reduction: Reduction) -> int:
        drafted = super().prepare(reduction)
        # A progressive file's coefficients are all held, however small the picture that is asked for.
        return drafted + self.size[0] * self.size[1] * bool(self._jpeg.info.get("progressive"))

    def load(self, reduction: Reduction) -> Image.Image:
        if self._jpeg.format == "JPEG" and _ends_in_filler(self._data):
            raise EOFError("truncated")
        return super().load(reduction)

    def further_pictures(self) -> bytes:
        if not self.unshown:
            return b""
        # The EXIF thumbnail is a JPEG too. It comes before the index of the pictures.
        first_scan = self._data.find(START_OF_SCAN, self._data.find(b"MPF\0"))
        return self._data[self._data.find(END_OF_IMAGE, first_scan) + len(END_OF_IMAGE) :]


def _ends_in_filler(jpeg: bytes) -> bool:
    """A failed download or recovery leaves zeros where the rest should be, and they decode without complaint."""
    return jpeg.endswith(bytes(256)) and jpeg.rfind(END_OF_IMAGE) < jpeg.rfind(START_OF_SCAN) and VIDEO not in jpeg
