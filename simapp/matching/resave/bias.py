"""Notice a small deliberate edit by its bias. Compression errs at random; an edit errs with the picture."""

import cv2
import numpy as np

from simapp.matching.resave.derivation import Derivation
from simapp.matching.resave.quantisation import edge_gain
from simapp.matching.resave.sampling import LUMA_WEIGHTS, MACROBLOCK, Tiles
from simapp.models import Edit

TO_YCBCR = np.array([LUMA_WEIGHTS, [-0.1687, -0.3313, 0.5], [0.5, -0.4187, -0.0813]], np.float32).T
MIN_PATCHES = 16
MAX_CLIPPED = 0.2
# In grey levels. A program that truncates where it should round shifts every pixel by this much.
TRUNCATION = 0.5
# A bias counts from this many grey levels, plus a share of the random error, which a fit partly absorbs.
MIN_BIAS = 0.3
SHARE_OF_SCATTER = 0.6
MIN_EDGE_GAIN = 0.04
MIN_SATURATION_GAIN = 0.05
MIN_COLOUR = 2.5
# The share of the error that one gain has to explain.
MIN_GAIN_FIT = 0.24


def find_bias(forward: Derivation, backward: Derivation) -> Edit | None:
    """The kind of edit that lies between two pictures, if any. `forward` goes from the larger to the smaller."""
    if forward.replays_exactly or backward.replays_exactly:
        # Whatever bias the save itself has, the repeated save has too.
        replayed = forward if forward.replays_exactly else backward
        return Edit.RECOLOURED if _tones_differ(replayed, replayed.replayed) else None
    if _tones_differ(forward, forward.before):
        return Edit.RECOLOURED
    # Resizing changes sharpness by itself.
    return Edit.FILTERED if not forward.is_resized and _edges_differ(forward) else None


def _tones_differ(derivation: Derivation, expected: Tiles) -> bool:
    """Fit the change of each patch to its brightness, its colour and its distance from the centre."""
    # Clipping cuts off one side of the random error, which leaves a bias.
    usable = np.minimum(_clipped_share(expected), _clipped_share(derivation.after)) < MAX_CLIPPED
    if usable.sum() < MIN_PATCHES:
        return False
    before, after = (_patch_means(tiles.pixels)[usable] @ TO_YCBCR for tiles in (expected, derivation.after))
    grid = derivation.grid
    radius = ((grid.corners / grid.size - 0.5) ** 2).sum(axis=1).repeat(len(usable) // len(grid.corners))[usable]
    light, blue, red = ((before + after) / 256 - [1, 0, 0]).T
    causes = np.column_stack([np.ones_like(light), light, light**2, blue, red, radius, radius * light])

    change = after - before
    # JPEG's libraries round colour correctly.
    colour_rounding = TRUNCATION if derivation.source.is_adaptive or derivation.copy.is_adaptive else TRUNCATION / 4
    rounding = np.array([TRUNCATION, colour_rounding, colour_rounding])
    change -= change.mean(axis=0).clip(-rounding, rounding)
    if _saturation_differs((before + after)[:, 1:] / 2, change[:, 1:]):
        return True
    explained = causes @ np.linalg.lstsq(causes, change, rcond=1e-3)[0]
    bias, scatter = _light_and_colour(explained), _light_and_colour(change - explained)
    return bool((bias > MIN_BIAS + SHARE_OF_SCATTER * scatter).any())


def _edges_differ(derivation: Derivation) -> bool:
    """Compression drops faint detail and keeps the strength of edges. Sharpening and blurring scale them all."""
    gain, fit = edge_gain(derivation.before, derivation.after)
    return abs(gain) > MIN_EDGE_GAIN and fit > MIN_GAIN_FIT


def _saturation_differs(colours: np.ndarray, change: np.ndarray) -> bool:
    """In a pale picture, a change of saturation is too small for the general fit, but has one factor throughout."""
    strength = np.mean(colours**2)
    if strength < MIN_COLOUR**2:
        return False
    gain = np.mean(change * colours) / strength
    return bool(abs(gain) > MIN_SATURATION_GAIN and gain**2 * strength > MIN_GAIN_FIT * np.mean(change**2))


def _patch_means(pixels: np.ndarray) -> np.ndarray:
    """The mean of each channel in each macroblock."""
    count, side = pixels.shape[:2]
    across = max(1, side // MACROBLOCK)
    strip = pixels.reshape(count * side, side, 3).astype(np.float32)
    return cv2.resize(strip, (across, count * across), interpolation=cv2.INTER_AREA).reshape(-1, 3)


def _clipped_share(tiles: Tiles) -> np.ndarray:
    return _patch_means((tiles.pixels == 0) | (tiles.pixels == 255)).max(axis=1)


def _light_and_colour(errors: np.ndarray) -> np.ndarray:
    light, blue, red = np.mean(errors**2, axis=0)
    return np.sqrt([light, blue + red])
