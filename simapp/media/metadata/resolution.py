"""The fact in a picture's resolution, which gives a scan its physical size."""

import math
from collections.abc import Iterator

from simapp.media.metadata import names
from simapp.media.metadata.facts import Fact

# What editors, cameras, office programs and scaled screens write unasked. Anything lower stands for "not set".
DEFAULT_DPI = (72, 96, 100, 120, 144, 168, 180, 192, 216, 220, 240, 288, 300, 330, 350)
# A format that counts whole pixels per centimetre is off by this much.
TOLERANCE = 0.025
CENTIMETRES_PER_INCH = 2.54
TIFF_CENTIMETRE = 3


def resolution_facts(dpi: float) -> Iterator[Fact]:
    """The fact of a resolution in pixels per inch, unless it is a default."""
    is_default = any(math.isclose(dpi, default, rel_tol=TOLERANCE) for default in DEFAULT_DPI)
    if math.isfinite(dpi) and dpi > min(DEFAULT_DPI) and not is_default:
        yield Fact(names.RESOLUTION, f"{dpi:.2g}")


def tiff_resolution_facts(resolution: float, unit: float) -> Iterator[Fact]:
    """As `resolution_facts`, from the values of XResolution and ResolutionUnit. No unit counts as inches."""
    return resolution_facts(resolution * (CENTIMETRES_PER_INCH if unit == TIFF_CENTIMETRE else 1))


def jfif_resolution_facts(header: bytes) -> Iterator[Fact]:
    """As `resolution_facts`, from a JFIF segment after its name. Without a unit it gives only a pixel's shape."""
    unit = int.from_bytes(header[2:3])
    if unit:  # TIFF's units, less one
        yield from tiff_resolution_facts(int.from_bytes(header[3:5]), unit + 1)


def metric_resolution_facts(pixels_per_metre: int) -> Iterator[Fact]:
    """As `resolution_facts`, from the unit of PNG."""
    return resolution_facts(pixels_per_metre / 100 * CENTIMETRES_PER_INCH)
