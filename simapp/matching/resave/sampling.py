"""Cut the same small tiles out of two pictures, so that a test costs the same at any resolution."""

import io
import math
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import simplejpeg  # type: ignore[import-untyped]
from PIL import Image

from simapp.media.arrays import size_of, turn_as_stored
from simapp.media.readers.source import JpegSettings
from simapp.media.reduction import strip_rows

TILE = 32
MAX_TILES = 192
# A large picture is sampled in runs of this many tiles side by side, because each call to resize has a fixed cost.
TILES_PER_RUN = 4
TILES_PER_TRIAL_RUN = 2
# How far the widest resampling filter reaches, in pixels of the coarser grid.
FILTER_RADIUS = 3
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

    def resize(self, pixels: np.ndarray, size: tuple[int, int]) -> np.ndarray:
        """Resize a whole RGB picture, a strip at a time, so that Pillow never holds a copy of it."""
        if size_of(pixels) == size:
            return pixels
        resized = np.empty((size[1], size[0], 3), np.uint8)
        for top, bottom in strip_rows(size):
            resized[top:bottom] = self.crop(pixels, size, (0, top, size[0], bottom))
        return resized

    def crop(self, pixels: np.ndarray, size: tuple[int, int], box: tuple[int, int, int, int]) -> np.ndarray:
        """The pixels that `box` would hold if the picture were resized to `size`."""
        left, top, right, bottom = box
        if size_of(pixels) == size:
            return pixels[top:bottom, left:right]
        scale_x, scale_y = pixels.shape[1] / size[0], pixels.shape[0] / size[1]
        margin = math.ceil(FILTER_RADIUS * max(scale_x, scale_y, 1)) + 1
        x, y = max(0, int(left * scale_x) - margin), max(0, int(top * scale_y) - margin)
        window = Image.fromarray(pixels[y : int(bottom * scale_y) + margin, x : int(right * scale_x) + margin])
        area = (
            left * scale_x - x,
            top * scale_y - y,
            min(window.width, right * scale_x - x),
            min(window.height, bottom * scale_y - y),
        )
        wanted = right - left, bottom - top
        if self.antialiased:
            return np.asarray(window.resize(wanted, self.kernel, area))
        return np.asarray(window.transform(wanted, Image.Transform.EXTENT, area, self.kernel))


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
        return (self.pixels.reshape(-1, 3).astype(np.float32) @ LUMA_WEIGHTS).reshape(self.pixels.shape[:3])

    @cached_property
    def coefficients(self) -> np.ndarray:
        """JPEG's 64 cosine coefficients of brightness, a row for each block."""
        return (_blocks(self.luma) - 128) @ _DCT

    def saved_as(self, jpeg_settings: JpegSettings) -> "Tiles":
        """The tiles after a JPEG save with these settings."""
        strip = self.pixels.reshape(-1, *self.pixels.shape[2:])
        return Tiles(save_as_jpeg(strip, jpeg_settings).reshape(self.pixels.shape))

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

    def __init__(self, size: tuple[int, int], orientation: int = 1) -> None:
        self.size = size
        self._side = next(side for side in (TILE, MACROBLOCK, min(size)) if side <= min(size))
        self._orientation = orientation
        columns, rows = (length // self._side for length in size)
        if self._side < MACROBLOCK:
            columns = rows = 1
        left = size[0] % self._side if orientation in ORIGIN_AT_RIGHT else 0
        top = size[1] % self._side if orientation in ORIGIN_AT_BOTTOM else 0
        run = columns if columns * rows <= MAX_TILES else min(columns, TILES_PER_RUN)
        runs_per_row = math.ceil(columns / run)
        # A fixed random choice: a regular stride could fall on one column.
        count = min(runs_per_row * rows, MAX_TILES // run)
        self._runs = []
        for number in np.sort(np.random.default_rng(0).choice(runs_per_row * rows, count, replace=False)).tolist():
            row, column = number // runs_per_row, number % runs_per_row * run
            x, y = left + column * self._side, top + row * self._side
            self._runs.append((x, y, x + min(run, columns - column) * self._side, y + self._side))

    @property
    def corners(self) -> np.ndarray:
        """The top left corner of each tile, as rows of (x, y)."""
        return np.array([(x, y) for start, y, end, _ in self._runs for x in range(start, end, self._side)])

    def busiest_part(self, tiles: Tiles, count: int) -> "Grid":
        """A grid of a few short runs, which begin where these tiles of this grid have the most fine detail."""
        detail = np.abs(np.diff(tiles.luma, axis=1)).sum(axis=(1, 2)) + np.abs(np.diff(tiles.luma)).sum(axis=(1, 2))
        part = copy(self)
        part._runs = []
        for x, y in self.corners[np.argsort(-detail, kind="stable")[:count]].tolist():
            length = min(TILES_PER_TRIAL_RUN, (self.size[0] - x) // self._side)
            part._runs.append((x, y, x + length * self._side, y + self._side))
        return part

    def cut(self, pixels: np.ndarray, resampler: Resampler = LANCZOS) -> np.ndarray:
        """The tiles of a picture, as if it had first been resized to this grid's, and turned as its file stores it."""
        row = np.hstack([resampler.crop(pixels, self.size, box) for box in self._runs])
        tiles = np.ascontiguousarray(row.reshape(self._side, -1, self._side, 3).swapaxes(0, 1))
        if self._orientation == 1:
            return tiles
        return np.stack([turn_as_stored(tile, self._orientation) for tile in tiles])


def save_as_jpeg(pixels: np.ndarray, settings: JpegSettings) -> np.ndarray:
    """The pixels after a JPEG save with these settings."""
    out = io.BytesIO()
    Image.fromarray(pixels).save(out, "JPEG", qtables=list(settings.tables.values()), subsampling=settings.subsampling)
    return simplejpeg.decode_jpeg(out.getvalue())


def _blocks(planes: np.ndarray) -> np.ndarray:
    count = planes.shape[1] // BLOCK
    whole = planes[:, : count * BLOCK, : count * BLOCK].reshape(len(planes), count, BLOCK, count, BLOCK)
    return whole.swapaxes(2, 3).reshape(-1, BLOCK * BLOCK)
