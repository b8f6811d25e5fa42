"""A worker for proofs that dies on any file that ends in "crash"."""

import os

from simapp.jobs.remote import serve
from simapp.matching.worker import Prover


class FaultyProver(Prover):
    def prove(self, *pair):
        if any(image.read().endswith(b"crash") for image in pair):
            os._exit(1)
        return super().prove(*pair)


serve(lambda _: FaultyProver())
