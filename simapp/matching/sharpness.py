"""Notice that one of two aligned pictures was blurred or sharpened, and undo the difference."""

from dataclasses import replace

import numpy as np

from simapp.matching.overlay import Overlay
from simapp.media.filters import band, blur, cell_means

BLURS = (0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0)


def sharpness_gap(aligned: Overlay) -> float:
    """The log of b's fine detail over a's, contrast aside, where both have edges."""
    (fine_a, broad_a), (fine_b, broad_b) = (
        [cell_means(band(grey, *scales) ** 2, 16) + 1e-3 for scales in ((0.6, 1.2), (2, 4))] for grey in aligned.greys
    )
    edges = np.minimum(broad_a, broad_b) * (cell_means(aligned.shared, 16) > 0.99)
    return float(np.median(np.log(fine_b * broad_a / (fine_a * broad_b))[edges >= np.quantile(edges, 0.75)]) / 2)


def equalise_sharpness(aligned: Overlay, gap: float) -> Overlay:
    """Blur the sharper picture by as much as best closes this `sharpness_gap`."""
    best = aligned
    for sigma in BLURS:
        tried = replace(aligned, b=blur(aligned.b, sigma)) if gap > 0 else replace(aligned, a=blur(aligned.a, sigma))
        remaining = sharpness_gap(tried)
        if abs(remaining) < abs(gap):
            best = tried
        if remaining * gap <= 0:
            break
        gap = remaining
    return best
