"""A decoder process. A codec that crashes or hangs here takes nothing else with it."""

import hashlib
from pathlib import Path

from simapp.jobs.remote import serve
from simapp.media.decode import is_heavy, read_file
from simapp.media.fingerprint import DECODE_SIDE, fingerprint
from simapp.models import Fingerprint


class Decoder:
    """Holds one file between two calls, so that the caller can first look its content up."""

    def __init__(self) -> None:
        self._data = b""

    def take(self, source: Path | bytes) -> tuple[str, bool]:
        """Give the SHA-256, and whether decoding it takes much memory."""
        self._data = b""
        self._data = source if isinstance(source, bytes) else read_file(source)
        return hashlib.sha256(self._data).hexdigest(), is_heavy(self._data, DECODE_SIDE)

    def fingerprint(self) -> tuple[Fingerprint, bytes]:
        data, self._data = self._data, b""
        return fingerprint(data)


if __name__ == "__main__":
    serve(lambda _: Decoder())
