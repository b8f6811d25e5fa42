"""TIFF, whose tags are its metadata."""

from collections.abc import Iterator
from contextlib import suppress
from typing import cast

from PIL import Image
from PIL.ExifTags import Base
from PIL.TiffImagePlugin import TiffImageFile

from simapp.media.metadata import names
from simapp.media.metadata.exif import exif_facts
from simapp.media.metadata.facts import Fact
from simapp.media.metadata.ifd import TiffStructure, pixel_spans
from simapp.media.metadata.trailer import trailer_facts
from simapp.media.readers.damage import MissingData, check_packbits, inflates
from simapp.media.readers.jpeg import JpegSource
from simapp.media.readers.jpeg_layout import END_OF_IMAGE, START_OF_IMAGE
from simapp.media.readers.source import PillowSource, open_with_pillow
from simapp.media.reduction import Reduction

UNSPECIFIED_SAMPLE = 0
JPEG = 7
DEFLATE = (8, 32946)
PACKBITS = 32773
ZERO_RUN = bytes(64)


class TiffSource(PillowSource):
    """One page of a TIFF."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._tiff = cast(TiffImageFile, open_with_pillow(data, "TIFF"))
        super().__init__(self._tiff)
        if UNSPECIFIED_SAMPLE in self._tiff.tag_v2.get(Base.ExtraSamples, ()):
            self.unshown.add(names.LAYERS)  # a saved selection, or a scanner's infrared channel

    def load(self, reduction: Reduction) -> Image.Image:
        """Decode the page, after checking that none of its strips or tiles is zeroed."""
        self._check_strips()
        return super().load(reduction)

    def recorded_facts(self) -> Iterator[Fact]:
        """The facts in its tags, and in anything after the last byte that they refer to."""
        yield from exif_facts(self._data)
        with suppress(Exception):  # a broken directory has been given as unreadable metadata
            yield from trailer_facts(memoryview(self._data)[TiffStructure(self._data).end() :])

    def _check_strips(self) -> None:
        """Raise if a strip or tile was zeroed. libtiff takes the zeros for pixels, and only these codings can tell."""
        tags = self._tiff.tag_v2
        compression = tags.get(Base.Compression)
        if compression not in (JPEG, PACKBITS, *DEFLATE):
            return
        for span in pixel_spans(tags):
            if self._data.find(ZERO_RUN, span.start, span.stop) < 0:
                continue
            strip = self._data[span]
            if compression == PACKBITS:
                check_packbits(strip, self.size[0])
            elif compression == JPEG:
                tables = tags.get(Base.JPEGTables, START_OF_IMAGE).removesuffix(END_OF_IMAGE)
                JpegSource(tables + strip.removeprefix(START_OF_IMAGE)).load(Reduction())
            elif not inflates([strip]):
                raise MissingData
