"""Call the encoder process. torch and FAISS cannot share one: their OpenMP runtimes clash on macOS and Windows."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from simapp.encoders.backbones import Backbone
from simapp.errors import ModelsUnavailable

WORKER_SETTINGS = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # glibc would hand every large tensor back to the system and fault it in again, which costs a fifth of the speed.
    "MALLOC_MMAP_THRESHOLD_": str(256 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(512 << 20),
}
Download = Callable[[str, int, int], None]


class Encoders:
    def __init__(self, log: Path) -> None:
        self._log = log
        self._process: subprocess.Popen[bytes] | None = None
        self._starting = threading.Lock()
        # Callers queue at the door, so that a scan's next batch cannot overtake a waiting query.
        self._door, self._turn = threading.Lock(), threading.Lock()
        self.problem: str | None = None
        self.device: str | None = None

    def start(self) -> "subprocess.Popen[bytes]":
        """Returns at once. torch takes seconds to import, which other work can overlap."""
        with self._starting:
            if self._process is None or self._process.poll() is not None:
                search_path = os.pathsep.join(entry for entry in sys.path if entry)
                with self._log.open("wb") as log:
                    self._process = subprocess.Popen(
                        [sys.executable, "-P", "-m", "simapp.encoders.worker"],
                        stdin=subprocess.PIPE,
                        stdout=subprocess.PIPE,
                        stderr=log,
                        env={**WORKER_SETTINGS, **os.environ, "PYTHONPATH": search_path},
                    )
            return self._process

    def load(self, backbones: list[Backbone], on_download: Download) -> None:
        self.device = self._call("load", backbones, on_download=on_download)

    @property
    def batch_size(self) -> int:
        return 8 if self.device in (None, "cpu") else 64

    def encode_images(self, backbones: list[Backbone], pixels: np.ndarray) -> dict[str, np.ndarray]:
        return self._call("encode_images", backbones, pixels)

    def encode_words(self, texts: list[str]) -> np.ndarray:
        return self._call("encode_words", texts)

    def close(self) -> None:
        with self._starting:
            process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()

    def _call(self, method: str, *arguments: object, on_download: Download = lambda *_: None) -> Any:
        with self._door:
            self._turn.acquire()
        try:
            kind, value = self._exchange(method, arguments, on_download)
        finally:
            self._turn.release()
        self.problem = value if kind == "error" else None
        if self.problem:
            raise ModelsUnavailable(self.problem)
        return value

    def _exchange(self, method: str, arguments: tuple[object, ...], on_download: Download) -> tuple[str, Any]:
        process = self.start()
        assert process.stdin and process.stdout
        try:
            pickle.dump((method, arguments), process.stdin)
            process.stdin.flush()
            while (message := pickle.load(process.stdout))[0] == "download":
                on_download(*message[1])
            return message
        except BaseException as error:
            self.close()  # half a conversation cannot be resumed
            with suppress(OSError):
                process.stdin.close()
            if isinstance(error, OSError | EOFError | pickle.UnpicklingError):
                return "error", f"The encoder process stopped. Its last words are in {self._log}."
            raise
