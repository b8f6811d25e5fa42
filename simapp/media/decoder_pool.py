"""A pool of decoder processes. Files are first decoded there, so a codec that crashes or hangs costs one file."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from simapp.errors import Cancelled, ModelsUnavailable, Unreadable
from simapp.fs.moves import size_of
from simapp.jobs.pool import WorkerPool, raise_if_never_started
from simapp.jobs.remote import Remote, WorkerStopped
from simapp.models import Fingerprint

SECONDS_PER_FILE = 120
# A large file gets more time, enough to read it over a slow network.
MIN_BYTES_PER_SECOND = 2 << 20
Decoded = tuple[Fingerprint, bytes]  # with the JPEG thumbnail

workers = WorkerPool("simapp.media.worker")
_heavy_decode_lock = threading.Lock()


class DecoderPool:
    """Fingerprints files in worker processes. Several threads may call it at once, and each borrows a process."""

    def __init__(self) -> None:
        self._busy: set[Remote] = set()

    def decode(
        self, source: Path | bytes, is_known: Callable[[str], object] = lambda _: False
    ) -> tuple[str, Decoded | None]:
        """Give a file's SHA-256 and, unless `is_known` says so of that, its fingerprint and thumbnail.

        Raises `Unreadable` if the file cannot be decoded, and `Cancelled` after `interrupt`.
        """
        size = size_of(source) if isinstance(source, Path) else 0
        seconds = max(SECONDS_PER_FILE, size // MIN_BYTES_PER_SECOND)
        with self._borrowed_decoder(seconds) as decoder:
            sha256, is_heavy = decoder.call("take", source, seconds=seconds)
            if is_known(sha256):
                return sha256, None
            with _heavy_decode_lock if is_heavy else nullcontext():
                return sha256, decoder.call("fingerprint", seconds=seconds)

    def interrupt(self) -> None:
        """Stop the decodes that this pool has under way."""
        while self._busy:
            self._busy.pop().close()

    @staticmethod
    def close_idle() -> None:
        """End most of the idle processes after a scan, to free their memory."""
        workers.close_idle()

    @contextmanager
    def _borrowed_decoder(self, seconds: float) -> Iterator[Remote]:
        with workers.borrow() as decoder:
            self._busy.add(decoder)
            try:
                yield decoder
            except WorkerStopped as error:
                if decoder not in self._busy:  # `interrupt` took it out
                    raise Cancelled("Cancelled. The next scan goes on from here.") from error
                raise_if_never_started(decoder, error)
                too_slow = f"reading it took over {seconds} seconds"
                raise Unreadable(too_slow if error.timed_out else "it crashed the decoder") from error
            except ModelsUnavailable as error:  # what a worker says of any unexpected failure
                raise Unreadable("the decoder failed on it") from error
            finally:
                self._busy.discard(decoder)
