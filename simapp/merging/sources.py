"""Gather what a file knows, from its own metadata, its XMP sidecars, Takeout's JSON and its name, all as XMP."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Literal
from xml.parsers.expat import ExpatError

from simapp.companions.dates import MAX_XMP_BYTES, time_in_name
from simapp.companions.reading import open_regular
from simapp.companions.takeout_records import TakeoutRecord, read_record
from simapp.errors import Unreadable
from simapp.formats import has_video_name
from simapp.media.metadata.embedded import embedded_properties
from simapp.media.metadata.facts import Fact, summarize
from simapp.media.metadata.properties import (
    Properties,
    list_property,
    read_packet,
    text_property,
    texts_of,
    wording_property,
    write_packet,
)
from simapp.media.metadata.xmp import facts_by_property, xmp_facts
from simapp.removal_rules.facts import FileFacts

# Beside a capture time, this repeats it if it came from a file's name. Any better time may then replace it.
TIME_FROM_NAME = "simapp:TimeFromName"
FAVOURITE_STARS = "5"
UPRIGHT = ("1",)

# One fact: its name for the user, and the digest of its value.
Digest = tuple[str, str]


@dataclass(frozen=True)
class Source:
    """One statement about a picture, such as its EXIF block or a sidecar."""

    properties: Properties
    origin: Literal["sidecar", "embedded", "takeout", "name"]

    @cached_property
    def packet(self) -> bytes:
        """The statement as an XMP packet."""
        return write_packet(self.properties)

    @cached_property
    def facts(self) -> dict[str, list[Fact]]:
        """The facts of each property that has any. The others are routine, or a camera's boilerplate."""
        return facts_by_property(self.packet)

    @cached_property
    def digests(self) -> set[Digest]:
        """All its facts."""
        return digests_of(xmp_facts(self.packet))


@dataclass
class Holdings:
    """All that one file knows, in and beside it."""

    sources: list[Source] = field(default_factory=list)  # the most trusted first
    # The facts as simapp's own readers find them, whether or not XMP can hold them.
    digests: set[Digest] = field(default_factory=set)
    sidecars: dict[Path, Source] = field(default_factory=dict)
    records: dict[Path, TakeoutRecord] = field(default_factory=dict)

    @property
    def orientation(self) -> tuple[str, ...]:
        """How the stored pixels are turned for display. Face regions and edits are placed on the stored ones."""
        return _orientation(source for source in self.sources if source.origin == "embedded")

    @property
    def sidecar_orientation(self) -> tuple[str, ...]:
        """How it is turned by programs that read its sidecars, in which a person may have turned it."""
        return _orientation(self.sources)

    def states(self, key: str, value: Any) -> bool:
        """Whether one of its Takeout records has this among the fields that are not carried over."""
        return any(record.rest.get(key) == value for record in self.records.values())


def read_holdings(file: FileFacts, embedded: list[Source] | None = None) -> Holdings:
    """Read a file and its companions. `embedded` stands for its own metadata, if that has been read already."""
    holdings = Holdings(digests=unpacked(file.details.extras))
    for companion in file.companions:
        suffix = companion.suffix.lower()
        if suffix == ".xmp":
            with suppress(Unreadable):  # it then counts as a companion that cannot be merged
                holdings.sidecars[companion], digests = read_sidecar(companion)
                holdings.digests |= digests
        elif suffix == ".json" and (record := read_record(companion)):
            holdings.records[companion] = record
    takeout = [_takeout_source(record, file) for record in holdings.records.values()]
    takeout += [
        Source(_place_properties(*record.camera_place), "takeout")
        for record in holdings.records.values()
        if record.camera_place and record.camera_place != record.place
    ]
    holdings.sources = [*holdings.sidecars.values(), *(_embedded(file) if embedded is None else embedded), *takeout]
    holdings.digests.update(chain.from_iterable(source.digests for source in takeout))
    named = None if file.details.taken else time_in_name(file.path.stem)
    if named:
        holdings.sources.append(Source(time_properties(str(named)) | text_property(TIME_FROM_NAME, str(named)), "name"))
    return holdings


def read_sidecar(path: Path) -> tuple[Source, set[Digest]]:
    """An XMP sidecar's properties, and its facts by simapp's own reader. Raises `Unreadable` if it has none."""
    try:
        with open_regular(path) as file:
            packet = file.read(MAX_XMP_BYTES + 1)
    except OSError as error:
        raise Unreadable(error.strerror or str(error)) from error
    if len(packet) > MAX_XMP_BYTES:
        raise Unreadable(f"it is larger than {MAX_XMP_BYTES >> 20} MB")
    source = Source(read_packet(packet), "sidecar")
    if not _is_writable(source):
        raise Unreadable("it cannot be written again as it is")
    return source, digests_of(xmp_facts(packet))


def digests_of(facts: Iterable[Fact]) -> set[Digest]:
    """Reduce facts to the digests that the catalog stores of them."""
    return unpacked(summarize(facts, max_digests=None))


def unpacked(extras: Mapping[str, str]) -> set[Digest]:
    """The facts of `ImageInfo.extras`, one by one."""
    return {(name, digest) for name, digests in extras.items() for digest in digests.split()}


def time_properties(moment: str) -> Properties:
    """A capture time under both of the names that programs look for."""
    return text_property("exif:DateTimeOriginal", moment) | text_property("photoshop:DateCreated", moment)


def _embedded(file: FileFacts) -> list[Source]:
    """A file that Exiv2 cannot read gives none. Its facts then cannot be carried over, and block its removal."""
    if file.details.is_video:
        return []
    with suppress(Unreadable):
        blocks = [Source(properties, "embedded") for properties in embedded_properties(file.location)]
        return list(filter(_is_writable, blocks))
    return []


def _is_writable(source: Source) -> bool:
    """Whether Exiv2 can write these properties as a packet that simapp's own reader takes."""
    with suppress(Unreadable, ExpatError):
        return source.facts is not None
    return False


def _orientation(sources: Iterable[Source]) -> tuple[str, ...]:
    return next(filter(None, (texts_of(source.properties, "tiff:Orientation") for source in sources)), UPRIGHT)


def _takeout_source(record: TakeoutRecord, file: FileFacts) -> Source:
    properties: Properties = {}
    describes_clip = has_video_name(record.title) and not file.details.is_video  # which starts a little earlier
    if record.taken and not describes_clip:
        properties |= time_properties(str(record.taken))
    if record.place:
        properties |= _place_properties(*record.place)
    if record.description:
        properties |= wording_property("dc:description", record.description)
    if record.people:
        properties |= list_property("Iptc4xmpExt:PersonInImage", record.people)
    if record.is_favourite:
        properties |= text_property("xmp:Rating", FAVOURITE_STARS)
    return Source(properties, "takeout")


def _place_properties(latitude: float, longitude: float, altitude: float) -> Properties:
    def coordinate(degrees: float, hemispheres: str) -> str:
        whole, minutes = divmod(round(abs(degrees) * 60, 7), 60)
        return f"{whole:.0f},{minutes:.7f}{hemispheres[degrees < 0]}"

    properties = text_property("exif:GPSLatitude", coordinate(latitude, "NS"))
    properties |= text_property("exif:GPSLongitude", coordinate(longitude, "EW"))
    if altitude:
        properties |= text_property("exif:GPSAltitude", f"{round(abs(altitude) * 1000)}/1000")
        properties |= text_property("exif:GPSAltitudeRef", "1" if altitude < 0 else "0")
    return properties
