"""Tell two shots from a tripod from two saves of one shot, by their grain.

Each exposure has grain that the other lacks. A copy keeps the grain of its source, or loses it.
"""

from dataclasses import dataclass

import numpy as np

from simapp.matching.resave.decoded_file import ADAPTIVE_FORMATS, DecodedFile
from simapp.matching.resave.derivation import Derivation
from simapp.media.filters import band

# Energies of grain, in grey levels squared.
FAINTEST_GRAIN = 0.05
CLEAR_GRAIN = 0.5
# The filter reaches this far into a tile from its neighbour in the strip.
RIM = 4
MIN_CELLS = 8
CALM_SHARE = 0.3
# Beyond these grey levels a cell is clipped, and has no grain.
DARKEST = 8
BRIGHTEST = 247
# By what factor sensor noise may seem stronger in busy places than in calm ones: if the calm ones hold little else,
# and if they have texture.
MAX_UNEVENNESS_WHEN_PLAIN = 5
MAX_UNEVENNESS_WHEN_TEXTURED = 1.8


@dataclass(frozen=True)
class Grain:
    """The energy of the finest detail of two pictures, in their calmest places unless it says otherwise."""

    weaker: float  # of what one picture has and the other lacks, on the side that has less
    stronger: float
    shared: float
    where_busy: float  # the mean of both sides' own

    @property
    def is_even(self) -> bool:
        """Whether the difference covers the picture as sensor noise does. That of resampling gathers at edges."""
        limit = MAX_UNEVENNESS_WHEN_PLAIN if self.weaker > self.shared else MAX_UNEVENNESS_WHEN_TEXTURED
        return self.where_busy < limit * (self.weaker + self.stronger) / 2


def measure_grain(derivation: Derivation) -> Grain | None:
    """Measure the grain in the tiles of two pictures of one size. None if too few of them are well exposed."""
    before, after = derivation.before.luma, derivation.after.luma
    count, side, _ = before.shape
    if side <= 2 * RIM + 1:
        return None
    x, y = (band(luma.reshape(count * side, side), 0, 1.5).reshape(luma.shape) for luma in (before, after))
    light, xx, yy, xy = (_quadrant_means(values) for values in (before, x * x, y * y, x * y))
    exposed = (light >= DARKEST) & (light <= BRIGHTEST)
    if exposed.sum() < MIN_CELLS:
        return None
    detail = xx + yy
    calmest, busiest = np.quantile(detail[exposed], [CALM_SHARE, 1 - CALM_SHARE])
    calm, busy = exposed & (detail <= calmest), exposed & (detail >= busiest)
    weaker, stronger = sorted(float(np.median(own[calm])) for own in (xx - xy, yy - xy))
    return Grain(weaker, stronger, float(np.median(xy[calm])), float(np.median((detail / 2 - xy)[busy])))


def are_two_exposures(grain: Grain, forward: Derivation, backward: Derivation, is_edited: bool) -> bool:
    """Whether each picture has more grain of its own than saving one of them again can have caused."""
    a, b = forward.source, forward.copy
    # A camera writes a burst in one format, and these formats leave a grain of their own in what they convert.
    if a.details.format != b.details.format and {a.details.format, b.details.format} & set(ADAPTIVE_FORMATS):
        return False
    if _are_saved_alike(a, b) and not is_edited:
        # Saving twice with the same settings changes next to nothing, so any grain of their own gives them away.
        needed = max(FAINTEST_GRAIN, 0.3 * grain.stronger, 0.01 * grain.shared)
    else:
        from_compression = sum(way.expected_loss**2 for way in (forward, backward) if way.copy.jpeg_settings) / 2
        # Only JPEG tells how much of a difference it caused. Elsewhere the grain has to outweigh all that is shared.
        in_doubt = 0 if a.jpeg_settings and b.jpeg_settings else grain.shared
        needed = max(CLEAR_GRAIN, 0.6 * grain.stronger, from_compression, in_doubt)
    return grain.weaker > needed and not (forward.replays_exactly or backward.replays_exactly)


def _are_saved_alike(a: DecodedFile, b: DecodedFile) -> bool:
    first, second = (
        (file.details.format, file.jpeg_settings, file.picture.orientation, file.picture.space) for file in (a, b)
    )
    return first == second and 0.8 < a.details.size / b.details.size < 1.25


def _quadrant_means(tiles: np.ndarray) -> np.ndarray:
    half = tiles.shape[1] // 2 - RIM
    inner = tiles[:, RIM : RIM + 2 * half, RIM : RIM + 2 * half]
    return inner.reshape(len(tiles), 2, half, 2, half).mean(axis=(2, 4)).ravel()
