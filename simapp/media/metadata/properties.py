"""Read and write XMP properties with Exiv2, which also translates EXIF and IPTC into them.

This is how values are carried from one file to another. `xmp_facts` is a separate reader, and checks the result.
"""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, Literal, NamedTuple

from simapp.errors import Unreadable
from simapp.media.metadata.xmp_tree import PREFIXES, SIMAPP_NAMESPACE

# Exiv2's register of namespaces is not safe for threads.
_lock = threading.RLock()
ARRAY_TYPES = {"XmpBag": "xmpBag", "XmpSeq": "xmpSeq", "XmpAlt": "xmpAlt"}
DEFAULT_LANGUAGE = "x-default"


class Entry(NamedTuple):
    """One node of a property, as Exiv2 holds it. A simple property has one, and a structure one for each field."""

    key: str  # such as Xmp.dc.subject
    kind: Literal["XmpText", "XmpBag", "XmpSeq", "XmpAlt", "LangAlt"]
    texts: tuple[str, ...]
    languages: tuple[str, ...] = ()  # of the texts of a LangAlt


Property = tuple[Entry, ...]
# By the names that `read_properties` gives, such as dc:subject.
Properties = dict[str, Property]


def text_property(name: str, text: str) -> Properties:
    """A property that holds one text."""
    return {name: (Entry(_exiv2_key(name), "XmpText", (text,)),)}


def list_property(name: str, items: Iterable[str], is_ordered: bool = False) -> Properties:
    """A property that holds a list of texts."""
    return {name: (Entry(_exiv2_key(name), "XmpSeq" if is_ordered else "XmpBag", tuple(items)),)}


def wording_property(name: str, text: str) -> Properties:
    """A property that may hold translations, such as a caption, with this as its text in any language."""
    return {name: (Entry(_exiv2_key(name), "LangAlt", (text,), (DEFAULT_LANGUAGE,)),)}


def texts_of(properties: Properties, name: str) -> tuple[str, ...]:
    """A property's text, its items, or its translations with the default first. Empty if it is missing."""
    return properties[name][0].texts if name in properties else ()


def read_packet(packet: bytes) -> Properties:
    """The properties of an XMP packet. Raises `Unreadable` if it is none."""
    with using_exiv2() as exiv2:
        image = exiv2.ImageFactory.create(exiv2.ImageType.xmp)
        image.setXmpPacket(packet.decode("utf-8-sig").strip("\0"))
        return properties_in(image.xmpData())


def write_packet(properties: Properties) -> bytes:
    """An XMP packet with these properties, as a sidecar holds it. Raises `Unreadable` if one cannot be written."""
    if not properties:
        return b""
    with using_exiv2() as exiv2:
        image = exiv2.ImageFactory.create(exiv2.ImageType.xmp)
        data = image.xmpData()
        for entries in properties.values():
            for entry in entries:
                data.add(exiv2.XmpKey(entry.key), _exiv2_value(exiv2, entry))
        image.writeMetadata()
        return _written_bytes(image)


def translated(exif_data: Any = None, iptc_data: Any = None) -> Properties:
    """The XMP properties that Exiv2 gives for a block of EXIF or IPTC that it has read."""
    with using_exiv2() as exiv2:
        image = exiv2.ImageFactory.create(exiv2.ImageType.xmp)
        if exif_data is not None:
            image.setExifData(exif_data)
        if iptc_data is not None:
            image.setIptcData(iptc_data)
        image.writeMetadata()
        return properties_in(image.xmpData())


def properties_in(xmp_data: Any) -> Properties:
    """Copy Exiv2's XMP data into plain values. Call it inside `using_exiv2`."""
    import exiv2

    properties: Properties = {}
    for datum in xmp_data:
        namespace = exiv2.XmpProperties.ns(datum.groupName())
        top = datum.tagName().partition("/")[0].partition("[")[0]
        name = f"{PREFIXES.get(namespace, namespace)}:{top}"
        properties[name] = (*properties.get(name, ()), _entry(datum))
    return properties


@contextmanager
def using_exiv2() -> Iterator[ModuleType]:
    """Give a block the Exiv2 module to itself. Its failures are raised as `Unreadable`."""
    import exiv2  # on first use: only a merge needs it

    with _lock:
        exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)
        exiv2.XmpProperties.registerNs(SIMAPP_NAMESPACE, PREFIXES[SIMAPP_NAMESPACE])
        try:
            yield exiv2
        except (exiv2.Exiv2Error, RuntimeError, TypeError, ValueError) as error:  # the last two for broken text
            raise Unreadable(f"its metadata cannot be read ({error})") from error


def _exiv2_key(name: str) -> str:
    return f"Xmp.{name.replace(':', '.')}"


def _entry(datum: Any) -> Entry:
    kind = datum.typeName()
    if kind == "LangAlt":
        pairs = sorted(datum.getValue().items(), key=lambda pair: pair[0] != DEFAULT_LANGUAGE)
        return Entry(datum.key(), kind, tuple(text for _, text in pairs), tuple(language for language, _ in pairs))
    if kind in ARRAY_TYPES:
        return Entry(datum.key(), kind, tuple(datum.toString(index) for index in range(datum.count())))
    return Entry(datum.key(), "XmpText", (datum.toString(),))


def _exiv2_value(exiv2: ModuleType, entry: Entry) -> Any:
    if entry.kind == "LangAlt":
        return exiv2.LangAltValue(dict(zip(entry.languages, entry.texts, strict=True)))
    if entry.kind in ARRAY_TYPES:
        return exiv2.XmpArrayValue(list(entry.texts), exiv2.TypeId[ARRAY_TYPES[entry.kind]])
    return exiv2.XmpTextValue(entry.texts[0])


def _written_bytes(image: Any) -> bytes:
    stream = image.io()
    stream.open()
    try:
        return bytes(stream.mmap())
    finally:
        stream.munmap()
        stream.close()
