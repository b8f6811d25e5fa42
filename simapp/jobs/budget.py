"""Time budgets, for callers that would rather have a partial answer than wait."""

import time
from dataclasses import dataclass

from simapp.jobs.progress import Progress


@dataclass
class TimeBudget:
    """How long a caller will wait for new proofs, and whether it had to do without any."""

    progress: Progress
    deadline: float = float("inf")
    complete: bool = True

    @classmethod
    def within(cls, seconds: float | None, progress: Progress | None = None) -> "TimeBudget":
        return cls(progress or Progress(), float("inf") if seconds is None else time.monotonic() + seconds)

    def allows_more(self) -> bool:
        self.progress.check()
        in_time = time.monotonic() < self.deadline
        self.complete &= in_time
        return in_time
