"""Atomic writes: a reader sees the whole of a new file or none of it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from simapp.errors import SimappError


@contextmanager
def atomic_write(path: Path, temporary: Path | None = None) -> Iterator[Path]:
    """Give the block a temporary path to write, and rename that to `path` once the block succeeds.

    After a failure the temporary file is removed, and `path` is as it was. By default its name is random, so that
    writers need no lock. A sole writer can fix the name with `temporary`, so that killed runs do not pile files up.
    """
    if temporary is None:
        temporary = path.with_name(f"{path.name}.{secrets.token_hex(4)}.part")
    else:
        temporary.unlink(missing_ok=True)
    try:
        yield temporary
        temporary.replace(path)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise


def write_atomically(path: Path, data: bytes) -> None:
    """Write bytes to a file atomically, creating its folder if need be. Raises `SimappError` if that fails."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as temporary:
            temporary.write_bytes(data)
    except OSError as error:
        raise SimappError(f"Cannot write {path}: {error.strerror}.") from error
