"""The merged picture of a Photoshop file. Pillow reads no deep or large one, and takes a saved selection for alpha."""

import struct
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from PIL import Image

from simapp import formats
from simapp.errors import Unreadable
from simapp.media import colour, spaces
from simapp.media.metadata import names, photoshop
from simapp.media.metadata.exif import exif_facts
from simapp.media.metadata.facts import Fact
from simapp.media.metadata.trailer import trailer_facts
from simapp.media.readers.damage import check_packbits
from simapp.media.readers.source import ImageSource, metadata_carrier
from simapp.media.reduction import Reduction, strip_rows

HEADER = struct.Struct(">4sH6xHIIHH")
# A duotone or multichannel file is shown by its first channel.
MODES = {0: "L", 1: "L", 2: "P", 3: "RGB", 4: "CMYK", 7: "L", 8: "L", 9: "LAB"}
UNCOMPRESSED = 0
RUN_LENGTH = 1
# The keys of the blocks in which a 16-bit or 32-bit file keeps its layers, and marks its transparency.
DEEP_LAYERS = (b"8BIMLr16", b"8BIMLr32", b"8B64Lr")
DEEP_TRANSPARENCY = (b"8BIMMt16", b"8BIMMt32", b"8B64Mt")


class PsdSource(ImageSource):
    """A PSD or PSB file."""

    def __init__(self, data: bytes) -> None:
        if len(data) < HEADER.size:
            raise EOFError("truncated")
        _, version, self._channels, height, width, self._bits, mode = HEADER.unpack_from(data)
        super().__init__(formats.PSD, (width, height), max(8, self._bits))
        if version not in (1, 2) or mode not in MODES or self._bits not in (1, 8, 16, 32):
            raise ValueError("its header makes no sense")
        self._data = data
        self._position = HEADER.size
        self._mode = MODES[mode]
        self._count_bytes = 2 * version  # a PSB's counts and lengths are twice as wide
        self._resource_section = memoryview(b"")

    def prepare(self, reduction: Reduction) -> int:
        """Give the memory that the decode takes. It always goes strip by strip."""
        return reduction.pixels_held_for_strips(self.size)

    def load(self, reduction: Reduction) -> Image.Image:
        """Decode the merged picture, which follows the palette, the image resources and the layers."""
        palette = self._section(4)
        self._resource_section = self._section(4)
        resources = {}
        with suppress(ValueError):  # the picture does not depend on them
            for number, body in photoshop.resources(self._resource_section):
                resources[number] = bytes(body)
        if resources.get(photoshop.VERSION_INFO, b"")[4:5] == b"\0":
            raise Unreadable("it holds layers but no merged picture; save it with Maximize Compatibility")
        is_converted_here = self._mode == "LAB" or self._bits == 32
        self.metadata_image = metadata_carrier(
            self._mode,
            exif=resources.get(photoshop.EXIF),
            icc_profile=None if is_converted_here else resources.get(photoshop.ICC_PROFILE),
        )

        colours = Image.getmodebands(self._mode)
        transparent = self._read_layers() and self._channels > colours and self._mode in ("L", "RGB")
        channels = range(colours + 1 if transparent else colours)
        compression = int.from_bytes(self._take(2))
        starts = self._row_starts(compression)
        strips = (
            self._merged([self._plane(starts, compression, channel, top, bottom) for channel in channels], palette)
            for top, bottom in strip_rows(self.size)
        )
        return reduction.apply_to_strips(strips, self.size)

    def recorded_facts(self) -> Iterator[Fact]:
        """The facts in its image resources, and in anything after its pixels."""
        yield from photoshop.resource_facts(self._resource_section)
        yield from exif_facts(self.metadata_image.info.get("exif", b""))
        yield from trailer_facts(memoryview(self._data)[self._position :])

    @property
    def orientation(self) -> int:
        """No rotation: Photoshop stores the picture as it shows it, whatever the camera's tag says."""
        return 1

    def _take(self, count: int) -> memoryview:
        self._position += count
        if self._position > len(self._data):
            raise EOFError("truncated")
        return memoryview(self._data)[self._position - count : self._position]

    def _section(self, length_bytes: int) -> memoryview:
        return self._take(int.from_bytes(self._take(length_bytes)))

    def _read_layers(self) -> bool:
        """Pass over the layers. Tell whether the channel after the colours is the merged picture's transparency."""
        length_bytes = 2 * self._count_bytes
        start = self._position
        section = self._section(length_bytes)
        has_list = any(section[:length_bytes])
        count = int.from_bytes(section[length_bytes : length_bytes + 2], signed=True) if has_list else 0

        def has(keys: tuple[bytes, ...]) -> bool:
            return self._bits > 8 and any(self._data.find(key, start, self._position) >= 0 for key in keys)

        if count or has(DEEP_LAYERS):
            self.unshown.add(names.LAYERS)
        return count < 0 or has(DEEP_TRANSPARENCY)

    def _row_starts(self, compression: int) -> np.ndarray:
        """Where each row of each channel begins in the file, and where the last one ends."""
        rows = self._channels * self.size[1]
        if compression == UNCOMPRESSED:
            start = self._position
            self._take(rows * self._row_bytes())
            return start + np.arange(rows + 1) * self._row_bytes()
        if compression != RUN_LENGTH:
            raise Unreadable("its merged picture is compressed in a way that is not supported")
        lengths = np.frombuffer(self._take(rows * self._count_bytes), f">u{self._count_bytes}")
        start = self._position
        self._take(int(lengths.sum(dtype=np.int64)))
        return start + np.concatenate([[0], lengths.cumsum(dtype=np.int64)])

    def _row_bytes(self) -> int:
        return (self.size[0] * self._bits + 7) // 8

    def _plane(self, starts: np.ndarray, compression: int, channel: int, top: int, bottom: int) -> np.ndarray:
        first, last = (starts[channel * self.size[1] + row] for row in (top, bottom))
        if compression == RUN_LENGTH:
            check_packbits(self._data[first:last], self.size[0])
        codec = "packbits" if compression == RUN_LENGTH else "raw"
        rows = np.asarray(Image.frombytes("L", (self._row_bytes(), bottom - top), self._data[first:last], codec, "L"))
        if self._bits == 1:
            return (1 - np.unpackbits(rows, axis=1, count=self.size[0])) * 255
        if self._bits == 32:
            return spaces.srgb_codes(np.nan_to_num(rows.view(">f4")))
        return rows[:, :: self._bits // 8]

    def _merged(self, planes: list[np.ndarray], palette: memoryview) -> Image.Image:
        mode = self._mode
        if mode == "CMYK":  # stored as the absence of ink
            planes = [255 - plane for plane in planes]
        elif len(planes) > Image.getmodebands(mode):  # stored as it looks on white
            mode = f"{mode}A"
            opacity = np.maximum(planes[-1], 1) / np.float32(255)
            unblended = [(255 - (255 - plane) / opacity).clip(0, 255).round() for plane in planes[:-1]]
            planes = [plane.astype(np.uint8) for plane in (*unblended, planes[-1])]
        bands = [Image.fromarray(plane) for plane in planes]
        if mode == "P":
            bands[0].putpalette(np.frombuffer(palette, np.uint8).reshape(3, -1).T.tobytes())
        return colour.to_eight_bits(Image.merge(mode, bands) if len(bands) > 1 else bands[0])
