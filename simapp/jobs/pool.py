"""Pools of worker processes that keep nothing of a catalog, so that every library in this process can share them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from simapp.errors import SimappError
from simapp.jobs.remote import Remote, WorkerStopped

MAX_IDLE_WORKERS = 2
IDLE_SECONDS = 20
# The workers run side by side already, and their matrices are small.
SINGLE_THREADED = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}


class WorkerPool:
    """Worker processes that run `module`. Each thread borrows one, so there are as many as there are callers."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._idle: list[Remote] = []
        self._timer: threading.Timer | None = None

    @contextmanager
    def borrow(self) -> Iterator[Remote]:
        """Lend the worker that was used last, or a new one."""
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = self._new_worker()
        try:
            yield worker
        finally:
            self._idle.append(worker)
            self._close_idle_later()

    def start(self) -> None:
        """Start a few workers ahead of their use, so that other work overlaps their imports."""
        while len(self._idle) < MAX_IDLE_WORKERS:
            worker = self._new_worker()
            worker.start()
            self._idle.append(worker)

    def close_idle(self) -> None:
        """End most of the idle workers after a long job, to free their memory."""
        with suppress(IndexError):  # other threads may take workers meanwhile
            while len(self._idle) > MAX_IDLE_WORKERS:
                self._idle.pop(0).close()

    def _close_idle_later(self) -> None:
        """Put off `close_idle` until no worker has been returned for a while."""
        if len(self._idle) > MAX_IDLE_WORKERS:
            if self._timer:
                self._timer.cancel()
            timer = threading.Timer(IDLE_SECONDS, self.close_idle)
            timer.daemon = True
            timer.start()
            self._timer = timer

    def _new_worker(self) -> Remote:
        return Remote(self._module, settings=SINGLE_THREADED)


def raise_if_never_started(worker: Remote, error: WorkerStopped) -> None:
    """Blame the installation, and not the picture, for a worker that died before it took a call."""
    if not worker.has_started:
        raise SimappError("The process that decodes pictures cannot start. Install simapp again.") from error
