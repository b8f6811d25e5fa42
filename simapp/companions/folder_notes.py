"""Read the files in which a program keeps its notes on all the pictures of a folder. Such notes cannot travel."""

import codecs
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from simapp.companions.listing import Listing
from simapp.companions.reading import read_start
from simapp.fs.spelling import fold_name

MAX_BYTES = 64 << 20

PICASA_EDITS = "edits in Picasa"
PICASA_OTHER = "notes in Picasa"
PICASA_KINDS = {
    "star": "a star in Picasa",
    "caption": "a caption in Picasa",
    "keywords": "keywords in Picasa",
    "faces": "face tags in Picasa",
    "albums": "an album in Picasa",
    "geotag": "a location in Picasa",
    **dict.fromkeys(("crop", "filters", "rotate", "redo", "text"), PICASA_EDITS),
}
PICASA_SEPARATORS = {"keywords": ",", "albums": ",", "faces": ";"}
# Checksums, the ids of uploads, and what Picasa has read from the file.
PICASA_ROUTINE_KEY = re.compile(r".*hash|.*checksum|iidlist_.*|.*_lh|moddate|width|height|textactive")
# A setting that was taken back, and a face that was detected and never named.
PICASA_ROUTINE_VALUE = re.compile(r"(star|hidden)=no|rotate=rotate\(0\)|faces=rect64\(\w+\),f{16}")

DESCRIPTION = "a description in descript.ion"
# A name with spaces is quoted. Control-D starts a program's private data.
DESCRIPTION_LINE = re.compile(r'(?:"(?P<quoted>[^"]+)"|(?P<name>\S+))\s+(?P<text>[^\x04]*)')


class _Note(NamedTuple):
    picture: str
    kind: str
    text: str


def notes_by_name(listing: Listing) -> dict[str, dict[str, frozenset[bytes]]]:
    """For each folded file name, its notes by the name of their kind as a user reads it."""
    found: dict[str, dict[str, set[bytes]]] = defaultdict(lambda: defaultdict(set))
    for name in listing.files:
        parse = PARSERS.get(name.lower())
        if parse:
            for note in parse(_lines(read_start(listing.folder / name, MAX_BYTES))):
                found[fold_name(note.picture)][note.kind].add(unicodedata.normalize("NFC", note.text).encode())
    return {name: {kind: frozenset(texts) for kind, texts in kinds.items()} for name, kinds in found.items()}


def _lines(data: bytes) -> list[str]:
    """Old programs write the code page of Windows, and may add such lines to a file in UTF-8."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    lines = []
    for line in data.removeprefix(codecs.BOM_UTF8).splitlines():
        try:
            lines.append(line.decode().strip())
        except UnicodeDecodeError:
            lines.append(line.decode("cp1252", "backslashreplace").strip())
    return lines


def _picasa_notes(lines: list[str]) -> Iterator[_Note]:
    """Picasa repeats sections and leaves broken lines, so `configparser` would refuse many of its files."""
    section = ""
    for line in lines:
        if line.startswith("[") and line.endswith("]"):
            section = line[1:-1]
            continue
        key, _, value = line.partition("=")
        key = key.strip().lower()
        if key.startswith(("#", ";")) or PICASA_ROUTINE_KEY.fullmatch(key):
            continue
        for item in value.split(PICASA_SEPARATORS[key]) if key in PICASA_SEPARATORS else [value]:
            text = f"{key}={item.strip()}"
            if item.strip() and not PICASA_ROUTINE_VALUE.fullmatch(text):
                yield _Note(section, PICASA_KINDS.get(key, PICASA_OTHER), text)


def _descriptions(lines: list[str]) -> Iterator[_Note]:
    """XnView, ACDSee and several file managers write one line for each file."""
    for line in lines:
        match = DESCRIPTION_LINE.match(line)
        if match and match["text"].strip():
            yield _Note(match["quoted"] or match["name"], DESCRIPTION, match["text"].strip())


PARSERS: dict[str, Callable[[list[str]], Iterator[_Note]]] = {
    ".picasa.ini": _picasa_notes,
    "picasa.ini": _picasa_notes,
    "descript.ion": _descriptions,
}
