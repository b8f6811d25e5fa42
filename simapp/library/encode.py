"""The encoder pass: store backbone features for every content that lacks them."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice

import numpy as np

from simapp.catalog import Catalog
from simapp.encoders.backbones import Backbone
from simapp.encoders.client import Encoders
from simapp.errors import Unreadable
from simapp.imaging.views import model_input
from simapp.library.parallel import in_parallel
from simapp.library.pictures import Pictures
from simapp.library.progress import Progress

BATCHES_AHEAD = 3


class FeatureMaker:
    def __init__(self, catalog: Catalog, pictures: Pictures, encoders: Encoders) -> None:
        self._catalog = catalog
        self._pictures = pictures
        self._encoders = encoders

    def encode_missing(self, backbones: list[Backbone], progress: Progress, ids: Iterable[int] | None = None) -> None:
        """For the whole library, or for these contents."""
        encoded = {backbone: self._catalog.contents.having(backbone.id) for backbone in backbones}
        missing: dict[tuple[Backbone, ...], list[int]] = {}
        for content_id in self._catalog.contents.live() if ids is None else dict.fromkeys(ids):
            if lacks := tuple(backbone for backbone in backbones if content_id not in encoded[backbone]):
                missing.setdefault(lacks, []).append(content_id)
        if not missing:
            return

        self.load(list(dict.fromkeys(backbone for lacks in missing for backbone in lacks)), progress)
        progress.begin("Looking at pictures", sum(map(len, missing.values())))
        for lacks, waiting in missing.items():
            for batch in self.batches(waiting, progress):
                features = self._encoders.encode_images(list(lacks), np.stack(list(batch.values())))
                self._catalog.contents.store_features(list(batch), features)

    def ensure(self, backbones: list[Backbone], ids: list[int], progress: Progress) -> list[int]:
        """Give those of these contents that have the features, or could be read to get them."""
        self.encode_missing(backbones, progress, ids)
        encoded = self._catalog.contents.having_all(each.id for each in backbones)
        return [each for each in ids if each in encoded]

    def of_pixels(self, backbones: list[Backbone], pixels: np.ndarray, progress: Progress) -> dict[str, np.ndarray]:
        """Features of pictures that the catalog does not keep."""
        self.load(backbones, progress)
        progress.begin("Looking at altered views", len(pixels))
        parts = []
        for batch in np.array_split(pixels, -(-len(pixels) // self._encoders.batch_size)):
            parts.append(self._encoders.encode_images(backbones, batch))
            progress.advance(len(batch))
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def load(self, backbones: list[Backbone], progress: Progress) -> None:
        def downloading(report: tuple[str, int, int]) -> None:
            title, done, total = report
            if progress.step.name != (name := f"Downloading {title}"):
                progress.begin(name, total, in_bytes=True)
            progress.advance(done - progress.step.done)

        progress.begin("Loading the models")
        self._encoders.load(backbones, downloading)

    def batches(self, ids: list[int], progress: Progress) -> Iterator[dict[int, np.ndarray]]:
        size = self._encoders.batch_size
        with closing(in_parallel(self._decode, ids, ahead=BATCHES_AHEAD * size)) as decoded:
            while chunk := list(islice(decoded, size)):
                if batch := {content_id: pixels for content_id, pixels in chunk if pixels is not None}:
                    yield batch
                progress.advance(len(chunk))

    def _decode(self, content_id: int) -> tuple[int, np.ndarray | None]:
        try:
            return content_id, model_input(self._pictures.read(self._catalog.contents.get(content_id)))
        except Unreadable:
            return content_id, None  # it changed after the pixel pass, and the next scan sees it
