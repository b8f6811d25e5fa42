"""Set aside what lies around a picture's subject: a frame, a canvas, or the colour that a cut-out was flattened on."""

import cv2
import numpy as np

from simapp.matching.overlay import Overlay
from simapp.media.arrays import brightest_channel
from simapp.media.filters import dilate, erode, local_contrast

# In levels of one channel: how much a plain area varies between neighbours, and how far two colours are apart.
MAX_PLAIN_STEP = 8
MIN_COLOUR_GAP = 24
# The share of a picture's edge that must have one colour, for that to be its backdrop.
MIN_PLAIN_EDGE = 0.6
# In pixels: how far a backdrop may start from the edge, which a thin line or ringing often lines.
EDGE_WIDTH = 3


def changed_surroundings(aligned: Overlay) -> np.ndarray:
    """A mask of the areas that reach the edge, are plain in one picture, and have another colour in the other."""
    differs = brightest_channel(cv2.absdiff(aligned.a, aligned.b)) > MIN_COLOUR_GAP
    changed = differs & (_is_plain(aligned.a) | _is_plain(aligned.b)) & aligned.shared
    _, areas = cv2.connectedComponents(changed.view(np.uint8))
    at_edge = ~erode(aligned.shared, 2 * EDGE_WIDTH + 1)
    reaches_edge = np.bincount(areas[at_edge & changed], minlength=areas.max() + 1) > 0
    return dilate(reaches_edge[areas], 3)


def without_backdrops(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Redraw two pictures on plain backdrops of different colours so that both backdrops are black.

    Each pixel becomes its distance from the nearer of the two colours. None if they have no such backdrops.
    """
    colour_a, colour_b = _backdrop_colour(a), _backdrop_colour(b)
    if colour_a is None or colour_b is None or np.abs(colour_a - colour_b).max() <= MIN_COLOUR_GAP:
        return None

    def redraw(pixels: np.ndarray) -> np.ndarray:
        distance = np.minimum(_distance_from(colour_a, pixels), _distance_from(colour_b, pixels))
        return cv2.cvtColor(distance, cv2.COLOR_GRAY2RGB)

    return redraw(a), redraw(b)


def _backdrop_colour(pixels: np.ndarray) -> np.ndarray | None:
    edge = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    colour = np.median(edge, axis=0)
    return colour if np.mean(np.abs(edge - colour).max(axis=1) <= MAX_PLAIN_STEP) >= MIN_PLAIN_EDGE else None


def _distance_from(colour: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    return brightest_channel(cv2.absdiff(pixels, (*colour.tolist(), 0)))


def _is_plain(pixels: np.ndarray) -> np.ndarray:
    return brightest_channel(local_contrast(pixels, 3)) <= MAX_PLAIN_STEP
