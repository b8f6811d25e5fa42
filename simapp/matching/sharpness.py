"""Notice that one of two aligned pictures was blurred or sharpened, and undo the difference."""

from dataclasses import replace

import numpy as np

from simapp.matching.overlay import Overlay
from simapp.media.filters import band, blur, cell_means

BLURS = (0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0)


def sharpness_gap(laid: Overlay) -> float:
    """The log of b's fine detail over a's, contrast aside, where both have edges."""
    (fine_a, broad_a), (fine_b, broad_b) = (
        [cell_means(band(grey, *scales) ** 2, 16) + 1e-3 for scales in ((0.6, 1.2), (2, 4))] for grey in laid.greys
    )
    edges = np.minimum(broad_a, broad_b) * (cell_means(laid.shared, 16) > 0.99)
    return float(np.median(np.log(fine_b * broad_a / (fine_a * broad_b))[edges >= np.quantile(edges, 0.75)]) / 2)


def equally_sharp(laid: Overlay, gap: float) -> Overlay:
    best = laid
    for sigma in BLURS:
        tried = replace(laid, b=blur(laid.b, sigma)) if gap > 0 else replace(laid, a=blur(laid.a, sigma))
        remaining = sharpness_gap(tried)
        if abs(remaining) < abs(gap):
            best = tried
        if remaining * gap <= 0:
            break
        gap = remaining
    return best
