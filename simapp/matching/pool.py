"""Run proofs in worker processes, so that a decode that crashes, hangs or runs out of memory costs only its pair."""

import logging
import threading
from contextlib import nullcontext

from simapp.errors import ModelsUnavailable
from simapp.jobs.pool import WorkerPool, raise_if_never_started
from simapp.jobs.remote import WorkerStopped
from simapp.matching.match_image import MatchImage
from simapp.models import UNRELATED, Proof

log = logging.getLogger(__name__)

SECONDS_PER_PAIR = 300
# Pairs with more pixels than this are proved one at a time, whatever the number of cores.
HEAVY_PAIR_PIXELS = 60_000_000
# A worker may also be killed from outside, so one death is not held against a pair.
ATTEMPTS = 2

workers = WorkerPool("simapp.matching.worker")
_heavy_pair_lock = threading.Lock()


def prove_in_worker(a: MatchImage, b: MatchImage) -> Proof:
    """How picture b relates to picture a. A pair on which the worker fails or keeps stopping counts as unrelated.

    Any thread may call this. Raises `Unreadable` if a file cannot be read now.
    """
    is_heavy = a.details.pixels + b.details.pixels > HEAVY_PAIR_PIXELS
    with _heavy_pair_lock if is_heavy else nullcontext(), workers.borrow() as worker:
        for _ in range(ATTEMPTS):
            try:
                proof, views_of_a, views_of_b = worker.call("prove", a, b, seconds=SECONDS_PER_PAIR)
            except WorkerStopped as error:
                raise_if_never_started(worker, error)
            except ModelsUnavailable as error:  # what a worker says of any unexpected failure
                log.warning("Could not compare the pictures %s and %s: %s", a.sha256, b.sha256, error)
                break
            else:
                # The next proof of either picture may go to another worker.
                a.adopt(views_of_a)
                b.adopt(views_of_b)
                return proof
    return UNRELATED
