"""A parallel map on every core. Pillow, OpenCV and hashlib release the interpreter's lock, so threads are enough."""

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
MIN_PENDING_PER_CORE = 8


def parallel_map(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    ahead: int = 0,
    interrupt: Callable[[], object] = lambda: None,
) -> Generator[Result, None, None]:
    """Apply `work` to the items on a pool of threads, and yield the results in order.

    Only a few items for each core, or `ahead` items if that is more, are in hand at once, so memory stays flat and
    stopping is prompt. If the caller stops early, `interrupt` frees the threads that are still at work.
    """
    pool = ThreadPoolExecutor(core_count())
    pending: deque[Future[Result]] = deque()
    finished = False
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > max(ahead, MIN_PENDING_PER_CORE * core_count()):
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
    """Limit BLAS to one thread for a block.

    Proofs multiply many small matrices, for which its threads only get in each other's way.
    """
    return _numeric_libraries().limit(limits=1, user_api="blas")


@cache
def _numeric_libraries() -> ThreadpoolController:
    return ThreadpoolController()
