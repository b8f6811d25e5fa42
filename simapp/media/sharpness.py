"""Measure how sharp a photo is, to pick the best shot of a burst."""

import numpy as np

from simapp.media.decode import decode_pixels
from simapp.media.filters import band, cell_means
from simapp.media.fingerprint import shrink_to_fit

MEASURED_SIDE = 1400
# The sigmas of the two band-pass filters.
FINE_BAND = (0.8, 1.6)
BROAD_BAND = (4, 8)
CELL_SIDE = 32
EDGE_QUANTILE = 0.8


def sharpness(data: bytes) -> float:
    """Score a file's sharpness. Scores can be compared only between shots of one scene.

    It is the ratio of fine to broad detail at the strongest edges, where grain counts least.
    """
    grey = np.asarray(shrink_to_fit(decode_pixels(data, MEASURED_SIDE), MEASURED_SIDE).convert("L"))
    fine_energy = cell_means(band(grey, *FINE_BAND) ** 2, CELL_SIDE)
    broad_energy = cell_means(band(grey, *BROAD_BAND) ** 2, CELL_SIDE)
    edges = broad_energy >= np.quantile(broad_energy, EDGE_QUANTILE)
    return float(np.sqrt(fine_energy[edges].sum() / (broad_energy[edges].sum() + 1e-6)))
