"""A disk cache of built graphs, in the user's cache folder. A file's name ends with the checksum of its bytes."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs
from filelock import FileLock

# Raise it with every change to what a graph computes.
VERSION = 3
CHUNK_BYTES = 1 << 20


def cache_folder() -> Path:
    """The folder of the cached graphs, inside `SIMAPP_CACHE` if that is set."""
    return Path(os.environ.get("SIMAPP_CACHE") or platformdirs.user_cache_dir("simapp", appauthor=False)) / "graphs"


def cached(name: str, revision: str, build: Callable[[], bytes]) -> Path | bytes:
    """Give a graph's file, after building it if it is missing or damaged. If it cannot be kept, give its bytes."""
    folder = cache_folder()
    stem = f"{name}.v{VERSION}.{revision}"
    found = _intact_file(folder, stem)
    if found:
        return found
    graph = None
    with suppress(OSError):  # a full or read-only disk costs only time
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{name}.lock"):
            found = _intact_file(folder, stem)
            if found:  # another process built it meanwhile
                return found
            graph = build()
            for outdated in folder.glob(f"{name}.*.onnx"):
                outdated.unlink()
            return _write_then_rename(graph, folder / f"{name}.part", folder / f"{stem}.{zlib.crc32(graph):08x}.onnx")
    return graph or build()


def _write_then_rename(graph: bytes, draft: Path, final: Path) -> Path:
    try:
        draft.write_bytes(graph)
        return draft.replace(final)
    finally:
        draft.unlink(missing_ok=True)


def _intact_file(folder: Path, stem: str) -> Path | None:
    with suppress(OSError):
        for path in folder.glob(f"{stem}.*.onnx"):
            if path.stem == f"{stem}.{_checksum(path):08x}":
                return path
    return None


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
