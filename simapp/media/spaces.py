"""Colour spaces that a file names instead of describing them in a profile, HDR's among them."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image

# Code points of ITU-T H.273. It has none for Adobe RGB.
BT709, BT2020, DCI_P3, DISPLAY_P3, ADOBE_RGB = 1, 9, 11, 12, -1
GAMMA_22, LINEAR, SRGB_CURVE, PQ, HLG = 4, 8, 13, 16, 18

D65 = (0.3127, 0.329)
P3 = ((0.68, 0.32), (0.265, 0.69), (0.15, 0.06))
# The chromaticities of red, green and blue. Those of standard-definition video pass for sRGB's.
PRIMARIES = {
    BT709: ((0.64, 0.33), (0.3, 0.6), (0.15, 0.06)),
    BT2020: ((0.708, 0.292), (0.17, 0.797), (0.131, 0.046)),
    DCI_P3: P3,
    DISPLAY_P3: P3,
    ADOBE_RGB: ((0.64, 0.33), (0.21, 0.71), (0.15, 0.06)),
}
BT2020_LUMA = np.array([0.2627, 0.678, 0.0593], np.float32)

PAPER_WHITE_NITS, PQ_PEAK_NITS, HLG_PEAK_NITS = 203, 10_000, 1000
# Light up to this share of paper white is shown as it is. All that is brighter shares the rest.
KNEE = 0.75
PIXELS_PER_STEP = 1 << 18
LIGHT_LEVELS = 1 << 14


@dataclass(frozen=True)
class Space:
    primaries: int = BT709
    transfer: int = SRGB_CURVE

    @property
    def is_hdr(self) -> bool:
        return self.transfer in (PQ, HLG)

    @property
    def is_wide(self) -> bool:
        return self.primaries in PRIMARIES and self.primaries != BT709

    @property
    def passes_for_srgb(self) -> bool:
        return not (self.is_hdr or self.is_wide or self.transfer == LINEAR)

    def to_srgb(self, image: Image.Image) -> Image.Image:
        shown = Image.new("RGB", image.size)
        rows = max(1, PIXELS_PER_STEP // image.width)
        for top in range(0, image.height, rows):
            codes = np.asarray(image.crop((0, top, image.width, min(image.height, top + rows))).convert("RGB"))
            light = _light_of_codes(self.transfer)[codes]
            if self.transfer == HLG:  # it records the scene's light, to which the display adds contrast
                light *= (light @ BT2020_LUMA)[..., None] ** 0.2 * (HLG_PEAK_NITS / PAPER_WHITE_NITS)
            if self.is_wide:
                light = light @ _to_srgb_primaries(self.primaries).T
            shown.paste(Image.fromarray(srgb_codes(rolled_off(light) if self.is_hdr else light)), (0, top))
        return shown


def rolled_off(light: np.ndarray) -> np.ndarray:
    """Fit highlights below white. A pixel's channels are scaled together, which keeps its hue."""
    peak = np.maximum(light.max(axis=-1, keepdims=True), KNEE)
    excess = (peak - KNEE) / (1 - KNEE)
    return light * ((KNEE + (1 - KNEE) * excess / (1 + excess)) / peak)


def srgb_codes(light: np.ndarray) -> np.ndarray:
    return _codes_of_light()[(light.clip(0, 1) * (LIGHT_LEVELS - 1) + 0.5).astype(np.uint16)]


@cache
def _codes_of_light() -> np.ndarray:
    light = np.linspace(0, 1, LIGHT_LEVELS)
    signal = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return (signal * 255).round().astype(np.uint8)


@cache
def _light_of_codes(transfer: int) -> np.ndarray:
    signal = np.linspace(0, 1, 256)
    if transfer == PQ:
        root = signal ** (1 / 78.84375)
        share = (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
        light = share * PQ_PEAK_NITS / PAPER_WHITE_NITS
    elif transfer == HLG:
        light = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    elif transfer in (LINEAR, GAMMA_22):
        light = signal ** (1 if transfer == LINEAR else 2.2)
    else:  # viewers show the curves of ordinary video as sRGB's
        light = np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
    return light.astype(np.float32)


@cache
def _to_srgb_primaries(primaries: int) -> np.ndarray:
    return np.linalg.solve(_to_xyz(BT709), _to_xyz(primaries)).astype(np.float32)


def _to_xyz(primaries: int) -> np.ndarray:
    points = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*PRIMARIES[primaries], D65)]).T
    return points[:, :3] * np.linalg.solve(points[:, :3], points[:, 3])
