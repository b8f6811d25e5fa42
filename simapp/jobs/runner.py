"""Run work on background threads. This is the one place that starts a job, cancels it and catches its errors."""

import logging
import threading
from collections.abc import Callable, Hashable

from simapp.errors import Cancelled, SimappError
from simapp.jobs.progress import Progress

log = logging.getLogger(__name__)

Work = Callable[[Progress], object]
MAX_STOP_SECONDS = 2


class Job:
    """One piece of work on a thread of its own, which starts at once.

    When `is_running` turns false, the job has a `result`, has an `error`, or `was_cancelled`. `on_end` is then called
    on the job's thread. An error that is not a `SimappError` is a bug, so it is also logged with its traceback.
    """

    def __init__(self, name: Hashable, work: Work, on_end: Callable[["Job"], object] | None = None) -> None:
        self.name = name
        self.progress = Progress()
        self.is_running = True
        self.result: object = None
        self.error: Exception | None = None
        self.was_cancelled = False
        self._thread = threading.Thread(target=self._run, args=(work, on_end), name=str(name), daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        """Ask the work to stop when it next reports progress. This does not wait for it."""
        self.progress.cancel()

    def wait(self, seconds: float | None = None) -> None:
        """Wait until the job has ended, or for at most this long."""
        self._thread.join(seconds)

    def raise_if_failed(self) -> None:
        """Raise the job's error, if it has one, on the calling thread."""
        if self.error is not None:
            raise self.error

    def _run(self, work: Work, on_end: Callable[["Job"], object] | None) -> None:
        try:
            self.result = work(self.progress)
        except Cancelled:
            self.was_cancelled = True
        except SimappError as error:
            self.error = error
        except Exception as error:
            self.error = error
            log.exception("%s failed", self.name)
        finally:
            self.is_running = False
            if on_end:
                on_end(self)


class JobRunner:
    """The jobs that keep one library's derived data current. One of each name runs at a time."""

    def __init__(self) -> None:
        self._running: dict[Hashable, Job] = {}
        self._lock = threading.Lock()

    def start(self, name: Hashable, work: Work, caller_shows_error: bool = False) -> Job:
        """Start a job unless one of this name is running, and return whichever runs now.

        Its error is logged, unless the caller waits for the job and shows the error itself.
        """

        def on_end(job: Job) -> None:
            with self._lock:
                del self._running[name]
            if isinstance(job.error, SimappError) and not caller_shows_error:
                log.error("%s failed: %s", name, job.error)

        with self._lock:
            if name not in self._running:
                self._running[name] = Job(name, work, on_end)
            return self._running[name]

    def wait(self, seconds: float | None = None) -> None:
        """Wait for the jobs that are running now, for at most this long each."""
        for job in self._running_jobs():
            job.wait(seconds)

    def stop(self) -> None:
        """Cancel every job, and give each a moment to end."""
        for job in self._running_jobs():
            job.cancel()
        self.wait(MAX_STOP_SECONDS)

    def _running_jobs(self) -> list[Job]:
        with self._lock:
            return list(self._running.values())
