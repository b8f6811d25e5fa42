"""The facts in a picture's colour space: whether it holds colours or light that sRGB cannot."""

import io
from collections.abc import Iterator
from functools import lru_cache

from PIL import ImageCms

from simapp.media import spaces
from simapp.media.colour import profile_name
from simapp.media.metadata import names
from simapp.media.metadata.facts import Fact

# The x and y of red, green and blue, adapted to D50 as a profile has them.
SRGB = (0.648, 0.331, 0.321, 0.598, 0.156, 0.066)
# By their code points, so that a profile gives the same fact as a file that only names its space.
WIDE_PRIMARIES = {
    spaces.BT2020: (0.708, 0.294, 0.190, 0.775, 0.129, 0.047),
    spaces.DISPLAY_P3: (0.682, 0.319, 0.285, 0.675, 0.156, 0.066),
    spaces.ADOBE_RGB: (0.648, 0.331, 0.230, 0.702, 0.156, 0.066),
}
TOLERANCE = 0.02


def colour_facts(profile: bytes | None, space: spaces.Space | None) -> Iterator[Fact]:
    """The facts in the space that governs the picture if there is one, or else in its profile."""
    if space:
        if space.is_wide:
            yield Fact(names.WIDE_COLOURS, str(space.primaries))
        if space.is_hdr:
            yield Fact(names.HDR, str(space.transfer))
    elif isinstance(profile, bytes) and profile:
        fact = _profile_fact(profile)
        if fact:
            yield fact


@lru_cache(32)
def _profile_fact(profile: bytes) -> Fact | None:
    """The primaries decide, because chat apps and browsers embed sRGB under names such as "c2" and "uRGB"."""
    try:
        parsed = ImageCms.ImageCmsProfile(io.BytesIO(profile)).profile
        if parsed.xcolor_space.strip() != "RGB":
            return None
        colorants = parsed.red_colorant, parsed.green_colorant, parsed.blue_colorant
    except (OSError, ValueError, ImageCms.PyCMSError):
        return Fact(names.UNREADABLE, profile)
    primaries = [coordinate for colorant in colorants if colorant for coordinate in colorant[1][:2]]
    if len(primaries) < len(SRGB):  # a profile of tables
        name = profile_name(profile)
        return None if "srgb" in name.lower() else Fact(names.WIDE_COLOURS, name)

    def matches(known: tuple[float, ...]) -> bool:
        return all(abs(a - b) <= TOLERANCE for a, b in zip(primaries, known, strict=True))

    if matches(SRGB):
        return None
    code = next((code for code, known in WIDE_PRIMARIES.items() if matches(known)), None)
    return Fact(names.WIDE_COLOURS, " ".join(f"{x:.2f}" for x in primaries) if code is None else str(code))
