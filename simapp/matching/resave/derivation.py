"""Weigh the evidence that one file was made from another by resizing and saving it."""

from enum import IntEnum
from functools import cached_property

import numpy as np

from simapp.matching.resave import quantisation
from simapp.matching.resave.decoded_file import DecodedFile
from simapp.matching.resave.replay import makes_same_errors
from simapp.matching.resave.sampling import BICUBIC, BLOCK, LANCZOS, RESAMPLERS, Grid, Resampler, Tiles
from simapp.media.arrays import resize
from simapp.media.readers.source import SIDEWAYS_ORIENTATIONS

RESAMPLER_TRIAL_RUNS = 3
# The filters are tried from the commonest on. A rarer one must cut the error to this share.
CLEARLY_BETTER_RESAMPLER = 0.93
# The share of the difference that a repeated save may leave. Chance leaves more than all of it.
MAX_REPLAY_ERROR = 0.15
REPLAY_MARGIN = 0.03
# In grey levels, between a lossless file and the same resize of its source.
MAX_RESIZE_ERROR = 0.15
# A picture that differs from a lossy file by less than this share of the file's own loss has that file's flaws.
MIN_SHARE_OF_LOSS = 0.5
# From this share, it has none of them.
FULL_SHARE_OF_LOSS = 0.65
# Beyond this share, more than that file's save lies between the two.
MAX_SHARE_OF_LOSS = 1.2
# In grey levels. Encoders that round differently account for about 0.4.
MAX_UNEXPLAINED_NOISE = 0.6
# The error of a save at edges, where it is measured, over its error in the whole picture.
LOSS_AT_EDGES = 1.5
# Encoders that round towards zero weaken edges by up to this share.
MAX_EDGE_LOSS = 0.05
RESAMPLING_SLACK = 0.015
# Two JPEG steps are alike if the smaller is at least this share of the larger.
MIN_SIMILAR_STEP = 0.62
# A loss that is estimated from a file's size is rough, so a gap well below it needs a closer agreement.
MIN_SHARE_OF_ESTIMATED_LOSS = 0.85
MAX_SHARE_OF_ESTIMATED_LOSS = 2.5
MIN_ERROR_AGREEMENT = 0.4
CLEAR_ERROR_AGREEMENT = 0.6
EXACT_ERROR_AGREEMENT = 0.75
MIN_AVERAGED_PIXELS = 4_000_000
REPLAY_SIDE = 192
# A whole picture is saved many times, so its size is limited by the speed of the encoder.
MAX_WEBP_REPLAY_PIXELS = 2_100_000
MAX_REPLAY_PIXELS = 300_000
# The largest blocks of HEIC and AVIF.
SUPERBLOCK = 64
MIN_SQUEEZED_FREQUENCIES = 3


class Evidence(IntEnum):
    """Reasons to believe in a derivation, from the weakest to the strongest."""

    NONE = 0
    SQUEEZED = 1  # the copy went through a harsh JPEG save that the source did not, but may have another parent
    CONSISTENT = 2  # saving the source as the copy was saved accounts for all that the copy holds
    REPEATED = 3  # a second JPEG save, much like the source's own, gives the copy exactly
    INHERITED = 4  # the copy carries the source's JPEG lattice
    REPRODUCED = 5  # the source has none of the copy's flaws, and saving it gives the copy exactly


