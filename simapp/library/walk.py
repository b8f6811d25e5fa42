"""Find the pictures below a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from simapp.imaging.formats import SUFFIXES
from simapp.records import Skipped, Stamp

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


def walk(top: Path, library: list[Path], catalog_folder: Path) -> Iterator[tuple[str, Stamp] | Skipped]:
    """Links are never followed, so no file is seen twice and no loop is entered."""
    folders = [str(top)]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(folder) as listing:
                entries = sorted((entry for entry in listing if not is_clutter(entry.name)), key=lambda e: e.name)
        except OSError as error:
            yield Skipped(Path(folder), f"the folder cannot be read: {error.strerror}")
            continue
        for entry in entries:
            suffix = os.path.splitext(entry.name)[1].lower()  # noqa: PTH122 (Path is slow)
            try:
                if entry.is_symlink():
                    target = Path(os.path.realpath(entry))
                    if (suffix in SUFFIXES or target.is_dir()) and not any(map(target.is_relative_to, library)):
                        yield Skipped(Path(entry), f"a link to {target}, which is outside the library")
                elif entry.is_dir():
                    if suffix in BUNDLE_SUFFIXES:
                        yield Skipped(Path(entry), "another program's library")
                    elif entry.path != str(catalog_folder):
                        folders.append(entry.path)
                elif suffix in SUFFIXES and entry.is_file():
                    yield entry.path, Stamp.of(entry.stat())
            except OSError as error:
                yield Skipped(Path(entry), error.strerror or str(error))
