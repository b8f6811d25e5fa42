"""Mark and recognise the pictures that a board's export wrote, which are copies on purpose."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from simapp.library.spelling import folded
from simapp.library.surroundings.listing import Listing
from simapp.library.surroundings.names import split_name
from simapp.library.surroundings.reading import read_start

# One file name a line, as a JSON string. Lines are only added, so several exports can share a folder.
MANIFEST = ".simapp-board"
MAX_MANIFEST_BYTES = 32 << 20
NUMBERED_STEM = re.compile(r"(?P<number>\d{2,6}) (?P<title>.+)")
# What a file manager adds to the name of a copy.
COPY_MARK = re.compile(r"(^| )(\(\d+\)|(- )?copy( \d+| \(\d+\))?|\((another )?copy( \d+)?\))$")


def exported_names(listing: Listing) -> frozenset[str]:
    """The folded names of the pictures in a folder that were exported from a board."""
    if not listing.has(MANIFEST):
        return _numbered_series(listing.pictures)
    return _read_manifest(listing.folder)


def record_export(folder: Path, names: Iterable[str]) -> None:
    """Add these pictures to the folder's manifest. Raises OSError if it cannot be written."""
    recorded = _read_manifest(folder)
    lines = [json.dumps(name) for name in names if folded(name) not in recorded]
    if lines:
        with (folder / MANIFEST).open("a", encoding="ascii") as manifest:
            # The first line break ends a line that an interrupted export left open.
            manifest.write("\n" + "\n".join(lines))


def _read_manifest(folder: Path) -> frozenset[str]:
    names = set()
    for line in read_start(folder / MANIFEST, MAX_MANIFEST_BYTES).splitlines():
        if line.startswith(b'"'):
            with suppress(ValueError):
                names.add(folded(json.loads(line)))
    return frozenset(names)


def _numbered_series(pictures: list[str]) -> frozenset[str]:
    """An export without a manifest: every picture is named `01 name`, `02 name` and so on, with few gaps."""
    by_number = defaultdict(list)
    for name in pictures:
        match = NUMBERED_STEM.fullmatch(split_name(name)[0])
        if not match:
            return frozenset()
        by_number[int(match["number"])].append(folded(name))
    if not by_number or min(by_number) == 0 or max(by_number) > 2 * len(by_number):
        return frozenset()
    names = {name for same_number in by_number.values() for name in same_number}
    return frozenset(name for name in names if not _is_copy(name, names))


def _is_copy(name: str, names: set[str]) -> bool:
    """`01 a copy.jpg` beside `01 a.jpg`, or `01 copy.jpg`, which is a copy of some `01.jpg`."""
    stem, suffix = split_name(name)
    original = COPY_MARK.sub("", stem)
    return original != stem and (original + suffix in names or original.isdecimal())
