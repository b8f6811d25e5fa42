"""What the encoder process serves: the backbones, on the fastest back end that this machine has."""

from typing import Protocol

import numpy as np

from simapp.config import core_count
from simapp.encoders.backbones import Backbone
from simapp.encoders.choice import Setup, forced_backend, may_have_gpu
from simapp.encoders.vocabulary import Vocabulary
from simapp.encoders.weights import fetch
from simapp.jobs.remote import Report


class Backend(Protocol):
    """A way to run the backbones: `TorchBackend` or `Int8Backend`."""

    setup: Setup

    def load(self, backbone: Backbone) -> None:
        """Get a backbone's image tower ready."""

    def encode_images(self, backbones: list[Backbone], pixels: np.ndarray) -> dict[str, np.ndarray]:
        """Give a row of features for each picture, under each backbone's id."""

    def encode_tokens(self, backbone: Backbone, texts: list[np.ndarray]) -> np.ndarray:
        """Give a row for each text, from its tokens as `Vocabulary.embedded` gives them."""


class Models:
    """The object in the encoder process that answers the calls of `Encoders`."""

    def __init__(self, report: Report, threads: int | None = None) -> None:
        """Choose a back end. `report` is told of downloads. Without `threads`, every core is used."""
        self._report = report
        self._backend = _chosen_backend(report, threads)
        self._vocabularies: dict[Backbone, Vocabulary] = {}

    def load(self, backbones: list[Backbone]) -> Setup:
        """Download the backbones if need be, and load them. Give what they run on."""
        for backbone in backbones:
            fetch(backbone, self._report)
            self._backend.load(backbone)
        return self._backend.setup

    def encode_images(self, backbones: list[Backbone], pixels: np.ndarray) -> dict[str, np.ndarray]:
        """Encode bytes of the shape (pictures, 224, 224, 3). Give a row for each picture under each backbone's id."""
        return self._backend.encode_images(backbones, pixels)

    def encode_words(self, backbone: Backbone, texts: list[str]) -> np.ndarray:
        """Tokenise and encode texts. Give a row for each."""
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
