"""Read known bytes from whichever path still holds them."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from simapp.errors import Unreadable
from simapp.media.decode import read_file


@dataclass(frozen=True)
class VerifiedFile:
    """A content's SHA-256, and the paths at which it may lie. It can be sent to a worker process."""

    sha256: str
    paths: tuple[Path, ...]

    def read(self) -> bytes:
        """The bytes. They are checked against the SHA-256, so that nothing is ever stored about the wrong picture.

        Raises `Unreadable` if no path holds them now.
        """
        for path in self.paths:
            with suppress(Unreadable):
                data = read_file(path)
                if hashlib.sha256(data).hexdigest() == self.sha256:
                    return data
        raise Unreadable("the file has moved or changed since the last scan")
