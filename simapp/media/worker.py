"""The decoder's worker process, which `DecoderPool` starts. A codec that crashes or hangs here harms nothing else."""

import hashlib
import sys
from importlib import import_module
from pathlib import Path

from simapp.jobs.remote import serve
from simapp.media.decode import is_heavy, read_file
from simapp.media.fingerprint import DECODE_SIDE, fingerprint
from simapp.models import Fingerprint


class Decoder:
    """Hashes and fingerprints one file in two calls, so that the caller can skip the second for known content."""

    def __init__(self) -> None:
        self._data = b""

    def take(self, source: Path | bytes) -> tuple[str, bool]:
        """Read a file and hold it. Give its SHA-256, and whether decoding it takes much memory."""
        self._data = b""  # free the previous file before the next is read
        self._data = source if isinstance(source, bytes) else read_file(source)
        return hashlib.sha256(self._data).hexdigest(), is_heavy(self._data, DECODE_SIDE)

    def fingerprint(self) -> tuple[Fingerprint, bytes]:
        """Give the fingerprint and the thumbnail of the file that is held, and release the file."""
        data, self._data = self._data, b""
        return fingerprint(data)


if __name__ == "__main__":
    if sys.platform == "win32":  # there, loading a library can hang once a thread waits on standard input
        import_module("scipy.fftpack")  # what `imagehash.phash` would load at its first call
    serve(lambda _: Decoder())
