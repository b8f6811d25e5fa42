"""Cut the same small tiles out of two pictures, so that a test costs the same at any resolution."""

import io
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from simapp.media.decode import UPRIGHT
from simapp.media.readers.source import JpegSettings

TILE = 32
MAX_TILES = 192
BLOCK = 8
# With colour at half size, JPEG's grid repeats every 16 pixels.
MACROBLOCK = 16
LUMA_WEIGHTS = np.array([0.299, 0.587, 0.114], np.float32)
# The EXIF orientations whose stored top left corner is shown at the right, or at the bottom.
ORIGIN_AT_RIGHT = (2, 3, 6, 7)
ORIGIN_AT_BOTTOM = (3, 4, 7, 8)

_COSINES = np.cos(np.pi * np.arange(BLOCK)[:, None] * (np.arange(BLOCK) + 0.5) / BLOCK)
_COSINES /= np.linalg.norm(_COSINES, axis=1, keepdims=True)
_DCT = np.kron(_COSINES, _COSINES).T.astype(np.float32)


@dataclass(frozen=True)
class Resampler:
    """One of the ways in which programs resize a picture."""

    kernel: Image.Resampling
    antialiased: bool = True

    def crop(self, image: Image.Image, size: tuple[int, int], box: tuple[int, int, int, int]) -> Image.Image:
        """The RGB pixels that `box` would hold if `image` were resized to `size`."""
        if image.size == size:
            return image.crop(box).convert("RGB")
        left, top, right, bottom = box
        area = (
            left * image.width / size[0],
            top * image.height / size[1],
            right * image.width / size[0],
            bottom * image.height / size[1],
        )
        wanted = right - left, bottom - top
        if self.antialiased:
            return image.resize(wanted, self.kernel, area).convert("RGB")
        return image.transform(wanted, Image.Transform.EXTENT, area, self.kernel).convert("RGB")


LANCZOS = Resampler(Image.Resampling.LANCZOS)
BICUBIC = Resampler(Image.Resampling.BICUBIC)
RESAMPLERS = (
    LANCZOS,
    BICUBIC,
    Resampler(Image.Resampling.BILINEAR),
    Resampler(Image.Resampling.HAMMING),
    Resampler(Image.Resampling.BOX),
    Resampler(Image.Resampling.BICUBIC, antialiased=False),
    Resampler(Image.Resampling.BILINEAR, antialiased=False),
    Resampler(Image.Resampling.NEAREST, antialiased=False),
)


@dataclass(frozen=True)
class Tiles:
    """Square tiles of one picture, as an array of (tile, row, column, RGB)."""

    pixels: np.ndarray

    @cached_property
    def luma(self) -> np.ndarray:
        """Brightness as JPEG defines it."""
        return self.pixels @ LUMA_WEIGHTS

    @cached_property
    def coefficients(self) -> np.ndarray:
        """JPEG's 64 cosine coefficients of brightness, a row for each block."""
        return (_blocks(self.luma) - 128) @ _DCT

    def saved_as(self, jpeg_settings: JpegSettings) -> "Tiles":
        """The tiles after a JPEG save with these settings."""
        count, side = self.pixels.shape[:2]
        out = io.BytesIO()
        strip = Image.fromarray(self.pixels.reshape(count * side, side, 3))
        strip.save(out, "JPEG", qtables=list(jpeg_settings.tables.values()), subsampling=jpeg_settings.subsampling)
        return Tiles(np.asarray(Image.open(out)).reshape(self.pixels.shape))

    def off_grid(self) -> "Tiles":
        """The same content, moved so that it lies on no earlier grid of blocks."""
        mirrored = np.pad(self.pixels, ((0, 0), (0, 3), (0, 3), (0, 0)), mode="symmetric")
        return Tiles(mirrored[:, 3:, 3:])

    def jpeg_loss(self, jpeg_settings: JpegSettings) -> float:
        """The error that these settings cause in such content when it is saved for the first time."""
        fresh = self.off_grid()
        return fresh.distance(fresh.saved_as(jpeg_settings))

    def distance(self, other: "Tiles") -> float:
        """The root mean square difference in brightness."""
        return float(np.sqrt(np.mean((self.luma - other.luma) ** 2)))


class Grid:
    """Places for tiles, spread evenly over a picture and aligned with the blocks in which its file stores it."""

    def __init__(self, size: tuple[int, int], orientation: int = 1, max_tiles: int = MAX_TILES) -> None:
        self.size = size
        self._side = next(side for side in (TILE, MACROBLOCK, min(size)) if side <= min(size))
        self._to_stored = UPRIGHT.get({6: 8, 8: 6}.get(orientation, orientation))
        columns, rows = (length // self._side for length in size)
        left = size[0] % self._side if orientation in ORIGIN_AT_RIGHT else 0
        top = size[1] % self._side if orientation in ORIGIN_AT_BOTTOM else 0
        # A fixed random choice: a regular stride could fall on one column.
        count = min(columns * rows, max_tiles) if self._side >= MACROBLOCK else 1
        chosen = np.sort(np.random.default_rng(0).choice(columns * rows, count, replace=False))
        self.corners = np.column_stack([left + chosen % columns * self._side, top + chosen // columns * self._side])

    def cut(self, image: Image.Image, resampler: Resampler = LANCZOS) -> Tiles:
        """The tiles of `image`, as if it had first been resized to this grid's picture."""
        tiles = []
        for left, top in self.corners.tolist():
            tile = resampler.crop(image, self.size, (left, top, left + self._side, top + self._side))
            if self._to_stored is not None:
                tile = tile.transpose(self._to_stored)
            tiles.append(tile.tobytes())
        return Tiles(np.frombuffer(b"".join(tiles), np.uint8).reshape(-1, self._side, self._side, 3))


def _blocks(planes: np.ndarray) -> np.ndarray:
    count = planes.shape[1] // BLOCK
    whole = planes[:, : count * BLOCK, : count * BLOCK].reshape(len(planes), count, BLOCK, count, BLOCK)
    return whole.swapaxes(2, 3).reshape(-1, BLOCK * BLOCK)
