"""Read the keywords, people, titles and captions that a file holds, or that its sidecars hold for it."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from simapp.companions.dates import MAX_XMP_BYTES
from simapp.companions.reading import read_start
from simapp.companions.takeout_records import read_record
from simapp.errors import Unreadable
from simapp.media.decode import explained_failures, read_file
from simapp.media.fingerprint import DECODE_SIDE
from simapp.media.metadata import names
from simapp.media.metadata.facts import Fact, summarize
from simapp.media.metadata.values import clean_text
from simapp.media.metadata.xmp import xmp_facts
from simapp.media.readers import open_source
from simapp.media.reduction import Reduction
from simapp.models import File

DESCRIBING_FACTS = (names.KEYWORDS, names.PEOPLE, names.CAPTION)
# Most formats keep their metadata in front of the pixels.
HEADER_BYTES = 256 << 10
# The fields of a face region that name the person, in the Metadata Working Group's schema and in Microsoft's.
PERSON_FIELDS = (":Name", ":PersonDisplayName")
MAX_CHARACTERS = 20_000


class Description(NamedTuple):
    """What people have written about a picture, with a line for each keyword, person, title or caption."""

    keywords: str
    caption: str


def describe(facts: Iterable[Fact]) -> Description:
    """Gather the keywords and captions among some facts, each once."""
    keywords: list[str] = []
    captions: list[str] = []
    for name, value, field in facts:
        if not isinstance(value, str):
            continue
        if name == names.CAPTION:
            captions.append(value)
        elif name == names.KEYWORDS or (name == names.PEOPLE and not field):
            keywords.append(value)
        elif name == names.PEOPLE:
            keywords += _people_in_region(field, value)
    return Description(_as_lines(keywords), _as_lines(captions))


def embedded_facts(file: File) -> list[Fact]:
    """The describing facts inside a file. Raises `Unreadable` if it cannot be read now.

    The catalog's digests say whether there are any, so most files are not opened. They also say when all are
    found: in the file's first bytes, in the whole of it, or by a reader that meets them only while it decodes.
    """
    expected = {name: digests for name, digests in file.details.extras.items() if name in DESCRIBING_FACTS}
    if not expected or file.details.is_video:
        return []
    facts = _facts_in(read_start(file.path, HEADER_BYTES))
    if summarize(facts) == expected:
        return facts
    data = read_file(file.path)
    facts = _facts_in(data)
    return facts if summarize(facts) == expected else _facts_in(data, loads_pixels=True)


def sidecar_facts(sidecars: Iterable[Path]) -> Iterator[Fact]:
    """The facts in XMP sidecars and in Takeout's JSON files. A damaged one gives what can be read of it."""
    for sidecar in sidecars:
        suffix = sidecar.suffix.lower()
        if suffix == ".xmp":
            yield from xmp_facts(read_start(sidecar, MAX_XMP_BYTES))
        elif suffix == ".json" and (record := read_record(sidecar)):
            yield Fact(names.CAPTION, record.description)
            yield from (Fact(names.PEOPLE, person) for person in record.people)


def _facts_in(data: bytes, loads_pixels: bool = False) -> list[Fact]:
    with suppress(Unreadable), explained_failures(data):
        source = open_source(data)
        if loads_pixels:
            reduction = Reduction(DECODE_SIDE)
            source.prepare(reduction)
            source.load(reduction)
        return [fact for fact in source.recorded_facts() if fact.name in DESCRIBING_FACTS]
    return []


def _people_in_region(field: str, value: str) -> list[str]:
    """The fact of a face region is one of its fields, or the whole region as JSON."""
    if field.endswith(PERSON_FIELDS):
        return [value]
    with suppress(ValueError, AttributeError, RecursionError):
        return [
            text for key, text in json.loads(value).items() if key.endswith(PERSON_FIELDS) and isinstance(text, str)
        ]
    return []


def _as_lines(texts: list[str]) -> str:
    lines = dict.fromkeys(clean_text(text.encode(errors="replace")) for text in texts)
    return "\n".join(filter(None, lines))[:MAX_CHARACTERS]
