"""Every file is first decoded in another process, so that a codec that crashes or hangs costs that file alone."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from simapp.errors import Cancelled, ModelsUnavailable, SimappError, Unreadable
from simapp.jobs.remote import Remote, Stopped
from simapp.models import Fingerprint

MODULE = "simapp.media.worker"
SECONDS_PER_FILE = 120
IDLE_KEPT = 2
Decoded = tuple[Fingerprint, bytes]

# They hold nothing of a catalog, so every library of this process shares the idle ones.
_idle: list[Remote] = []
_heavy_turn = threading.Lock()


class DecoderPool:
    def __init__(self) -> None:
        self._busy: set[Remote] = set()

    def decode(
        self, source: Path | bytes, is_known: Callable[[str], object] = lambda _: False
    ) -> tuple[str, Decoded | None]:
        """The SHA-256 and, unless that is known, the fingerprint and the thumbnail."""
        with self._decoder() as decoder:
            sha256, is_heavy = decoder.call("take", source, seconds=SECONDS_PER_FILE)
            if is_known(sha256):
                return sha256, None
            with _heavy_turn if is_heavy else nullcontext():
                return sha256, decoder.call("fingerprint", seconds=SECONDS_PER_FILE)

    def interrupt(self) -> None:
        while self._busy:
            self._busy.pop().close()

    @staticmethod
    def rest() -> None:
        while len(_idle) > IDLE_KEPT:
            _idle.pop().close()

    @contextmanager
    def _decoder(self) -> Iterator[Remote]:
        try:
            decoder = _idle.pop()
        except IndexError:
            decoder = Remote(MODULE, settings={"OPENBLAS_NUM_THREADS": "1"})
        self._busy.add(decoder)
        try:
            yield decoder
        except Stopped as error:
            if decoder not in self._busy:
                raise Cancelled("Cancelled. The next scan goes on from here.") from error
            if not decoder.has_started:
                raise SimappError("The process that decodes pictures cannot start. Install simapp again.") from error
            cause = f"reading it took over {SECONDS_PER_FILE} seconds" if error.timed_out else "it crashed the decoder"
            raise Unreadable(cause) from error
        except ModelsUnavailable as error:  # what a worker says of any unexpected failure
            raise Unreadable("the decoder failed on it") from error
        finally:
            self._busy.discard(decoder)
            _idle.append(decoder)
