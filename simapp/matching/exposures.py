"""Tell two shots from a tripod from two saves of one shot, by their grain."""

import numpy as np

from simapp.matching.derivation import Derivation
from simapp.matching.encoding import Encoded
from simapp.matching.fidelity import CELL, tiles
from simapp.media.filters import band, cell_means
from simapp.models import ImageInfo

# Energies of grain, in grey levels squared.
FAINTEST_GRAIN, CLEAR_GRAIN = 0.05, 0.5


def are_two_exposures(a: Encoded, b: Encoded, recoloured: bool = False) -> bool:
    """Each exposure has grain that the other lacks. A copy keeps the grain of its source, or loses it."""
    if a.image.size != b.image.size or _is_conversion(a.details, b.details):
        return False
    own_a, own_b, shared, detail = np.hstack([_grain(x, y) for x, y in tiles(a.image, b.image)])
    exposed = np.isfinite(detail)
    if exposed.sum() < 8:
        return False
    calm = detail <= np.quantile(detail[exposed], 0.3)
    less, more = sorted(float(np.median(own[calm])) for own in (own_a, own_b))

    forward, backward = Derivation(a, b), Derivation(b, a)
    if _saved_alike(a, b) and not recoloured:
        # Saving twice with the same settings changes next to nothing, so any grain of their own gives them away.
        own_grain = less > FAINTEST_GRAIN and less > 0.3 * more and less > 0.01 * np.median(shared[calm])
    else:
        from_compression = sum(way.expected_loss**2 for way in (forward, backward) if way.copy.jpeg_settings) / 2
        # Only JPEG tells how much of a difference it caused. Elsewhere the grain has to outweigh all that is shared.
        in_doubt = 0 if a.jpeg_settings and b.jpeg_settings else np.median(shared[calm])
        own_grain = less > max(CLEAR_GRAIN, 0.6 * more, from_compression, in_doubt)
    return bool(own_grain) and not (forward.replays_exactly or backward.replays_exactly)


def _is_conversion(a: ImageInfo, b: ImageInfo) -> bool:
    """A camera writes a burst in one format, and these formats leave a grain of their own in what they convert."""
    return a.format != b.format and bool({a.format, b.format} & {"WebP", "AVIF", "HEIC", "JPEG XL"})


def _saved_alike(a: Encoded, b: Encoded) -> bool:
    first, second = (
        (file.details.format, file.jpeg_settings, file.picture.orientation, file.picture.profile) for file in (a, b)
    )
    return first == second and 0.8 < a.details.size / b.details.size < 1.25


def _grain(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    x, y = band(a[..., 0], 0, 1.5), band(b[..., 0], 0, 1.5)
    xx, yy, xy = (cell_means(product, CELL) for product in (x * x, y * y, x * y))
    light = cell_means(a[..., 0], CELL)
    detail = np.where((light < 8) | (light > 247), np.inf, xx + yy)  # clipped areas have no grain
    return np.stack([values.ravel() for values in (xx - xy, yy - xy, xy, detail)])
