"""Any pixel format and colour profile to opaque 8-bit sRGB."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms, ImageStat

WHITE, CHARCOAL = (255, 255, 255), (48, 48, 48)
LIGHT_DRAWING = 235


def to_eight_bits(image: Image.Image) -> Image.Image:
    """Give L, RGB, RGBA or CMYK."""
    if image.mode.startswith("I") or image.mode == "F":
        values = np.asarray(image)
        # convert() would clip these to white.
        full_scale = 1 if image.mode == "F" and values.max() <= 1 else 255 if image.mode == "F" else 65535
        scale = np.float32(255 / max(full_scale, float(values.max())))
        return Image.fromarray((values * scale + 0.5).clip(0, 255).astype(np.uint8))
    if image.has_transparency_data:
        return image.convert("RGBA")
    if image.mode in ("L", "RGB", "CMYK"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def to_srgb(image: Image.Image, profile: bytes | None) -> tuple[Image.Image, Image.Image | None]:
    """Give the visible picture, and its alpha channel if any of it is transparent."""
    alpha = None
    if image.mode == "RGBA":
        alpha, image = image.getchannel("A"), image.convert("RGB")
        if alpha.getextrema()[0] == 255:
            alpha = None
    transform = _transform(profile, image.mode) if isinstance(profile, bytes) else None
    image = transform.apply(image) if transform else image.convert("RGB")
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
