"""Convert to sRGB from the colour spaces that a file names by code points, and tone-map HDR."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image

# The code points of ITU-T H.273 for primaries. It has none for Adobe RGB.
BT709 = 1
BT2020 = 9
DCI_P3 = 11
DISPLAY_P3 = 12
ADOBE_RGB = -1
# Its code points for transfer functions.
GAMMA_22 = 4
LINEAR = 8
SRGB_CURVE = 13
PQ = 16
HLG = 18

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

PAPER_WHITE_NITS = 203
PQ_PEAK_NITS = 10_000
HLG_PEAK_NITS = 1000
# The constants of the two HDR transfer functions, by their names in ITU-R BT.2100.
PQ_M1 = 0.1593017578125
PQ_M2 = 78.84375
PQ_C1 = 0.8359375
PQ_C2 = 18.8515625
PQ_C3 = 18.6875
HLG_A = 0.17883277
HLG_B = 0.28466892
HLG_C = 0.55991073
HLG_EXTRA_GAMMA = 0.2  # its system gamma, less one

# Light up to this share of paper white is shown as it is. All that is brighter shares the rest.
KNEE = 0.75
PIXELS_PER_STEP = 1 << 18
LIGHT_LEVELS = 1 << 14


@dataclass(frozen=True)
class Space:
    """A colour space, as the code points of its primaries and its transfer function."""

    primaries: int = BT709
    transfer: int = SRGB_CURVE

    @property
    def is_hdr(self) -> bool:
        """Whether it holds light above paper white."""
        return self.transfer in (PQ, HLG)

    @property
    def is_wide(self) -> bool:
        """Whether its gamut is known to be wider than sRGB's."""
        return self.primaries in PRIMARIES and self.primaries != BT709

    @property
    def passes_for_srgb(self) -> bool:
        """Whether its pixels can be shown as sRGB without a conversion."""
        return not (self.is_hdr or self.is_wide or self.transfer == LINEAR)

    def to_srgb(self, image: Image.Image) -> Image.Image:
        """Convert an image in this space to sRGB, a strip at a time."""
        converted = Image.new("RGB", image.size)
        rows = max(1, PIXELS_PER_STEP // image.width)
        for top in range(0, image.height, rows):
            strip = image.crop((0, top, image.width, min(image.height, top + rows)))
            light = _decoding_table(self.transfer)[np.asarray(strip.convert("RGB"))]
            if self.transfer == HLG:  # it records the scene's light, to which the display adds contrast
                light *= (light @ BT2020_LUMA)[..., None] ** HLG_EXTRA_GAMMA * (HLG_PEAK_NITS / PAPER_WHITE_NITS)
            if self.is_wide:
                light = light @ _to_srgb_primaries(self.primaries).T
            if self.is_hdr:
                light = _tone_mapped(light)
            converted.paste(Image.fromarray(srgb_codes(light)), (0, top))
        return converted


def _tone_mapped(light: np.ndarray) -> np.ndarray:
    """Fit highlights below white. A pixel's channels are scaled together, which keeps its hue."""
    peak = np.maximum(light.max(axis=-1, keepdims=True), KNEE)
    excess = (peak - KNEE) / (1 - KNEE)
    return light * ((KNEE + (1 - KNEE) * excess / (1 + excess)) / peak)


def srgb_to_linear(signal: np.ndarray) -> np.ndarray:
    """Decode sRGB values from 0 to 1 to linear light."""
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def srgb_codes(light: np.ndarray) -> np.ndarray:
    """Encode linear light from 0 to 1 as 8-bit sRGB."""
    return _srgb_encoding_table()[(light.clip(0, 1) * (LIGHT_LEVELS - 1) + 0.5).astype(np.uint16)]


@cache
def _srgb_encoding_table() -> np.ndarray:
    light = np.linspace(0, 1, LIGHT_LEVELS)
    signal = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return (signal * 255).round().astype(np.uint8)


@cache
def _decoding_table(transfer: int) -> np.ndarray:
    """The linear light of each 8-bit value under a transfer function."""
    signal = np.linspace(0, 1, 256)
    if transfer == PQ:
        root = signal ** (1 / PQ_M2)
        share_of_peak = (np.maximum(root - PQ_C1, 0) / (PQ_C2 - PQ_C3 * root)) ** (1 / PQ_M1)
        light = share_of_peak * PQ_PEAK_NITS / PAPER_WHITE_NITS
    elif transfer == HLG:
        light = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - HLG_C) / HLG_A) + HLG_B) / 12)
    elif transfer == LINEAR:
        light = signal
    elif transfer == GAMMA_22:
        light = signal**2.2
    else:  # viewers show the curves of ordinary video as sRGB's
        light = srgb_to_linear(signal)
    return light.astype(np.float32)


@cache
def _to_srgb_primaries(primaries: int) -> np.ndarray:
    return np.linalg.solve(_to_xyz(BT709), _to_xyz(primaries)).astype(np.float32)


def _to_xyz(primaries: int) -> np.ndarray:
    """The matrix from linear RGB with these primaries to CIE XYZ."""
    points = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*PRIMARIES[primaries], D65)]).T
    return points[:, :3] * np.linalg.solve(points[:, :3], points[:, 3])
