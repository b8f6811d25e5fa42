"""Use every core. Pillow, OpenCV and hashlib release the interpreter's lock, so threads are enough."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from simapp.config import core_count

Item = TypeVar("Item")
Result = TypeVar("Result")


def parallel_map(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    ahead: int = 0,
    interrupt: Callable[[], object] = lambda: None,
) -> Generator[Result, None, None]:
    """Results in order. Only `ahead` items are in hand at once, so memory stays flat and stopping is prompt.

    If the caller stops early, `interrupt` frees the threads that are still at work.
    """
    pool = ThreadPoolExecutor(core_count())
    pending: deque[Future[Result]] = deque()
    finished = False
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > max(ahead, 8 * core_count()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
        finished = True
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        if not finished:
            interrupt()
        pool.shutdown()


def single_threaded_blas() -> AbstractContextManager[object]:
    """Proofs multiply many small matrices, for which the threads of BLAS only get in each other's way."""
    return _numeric_libraries().limit(limits=1, user_api="blas")


_numeric_libraries = cache(ThreadpoolController)
