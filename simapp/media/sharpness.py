"""How good a shot is."""

import numpy as np

from simapp.media.decode import decode_pixels
from simapp.media.filters import band, cell_means
from simapp.media.fingerprint import fitted

SIDE = 1400


def sharpness(data: bytes) -> float:
    """Fine against broad detail at the strongest edges, where grain counts least. Comparable within one scene."""
    grey = np.asarray(fitted(decode_pixels(data, SIDE), SIDE).convert("L"))
    fine, broad = (cell_means(band(grey, *scales) ** 2, 32) for scales in ((0.8, 1.6), (4, 8)))
    edges = broad >= np.quantile(broad, 0.8)
    return float(np.sqrt(fine[edges].sum() / (broad[edges].sum() + 1e-6)))
