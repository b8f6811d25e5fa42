"""An OCR process without models. It reads what follows a marker at the end of a file, and crashes on "crash"."""

import ctypes

from simapp.jobs.remote import serve


class MarkReader:
    def read(self, source, size):
        text = source.read().partition(b"TEXT:")[2].decode()
        if text == "crash":
            ctypes.string_at(0)
        return text


if __name__ == "__main__":
    serve(lambda _: MarkReader())
