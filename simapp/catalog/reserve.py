"""Disk space that is set aside, so that the catalog opens and the trash can be emptied when the disk is full.

The space is a file of random bytes. It is given up for one step at a time and taken back at once, so nothing else can
use it up. If it is missing or too small, cached files are deleted instead.
"""

import errno
import os
import shutil
import sqlite3
import tempfile
from contextlib import suppress
from io import RawIOBase
from pathlib import Path

# Enough for SQLite's shared-memory file and a few small transactions.
STEP_BYTES = 128 * 1024
MIN_RESERVE_BYTES = 4 * STEP_BYTES
# Twice what SQLite lets its write-ahead log hold between two checkpoints.
MAX_RESERVE_BYTES = 8 * 1024 * 1024
MAX_SHARE_OF_DISK = 1 / 32
# In the order in which they are given up.
CACHE_FOLDERS = ("thumbnails", "indexes", "encoders")


def is_disk_full(error: BaseException | None) -> bool:
    """Whether this error, or one that caused it, comes from a lack of space."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
    return error is not None and is_disk_full(error.__cause__)


class DiskReserve:
    """The space that is set aside in one catalog's folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder / "reserve"
        share = int(shutil.disk_usage(folder).total * MAX_SHARE_OF_DISK)
        self._size = min(MAX_RESERVE_BYTES, max(MIN_RESERVE_BYTES, share))

    def has_room(self, size: int = STEP_BYTES) -> bool:
        """Whether that much can be written. It tries, as the reported free space ignores quotas and snapshots."""
        try:
            with tempfile.TemporaryFile(dir=self._folder, buffering=0) as probe:
                _write_random_bytes(probe, size)
        except OSError as error:
            return not is_disk_full(error)
        return True

    def release(self, needed: int = STEP_BYTES) -> None:
        """Give the reserve up, and cached files too if that leaves less than `needed` free."""
        with suppress(OSError):
            os.truncate(self._path, 0)
        if not self.has_room(needed):
            self.delete_caches(needed)

    def delete_caches(self, size: int) -> None:
        """Delete that many bytes of files that are made again when they are needed."""
        for name in CACHE_FOLDERS:
            for folder, _, files in os.walk(self._folder / name):
                for file in files:
                    if size <= 0:
                        return
                    with suppress(OSError):
                        path = Path(folder, file)
                        freed = path.lstat().st_size
                        path.unlink()
                        size -= freed

    def refill(self) -> None:
        """Bring the reserve back to its size, or as near to it as the disk allows."""
        with suppress(OSError):
            if not self._path.exists():
                self._path.touch(mode=0o600)
            missing = self._size - self._path.stat().st_size
            if missing > 0:
                with self._path.open("ab", buffering=0) as file:
                    _write_random_bytes(file, missing)


def _write_random_bytes(file: RawIOBase, size: int) -> None:
    """Take up that much room. Zeros would take none on a file system that compresses."""
    block = os.urandom(min(size, STEP_BYTES))
    while size > 0:
        size -= file.write(block[:size]) or 0
