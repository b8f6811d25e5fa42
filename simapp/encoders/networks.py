"""The networks, on the fastest back end that this machine has."""

from typing import Protocol

import numpy as np

from simapp.config import core_count
from simapp.encoders.backbones import Backbone
from simapp.encoders.choice import Setup, forced_backend, may_have_gpu
from simapp.encoders.vocabulary import Vocabulary
from simapp.encoders.weights import fetch
from simapp.jobs.remote import Report


class Backend(Protocol):
    setup: Setup

    def load(self, backbone: Backbone) -> None: ...

    def encode_images(self, backbones: list[Backbone], pixels: np.ndarray) -> dict[str, np.ndarray]: ...

    def encode_tokens(self, backbone: Backbone, texts: list[np.ndarray]) -> np.ndarray: ...


class Models:
    def __init__(self, report: Report, threads: int | None = None) -> None:
        """`report` hears of downloads. Without `threads`, every core is used."""
        self._report = report
        self._backend = _chosen_backend(report, threads)
        self._vocabularies: dict[Backbone, Vocabulary] = {}

    def load(self, backbones: list[Backbone]) -> Setup:
        for backbone in backbones:
            fetch(backbone, self._report)
            self._backend.load(backbone)
        return self._backend.setup

    def encode_images(self, backbones: list[Backbone], pixels: np.ndarray) -> dict[str, np.ndarray]:
        """From bytes of the shape (pictures, 224, 224, 3), a row for each picture under each backbone's id."""
        return self._backend.encode_images(backbones, pixels)

    def encode_words(self, backbone: Backbone, texts: list[str]) -> np.ndarray:
        backbone = backbone.pretrained  # fine-tuning leaves the text tower alone
        if backbone not in self._vocabularies:
            self._vocabularies[backbone] = Vocabulary(backbone, self._report)
        return self._backend.encode_tokens(backbone, [self._vocabularies[backbone].embedded(text) for text in texts])


def _chosen_backend(report: Report, threads: int | None) -> Backend:
    forced = forced_backend()
    if forced == "torch" or (forced is None and may_have_gpu()):
        from simapp.encoders.torch_backend import TorchBackend, best_device

        if forced or best_device() != "cpu":
            return TorchBackend(report, threads)
    from simapp.encoders.int8.backend import Int8Backend

    return Int8Backend(report, threads or core_count())
