"""The worker processes that read the text in pictures, for the length of one job."""

import queue
from pathlib import Path

from simapp.config import core_count
from simapp.errors import Cancelled, ModelsUnavailable
from simapp.jobs.pool import SINGLE_THREADED
from simapp.jobs.remote import Remote
from simapp.media.verified_file import VerifiedFile, VideoFile

WORKER_MODULE = "simapp.encoders.ocr.worker"
# Each takes up to a gigabyte of memory for a large picture.
MAX_WORKERS = 4
SECONDS_PER_PICTURE = 300
SETTINGS = SINGLE_THREADED | {"ORT_DISABLE_TELEMETRY": "1"}


class OcrPool:
    """Lends a worker process to each thread that calls it. A process starts when it is first needed."""

    def __init__(self, log: Path) -> None:
        self._log = log
        self._workers = [Remote(WORKER_MODULE, log, SETTINGS) for _ in range(min(MAX_WORKERS, core_count()))]
        self._idle: queue.LifoQueue[Remote] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._is_closed = False

    def read(self, source: VerifiedFile | VideoFile, size: tuple[int, int]) -> str:
        """The lines of text in a picture of this size. One on which the models fail or hang counts as having none.

        Raises `Unreadable` if no file holds the picture now, `ModelsUnavailable` if the models cannot start, and
        `Cancelled` after `close`.
        """
        worker = self._idle.get()
        try:
            self._check_open()
            return worker.call("read", source, size, seconds=SECONDS_PER_PICTURE)
        except ModelsUnavailable as error:
            self._check_open()
            if not worker.has_started:
                problem = f"The process that reads words in pictures cannot start. Its last words are in {self._log}."
                raise ModelsUnavailable(problem) from error
            return ""
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        """End the processes, and the calls that are under way."""
        self._is_closed = True
        for worker in self._workers:
            worker.close()

    def _check_open(self) -> None:
        if self._is_closed:
            raise Cancelled("Cancelled. The next scan goes on from here.")
