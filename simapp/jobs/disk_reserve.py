"""Which jobs may write to the disk space that the catalog sets aside for a full disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_allowed = ContextVar("reserve_allowed", default=False)


@contextmanager
def allow_reserve() -> Iterator[None]:
    """Let this thread's transactions use the reserve. For small writes without which no room can be made."""
    before = _allowed.set(True)
    try:
        yield
    finally:
        _allowed.reset(before)


def is_reserve_allowed() -> bool:
    """Whether this thread is inside `allow_reserve`."""
    return _allowed.get()