class Derivation:
    """The hypothesis that `copy` was made from `source`, tested on tiles of the copy's size and grid."""

    def __init__(self, source: DecodedFile, copy: DecodedFile) -> None:
        self.source = source
        self.copy = copy
        self.is_resized = source.size != copy.size

    @cached_property
    def grid(self) -> Grid:
        """Where the tiles lie."""
        return Grid(self.copy.size, self.copy.picture.orientation)

    @cached_property
    def resampler(self) -> Resampler:
        """The filter that best turns the source into the copy."""
        return self._likeliest_resampler() if self.is_resized else LANCZOS

    @cached_property
    def before(self) -> Tiles:
        """The source's tiles, at the copy's size."""
        return self._source_tiles(self.grid, self.resampler)

    @cached_property
    def after(self) -> Tiles:
        """The copy's tiles."""
        return self._copy_tiles(self.grid)

    @cached_property
    def gap(self) -> float:
        """The root mean square difference between the two, in grey levels."""
        return self.before.distance(self.after)

    def resized_source(self, exactly: bool) -> np.ndarray:
        """The whole source at the copy's size.

        Unless it is wanted `exactly`, a large one is averaged down. That is five times as fast as the copy's own
        filter, and differs from it by less than a lossy copy does.
        """
        is_large = self.source.details.pixels > max(MIN_AVERAGED_PIXELS, self.copy.details.pixels)
        if is_large and not exactly and self.resampler.antialiased and not self.copy.is_lossless:
            pixels = resize(self.source.pixels, self.copy.size)
        else:
            pixels = self.resampler.resize(self.source.pixels, self.copy.size)
        return self.source.comparable_with(self.copy, pixels)

    @cached_property
    def expected_loss(self) -> float:
        """The error that the copy's last save causes in such content, in grey levels."""
        return _loss_of_last_save(self.copy, self.before)

    @cached_property
    def replayed(self) -> Tiles:
        """The source's tiles, saved with the copy's tables if it is a JPEG."""
        return self.before.saved_as(self.copy.jpeg_settings) if self.copy.jpeg_settings else self.before

    @cached_property
    def replays_exactly(self) -> bool:
        """Whether resizing the source and saving it with the copy's JPEG tables gives the copy's very pixels."""
        if self.copy.jpeg_settings is None:
            return self.is_resized and self.gap < MAX_RESIZE_ERROR
        return self.replay_error < MAX_REPLAY_ERROR

    def repeats_better_than(self, reverse: "Derivation") -> bool:
        """Whether both files are JPEGs, and this direction can be repeated exactly while the other falls short."""
        if not (self.source.jpeg_settings and self.copy.jpeg_settings and self.replays_exactly):
            return False
        return self.replay_error + REPLAY_MARGIN < reverse.replay_error

    def direct_evidence(self, reverse: "Derivation") -> Evidence:
        """The strongest of the traces that leave no doubt. `reverse` is the opposite hypothesis."""
        # A modern codec has removed faint detail already, so a JPEG of its output loses less than usual.
        needed_share = MIN_SHARE_OF_LOSS if self.source.is_adaptive else FULL_SHARE_OF_LOSS
        if self.replays_exactly and self.gap >= needed_share * self.expected_loss:
            return Evidence.REPRODUCED
        # JPEG XL can use JPEG's blocks, and its own lattice may then resemble that of a JPEG made from it.
        may_be_chance = self.copy.details.format == "JPEG XL" and reverse.replays_exactly
        if not may_be_chance and reverse._source_lies_on_lattice_of_copy():
            return Evidence.INHERITED
        if self.replays_exactly and (self._source_steps > MIN_SIMILAR_STEP * _steps(self.copy)).all():
            return Evidence.REPEATED
        return Evidence.NONE

    def circumstantial_evidence(self, reverse: "Derivation") -> Evidence:
        """What speaks for the derivation if the copy's encoder is not ours, or saved it more than once."""
        if reverse._may_be_enlargement(self):
            return Evidence.NONE
        if self._last_save_explains_copy(reverse):
            return Evidence.CONSISTENT
        return self._evidence_of_squeeze()

    @cached_property
    def replay_error(self) -> float:
        """The share of the difference that is left once the source is saved as the copy was."""
        before = _colour_distance(self.before, self.after)
        return _colour_distance(self.replayed, self.after) / before if before else 1

    @property
    def _unexplained_noise(self) -> float:
        """Clipping to black and white also moves coefficients, so what a true copy would show is taken off."""
        found, of_true_copy = (
            quantisation.unexplained_noise(self.before, tiles, _steps(self.copy), self._slack)
            for tiles in (self.after, self.replayed)
        )
        if np.isinf(found) or np.isinf(of_true_copy):
            return np.inf
        return float(np.sqrt(max(0, found**2 - of_true_copy**2)))

    @property
    def _scale(self) -> float:
        return min(1, self.copy.size[0] / self.source.size[0])

    @property
    def _slack(self) -> float:
        return RESAMPLING_SLACK if self.is_resized else 0

    def _source_lies_on_lattice_of_copy(self) -> bool:
        """Whether the supposed source carries the copy's JPEG steps, which shows that it is the later of the two."""
        if self.copy.jpeg_settings is None:
            return False
        steps = _steps(self.copy)
        # Steps that are small beside the difference are drowned by it.
        visible = steps > 2 * self.gap
        if not self.is_resized:  # two similar lattices overlap by chance
            visible &= self._source_steps < MIN_SIMILAR_STEP * steps
        return quantisation.lies_on_lattice(self.before, np.where(visible, steps, np.inf))

    @property
    def _source_steps(self) -> np.ndarray:
        """The source's own JPEG steps, in the copy's orientation."""
        steps = _steps(self.source).reshape(BLOCK, BLOCK)
        source_is_sideways = self.source.picture.orientation in SIDEWAYS_ORIENTATIONS
        transposed = source_is_sideways != (self.copy.picture.orientation in SIDEWAYS_ORIENTATIONS)
        return (steps.T if transposed else steps).ravel()

    def _may_be_enlargement(self, reverse: "Derivation") -> bool:
        """Whether the copy is larger and yet shows nothing that the source lacks."""
        if self.copy.details.pixels <= self.source.details.pixels:
            return False
        fits_better = self.gap**2 - self.expected_loss**2 < reverse.gap**2 - reverse.expected_loss**2
        return fits_better or self.gap < MAX_SHARE_OF_LOSS * self.expected_loss

    def _last_save_explains_copy(self, reverse: "Derivation") -> bool:
        if self.gap < MIN_SHARE_OF_LOSS * self.expected_loss:
            return False
        if self.copy.is_adaptive:
            return self._codec_repeats_copy() if self.is_resized else self._codec_explains_copy(reverse)
        if not self.is_resized and _steps(self.copy)[quantisation.LOW].mean() < quantisation.MIN_VISIBLE_STEP:
            return False  # so gentle a save cannot be told from the rounding of another decoder
        if not self.is_resized and quantisation.edge_gain(self.replayed, self.after)[0] < -MAX_EDGE_LOSS:
            return False  # the supposed source may be a sharpened copy
        # Of two saves of one lost master, a much gentler one holds all that the other does.
        source_noise = min(LOSS_AT_EDGES * reverse.expected_loss * self._scale, MIN_SHARE_OF_LOSS * self.expected_loss)
        return self._unexplained_noise < np.hypot(MAX_UNEXPLAINED_NOISE, source_noise)

    def _save_may_be_whole_difference(self) -> bool:
        if self.copy.jpeg_settings:
            return self._unexplained_noise < 2 * MAX_UNEXPLAINED_NOISE
        if self.copy.is_adaptive:
            return self.gap < MAX_SHARE_OF_LOSS * self.expected_loss
        return not self.copy.is_lossless  # a JPEG in CMYK or inside a TIFF, whose loss is unknown

    def _codec_explains_copy(self, reverse: "Derivation") -> bool:
        if reverse._save_may_be_whole_difference() or min(self.grid.size) < SUPERBLOCK:
            return False
        if not MAX_UNEXPLAINED_NOISE < self.gap < MAX_SHARE_OF_ESTIMATED_LOSS * self.expected_loss:
            return False  # mere rounding, or more than this save can have caused
        box = self._busiest_area()
        source, copy = self._source_crop(box, LANCZOS), self._copy_crop(box)
        fits_size = self.gap > MIN_SHARE_OF_ESTIMATED_LOSS * self.expected_loss
        needed = MIN_ERROR_AGREEMENT if fits_size else CLEAR_ERROR_AGREEMENT
        return makes_same_errors(source, copy, self.copy.details.format, needed)

    def _codec_repeats_copy(self) -> bool:
        """Resizing leaves so little of a frame's grain that only an exact repeat tells it from its neighbour."""
        format_name = self.copy.details.format
        if self.copy.details.pixels > (MAX_WEBP_REPLAY_PIXELS if format_name == "WebP" else MAX_REPLAY_PIXELS):
            return False
        whole = (0, 0, *self.grid.size)
        copy = self._copy_crop(whole)
        sources = (self._source_crop(whole, resampler) for resampler in (LANCZOS, BICUBIC))
        return any(makes_same_errors(source, copy, format_name, EXACT_ERROR_AGREEMENT) for source in sources)

    def _evidence_of_squeeze(self) -> Evidence:
        """Look for a harsh JPEG generation between the two, which a later save at high quality hides but keeps."""
        steps = quantisation.earlier_steps(self.before, self.after)
        steps[steps < 1.5 * _steps(self.copy)] = np.inf
        if np.isfinite(steps).sum() < MIN_SQUEEZED_FREQUENCIES or quantisation.lies_on_lattice(self.before, steps):
            return Evidence.NONE
        if quantisation.cell_filling(self.before, self.after, steps) < MIN_SHARE_OF_LOSS:
            return Evidence.NONE
        noise = quantisation.unexplained_noise(self.before, self.after, steps, self._slack)
        return Evidence.CONSISTENT if noise < MAX_UNEXPLAINED_NOISE else Evidence.SQUEEZED

    def _busiest_area(self) -> tuple[int, int, int, int]:
        """Where the two differ most, on the grid of any codec's blocks."""
        corner = self.grid.corners[(self.before.luma - self.after.luma).var(axis=(1, 2)).argmax()]
        last = (np.subtract(self.grid.size, REPLAY_SIDE)).clip(0)
        left, top = ((corner - SUPERBLOCK).clip(0, last) // SUPERBLOCK * SUPERBLOCK).tolist()
        return left, top, min(left + REPLAY_SIDE, self.grid.size[0]), min(top + REPLAY_SIDE, self.grid.size[1])

    def _likeliest_resampler(self) -> Resampler:
        grid = self.grid.busiest_part(self.after, RESAMPLER_TRIAL_RUNS)
        wanted = self._copy_tiles(grid)
        best, least_error = LANCZOS, np.inf
        for resampler in RESAMPLERS:
            tiles = self._source_tiles(grid, resampler)
            settings = self.copy.jpeg_settings
            error = wanted.distance(tiles.saved_as(settings) if settings else tiles)
            if error < CLEARLY_BETTER_RESAMPLER * least_error:
                best, least_error = resampler, error
            if error < MAX_RESIZE_ERROR:
                break
        return best

    def _source_tiles(self, grid: Grid, resampler: Resampler) -> Tiles:
        return Tiles(self.source.comparable_with(self.copy, grid.cut(self.source.pixels, resampler)))

    def _copy_tiles(self, grid: Grid) -> Tiles:
        return Tiles(self.copy.comparable_with(self.source, grid.cut(self.copy.pixels)))

    def _source_crop(self, box: tuple[int, int, int, int], resampler: Resampler) -> np.ndarray:
        return self.source.comparable_with(self.copy, resampler.crop(self.source.pixels, self.grid.size, box))

    def _copy_crop(self, box: tuple[int, int, int, int]) -> np.ndarray:
        left, top, right, bottom = box
        return self.copy.comparable_with(self.source, self.copy.pixels[top:bottom, left:right])


def _steps(file: DecodedFile) -> np.ndarray:
    """A JPEG's steps for brightness, or zeros."""
    if file.jpeg_settings is None:
        return np.zeros(BLOCK * BLOCK, np.float32)
    return np.array(file.jpeg_settings.tables[min(file.jpeg_settings.tables)], np.float32).clip(1)


def _loss_of_last_save(file: DecodedFile, content: Tiles) -> float:
    if file.jpeg_settings:
        return content.jpeg_loss(file.jpeg_settings)
    if file.is_lossless or len(content.coefficients) == 0:
        return 0
    bits = 8 * len(file.compressed_pixels() or file.data)
    return quantisation.loss_at_rate(content.off_grid(), bits / file.details.pixels)


def _colour_distance(a: Tiles, b: Tiles) -> float:
    """The rim is left out: a decoder interpolates colour there from the neighbouring tile."""
    rim = slice(1, -1) if a.pixels.shape[1] > 2 else slice(None)
    return float((np.maximum(a.pixels, b.pixels) - np.minimum(a.pixels, b.pixels))[:, rim, rim].mean())
