"""The app's handle on the encoder process."""

from pathlib import Path
from typing import Any

import numpy as np

from simapp.encoders.backbones import Backbone
from simapp.encoders.choice import forced_backend
from simapp.errors import ModelsUnavailable
from simapp.jobs.remote import Remote, Report

DEFAULT_BATCH_SIZE = 8


class Encoders:
    """Encodes pictures and texts in a worker process, which starts at the first call.

    A call that fails raises `ModelsUnavailable`, and leaves its message in `problem`.
    """

    def __init__(self, log: Path, threads: int | None = None) -> None:
        self.remote = Remote("simapp.encoders.worker", log, {"SIMAPP_THREADS": str(threads or "")})
        self.problem: str | None = None  # why the last call failed
        # Both are known once something is loaded.
        self.device: str | None = None
        self.batch_size = DEFAULT_BATCH_SIZE

    def load(self, backbones: list[Backbone], on_download: Report) -> None:
        """Download and load backbones. `on_download` is called with (title, bytes so far, bytes in all)."""
        setup = self._call("load", backbones, on_report=on_download)
        self.device = setup.device
        self.batch_size = setup.batch_size

    def encode_images(self, backbones: list[Backbone], pixels: np.ndarray) -> dict[str, np.ndarray]:
        """Encode a batch of `model_input` squares. Give a row of features for each, under each backbone's id."""
        return self._call("encode_images", backbones, pixels)

    def encode_words(self, backbone: Backbone, texts: list[str]) -> np.ndarray:
        """Encode texts with a backbone's text tower. Give a row for each, not yet of unit length."""
        return self._call("encode_words", backbone, texts)

    def close(self) -> None:
        """End the worker process. The next call starts another."""
        self.remote.close()

    def _call(self, method: str, *arguments: object, on_report: Report = lambda _: None) -> Any:
        try:
            forced_backend()  # a wrong name would stop the process before it could say why
            result = self.remote.call(method, *arguments, on_report=on_report)
        except ModelsUnavailable as error:
            self.problem = str(error)
            raise
        self.problem = None
        return result
