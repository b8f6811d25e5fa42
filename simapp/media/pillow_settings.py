"""The two process-wide settings of Pillow that decoding needs. Importing simapp changes neither."""

import warnings
from functools import cache

from PIL import Image

from simapp.config import MAX_PIXELS


@cache
def configure_pillow() -> None:
    """Set Pillow's pixel limit to ours and silence its warnings, when this process first opens a user's file.

    Pillow takes neither setting per call, and other threads may be decoding at any time, so they are never put back.
    """
    # Pillow refuses at twice this figure. Its check has to stay on: GIF, APNG and WebP make a canvas as they open.
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2
    warnings.filterwarnings("ignore", module=r"PIL\.")  # broken metadata is common and harmless
