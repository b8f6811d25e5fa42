"""Any pixel format and colour profile to opaque 8-bit sRGB."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms, ImageStat

from simapp.media.reduction import strip_rows
from simapp.media.spaces import Space

WHITE, CHARCOAL = (255, 255, 255), (48, 48, 48)
LIGHT_DRAWING = 235
PLAIN_MODES = ("L", "RGB", "CMYK")
# Scanners and microscopes store 10 or 12 bits in 16 without scaling them, which would be shown as black.
WHITE_LEVELS = {"I": (1023, 4095, 65535), "F": (1, 255)}


def white_level(image: Image.Image) -> float | None:
    """The value that is white in a grey picture of more than 8 bits."""
    if image.mode[0] not in WHITE_LEVELS:
        return None
    strips = (image.crop((0, top, image.width, bottom)) for top, bottom in strip_rows(image.size))
    brightest = max(float(np.nan_to_num(np.asarray(strip), posinf=0).max()) for strip in strips)
    return next((level for level in WHITE_LEVELS[image.mode[0]] if brightest <= level), brightest)


def to_eight_bits(image: Image.Image, white: float | None = None) -> Image.Image:
    """Give L, RGB, RGBA or CMYK. `white` is the `white_level` of the picture that this is a part of."""
    if white:  # convert() would clip these to white
        values = np.asarray(image)
        grey = Image.fromarray(np.nan_to_num(values * np.float32(255 / white) + 0.5).clip(0, 255).astype(np.uint8))
        if (clear := image.info.get("transparency")) is None:
            return grey
        return Image.merge("RGBA", (grey, grey, grey, Image.fromarray(values != clear).convert("L")))
    if image.has_transparency_data:
        return image.convert("RGBA")
    if image.mode in PLAIN_MODES:
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def governing_space(named: Space | None, profile: bytes | None) -> Space | None:
    """The space to convert from, if it is not the profile's. A profile goes first, except that it cannot do HDR."""
    if isinstance(profile, bytes):
        return next((each for each in (named, _named_in(profile)) if each and each.is_hdr), None)
    return None if named is None or named.passes_for_srgb else named


def to_srgb(image: Image.Image, profile: bytes | None, space: Space | None) -> tuple[Image.Image, Image.Image | None]:
    """Give the visible picture, and its alpha channel if any of it is transparent."""
    alpha = None
    if image.mode == "RGBA":
        alpha, image = image.getchannel("A"), image.convert("RGB")
        if alpha.getextrema()[0] == 255:
            alpha = None
    if space:
        image = space.to_srgb(image)
    elif isinstance(profile, bytes) and (transform := _transform(profile, image.mode)):
        image = transform.apply(image)
    else:
        image = image.convert("RGB")
    if alpha:
        image = Image.composite(image, Image.new("RGB", image.size, _backdrop(image, alpha)), alpha)
    image.info = {}
    return image, alpha


@lru_cache(32)
def profile_name(profile: bytes) -> str:
    try:
        return ImageCms.getProfileDescription(ImageCms.ImageCmsProfile(io.BytesIO(profile))).strip()
    except (OSError, ImageCms.PyCMSError):
        return ""


@lru_cache(32)
def _named_in(profile: bytes) -> Space | None:
    code_points = profile.rpartition(b"cicp\0\0\0\0")
    return Space(*code_points[2][:2]) if code_points[1] else None


@lru_cache(32)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    if profile_name(profile).startswith("sRGB"):
        return None
    try:
        source, target = ImageCms.ImageCmsProfile(io.BytesIO(profile)), ImageCms.createProfile("sRGB")
        # The one-pixel cache is not safe to share between threads.
        return ImageCms.buildTransform(source, target, mode, "RGB", flags=ImageCms.Flags.NOCACHE)
    except (OSError, ImageCms.PyCMSError):
        return None  # viewers ignore a broken or mismatched profile too


def _backdrop(image: Image.Image, alpha: Image.Image) -> tuple[int, int, int]:
    """White, unless the drawing would vanish on it."""
    if alpha.getbbox() and ImageStat.Stat(image.convert("L"), alpha).mean[0] > LIGHT_DRAWING:
        return CHARCOAL
    return WHITE
