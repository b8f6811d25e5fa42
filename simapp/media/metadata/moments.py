"""Capture times as XMP and Takeout state them: a day, a time on some clock, or an instant in UTC."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

STATED = re.compile(
    r"(?P<year>\d{4})[:-](?P<month>\d\d)[:-](?P<day>\d\d)"
    r"(?:[T ](?P<time>\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?P<zone>Z|[+-]\d\d:?\d\d)?)?"
)
# Clocks are set to whole quarters of an hour from UTC, and to no more than this.
MAX_ZONE_OFFSET = timedelta(hours=14)
ZONE_STEP = timedelta(minutes=15)
# Programs drop or round a fraction of a second.
MAX_ROUNDING = timedelta(seconds=1)


@dataclass(frozen=True)
class Moment:
    """When a picture was taken. `zone` is empty if it is not known, and "Z" if only the instant is."""

    clock: datetime  # without a zone
    has_time: bool = True
    zone: str = ""

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """Read a date in the notation of XMP or EXIF. None if it names no day."""
        match = STATED.fullmatch(text.strip())
        if not match:
            return None
        try:
            clock = datetime.fromisoformat(
                f"{match['year']}-{match['month']}-{match['day']}T{match['time'] or '00:00'}"
            )
        except ValueError:
            return None
        return cls(clock, match["time"] is not None, re.sub(r"(\d\d)(\d\d)", r"\1:\2", match["zone"] or ""))

    def __str__(self) -> str:
        """The moment as XMP writes it."""
        return self.clock.isoformat() + self.zone if self.has_time else self.clock.date().isoformat()

    @property
    def is_instant(self) -> bool:
        """Whether the time is in UTC, and the photographer's clock is not known."""
        return self.zone == "Z"

    @property
    def precision(self) -> tuple[bool, ...]:
        """A sort key by which, of two moments that agree, the one that says more is the greater."""
        return self.has_time, not self.is_instant, bool(self.zone), self.clock.microsecond > 0

    def local(self) -> str:
        """The time on the photographer's clock, in ISO 8601. For an instant, this computer's time zone is the guess."""
        if self.is_instant and self.clock.year > 1970:
            return self.clock.replace(tzinfo=UTC).astimezone().replace(tzinfo=None).isoformat()
        return str(self).removesuffix(self.zone)

    def agrees_with(self, other: "Moment") -> bool:
        """Whether the two can be statements of one moment."""
        gap = abs(self.clock - other.clock)
        if not (self.has_time and other.has_time):
            return self.clock.date() == other.clock.date()
        if self.is_instant != other.is_instant:
            beside_a_zone = min(gap % ZONE_STEP, -gap % ZONE_STEP)
            return gap <= MAX_ZONE_OFFSET + MAX_ROUNDING and beside_a_zone <= MAX_ROUNDING
        return gap <= MAX_ROUNDING and (self.zone == other.zone or not (self.zone and other.zone))
