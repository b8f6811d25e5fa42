"""How far a long job has come. The job writes it; a terminal or the page reads it, and may cancel."""

import threading
import time
from dataclasses import dataclass, field

from simapp.errors import Cancelled


@dataclass
class Step:
    name: str
    total: int = 0  # 0 while it is unknown
    done: int = 0
    in_bytes: bool = False
    started: float = field(default_factory=time.monotonic)

    @property
    def seconds_left(self) -> float | None:
        elapsed = time.monotonic() - self.started
        return elapsed * (self.total - self.done) / self.done if self.done and self.total and elapsed > 1 else None


class Progress:
    def __init__(self) -> None:
        self.step = Step("Starting")
        self._cancelled = threading.Event()

    def begin(self, name: str, total: int = 0, in_bytes: bool = False) -> None:
        self.check()
        self.step = Step(name, total, in_bytes=in_bytes)

    def advance(self, amount: int = 1) -> None:
        self.step.done += amount
        self.check()

    def cancel(self) -> None:
        self._cancelled.set()

    def check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled("Cancelled. The next scan goes on from here.")
