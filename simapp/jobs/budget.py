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
        """A budget that ends this many seconds from now, or never if that is None."""
        deadline = float("inf") if seconds is None else time.monotonic() + seconds
        return cls(progress or Progress(), deadline)

    def allows_more(self) -> bool:
        """Whether there is time for more work. A no marks the answer as incomplete. Raises `Cancelled` if cancelled."""
        self.progress.check()
        in_time = time.monotonic() < self.deadline
        if not in_time:
            self.complete = False
        return in_time
