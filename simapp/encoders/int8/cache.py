"""Graphs that were built before, in the user's cache folder. A file's name ends with the checksum of its bytes."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs
from filelock import FileLock

# Raise it with every change to what a graph computes.
VERSION = 3
CHUNK = 1 << 20


def cache_folder() -> Path:
    return Path(os.environ.get("SIMAPP_CACHE") or platformdirs.user_cache_dir("simapp", appauthor=False)) / "graphs"


def cached(name: str, revision: str, build: Callable[[], bytes]) -> Path | bytes:
    """The graph's file, or the graph itself if it cannot be kept."""
    folder, stem = cache_folder(), f"{name}.v{VERSION}.{revision}"
    if found := _intact(folder, stem):
        return found
    graph = None
    with suppress(OSError):  # a full or read-only disk costs only time
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{name}.lock"):
            if found := _intact(folder, stem):  # another process built it meanwhile
                return found
            graph = build()
            for outdated in folder.glob(f"{name}.*.onnx"):
                outdated.unlink()
            return _written(graph, folder / f"{name}.part", folder / f"{stem}.{zlib.crc32(graph):08x}.onnx")
    return graph or build()


def _written(graph: bytes, draft: Path, final: Path) -> Path:
    try:
        draft.write_bytes(graph)
        return draft.replace(final)
    finally:
        draft.unlink(missing_ok=True)


def _intact(folder: Path, stem: str) -> Path | None:
    with suppress(OSError):
        return next(
            (path for path in folder.glob(f"{stem}.*.onnx") if path.stem == f"{stem}.{_checksum(path):08x}"), None
        )
    return None


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
