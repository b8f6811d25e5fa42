"""Palettes and flaws. They are measured on thumbnails when first needed, and stored."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from PIL import Image

from simapp.catalog.column_cache import PALETTE, both, without
from simapp.errors import Unreadable
from simapp.indexing.services import IndexingServices
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import parallel_map
from simapp.media.fingerprint import opened
from simapp.media.flaws import flaws
from simapp.media.palette import palette
from simapp.models import File, Flaw

CHUNK = 64
PLACES = np.array([10, 5, 0])
MIN_SHOWN_SHARE = 0.02
Flawed = tuple[File, list[Flaw]]


def unpacked(colours: np.ndarray) -> np.ndarray:
    """From 15 bits to rows of RGB."""
    return ((colours[..., None] >> PLACES) & 31) * 255 // 31


def main_colours(thumbnail: bytes) -> list[tuple[str, float]]:
    """Colours like #a1b2c3, each with its share of the picture."""
    found = zip(*palette(opened(thumbnail)), strict=True)
    return [(f"#{rgb.tobytes().hex()}", round(float(share), 3)) for rgb, share in found if share >= MIN_SHOWN_SHARE]


def unmeasured_contents(services: IndexingServices) -> np.ndarray:
    columns = services.catalog.columns
    return np.flatnonzero(without(columns.live(), columns.traits()["known"]))


def measure_quality(services: IndexingServices, budget: TimeBudget) -> None:
    if len(ids := unmeasured_contents(services)):
        budget.progress.begin("Measuring colours and quality", len(ids))
        _measure(services, ids[::-1], budget)


def flaws_of(services: IndexingServices, ids: list[int], budget: TimeBudget) -> dict[int, list[Flaw]]:
    """Of those that there was time to measure."""
    found = services.catalog.contents.flaws(ids)
    found |= _measure(services, np.array([each for each in ids if each not in found]), budget)
    return {content_id: Flaw.among(bits) if bits else [] for content_id, bits in found.items()}


def flawed_pictures(
    services: IndexingServices, wanted: Iterable[Flaw], offset: int = 0, limit: int | None = None
) -> tuple[list[Flawed], int]:
    """Of the measured pictures, the newest first, and how many there are."""
    columns = services.catalog.columns
    bits = columns.traits()["flaws"]
    ids = np.flatnonzero(both(bits & sum({flaw.bit for flaw in wanted}) > 0, columns.live()))[::-1]
    files = services.catalog.files.of_contents(shown := ids[offset:][:limit].tolist())
    return [(file, Flaw.among(int(bits[each]))) for each in shown for file in files.get(each, [])], len(ids)


def _measure(services: IndexingServices, ids: np.ndarray, budget: TimeBudget) -> dict[int, int]:
    found: dict[int, int] = {}
    for start in range(0, len(ids), CHUNK):
        if not budget.allows_more():
            break
        chunk = ids[start : start + CHUNK].tolist()
        rows = [row for row in parallel_map(partial(_row, services), chunk) if row]
        services.catalog.contents.store_traits(rows)
        found |= {content_id: bits for content_id, _, bits in rows}
        budget.progress.advance(len(chunk))
    return found


def _row(services: IndexingServices, content_id: int) -> tuple[int, bytes, int] | None:
    content = services.catalog.contents.get(content_id)
    try:
        small = opened(services.pictures.thumbnail(content))
    except Unreadable:
        return None
    return content_id, _packed_palette(small), sum(flaw.bit for flaw in flaws(small, content.details))


def _packed_palette(small: Image.Image) -> bytes:
    rgb, shares = palette(small)
    colours = ((rgb / 255 * 31).round().astype(int) << PLACES).sum(axis=1)
    return np.array([(colours, (255 * shares).round())], PALETTE).tobytes()
