"""The versions of the instance encoder. Version 0 is the untuned one."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from simapp.catalog import Catalog
from simapp.encoders.backbones import CLIP
from simapp.encoders.examples import Examples
from simapp.encoders.head import TRAINABLE, UNTUNED, Fitted, Head, Tuning
from simapp.errors import NotFound
from simapp.fs.atomic import write_whole
from simapp.indexing.pictures import sha256_of
from simapp.models import Loss, Pair, TrainingSource


@dataclass(frozen=True)
class EncoderVersion:
    source: TrainingSource
    loss: Loss
    steps: int
    pictures: int
    items: int
    before: dict[str, float]
    after: dict[str, float]
    threshold: float
    previous: int
    backbone: str | None = None  # a digest of its tuned weights, after deep training
    number: int = 0
    time: str = ""


@dataclass(frozen=True)
class TunedEncoder:
    head: Head
    examples: Examples
    # For the judged pairs that it was trained on, their cosines from the folds that had not seen them.
    held_out: dict[Pair, float]


class ModelRegistry:
    def __init__(self, catalog: Catalog) -> None:
        self._learning = catalog.learning
        self._folder = catalog.folder / "encoders"
        self._loaded: dict[int, tuple[EncoderVersion, TunedEncoder]] = {}

    @property
    def active(self) -> int:
        return self._learning.active_version()

    def all(self) -> list[EncoderVersion]:
        stored = [EncoderVersion(**facts) for facts in self._learning.versions()]
        return [replace(each, source=TrainingSource(each.source), loss=Loss(each.loss)) for each in stored]

    def active_head(self) -> Head:
        return self.head(self.active)

    def head(self, number: int) -> Head:
        return self.load(number)[1].head if number else UNTUNED

    def of_head(self, head: Head) -> tuple[EncoderVersion, TunedEncoder] | None:
        return next((each for each in self._loaded.values() if each[1].head is head), None)

    def add(self, version: EncoderVersion, fitted: Fitted, examples: Examples, held_out: dict[Pair, float]) -> int:
        arrays: dict[str, Any] = {name: values.astype(np.float16) for name, values in vars(fitted.tuning).items()}
        arrays |= {name: np.array(value, np.int64) for name, value in asdict(examples).items() if value is not None}
        arrays |= {"pairs": np.array([*held_out], np.int64), "cosines": np.array([*held_out.values()], np.float32)}
        digest = sha256_of(fitted.backbone_weights)[:12] if fitted.backbone_weights else None
        return self._learning.add_version(asdict(replace(version, backbone=digest)), arrays, fitted.backbone_weights)

    def load(self, number: int) -> tuple[EncoderVersion, TunedEncoder]:
        if number not in self._loaded:
            version = next((each for each in self.all() if each.number == number), None)
            if version is None:
                raise NotFound(f"There is no encoder version {number}.")
            arrays = self._learning.arrays(number)
            tuning = Tuning(*(arrays[name].astype(np.float32) for name in ("centre", "scale", "down", "up")))
            head = Head(f"instance-{number}", self._parts(version), tuning)
            different = _pairs(arrays["different"]) if "different" in arrays else None
            examples = Examples(arrays["contents"], arrays["items"], different, _pairs(arrays["disputed"]))
            held_out = dict(zip(_pairs(arrays["pairs"]), arrays["cosines"].tolist(), strict=True))
            self._loaded.setdefault(number, (version, TunedEncoder(head, examples, held_out)))
        return self._loaded[number]

    def _parts(self, version: EncoderVersion) -> dict[Any, float]:
        if version.backbone is None:
            return dict(TRAINABLE.weights)
        path = self._folder / f"{version.backbone}.safetensors"  # a cache, for the encoder process to read
        if not path.exists():
            write_whole(path, self._learning.backbone(version.number))
        tuned = replace(CLIP, id=f"{CLIP.id}+{version.backbone}", tuned_weights=str(path))
        return {replace(p, backbone=tuned) if p.backbone == CLIP else p: w for p, w in TRAINABLE.weights.items()}


def _pairs(stored: np.ndarray) -> list[Pair]:
    return [(a, b) for a, b in stored.tolist()]
