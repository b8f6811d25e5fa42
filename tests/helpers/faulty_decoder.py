"""A decoder process whose codec crashes or hangs on marked files."""

import ctypes
import time

from simapp.jobs.remote import serve
from simapp.media.worker import Decoder


class Faulty(Decoder):
    def take(self, source):
        self._path = source
        return super().take(source)

    def fingerprint(self):
        if self._path.read_bytes().endswith(b"crash"):
            ctypes.string_at(0)
        if self._path.read_bytes().endswith(b"hang"):
            time.sleep(3600)
        return super().fingerprint()


if __name__ == "__main__":
    serve(lambda _: Faulty())
