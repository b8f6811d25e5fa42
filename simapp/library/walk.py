"""Find the pictures below a folder."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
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
BY_DESCRIPTOR = os.scandir in os.supports_fd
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
        prefix = os.path.join(folder, "")  # noqa: PTH118 (a rescan does little else, and Path is slow)
        with ExitStack() as stack:
            try:
                entries = sorted(stack.enter_context(_listing(folder)), key=attrgetter("name"))
            except OSError as error:
                yield Skipped(Path(folder), f"the folder cannot be read: {error.strerror}")
                continue
            for entry in entries:
                name = entry.name
                path, suffix = prefix + name, name[name.rfind(".") :].lower()
                try:
                    if suffix in SUFFIXES and name[0] != "." and entry.is_file(follow_symlinks=False):
                        yield path, entry.stat()
                    elif is_clutter(name):
                        continue
                    elif entry.is_symlink():
                        target = Path(os.path.realpath(path))
                        if (suffix in SUFFIXES or target.is_dir()) and not any(map(target.is_relative_to, library)):
                            yield Skipped(Path(path), f"a link to {target}, which is outside the library")
                    elif not entry.is_dir():
                        on_other(suffix)
                    elif suffix in BUNDLE_SUFFIXES:
                        yield Skipped(Path(path), "another program's library")
                    elif path != str(catalog_folder):
                        folders.append(path)
                except OSError as error:
                    yield Skipped(Path(path), error.strerror or str(error))


@contextmanager
def _listing(folder: str) -> Iterator[Iterator[os.DirEntry[str]]]:
    """Through an open folder, the system need not look each file's whole path up again. Windows lists stamps anyway."""
    with ExitStack() as stack:
        opened: str | int = folder
        if BY_DESCRIPTOR:
            stack.callback(os.close, opened := os.open(folder, os.O_RDONLY | os.O_DIRECTORY))
        yield stack.enter_context(os.scandir(opened))
