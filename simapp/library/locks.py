"""One scan and one clean-up at a time, across processes. The system frees the lock of a process that dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from simapp.library.progress import Progress


@contextmanager
def taking_turn(catalog_folder: Path, job: str, progress: Progress) -> Iterator[None]:
    lock = FileLock(catalog_folder / f"{job}.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            progress.begin(f"Waiting for another {job} to finish")
    try:
        yield
    finally:
        lock.release()


@contextmanager
def turn_if_free(catalog_folder: Path, job: str) -> Iterator[bool]:
    lock = FileLock(catalog_folder / f"{job}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()
