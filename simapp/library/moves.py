"""The only code that renames or deletes a user's files."""

import errno
import hashlib
import os
import stat
from contextlib import suppress
from pathlib import Path

from simapp.settings import TRASH_FOLDER


def holds(path: Path, sha256: str) -> bool:
    """Whether this is a real file, not a link, with that content."""
    try:
        if not stat.S_ISREG(path.lstat().st_mode):
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == sha256
    except OSError:
        return False


def is_same_file(a: Path, b: Path) -> bool:
    try:
        x, y = a.lstat(), b.lstat()
    except OSError:
        return False
    return os.path.samestat(x, y) if x.st_ino else os.path.realpath(a) == os.path.realpath(b)


def volume_top(path: Path, root: Path) -> Path:
    """The highest folder of the library that is on the file's own volume."""
    top = path.parent
    while (
        top != root and top != top.parent and not os.path.ismount(top) and top.parent.stat().st_dev == top.stat().st_dev
    ):
        top = top.parent
    return top


def move(source: Path, target: Path) -> None:
    """Never overwrites, never copies. If it is interrupted, the file has one of the two names or both."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, target, follow_symlinks=False)  # unlike a rename, this fails if the name is taken
    except FileExistsError:
        raise
    except (OSError, NotImplementedError):  # FAT and many network drives have no links
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST)) from None
        source.rename(target)
    else:
        source.unlink()


def delete_from_trash(stored: Path) -> None:
    if TRASH_FOLDER not in stored.parts:
        raise ValueError(f"{stored} is not in a trash folder")
    stored.unlink(missing_ok=True)


def prune(stored: Path) -> None:
    """Remove the folders of the trash that are left empty."""
    with suppress(OSError):
        for folder in stored.parents:
            if TRASH_FOLDER not in folder.parts:
                break
            with suppress(FileNotFoundError):
                folder.rmdir()
