"""Tell a deliberate change of colour from the drift that compression causes."""

import cv2
import numpy as np

from simapp.matching.overlay import Overlay
from simapp.media.filters import cell_means
from simapp.models import Side

# Root mean square, of 255. Compression errs at random; an edit errs with the picture's own tones.
LIGHT_SHIFT = 1.6
COLOUR_SHIFT = 2.0
COLOURLESS = 0.3
MIN_VARIETY = 1.2
MAX_COLOUR_LEFT = 0.4


def is_recoloured(aligned: Overlay, unchanged: np.ndarray, is_graphic: bool) -> bool:
    """Whether the colours of the `unchanged` pixels differ in a way that follows their tones or their place."""
    a, b, radius = _patches(aligned, unchanged)
    if len(a) == 0:
        return False
    if min(_colourfulness(a), _colourfulness(b)) < COLOURLESS and max(_colourfulness(a), _colourfulness(b)) > 1:
        return True
    tones = (a + b) / 256 - 1
    causes = np.column_stack([np.ones(len(a)), tones, tones[:, 0] ** 2, tones[:, 0] ** 3, radius])
    explained = causes @ np.linalg.lstsq(causes, b - a, rcond=1e-3)[0]
    shift = np.sqrt(np.mean(explained**2, axis=0))
    if is_graphic:  # a flat background is rounded the same way everywhere
        shift /= 2
    return bool(shift[0] > LIGHT_SHIFT or shift[1:].max() > COLOUR_SHIFT)


def more_colourful(aligned: Overlay, unchanged: np.ndarray) -> Side | None:
    """The picture in full colour, if the other is grey, sepia or a duotone."""
    a, b, _ = _patches(aligned, unchanged)
    if len(a):
        for measure, least in ((_variety, MIN_VARIETY), (_colourfulness, 1)):
            less, more = sorted((measure(a), measure(b)))
            if more > least and less < MAX_COLOUR_LEFT * more:
                return "a" if measure(a) == more else "b"
    return None


def less_clipped(aligned: Overlay, unchanged: np.ndarray) -> Side | None:
    """The picture with clearly fewer pixels that are burnt out to white or black, if there is one."""
    lost_a, lost_b = (_clipped_share(pixels, unchanged) for pixels in (aligned.a, aligned.b))
    if abs(lost_a - lost_b) > 0.002 + 0.2 * min(lost_a, lost_b):
        return "a" if lost_a < lost_b else "b"
    return None


def _clipped_share(pixels: np.ndarray, within: np.ndarray) -> float:
    is_clipped = (pixels < 3) | (pixels > 252)
    return float(np.mean(cv2.mean(is_clipped.view(np.uint8), within.view(np.uint8))[:3]))


def _patches(aligned: Overlay, unchanged: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each patch's mean light and colour in a and in b, and its distance from the centre, for vignettes."""
    usable = cell_means(unchanged, 8) > 0.6
    a, b = (cell_means(cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb), 8)[usable] for pixels in (aligned.a, aligned.b))
    return a, b, ((np.argwhere(usable) / usable.shape - 0.5) ** 2).sum(axis=1)


def _colourfulness(patches: np.ndarray) -> float:
    return float(np.sqrt(np.mean((patches[:, 1:] - 128) ** 2)))


def _variety(patches: np.ndarray) -> float:
    """How much of the colour does not follow from the brightness. In a grey, sepia or duotone picture it all does."""
    light = np.vander(patches[:, 0] / 128 - 1, 6)
    colour = patches[:, 1:] - 128
    return float(np.std(colour - light @ np.linalg.lstsq(light, colour, rcond=1e-4)[0]))
