"""Get a graph ready to run. What builds graphs takes half a second to import, so that waits until one is missing."""

import sys
from importlib import import_module
from pathlib import Path

import numpy as np

from simapp.encoders.int8.cache import cached
from simapp.encoders.int8.runtime import Runner

if sys.platform == "win32":  # there, loading a library can hang once a thread waits on standard input
    import_module("simapp.encoders.int8.towers")


def pretrained(name: str, weights: str, bits: int) -> Runner:
    """Load a pretrained tower's graph from the cache, or build it. `name` is that of a function in `towers`."""

    def build() -> bytes:
        from simapp.encoders.int8 import towers

        return getattr(towers, name)(weights, bits)

    revision = Path(weights).parent.name[:12]  # the hub keeps each revision in a folder of its own
    return Runner(cached(f"{name}-{bits}bit", revision, build))


def tuned_clip_top(weights: str, bits: int) -> Runner:
    """Build the graph of CLIP's fine-tuned last blocks.

    It is not cached: it is quick to build, and what was learnt from someone's photos stays in their catalog.
    """
    from simapp.encoders.int8 import towers

    return Runner(towers.tuned_clip_top(weights, bits))


def safe_weight_bits() -> int:
    """Find out whether this CPU can take weights of 8 bits, or only of 7.

    An x86 processor without VNNI adds pairs of products in 16 bits, which weights of 8 bits can overflow.
    """

    def build() -> bytes:
        from simapp.encoders.int8.linear import overflow_probe

        return overflow_probe()

    (ones,) = Runner(cached("overflow_probe", "any", build))(np.full((64, 64), 255, np.uint8))
    return 8 if np.allclose(ones, 1, atol=1e-3) else 7
