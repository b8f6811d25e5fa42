"""Tell drawings and documents from photos. A small difference is a blemish in a photo, and other content in a form."""

import cv2
import numpy as np

from simapp.media.filters import local_contrast

# A pixel is flat if the 3 x 3 pixels around it span no more grey levels than this.
MAX_FLAT_RANGE = 4
FLAT_TONES = 3
MIN_FLAT_SHARE = 0.45

# Paper is within the first of these grey levels of the median around it, and ink is beyond the second.
MAX_PAPER_DEVIATION = 12
MIN_INK_DEVIATION = 25
PAPER_WINDOW = 15
MIN_PAPER_SHARE = 0.65
MIN_ONE_TONE_SHARE = 0.35  # a quick first test, which most photos fail
# In pixels of the thumbnail: the shortest ruled line, and the widest gap within a word.
MIN_RULE_LENGTH = 41
MAX_LETTER_GAP = 5
MIN_WORD_HEIGHT = 3
MAX_WORD_HEIGHT_SHARE = 0.1  # of the picture's long side
MIN_WORD_ASPECT = 1.5
MIN_WORD_FILL = 0.5  # of its bounding box
MIN_WORDS = 2
# From this `writing_share`, a picture is a document.
MIN_WRITING_SHARE = 0.3


def is_graphic(grey: np.ndarray, within: np.ndarray | None = None) -> bool:
    """Whether a picture, or the part of it `within` a mask, is mostly a few flat tones."""
    flat = local_contrast(grey, 3) <= MAX_FLAT_RANGE
    area = grey.size if within is None else np.count_nonzero(within)
    counted = flat if within is None else flat & within
    counts = cv2.calcHist([grey], [0], counted.view(np.uint8), [256], [0, 256]).ravel()
    background = 0
    for _ in range(FLAT_TONES):
        tone = int(counts.argmax())
        near = slice(max(0, tone - 1), tone + 2)
        background += counts[near].sum()
        counts[near] = 0
    return bool(background > MIN_FLAT_SHARE * area)


def writing_share(grey: np.ndarray) -> float:
    """The share of a thumbnail's ink, ruled lines aside, that forms words. It is 0 without a plain ground."""
    counts = cv2.calcHist([grey], [0], None, [256], [0, 256]).ravel()
    if np.convolve(counts, np.ones(2 * MAX_PAPER_DEVIATION + 1)).max() < MIN_ONE_TONE_SHARE * grey.size:
        return 0
    # The median is slow, so it is taken of every second pixel.
    paper = cv2.resize(cv2.medianBlur(grey[::2, ::2], PAPER_WINDOW // 2), grey.shape[::-1])
    deviation = cv2.absdiff(grey, paper)
    if np.mean(deviation <= MAX_PAPER_DEVIATION) < MIN_PAPER_SHARE:
        return 0
    ink = (deviation > MIN_INK_DEVIATION).astype(np.uint8)
    shapes = (1, MIN_RULE_LENGTH), (MIN_RULE_LENGTH, 1)
    across, down = (cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in shapes)
    ink -= across | down
    return max(_share_in_words(ink), _share_in_words(cv2.transpose(ink)))


def _share_in_words(ink: np.ndarray) -> float:
    """The share of the ink that runs together into low, wide, solid blots once the gaps between letters are closed."""
    joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, MAX_LETTER_GAP), np.uint8))
    _, _, statistics, _ = cv2.connectedComponentsWithStats(joined)
    _, _, widths, heights, areas = statistics[1:].T
    is_low = (heights >= MIN_WORD_HEIGHT) & (heights <= MAX_WORD_HEIGHT_SHARE * max(ink.shape))
    is_word = is_low & (widths >= MIN_WORD_ASPECT * heights) & (areas > MIN_WORD_FILL * widths * heights)
    return float(areas[is_word].sum() / areas.sum()) if is_word.sum() >= MIN_WORDS else 0
