"""The decoder's worker process, which `DecoderPool` starts. A codec that crashes or hangs here harms nothing else."""

import hashlib
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

from simapp.errors import Unreadable
from simapp.formats import has_video_name
from simapp.fs.moves import sha256_at
from simapp.jobs.remote import serve
from simapp.media.decode import is_heavy, read_file
from simapp.media.decoder_pool import Decoded
from simapp.media.fingerprint import DECODE_SIDE, fingerprint, fingerprint_video


class Decoder:
    """Hashes and fingerprints one file in two calls, so that the caller can skip the second for known content."""

    def __init__(self) -> None:
        self._fingerprint: Callable[[], Decoded] | None = None

    def take(self, source: Path | bytes) -> tuple[str, bool]:
        """Read a file and hold it. Give its SHA-256, and whether decoding it takes much memory.

        A video is hashed as a stream, and only its path is held.
        """
        self._fingerprint = None  # free the previous file before the next is read
        if isinstance(source, Path) and has_video_name(source.name):
            sha256 = _hash_video(source)
            self._fingerprint = partial(fingerprint_video, source, sha256)
            return sha256, False
        data = source if isinstance(source, bytes) else read_file(source)
        self._fingerprint = partial(fingerprint, data)
        return hashlib.sha256(data).hexdigest(), is_heavy(data, DECODE_SIDE)

    def fingerprint(self) -> Decoded:
        """Give the fingerprint and the thumbnail of the file that is held, and release the file."""
        compute, self._fingerprint = self._fingerprint, None
        assert compute
        return compute()


def _hash_video(path: Path) -> str:
    try:
        sha256 = sha256_at(path)
    except OSError as error:
        raise Unreadable(error.strerror or str(error)) from error
    if sha256 is None:
        raise Unreadable("it is gone, or is no ordinary file")
    return sha256


if __name__ == "__main__":
    if sys.platform == "win32":  # there, loading a library can hang once a thread waits on standard input
        import_module("scipy.fftpack")  # what `imagehash.phash` would load at its first call
    serve(lambda _: Decoder())
