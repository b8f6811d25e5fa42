"""Read and encode files on a Ray cluster whose workers see the same paths. The catalog stays on this machine."""

import logging
import os
import pickle
import socket
from collections.abc import Generator, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from sys import stderr
from typing import Any

import numpy as np

from simapp.encoders.backbones import Backbone
from simapp.encoders.client import Encoders
from simapp.errors import SimappError, Unreadable, UsageError
from simapp.indexing.embed import by_framing
from simapp.indexing.pictures import Pictures
from simapp.indexing.scan import ScannedFile
from simapp.media.decode import read_file
from simapp.media.decoder_pool import DecoderPool
from simapp.media.views import model_input
from simapp.models import FileStat, Skipped

FILES_PER_TASK = 16
SECONDS_TO_ANSWER = 10


class Worker:
    """It uses the decoder and encoder processes of a local scan, so the results are the same."""

    def __init__(self, backbones: list[Backbone]) -> None:
        self._backbones = backbones
        self._decoders = DecoderPool()
        self._encoders = Encoders(Path(os.devnull), threads=1)

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        try:
            answer: object = [self._read(Path(path), stamp) for path, stamp in pickle.loads(row["files"])]
        except SimappError as error:
            answer = SimappError(f"On a Ray worker: {error}")
        return {"answer": pickle.dumps(answer)}

    def _read(self, path: Path, stamp: FileStat) -> tuple[ScannedFile | Skipped, bytes]:
        try:
            sha256, decoded = self._decoders.decode(data := read_file(path))
            assert decoded
            features: dict[str, np.ndarray] = {}
            for backbones in by_framing(self._backbones):
                pixels = model_input(data, backbones[0].squashed)[None]
                features |= {name: rows[0] for name, rows in self._encoders.encode_images(backbones, pixels).items()}
        except Unreadable as error:
            if not path.parent.is_dir():
                raise SimappError(f"{path.parent} is not there. All workers need the same paths.") from error
            return Skipped(path, str(error)), b""
        return ScannedFile(path, stamp, sha256, decoded[0], features), decoded[1]


@contextmanager
def connected(address: str) -> Iterator[Any]:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray.data
    except ImportError as error:
        raise UsageError("--ray needs the ray extra: install simapp[ray].") from error
    with redirect_stdout(stderr):
        try:
            host, _, port = address.removeprefix("ray://").rpartition(":")
            if port.isdecimal():  # Ray itself would keep trying for many minutes
                socket.create_connection((host.strip("[]"), int(port)), SECONDS_TO_ANSWER).close()
            ray.init(address, logging_level=logging.CRITICAL, log_to_driver=False, include_dashboard=False)
        except (OSError, OverflowError, ValueError, RuntimeError) as error:
            raise SimappError(f"Cannot reach Ray at {address}: {error}") from error
        try:
            logging.getLogger("ray.data").setLevel(logging.CRITICAL)
            context = ray.data.DataContext.get_current()
            context.enable_progress_bars = context.print_on_execution_start = False
            yield ray
        except ray.exceptions.RayError as error:
            raise SimappError(f"The scan on Ray failed: {str(error).strip().splitlines()[-1]}") from error
        finally:
            ray.shutdown()


def read_on_ray(
    ray: Any, backbones: list[Backbone], pictures: Pictures, files: list[tuple[str, FileStat]]
) -> Generator[ScannedFile | Skipped, None, None]:
    """Ray restarts a worker that dies, and gives its files to another."""
    tasks = [{"files": pickle.dumps(files[at : at + FILES_PER_TASK])} for at in range(0, len(files), FILES_PER_TASK)]
    if not tasks:
        return
    workers = min(len(tasks), max(1, int(ray.cluster_resources().get("CPU", 1))))
    answers = ray.data.from_items(tasks, override_num_blocks=min(len(tasks), 10_000)).map(
        Worker,
        fn_constructor_args=(backbones,),
        compute=ray.data.ActorPoolStrategy(min_size=1, initial_size=workers, max_size=workers),
        num_cpus=1,
    )
    for batch in answers.iter_batches(batch_size=None, batch_format="pyarrow"):
        for packed in batch["answer"].to_pylist():
            if isinstance(answer := pickle.loads(packed), SimappError):
                raise answer
            for result, thumbnail in answer:
                if isinstance(result, ScannedFile):
                    pictures.store_thumbnail(result.sha256, thumbnail)
                yield result
