"""Read what Google Takeout's JSON file says about a picture."""

import json
import math
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from simapp.companions.reading import read_start
from simapp.media.metadata.moments import Moment

MAX_BYTES = 1 << 20
EPOCH = datetime(1970, 1, 1)
# The file's name, view counts, and when and from where it was uploaded.
ROUTINE_KEYS = frozenset(
    {"title", "imageViews", "creationTime", "modificationTime", "photoLastModifiedTime", "url", "googlePhotosOrigin"}
    | {"appSource"}
)
UNDERSTOOD_KEYS = frozenset({"description", "photoTakenTime", "geoData", "geoDataExif", "people", "favorited"})


@dataclass(frozen=True)
class TakeoutRecord:
    """The facts in one JSON file."""

    title: str  # the name of the file that it describes
    taken: Moment | None
    place: tuple[float, float, float] | None  # latitude, longitude and altitude
    camera_place: tuple[float, float, float] | None  # as it was before anyone moved it in Google Photos
    description: str
    people: tuple[str, ...]
    is_favourite: bool
    rest: dict[str, Any]  # whatever else it states, such as comments


def read_record(path: Path) -> TakeoutRecord | None:
    """The record in a JSON file. None if it is not Takeout's, or if any part of it is not as Takeout writes it."""
    with suppress(ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        fields = json.loads(read_start(path, MAX_BYTES))
        rest = {key: value for key, value in fields.items() if value and key not in ROUTINE_KEYS | UNDERSTOOD_KEYS}
        if "photoTakenTime" in fields or ("title" in fields and not rest):
            return TakeoutRecord(
                _text(fields.get("title")),
                _moment(fields.get("photoTakenTime")),
                _place(fields.get("geoData")) or _place(fields.get("geoDataExif")),
                _place(fields.get("geoDataExif")),
                _text(fields.get("description")),
                tuple(filter(None, (_text(person["name"]) for person in fields.get("people") or ()))),
                bool(fields.get("favorited")),
                rest,
            )
    return None


def _text(value: Any) -> str:
    return (value or "").strip().encode(errors="replace").decode()


def _moment(stated: Any) -> Moment | None:
    seconds = int(stated["timestamp"]) if stated else 0
    return Moment(EPOCH + timedelta(seconds=seconds), zone="Z") if seconds else None


def _place(stated: Any) -> tuple[float, float, float] | None:
    """Takeout writes zeros where it knows no place."""
    latitude, longitude, altitude = (float((stated or {}).get(key, 0)) for key in ("latitude", "longitude", "altitude"))
    if not (abs(latitude) <= 90 and abs(longitude) <= 180 and math.isfinite(altitude)):
        raise ValueError("no place on Earth")
    return (latitude, longitude, altitude) if latitude or longitude else None
