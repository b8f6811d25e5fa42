"""Match the palettes of pictures against the colours that a user asks for."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import ImageColor

from simapp.catalog import Catalog
from simapp.catalog.column_cache import padded
from simapp.errors import UsageError
from simapp.indexing.quality import unpack_colours
from simapp.media.palette import weighted_oklab
from simapp.models import PALETTE_SIZE

# How far apart two colours may lie and still half match. A vivid colour stands for its duller shades in photos too.
HALF_MATCH_DISTANCE = 0.045
HALF_MATCH_DISTANCE_PER_CHROMA = 0.36
# The higher this is, the more abruptly a match ends around that distance.
FALLOFF_POWER = 3
# A picture has a colour if its shades of it, weighted by nearness, cover this share.
MIN_COVERAGE = 0.05
# What an absent colour counts as, so that the other colours still order the pictures that lack it.
ABSENT_COVERAGE = 1e-4
# A stored palette has colours of 15 bits, and their shares out of 255.
STORED_COLOURS = 1 << 15
FULL_SHARE = 255
BARE_HEX_CODE = "([0-9a-fA-F]{3}){1,2}"


def colour_coverage(palettes: np.ndarray, colours: Sequence[str]) -> np.ndarray:
    """Measure how much of each picture each colour covers. There is a row for each colour."""
    if len(colours) > PALETTE_SIZE:
        raise UsageError(f"Give at most {PALETTE_SIZE} colours.")
    rows = []
    for colour in colours:
        weights = (_nearness_to(colour) / FULL_SHARE).astype(np.float32)
        rows.append(np.einsum("ij,ij->i", weights[palettes["colours"]], palettes["shares"]))
    return np.array(rows)


def colour_scores(catalog: Catalog, ids: np.ndarray, colours: Sequence[str]) -> np.ndarray:
    """Score contents from 0 to 1 for these colours. It is a geometric mean, so a picture needs every one of them."""
    palettes = catalog.columns.traits()["palette"]
    palettes = padded(palettes, max(len(palettes), ids.max(initial=0) + 1))[ids]
    # A colour counts fully once it covers its equal part of the picture.
    coverage = (colour_coverage(palettes, colours) * len(colours)).clip(ABSENT_COVERAGE, 1)
    return (coverage.prod(axis=0) ** (0.5 / len(colours))).astype(np.float32)


def _nearness_to(colour: str) -> np.ndarray:
    """Say from 0 to 1 how well each colour that a palette can hold matches this one."""
    wanted = weighted_oklab(_parse_rgb(colour).clip(0, 255))
    chroma = np.hypot(wanted[1], wanted[2])
    half_match = HALF_MATCH_DISTANCE + HALF_MATCH_DISTANCE_PER_CHROMA * chroma
    distances = np.linalg.norm(_stored_colours() - wanted, axis=1)
    return 0.5 ** ((distances / half_match) ** FALLOFF_POWER)


def _parse_rgb(colour: str) -> np.ndarray:
    text = colour.strip().replace(" ", "")
    if re.fullmatch(BARE_HEX_CODE, text):
        text = f"#{text}"
    try:
        return np.array(ImageColor.getrgb(text)[:3])
    except ValueError as error:
        raise UsageError(f"{colour!r} is not a colour. Write a name like teal, or a code like #1f8a8a.") from error


@cache
def _stored_colours() -> np.ndarray:
    return weighted_oklab(unpack_colours(np.arange(STORED_COLOURS)))
