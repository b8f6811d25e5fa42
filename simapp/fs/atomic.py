"""Write files so that a reader sees all of one or none."""

import secrets
from contextlib import suppress
from pathlib import Path

from simapp.errors import SimappError


def write_whole(path: Path, data: bytes) -> None:
    """Readers see all of it or none."""
    partial = path.with_name(f"{path.name}.{secrets.token_hex(4)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise SimappError(f"Cannot write {path}: {error.strerror}.") from error
