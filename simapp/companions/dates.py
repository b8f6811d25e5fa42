"""Find when a picture was taken from what lies outside its bytes: its sidecars and its name."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path
from xml.parsers.expat import ExpatError

from simapp.companions.reading import read_start
from simapp.companions.takeout_records import EPOCH, read_record
from simapp.media.metadata.moments import MAX_ZONE_OFFSET, Moment
from simapp.media.metadata.xmp_tree import read_properties

MAX_XMP_BYTES = 16 << 20
XMP_TIMES = ("exif:DateTimeOriginal", "photoshop:DateCreated")
# IMG-20190801-WA0001, PXL_20190801_123456789, IMG20190801123456, Screenshot 2019-08-01 at 12.34.56.
DATE_IN_NAME = re.compile(
    r"(?:^|[\W_])[a-z]*?(?P<year>(?:19|20)\d\d)(?P<gap>[-_.]?)(?P<month>[01]\d)(?P=gap)(?P<day>[0-3]\d)"
    r"(?:(?:[-_ t]| at )?(?P<time>[0-2]\d(?:[-_.:]?[0-5]\d){2})(?:\d{3})?(?!\d| ?[ap]m\b|\u202f[ap]m\b))?(?![\da-f])",
    re.IGNORECASE,
)
# Facebook and WeChat name a file after the milliseconds since 1970.
MILLISECONDS_IN_NAME = re.compile(r"(?:fb_img_|mmexport|wx_camera_)(\d{13})", re.IGNORECASE)
# Eight digits in a row that start with an earlier year are more likely a serial number.
MIN_UNSEPARATED_YEAR = 1995


def time_from_outside(path: Path, own: str | None, companions: Iterable[Path]) -> str | None:
    """The capture time that a file's sidecars or name give, in ISO 8601, or None if its `own` time stands.

    A person may have corrected the time in an XMP sidecar or in Google Photos, so those come before the file's own.
    A name counts only where nothing else gives a time.
    """
    companions = list(companions)
    for sidecar in companions:
        if sidecar.suffix.lower() == ".xmp" and (moment := _time_in_xmp(sidecar)):
            return None if own and own.startswith(moment.local()) else moment.local()
    for sidecar in companions:
        record = read_record(sidecar) if sidecar.suffix.lower() == ".json" else None
        if record and record.taken:
            is_own = own and abs(record.taken.clock - datetime.fromisoformat(own)) <= MAX_ZONE_OFFSET
            return None if is_own else record.taken.local()
    named = None if own else time_in_name(path.stem)
    return named.local() if named else None


def time_in_name(stem: str) -> Moment | None:
    """The day, and the time if there is one, that a camera, a chat or a screenshot has put in a file's name."""
    stamp = MILLISECONDS_IN_NAME.match(stem)
    if stamp:
        return Moment(EPOCH + timedelta(seconds=int(stamp[1]) // 1000), zone="Z")
    for match in DATE_IN_NAME.finditer(stem):
        day = f"{match['year']}-{match['month']}-{match['day']}"
        time = ":".join(re.findall(r"\d\d", match["time"] or ""))
        moment = Moment.parse(f"{day} {time}") or Moment.parse(day)
        is_plausible = match["gap"] or int(match["year"]) >= MIN_UNSEPARATED_YEAR
        if moment and is_plausible and moment.clock.date() <= date.today() + timedelta(days=1):
            return moment
    return None


def _time_in_xmp(path: Path) -> Moment | None:
    with suppress(ExpatError, ValueError, LookupError, RecursionError):
        properties = dict(read_properties(read_start(path, MAX_XMP_BYTES).strip(b"\0 \r\n")))
        return next(filter(None, (Moment.parse(str(properties.get(key, ""))) for key in XMP_TIMES)), None)
    return None
