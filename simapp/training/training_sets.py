"""Gather examples to learn from: verdicts, one folder for each item, or augmented views of the library."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from simapp.datasets.folders import LabelledFolder
from simapp.dedup.candidates import CopyQuery, find_copies
from simapp.dedup.copy_groups import group_leaders
from simapp.encoders.examples import Examples
from simapp.encoders.head import TRAINABLE, Head
from simapp.errors import SimappError, UsageError
from simapp.indexing.embed import embed_pixels, ensure_embedded, pixel_batches
from simapp.indexing.gallery import FolderGallery
from simapp.indexing.indexes import Indexes, sample_evenly
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import parallel_map, single_threaded_blas
from simapp.jobs.progress import Progress
from simapp.labeling.items import Items
from simapp.media.augment import random_view
from simapp.media.views import model_input
from simapp.models import SAME_BYTES, Level, Pair, Proof
from simapp.queries.query import Query
from simapp.services import Services

MAX_AUGMENTED_PICTURES = 250
VIEWS_PER_PICTURE = 2
LIBRARY_SAMPLE_SIZE = 2000
PIXEL_BATCH_SIZE = 8
PICTURES_GONE = "A deeply tuned encoder reads the pictures themselves, and some of them are gone or offline."
Features = dict[str, np.ndarray]  # by backbone, with a row for each picture


@dataclass(frozen=True)
class TrainingData:
    """The pictures of one training run. The features have a row for each example, and then for each extra picture."""

    examples: Examples
    features: Features
    pixels: np.ndarray | None = None  # of augmented views, which exist nowhere else
    extra_pictures: Sequence[Query] = ()  # they need vectors, and are not learnt from


def examples_from_folders(services: Services, folder: LabelledFolder, progress: Progress) -> Examples:
    """Make an item of each subfolder.

    A picture in two items' folders, even as a copy, would be on both sides of a split. It is left out.
    """
    items_of = defaultdict(set)
    for picture in folder.pictures:
        items_of[picture.content_id].add(picture.item)
    item_of = {content_id: items.pop() for content_id, items in items_of.items() if len(items) == 1}
    ids = ensure_embedded(services, TRAINABLE.backbones, list(item_of), progress)
    misfiled = _copies_across_items(services, ids, item_of, progress)
    ids = [content_id for content_id in ids if content_id not in misfiled]
    _, item_numbers = np.unique([item_of[content_id] for content_id in ids], return_inverse=True)
    return Examples(np.array(ids, int), item_numbers)


def examples_from_verdicts(services: Services, progress: Progress) -> Examples:
    """Make an item of each chain of confirmations.

    A copy group counts once, as its keeper, so it is always on one side of a split.
    """
    label_set = services.catalog.label_set()
    judged = {content_id for pair in label_set.answers(Level.INSTANCE) for content_id in pair}
    progress.begin("Finding copies")
    leaders = group_leaders(services.copy_groups.groups_around(judged, TimeBudget.within(None, progress)))
    items = Items(label_set, Level.INSTANCE, leaders)
    ids = sorted(content_id for members in items.members.values() for content_id in members)
    ids = ensure_embedded(services, TRAINABLE.backbones, ids, progress)
    number_of = {item: number for number, item in enumerate(dict.fromkeys(map(items.item, ids)))}

    def numbered(pairs: set[Pair]) -> list[Pair]:
        return sorted((number_of[a], number_of[b]) for a, b in pairs if a in number_of and b in number_of)

    item_numbers = np.array([number_of[items.item(content_id)] for content_id in ids], int)
    return Examples(np.array(ids, int), item_numbers, numbered(items.different), numbered(items.disputed))


def data_from_augmented_views(services: Services, progress: Progress) -> TrainingData:
    """Make an item of each picture in a sample of the library, with augmented views as its other pictures."""
    rng = np.random.default_rng(0)
    sample = rng.permutation(services.indexes.ids())[:MAX_AUGMENTED_PICTURES].tolist()
    leaders = group_leaders(services.copy_groups.groups_around(sample, TimeBudget.within(None, progress)))
    one_for_each_group = {leaders.get(content_id, content_id): content_id for content_id in sample}
    ids = ensure_embedded(services, TRAINABLE.backbones, list(one_for_each_group.values()), progress)

    progress.begin("Reading pictures", len(ids))
    readable: dict[int, np.ndarray] = {}
    for batch in pixel_batches(services, ids, progress):
        readable.update(batch)
    if len(readable) < 2:
        raise UsageError("The library has too few pictures to learn from. Scan a folder first.")
    ids = list(readable)
    originals = np.stack(list(readable.values()))
    views = np.stack(
        [random_view(original, rng.choice(originals), rng) for _ in range(VIEWS_PER_PICTURE) for original in originals]
    )

    of_originals = services.indexes.features(TRAINABLE, ids)
    of_views = embed_pixels(services, TRAINABLE.backbones, views, progress)
    features = {name: np.concatenate([rows, of_views[name]]) for name, rows in of_originals.items()}
    repeats = 1 + VIEWS_PER_PICTURE
    examples = Examples(np.tile(ids, repeats), np.tile(np.arange(len(ids)), repeats), different=[])
    return TrainingData(examples, features, np.concatenate([originals, views]))


def data_from_examples(
    services: Services, examples: Examples, extra_pictures: Sequence[Query], progress: Progress
) -> TrainingData:
    """Load the stored features of some examples, and embed the extra pictures."""
    features = _load_features(services, TRAINABLE, examples, extra_pictures, progress)
    return TrainingData(examples, features, extra_pictures=extra_pictures)


def features_for(services: Services, head: Head, data: TrainingData, progress: Progress) -> Features:
    """Give the data's features as a head needs them. A deeply tuned encoder has features of its own."""
    if all(backbone.id in data.features for backbone in head.backbones):
        return data.features
    if data.pixels is not None:
        return embed_pixels(services, head.backbones, data.pixels, progress)
    ids = data.examples.contents.tolist()
    if ensure_embedded(services, head.backbones, ids, progress) != ids:
        raise SimappError(PICTURES_GONE)
    return _load_features(services, head, data.examples, data.extra_pictures, progress)


