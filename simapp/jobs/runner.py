"""Work that nobody waits for. Each kind runs once at a time, and stops when the library closes."""

import logging
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from simapp.errors import Cancelled, SimappError
from simapp.jobs.progress import Progress

log = logging.getLogger(__name__)
Answer = TypeVar("Answer")
# Up to this size a page waits for the whole answer. Above it, it first gets one about a part that is half as large.
WAITED_FOR = 2000
ANSWERS_KEPT = 16


class JobRunner:
    def __init__(self) -> None:
        self._running: dict[Hashable, tuple[threading.Thread, Progress]] = {}
        self._answers: dict[Hashable, tuple[Hashable, Any]] = {}
        self._lock = threading.Lock()

    def start(self, name: Hashable, work: Callable[[Progress], object]) -> None:
        def run() -> None:
            try:
                work(progress)
            except Cancelled:
                pass
            except Exception as error:
                log.error("%s failed: %s", name, error, exc_info=not isinstance(error, SimappError))
            finally:
                del self._running[name]

        with self._lock:
            if name not in self._running:
                thread, progress = threading.Thread(target=run, daemon=True), Progress()
                self._running[name] = thread, progress
                thread.start()

    def so_far(
        self, name: Hashable, state: Hashable, size: int, work: Callable[[int | None, Progress], Answer]
    ) -> tuple[Answer, bool]:
        """An answer about the whole library, and whether it is final. It is kept until `state` changes.

        `work` is told how many items to look at, or None for all. While all are worked on, the last answer serves.
        """

        def finish(progress: Progress) -> None:
            self._answers[name] = state, work(None, progress)

        if name not in self._answers or self._answers[name][0] != state:
            if size <= WAITED_FOR:
                finish(Progress())
            else:
                if name not in self._answers:
                    self._answers[name] = object(), work(WAITED_FOR // 2, Progress())
                self.start(name, finish)
        answered, answer = self._answers[name]
        for old in [each for each in list(self._answers) if each != name][:-ANSWERS_KEPT]:
            self._answers.pop(old, None)
        return answer, answered == state

    def wait(self, seconds: float | None = None) -> None:
        for thread, _ in list(self._running.values()):
            thread.join(seconds)

    def stop(self) -> None:
        for _, progress in list(self._running.values()):
            progress.cancel()
        self.wait(2)
