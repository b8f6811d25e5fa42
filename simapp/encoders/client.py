"""The encoders, as the rest of the app sees them."""

from pathlib import Path
from typing import Any

import numpy as np

from simapp.encoders.backbones import Backbone
from simapp.encoders.choice import forced_backend
from simapp.errors import ModelsUnavailable
from simapp.jobs.remote import Remote, Report


class Encoders:
    def __init__(self, log: Path, threads: int | None = None) -> None:
        self.remote = Remote("simapp.encoders.worker", log, {"SIMAPP_THREADS": str(threads or "")})
        self.problem: str | None = None  # why the last call failed
        # Both are known once something is loaded.
        self.device: str | None = None
        self.batch_size = 8

    def load(self, backbones: list[Backbone], on_download: Report) -> None:
        """`on_download` hears (title, bytes so far, bytes in all)."""
        setup = self._call("load", backbones, on_report=on_download)
        self.device, self.batch_size = setup.device, setup.batch_size

    def encode_images(self, backbones: list[Backbone], pixels: np.ndarray) -> dict[str, np.ndarray]:
        return self._call("encode_images", backbones, pixels)

    def encode_words(self, backbone: Backbone, texts: list[str]) -> np.ndarray:
        return self._call("encode_words", backbone, texts)

    def close(self) -> None:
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
