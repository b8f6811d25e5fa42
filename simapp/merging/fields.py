"""The details of which a picture has only one, such as its caption. Two different ones are a conflict."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from simapp.media.metadata import names
from simapp.media.metadata.moments import Moment
from simapp.media.metadata.properties import Properties, text_property, texts_of
from simapp.media.metadata.values import clean_text
from simapp.merging.sources import TIME_FROM_NAME, Source, time_properties

# About 20 metres. Programs round coordinates, and Google moves them a little.
MAX_SAME_PLACE_DEGREES = 0.0002


@dataclass(frozen=True)
class Value:
    """What one source gives for a field."""

    text: str  # as a person is shown it, and chooses it
    compared: Any
    properties: Properties  # that state it in a sidecar
    precision: tuple[int, ...] = ()  # of two values that agree, the greater says more
    is_guess: bool = False  # a date from a name, which gives way to any other


@dataclass(frozen=True)
class Field(ABC):
    """One such detail, with the XMP properties that state it."""

    name: str  # for the user, and in the trash's journal
    keys: tuple[str, ...]

    @abstractmethod
    def read(self, source: Source) -> Value | None:
        """The value that a source gives, if it gives one."""

    def agree(self, a: Value, b: Value) -> bool:
        """Whether two values say the same, though one may say it more precisely."""
        return a.compared == b.compared

    def stated_in(self, source: Source) -> Properties:
        """The field's properties as a source has them."""
        return {key: source.properties[key] for key in self.keys if key in source.properties}

    def restated_by(self, source: Source) -> Properties:
        """Those of a source's properties that any value which agrees with it stands for."""
        return self.stated_in(source)


class TextField(Field):
    """A caption, a title or the name of a place. It may come with translations."""

    def read(self, source: Source) -> Value | None:
        """Give the text, unless it is a camera's boilerplate."""
        (key,) = self.keys
        if key not in source.facts:
            return None
        texts = texts_of(source.properties, key)
        return Value(clean_text(texts[0]), clean_text(texts[0]), self.stated_in(source), (len(texts),))

    def restated_by(self, source: Source) -> Properties:
        """Give none: a text is carried over word for word, with its translations."""
        return {}


class PlaceField(Field):
    """The coordinates of where the picture was taken, with the altitude."""

    def read(self, source: Source) -> Value | None:
        """Give the place, if both coordinates are there."""
        if "exif:GPSLatitude" not in source.properties or "exif:GPSLongitude" not in source.properties:
            return None
        try:
            latitude, longitude = (
                sum(float(fact.value) for fact in source.facts.get(key, ()) if fact.name == names.LOCATION)
                for key in ("exif:GPSLatitude", "exif:GPSLongitude")
            )
        except ValueError:
            return None
        if not (latitude or longitude):
            return None
        has_altitude = "exif:GPSAltitude" in source.properties
        return Value(f"{latitude:.5f}, {longitude:.5f}", (latitude, longitude), self.stated_in(source), (has_altitude,))

    def agree(self, a: Value, b: Value) -> bool:
        """Say whether the two lie within a few steps of each other."""
        return math.dist(a.compared, b.compared) <= MAX_SAME_PLACE_DEGREES


class TimeField(Field):
    """The capture time."""

    def read(self, source: Source) -> Value | None:
        """Give the time of capture or, failing that, of digitizing."""
        moments = (self._moment(source, key) for key in (*self.keys[:2], "xmp:CreateDate"))
        moment = next(filter(None, moments), None)
        if moment is None:
            return None
        text = str(moment)
        is_guess = texts_of(source.properties, TIME_FROM_NAME) == (text,)
        properties = time_properties(text) | (text_property(TIME_FROM_NAME, text) if is_guess else {})
        return Value(text, moment, properties, moment.precision, is_guess)

    def agree(self, a: Value, b: Value) -> bool:
        """Say whether the two can be one moment, allowing for time zones that are not stated."""
        return a.compared.agrees_with(b.compared)

    def restated_by(self, source: Source) -> Properties:
        """Give the times that repeat the source's capture time. Another time of digitizing is a detail of its own."""
        value = self.read(source)
        restated = {}
        for key in (*self.keys, "xmp:CreateDate"):
            moment = self._moment(source, key)
            if key in source.properties and value and (moment is None or moment.agrees_with(value.compared)):
                restated[key] = source.properties[key]
        return restated

    @staticmethod
    def _moment(source: Source, key: str) -> Moment | None:
        return Moment.parse(texts_of(source.properties, key)[0]) if key in source.facts else None


FIELDS = (
    TextField("caption", ("dc:description",)),
    TextField("title", ("dc:title",)),
    TimeField(
        "time",
        (
            *("exif:DateTimeOriginal", "photoshop:DateCreated"),
            *("exif:SubSecTimeOriginal", "exif:SubSecTimeDigitized", TIME_FROM_NAME),
        ),
    ),
    PlaceField("place", ("exif:GPSLatitude", "exif:GPSLongitude", "exif:GPSAltitude", "exif:GPSAltitudeRef")),
    TextField("place name", ("Iptc4xmpCore:Location",)),
    TextField("city", ("photoshop:City",)),
    TextField("state", ("photoshop:State",)),
    TextField("country", ("photoshop:Country",)),
)