def training_pixel_batches(services: Services, data: TrainingData, progress: Progress) -> Iterator[np.ndarray]:
    """Give the pixels for every row of the data's features, in order."""
    if data.pixels is not None:
        for batch in np.array_split(data.pixels, len(data.pixels) // PIXEL_BATCH_SIZE + 1):
            yield batch
            progress.advance(len(batch))
        return
    read = 0
    for decoded in pixel_batches(services, data.examples.contents.tolist(), progress):
        read += len(decoded)
        yield np.stack(list(decoded.values()))
    if read < len(data.examples.contents):
        raise SimappError(PICTURES_GONE)
    for picture in data.extra_pictures:
        yield model_input(picture.read())[None]
        progress.advance()


def library_sample(indexes: Indexes) -> list[int]:
    """Choose contents that stand for the library, from those that have the features to be tuned."""
    return sample_evenly(indexes.ids(TRAINABLE), LIBRARY_SAMPLE_SIZE)


def _load_features(
    services: Services, head: Head, examples: Examples, extra_pictures: Sequence[Query], progress: Progress
) -> Features:
    for picture in extra_pictures:
        services.queries.embed([picture], head.backbones)
        progress.check()
    stored = services.indexes.features(head, examples.contents.tolist())
    return {
        name: np.vstack([rows, *(picture.features[name] for picture in extra_pictures)])
        for name, rows in stored.items()
    }


def _copies_across_items(services: Services, ids: list[int], item_of: dict[int, str], progress: Progress) -> set[int]:
    """Find those of these contents that have a copy under another item."""
    gallery = FolderGallery(services.catalog, services.indexes, ids)
    budget = TimeBudget.within(None, progress)

    def copies_elsewhere(content_id: int) -> set[int]:
        def prove(other: int) -> Proof | None:
            if other == content_id:
                return SAME_BYTES
            if item_of[other] == item_of[content_id]:  # a copy there would do no harm, so it is not worth a proof
                return None
            return services.verifier.relate(content_id, other, budget)

        hashes = services.catalog.contents.hashes([content_id])[0]
        query = CopyQuery(hashes, lambda head: gallery.vectors(head, [content_id])[0], prove)
        return set(find_copies(query, gallery)) - {content_id}

    progress.begin("Finding copies", len(ids))
    misfiled: set[int] = set()
    with single_threaded_blas():
        for content_id, copies in zip(ids, parallel_map(copies_elsewhere, ids), strict=True):
            if copies:
                misfiled.update(copies, [content_id])
            progress.advance()
    return misfiled
