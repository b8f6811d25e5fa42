"""Store and load the versions of the instance encoder. Version 0 is the untuned one, as adapted to the library."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from simapp.catalog import Catalog
from simapp.encoders.backbones import CLIP
from simapp.encoders.examples import Examples
from simapp.encoders.head import TRAINABLE, UNTUNED, Head, HeadParameters, Projection, TrainedWeights
from simapp.encoders.whitening import ADAPTABLE
from simapp.errors import NotFound
from simapp.fs.atomic import write_atomically
from simapp.indexing.pictures import sha256_of
from simapp.models import Loss, Pair, TrainingSource

DIGEST_LENGTH = 12


@dataclass(frozen=True)
class EncoderVersion:
    """How one version was trained, and its metrics before and after. The catalog stores these fields by name."""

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
    floor: float = 0  # of its head
    number: int = 0
    time: str = ""


@dataclass(frozen=True)
class Adaptation:
    """How the untuned encoder was fitted to the library. The catalog stores these fields by name."""

    last_content: int  # contents with a higher id are new to it
    pictures: int
    floor: float


@dataclass(frozen=True)
class TunedEncoder:
    """A loaded version: its head, and the examples that it was trained on."""

    head: Head
    examples: Examples
    # For the judged pairs that it was trained on, their cosines from the folds that had not seen them.
    held_out: dict[Pair, float]


class ModelRegistry:
    """One catalog's encoder versions. Each is read from the catalog once, and then kept in memory."""

    def __init__(self, catalog: Catalog) -> None:
        self._learning = catalog.learning
        self._folder = catalog.folder / "encoders"
        self._loaded: dict[int, tuple[EncoderVersion, TunedEncoder]] = {}
        self._adapted: dict[Adaptation, Head] = {}

    @property
    def active(self) -> int:
        """The number of the version in use."""
        return self._learning.active_version()

    def all(self) -> list[EncoderVersion]:
        """The description of every trained version, the oldest first."""
        stored = [EncoderVersion(**facts) for facts in self._learning.versions()]
        return [replace(version, source=TrainingSource(version.source), loss=Loss(version.loss)) for version in stored]

    def active_head(self) -> Head:
        """The head of the version in use."""
        return self.head(self.active)

    def head(self, number: int) -> Head:
        """The head of a version, where 0 gives the untuned one. Raises `NotFound` for an unknown number."""
        if number == 0:
            return self._untuned_head()
        _, encoder = self.load(number)
        return encoder.head

    def adaptation(self) -> Adaptation | None:
        """How the untuned encoder is fitted to the library, if it is."""
        facts = self._learning.adaptation()
        return Adaptation(**facts) if facts else None

    def store_adaptation(self, adaptation: Adaptation, projections: tuple[Projection, ...]) -> None:
        """Make these the projections of the untuned encoder."""
        arrays = [array.astype(np.float16) for each in projections for array in (each.mean, each.matrix)]
        self._learning.store_adaptation(asdict(adaptation), arrays)

    def of_head(self, head: Head) -> tuple[EncoderVersion, TunedEncoder] | None:
        """The trained version that a head belongs to, or None for an untuned head."""
        for version, encoder in self._loaded.values():
            if encoder.head is head:
                return version, encoder
        return None

    def add(
        self, version: EncoderVersion, fitted: TrainedWeights, examples: Examples, held_out: dict[Pair, float]
    ) -> int:
        """Store a newly trained version, without putting it into use. Return its number."""
        arrays: dict[str, Any] = {name: values.astype(np.float16) for name, values in vars(fitted.tuning).items()}
        for name, value in asdict(examples).items():
            if value is not None:
                arrays[name] = np.array(value, np.int64)
        arrays["pairs"] = np.array(list(held_out), np.int64)
        arrays["cosines"] = np.array(list(held_out.values()), np.float32)
        digest = sha256_of(fitted.backbone_weights)[:DIGEST_LENGTH] if fitted.backbone_weights else None
        return self._learning.add_version(asdict(replace(version, backbone=digest)), arrays, fitted.backbone_weights)

    def load(self, number: int) -> tuple[EncoderVersion, TunedEncoder]:
        """A trained version's description and encoder. Raises `NotFound` if there is none of that number."""
        if number not in self._loaded:
            version = next((version for version in self.all() if version.number == number), None)
            if version is None:
                raise NotFound(f"There is no encoder version {number}.")
            # If two threads read it at once, both must get the same head.
            self._loaded.setdefault(number, (version, self._read_encoder(version)))
        return self._loaded[number]

    def _untuned_head(self) -> Head:
        adaptation = self.adaptation()
        if adaptation is None:
            return UNTUNED
        if adaptation not in self._adapted:
            arrays = [array.astype(np.float32) for array in self._learning.adaptation_arrays()]
            projections = tuple(map(Projection, arrays[::2], arrays[1::2]))
            name = f"{UNTUNED.id}-{adaptation.last_content}-{adaptation.pictures}"
            head = replace(ADAPTABLE, id=name, projections=projections, floor=adaptation.floor)
            self._adapted.setdefault(adaptation, head)
        return self._adapted[adaptation]

    def _read_encoder(self, version: EncoderVersion) -> TunedEncoder:
        arrays = self._learning.arrays(version.number)
        tuning = HeadParameters(**{name: arrays[name].astype(np.float32) for name in ("centre", "scale", "down", "up")})
        head = Head(f"instance-{version.number}", self._part_weights(version), tuning, floor=version.floor)
        different = _pairs(arrays["different"]) if "different" in arrays else None
        examples = Examples(arrays["contents"], arrays["items"], different, _pairs(arrays["disputed"]))
        held_out = dict(zip(_pairs(arrays["pairs"]), arrays["cosines"].tolist(), strict=True))
        return TunedEncoder(head, examples, held_out)

    def _part_weights(self, version: EncoderVersion) -> dict[Any, float]:
        """The features that a version's head combines, with the tuned CLIP in CLIP's place after deep training."""
        if version.backbone is None:
            return dict(TRAINABLE.weights)
        path = self._folder / f"{version.backbone}.safetensors"  # a cache, for the encoder process to read
        if not path.exists():
            write_atomically(path, self._learning.backbone(version.number))
        tuned = replace(CLIP, id=f"{CLIP.id}+{version.backbone}", tuned_weights=str(path))
        weights = {}
        for part, weight in TRAINABLE.weights.items():
            if part.backbone == CLIP:
                weights[replace(part, backbone=tuned)] = weight
            else:
                weights[part] = weight
        return weights


def _pairs(stored: np.ndarray) -> list[Pair]:
    return [(a, b) for a, b in stored.tolist()]
