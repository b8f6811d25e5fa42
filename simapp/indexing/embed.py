"""The encoder pass: store backbone features for every content that lacks them."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from simapp.catalog.column_cache import mask_of, without
from simapp.encoders.backbones import Backbone
from simapp.errors import Unreadable
from simapp.indexing.services import IndexingServices
from simapp.jobs.parallel import parallel_map
from simapp.jobs.progress import Progress
from simapp.media.views import model_input

BATCHES_AHEAD = 3


def by_framing(backbones: list[Backbone]) -> list[list[Backbone]]:
    """Backbones that take the same pixels run together."""
    groups = ([each for each in backbones if each.squashed is squashed] for squashed in (False, True))
    return [group for group in groups if group]


def embed_missing(
    services: IndexingServices, backbones: list[Backbone], progress: Progress, ids: Iterable[int] | None = None
) -> None:
    """For the whole library, or for these contents."""
    columns = services.catalog.columns
    wanted = columns.live() if ids is None else mask_of(ids)
    lacking = {each: without(wanted, columns.encoded(each.id)) for each in backbones}
    missing: dict[tuple[Backbone, ...], list[int]] = {}
    for framed_alike in by_framing(backbones):
        for content_id in np.flatnonzero(np.any([lacking[each] for each in framed_alike], axis=0)).tolist():
            lacks = tuple(each for each in framed_alike if lacking[each][content_id])
            missing.setdefault(lacks, []).append(content_id)
    if not missing:
        return

    load_models(services, list(dict.fromkeys(backbone for lacks in missing for backbone in lacks)), progress)
    progress.begin("Looking at pictures", sum(map(len, missing.values())))
    for lacks, waiting in missing.items():
        # The models go on while a batch is stored.
        with ThreadPoolExecutor(1) as storing:
            stored: Future[None] | None = None
            for batch in pixel_batches(services, waiting, progress, lacks[0].squashed):
                features = services.encoders.encode_images(list(lacks), np.stack(list(batch.values())))
                if stored:
                    stored.result()
                stored = storing.submit(services.catalog.contents.store_features, list(batch), features)
            if stored:
                stored.result()


def unembedded_paths(services: IndexingServices, backbones: list[Backbone]) -> set[Path]:
    """One file for each content of the library that lacks any of these features."""
    columns = services.catalog.columns
    ids = np.flatnonzero(without(columns.live(), columns.live(each.id for each in backbones)))
    return {path for content_id in ids.tolist() for path in services.catalog.files.paths_of(content_id)[:1]}


def ensure_embedded(
    services: IndexingServices, backbones: list[Backbone], ids: list[int], progress: Progress
) -> list[int]:
    """Give those of these contents that have the features, or could be read to get them."""
    embed_missing(services, backbones, progress, ids)
    encoded = services.catalog.columns.having(each.id for each in backbones)
    return [each for each in ids if each < len(encoded) and encoded[each]]


def embed_pixels(
    services: IndexingServices, backbones: list[Backbone], pixels: np.ndarray, progress: Progress
) -> dict[str, np.ndarray]:
    """Features of pictures that the catalog does not keep."""
    load_models(services, backbones, progress)
    progress.begin("Looking at altered views", len(pixels))
    parts = []
    for batch in np.array_split(pixels, -(-len(pixels) // services.encoders.batch_size)):
        parts.append(services.encoders.encode_images(backbones, batch))
        progress.advance(len(batch))
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def load_models(services: IndexingServices, backbones: list[Backbone], progress: Progress) -> None:
    def downloading(report: tuple[str, int, int]) -> None:
        title, done, total = report
        if progress.step.name != (name := f"Downloading {title}"):
            progress.begin(name, total, in_bytes=True)
        progress.advance(done - progress.step.done)

    progress.begin("Loading the models")
    services.encoders.load(backbones, downloading)


def pixel_batches(
    services: IndexingServices, ids: list[int], progress: Progress, squashed: bool = False
) -> Iterator[dict[int, np.ndarray]]:
    size = services.encoders.batch_size
    with closing(parallel_map(partial(_decode, services, squashed), ids, ahead=BATCHES_AHEAD * size)) as decoded:
        while chunk := list(islice(decoded, size)):
            if batch := {content_id: pixels for content_id, pixels in chunk if pixels is not None}:
                yield batch
            progress.advance(len(chunk))


def _decode(services: IndexingServices, squashed: bool, content_id: int) -> tuple[int, np.ndarray | None]:
    try:
        return content_id, model_input(services.pictures.read(services.catalog.contents.get(content_id)), squashed)
    except Unreadable:
        return content_id, None  # it changed after the pixel pass, and the next scan sees it
