"""The encoders, as the rest of the app sees them."""

from pathlib import Path
from typing import Any

import numpy as np

from simapp.encoders.backbones import Backbone
from simapp.errors import ModelsUnavailable
from simapp.remote import Remote, Report


class Encoders:
    def __init__(self, log: Path) -> None:
        self.remote = Remote("simapp.encoders.worker", log)
        self.problem: str | None = None  # why the last call failed
        self.device: str | None = None

    def load(self, backbones: list[Backbone], on_download: Report) -> None:
        """`on_download` hears (title, bytes so far, bytes in all)."""
        self.device = self._call("load", backbones, on_report=on_download)

    @property
    def batch_size(self) -> int:
        return 8 if self.device in (None, "cpu") else 64

    def encode_images(self, backbones: list[Backbone], pixels: np.ndarray) -> dict[str, np.ndarray]:
        return self._call("encode_images", backbones, pixels)

    def encode_words(self, backbone: Backbone, texts: list[str]) -> np.ndarray:
        return self._call("encode_words", backbone, texts)

    def close(self) -> None:
        self.remote.close()

    def _call(self, method: str, *arguments: object, on_report: Report = lambda _: None) -> Any:
        try:
            result = self.remote.call(method, *arguments, on_report=on_report)
        except ModelsUnavailable as error:
            self.problem = str(error)
            raise
        self.problem = None
        return result
