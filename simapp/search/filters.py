"""Turn a filter into the subset of contents that an index may give."""

from collections.abc import Iterator
from datetime import date
from functools import reduce
from pathlib import Path

import numpy as np

from simapp.ann import Subset
from simapp.catalog.column_cache import both, mask_of
from simapp.errors import UsageError
from simapp.fs.typed_paths import resolve_typed_path
from simapp.models import FORMATS, Filter, Flaw, Shape
from simapp.search.colours import MIN_SHARE, shares
from simapp.services import Services

SQUARE_UP_TO, PANORAMA_FROM = 1.1, 2
FORMAT_NAMES = {name.lower().replace(" ", ""): name for name in FORMATS} | {
    "jpg": "JPEG",
    "tif": "TIFF",
    "heif": "HEIC",
    "jxl": "JPEG XL",
    "dng": "RAW",
}


def needs_traits(only: Filter) -> bool:
    return bool(only.flaws or only.flawless or only.colours)


def filter_subset(services: Services, only: Filter) -> Subset | None:
    """None if every picture passes."""
    if only == Filter():
        return None
    return services.catalog.cache.get(("filter", only), lambda: _subset(services, only), "files", "measures")


def filter_folder(services: Services, only: Filter) -> Path | None:
    if only.folder is None:
        return None
    folder, roots = resolve_typed_path(only.folder), [each.path for each in services.catalog.files.folders()]
    if not any(folder.is_relative_to(root) or root.is_relative_to(folder) for root in roots):
        raise UsageError(f"{folder} is not in the library.")
    if not folder.is_dir():
        raise UsageError(f"There is no folder {folder}.")
    return folder


def _subset(services: Services, only: Filter) -> Subset:
    return Subset(reduce(both, _masks(services, only), services.catalog.columns.live()))


def _masks(services: Services, only: Filter) -> Iterator[np.ndarray]:
    columns = services.catalog.columns
    if folder := filter_folder(services, only):
        yield mask_of(services.catalog.files.contents_below(folder))
    if only.since or only.until:
        first, last = only.since or date.min, only.until or date.max
        if first > last:
            raise UsageError(f"The dates are the wrong way round: {first} is after {last}.")
        yield (columns.details()["day"] >= _number(first)) & (columns.details()["day"] <= _number(last))
    if only.shapes:
        yield np.any([_has_shape(columns.details(), Shape(shape)) for shape in only.shapes], axis=0)
    if only.least_side or only.most_side:
        details = columns.details()
        side = np.maximum(details["width"], details["height"])
        yield (side >= only.least_side) & (side <= (only.most_side or np.inf))
    if only.formats:
        yield np.isin(columns.details()["format"], [_format_code(name) for name in only.formats])
    if only.flaws:
        yield columns.traits()["flaws"] & sum({Flaw(flaw).bit for flaw in only.flaws}) > 0
    if only.flawless:
        yield columns.traits()["flaws"] == 0
    if only.colours:
        yield shares(columns.traits()["palette"], only.colours).min(axis=0) >= MIN_SHARE


def _number(day: date) -> int:
    return 10_000 * day.year + 100 * day.month + day.day


def _has_shape(details: np.ndarray, shape: Shape) -> np.ndarray:
    width, height = details["width"], details["height"]
    if shape is Shape.SQUARE:
        return np.maximum(width, height) <= SQUARE_UP_TO * np.minimum(width, height)
    if shape is Shape.PORTRAIT:
        return height > SQUARE_UP_TO * width
    return width >= PANORAMA_FROM * height if shape is Shape.PANORAMA else width > SQUARE_UP_TO * height


def _format_code(name: str) -> int:
    if known := FORMAT_NAMES.get(name.lower().replace(" ", "").lstrip(".")):
        return FORMATS.index(known)
    raise UsageError(f"{name!r} is not one of {', '.join(FORMATS)}.")
