"""Mark and recognise the pictures that a board's export wrote, which are copies on purpose."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from simapp.companions.listing import Listing
from simapp.companions.names import split_name
from simapp.companions.reading import open_regular, read_start, size_of
from simapp.fs.spelling import fold_name

# One file a line, as a JSON list. Lines are only added, so several exports can share a folder.
MANIFEST = ".simapp-board"
MAX_MANIFEST_BYTES = 32 << 20
NUMBERED_STEM = re.compile(r"(?P<number>\d{2,6}) (?P<title>.+)")
# What a file manager adds to the name of a copy.
COPY_MARK = re.compile(r"(^| )(\(\d+\)|(- )?copy( \d+| \(\d+\))?|\((another )?copy( \d+)?\))$")


class _Entry(NamedTuple):
    """A line of the manifest. The size and the digest identify a file that has been renamed."""

    name: str
    size: int | None
    sha256: str | None


def has_manifest(listing: Listing) -> bool:
    """Whether an export has listed its pictures in this folder."""
    return listing.has(MANIFEST)


def exported_names(listing: Listing) -> frozenset[str]:
    """The folded names of the pictures in a folder that were exported from a board, or are numbered as if they were."""
    if not has_manifest(listing):
        return _numbered_series(listing.pictures)
    entries = _read_manifest(listing.folder)
    names = {entry.name for entry in entries}
    present = {fold_name(name) for name in listing.pictures}
    missing: dict[int | None, set[str | None]] = defaultdict(set)
    for entry in entries:
        if entry.name not in present and entry.sha256:
            missing[entry.size].add(entry.sha256)
    if not missing:
        return frozenset(names)
    for name in listing.pictures:  # a missing picture may have been renamed
        if fold_name(name) not in names:
            digests = missing.get(size_of(listing.folder / name))
            if digests and _sha256(listing.folder / name) in digests:
                names.add(fold_name(name))
    return frozenset(names)


def record_export(folder: Path, names: Iterable[str]) -> None:
    """Add these pictures to the folder's manifest. The names may be folded. Raises OSError if it cannot be written."""
    wanted = {fold_name(name) for name in names}
    recorded = {(entry.name, entry.size) for entry in _read_manifest(folder)}
    lines = []
    for name in Listing(folder).files:
        if fold_name(name) in wanted:
            size = size_of(folder / name)
            if (fold_name(name), size) not in recorded:
                lines.append(json.dumps(_Entry(name, size, _sha256(folder / name))))
    if lines:
        with (folder / MANIFEST).open("a", encoding="ascii") as manifest:
            # The first line break ends a line that an interrupted export left open.
            manifest.write("\n" + "\n".join(lines))


def _read_manifest(folder: Path) -> set[_Entry]:
    """The entries that can be read, with their names folded."""
    entries = set()
    for line in read_start(folder / MANIFEST, MAX_MANIFEST_BYTES).splitlines():
        with suppress(ValueError, TypeError, RecursionError):
            name, size, sha256 = json.loads(line)
            entries.add(_Entry(fold_name(str(name)), size, sha256))
    return entries


def _sha256(path: Path) -> str | None:
    with suppress(OSError), open_regular(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def _numbered_series(pictures: list[str]) -> frozenset[str]:
    """The pictures named `01 name`, `02 name` and so on, as far as the numbers have few gaps. Others may lie there."""
    by_number = defaultdict(list)
    for name in pictures:
        match = NUMBERED_STEM.fullmatch(split_name(name)[0])
        if match and int(match["number"]) > 0:
            by_number[int(match["number"])].append(fold_name(name))
    last = max((number for count, number in enumerate(sorted(by_number), 1) if number <= 2 * count), default=0)
    names = {name for number, same_number in by_number.items() if number <= last for name in same_number}
    return frozenset(name for name in names if not _is_copy(name, names))


def _is_copy(name: str, names: set[str]) -> bool:
    """`01 a copy.jpg` beside `01 a.jpg`, or `01 copy.jpg`, which is a copy of some `01.jpg`."""
    stem, suffix = split_name(name)
    original = COPY_MARK.sub("", stem)
    return original != stem and (original + suffix in names or original.isdecimal())
