"""Colour management: convert any pixel format and ICC profile to opaque 8-bit sRGB."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms, ImageStat

from simapp.media.reduction import strip_rows
from simapp.media.spaces import Space

# The backdrops of transparent pictures. One whose mean grey level is above `MAX_LEVEL_ON_WHITE` gets the dark one.
WHITE = (255, 255, 255)
CHARCOAL = (48, 48, 48)
MAX_LEVEL_ON_WHITE = 235
PLAIN_MODES = ("L", "RGB", "CMYK")
# Scanners and microscopes store 10 or 12 bits in 16 without scaling them, which would be shown as black.
WHITE_LEVELS = {"I": (1023, 4095, 65535), "F": (1, 255)}
CICP_TAG = b"cicp\0\0\0\0"
MAX_CACHED_PROFILES = 32


def white_level(image: Image.Image) -> float | None:
    """The sample value that is white in a grey picture of more than 8 bits. None for any other picture."""
    if image.mode[0] not in WHITE_LEVELS:
        return None
    strips = (image.crop((0, top, image.width, bottom)) for top, bottom in strip_rows(image.size))
    brightest = max(float(np.nan_to_num(np.asarray(strip), posinf=0).max()) for strip in strips)
    return next((level for level in WHITE_LEVELS[image.mode[0]] if brightest <= level), brightest)


def to_eight_bits(image: Image.Image, white: float | None = None) -> Image.Image:
    """Convert to L, RGB, RGBA or CMYK. `white` is the `white_level` of the picture that this is a part of."""
    if white:  # convert() would clip these to white
        values = np.asarray(image)
        grey = Image.fromarray(np.nan_to_num(values * np.float32(255 / white) + 0.5).clip(0, 255).astype(np.uint8))
        transparent_value = image.info.get("transparency")
        if transparent_value is None:
            return grey
        alpha = Image.fromarray(values != transparent_value).convert("L")
        return Image.merge("RGBA", (grey, grey, grey, alpha))
    if image.has_transparency_data:
        return image.convert("RGBA")
    if image.mode in PLAIN_MODES:
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def as_array(image: Image.Image) -> np.ndarray:
    """Copy an 8-bit image to an array, a strip at a time. `np.asarray` would hold two further copies meanwhile."""
    channels = len(image.getbands())
    values = np.empty((image.height, image.width, channels) if channels > 1 else image.size[::-1], np.uint8)
    for top, bottom in strip_rows(image.size):
        values[top:bottom] = np.asarray(image.crop((0, top, image.width, bottom)))
    return values


def governing_space(named: Space | None, profile: bytes | None) -> Space | None:
    """Choose the named colour space to convert from, or None to go by the ICC profile.

    A profile goes first, except that it cannot describe HDR.
    """
    if isinstance(profile, bytes):
        for space in (named, _space_named_in(profile)):
            if space and space.is_hdr:
                return space
        return None
    if named is None or named.passes_for_srgb:
        return None
    return named


def to_srgb(image: Image.Image, profile: bytes | None, space: Space | None) -> tuple[Image.Image, Image.Image | None]:
    """Convert to sRGB on an opaque backdrop. Give that image, and the alpha channel if any of it is transparent."""
    alpha = None
    if image.mode == "RGBA":
        alpha = image.getchannel("A")
        image = image.convert("RGB")
        if alpha.getextrema()[0] == 255:
            alpha = None
    image = colours_to_srgb(image, profile, space)
    if alpha:
        image = Image.composite(image, Image.new("RGB", image.size, _backdrop(image, alpha)), alpha)
    image.info = {}
    return image, alpha


def colours_to_srgb(image: Image.Image, profile: bytes | None, space: Space | None) -> Image.Image:
    """Convert an image without an alpha channel to sRGB."""
    if space:
        return space.to_srgb(image)
    transform = _transform_to_srgb(profile, image.mode) if isinstance(profile, bytes) else None
    return transform.apply(image) if transform else image.convert("RGB")


@lru_cache(MAX_CACHED_PROFILES)
def profile_name(profile: bytes) -> str:
    """The description in an ICC profile, which is empty if the profile is broken."""
    try:
        return ImageCms.getProfileDescription(ImageCms.ImageCmsProfile(io.BytesIO(profile))).strip()
    except (OSError, ImageCms.PyCMSError):
        return ""


@lru_cache(MAX_CACHED_PROFILES)
def _space_named_in(profile: bytes) -> Space | None:
    """The space whose code points an ICC profile carries in its `cicp` tag."""
    _, tag, code_points = profile.rpartition(CICP_TAG)
    return Space(*code_points[:2]) if tag else None


@lru_cache(MAX_CACHED_PROFILES)
def _transform_to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    if profile_name(profile).startswith("sRGB"):
        return None
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        target = ImageCms.createProfile("sRGB")
        # The one-pixel cache is not safe to share between threads.
        return ImageCms.buildTransform(source, target, mode, "RGB", flags=ImageCms.Flags.NOCACHE)
    except (OSError, ImageCms.PyCMSError):
        return None  # viewers ignore a broken or mismatched profile too


def _backdrop(image: Image.Image, alpha: Image.Image) -> tuple[int, int, int]:
    """White, unless the drawing would vanish on it."""
    if alpha.getbbox() and ImageStat.Stat(image.convert("L"), alpha).mean[0] > MAX_LEVEL_ON_WHITE:
        return CHARCOAL
    return WHITE
