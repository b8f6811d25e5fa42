"""How well palettes show the colours that a person asks for."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import ImageColor

from simapp.errors import UsageError
from simapp.indexing.quality import unpacked
from simapp.media.palette import appearance
from simapp.models import PALETTE_SIZE

# How far apart two colours may lie and still half match. A vivid colour stands for its duller shades in photos too.
REACH, REACH_PER_CHROMA = 0.045, 0.36
# A picture has a colour if its shades of it, weighted by nearness, cover this share.
MIN_SHARE = 0.05


def parsed(colour: str) -> np.ndarray:
    text = colour.strip().replace(" ", "")
    try:
        return np.array(ImageColor.getrgb(f"#{text}" if re.fullmatch("([0-9a-fA-F]{3}){1,2}", text) else text)[:3])
    except ValueError as error:
        raise UsageError(f"{colour!r} is not a colour. Write a name like teal, or a code like #1f8a8a.") from error


def shares(palettes: np.ndarray, colours: Sequence[str]) -> np.ndarray:
    """For each colour and palette, how much of the picture it covers."""
    if len(colours) > PALETTE_SIZE:
        raise UsageError(f"Give at most {PALETTE_SIZE} colours.")
    found = []
    for wanted in (appearance(parsed(colour).clip(0, 255)) for colour in colours):
        reach = REACH + REACH_PER_CHROMA * np.hypot(*wanted[1:])
        nearness = (0.5 ** ((np.linalg.norm(_every_colour() - wanted, axis=1) / reach) ** 3) / 255).astype(np.float32)
        found.append(np.einsum("ij,ij->i", nearness[palettes["colours"]], palettes["shares"]))
    return np.array(found)


def colour_scores(palettes: np.ndarray, colours: Sequence[str]) -> np.ndarray:
    """From 0 to 1. A geometric mean, so that a picture needs every one of the colours."""
    covered = shares(palettes, colours) * len(colours)
    return (covered.clip(1e-4, 1).prod(axis=0) ** (0.5 / len(colours))).astype(np.float32)


@cache
def _every_colour() -> np.ndarray:
    return appearance(unpacked(np.arange(1 << 15)))
