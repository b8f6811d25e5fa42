"""A training run or an evaluation that the page starts, watches and may cancel."""

import logging
import threading
from collections.abc import Callable

from simapp.errors import Cancelled, SimappError
from simapp.jobs.progress import Progress
from simapp.training.messages import CurvePoint

log = logging.getLogger(__name__)


class WatchedJob:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self.progress: Progress | None = None
        self.curve: list[CurvePoint] = []
        self.outcome: object = None
        self.problem: str | None = None

    def start(self, work: Callable[[Progress, list[CurvePoint]], object]) -> None:
        with self._lock:
            if self.progress:
                raise SimappError("Wait for the running job, or cancel it.")
            self.progress, self.curve, self.outcome, self.problem = Progress(), [], None, None
            self._thread = threading.Thread(target=self._run, args=(work, self.progress), daemon=True)
            self._thread.start()

    def cancel(self) -> None:
        if progress := self.progress:
            progress.cancel()

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def _run(self, work: Callable[[Progress, list[CurvePoint]], object], progress: Progress) -> None:
        try:
            self.outcome = work(progress, self.curve)
        except Cancelled:
            self.problem = "Cancelled. The encoder is as it was."
        except Exception as error:
            self.problem = str(error)
            if not isinstance(error, SimappError):
                log.exception("The job failed")
        finally:
            self.progress = None
