"""Find the pictures below a folder."""

import os
from collections.abc import Callable, Iterator
from operator import attrgetter
from pathlib import Path

from simapp.imaging.formats import SUFFIXES
from simapp.records import Skipped

CLUTTER = frozenset(
    {
        "@eadir",
        "#recycle",
        "#snapshot",
        "@recycle",
        "$recycle.bin",
        "system volume information",
        "__macosx",
        "lost+found",
    }
)
BUNDLE_SUFFIXES = (".photoslibrary", ".photolibrary", ".aplibrary", ".lrdata", ".lrlibrary", ".cocatalog")


def is_clutter(name: str) -> bool:
    """Hidden names cover our own trash, other trashes, caches, and macOS's `._` files."""
    return name.startswith(".") or name.lower() in CLUTTER


def in_bundle(path: Path) -> bool:
    return any(part.lower().endswith(BUNDLE_SUFFIXES) for part in path.parts)


def walk(
    top: Path, library: list[Path], catalog_folder: Path, on_other: Callable[[str], object] = lambda _: None
) -> Iterator[tuple[str, os.stat_result] | Skipped]:
    """Links are never followed, so no file is seen twice and no loop is entered. `on_other` hears of other files."""
    folders = [str(top)]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=attrgetter("name"))
        except OSError as error:
            yield Skipped(Path(folder), f"the folder cannot be read: {error.strerror}")
            continue
        for entry in entries:
            name = entry.name
            suffix = name[name.rfind(".") :].lower()  # a rescan does little else, and Path is slow
            try:
                if suffix in SUFFIXES and name[0] != "." and entry.is_file(follow_symlinks=False):
                    yield entry.path, entry.stat()
                elif is_clutter(name):
                    continue
                elif entry.is_symlink():
                    target = Path(os.path.realpath(entry))
                    if (suffix in SUFFIXES or target.is_dir()) and not any(map(target.is_relative_to, library)):
                        yield Skipped(Path(entry), f"a link to {target}, which is outside the library")
                elif entry.is_dir():
                    if suffix in BUNDLE_SUFFIXES:
                        yield Skipped(Path(entry), "another program's library")
                    elif entry.path != str(catalog_folder):
                        folders.append(entry.path)
                else:
                    on_other(suffix)
            except OSError as error:
                yield Skipped(Path(entry), error.strerror or str(error))
