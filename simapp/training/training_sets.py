"""Gather examples to learn from: verdicts, one folder for each item, or altered views of the library."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from simapp.catalog.column_cache import mask_of
from simapp.datasets.folders import LabelledFolder
from simapp.dedup.candidates import MIN_HASH_MATCH
from simapp.dedup.copy_groups import group_leaders
from simapp.encoders.examples import Examples
from simapp.encoders.head import LAYOUT, TRAINABLE
from simapp.errors import SimappError, UsageError
from simapp.indexing.embed import embed_pixels, ensure_embedded, pixel_batches
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import parallel_map, single_threaded_blas
from simapp.jobs.progress import Progress
from simapp.labeling.items import Items
from simapp.media.augment import augmented
from simapp.models import Level, Pair
from simapp.services import Services

ALTERED_PICTURES, VIEWS = 250, 2
COPY_COSINE = 0.8
GONE = "A deeply tuned encoder reads the pictures themselves, and some of them are gone or offline."


@dataclass(frozen=True)
class TrainingData:
    examples: Examples
    features: dict[str, np.ndarray]
    pixels: np.ndarray | None = None  # of altered views, which exist nowhere else


def examples_from_folders(services: Services, labelled: LabelledFolder, progress: Progress) -> Examples:
    """A picture in two items' folders, even as a copy, would be on both sides of a split. It is left out."""
    places = Counter(content for content, _ in set(zip(labelled.contents, labelled.names, strict=True)))
    name_of = {c: name for c, name in zip(labelled.contents, labelled.names, strict=True) if places[c] == 1}
    ids = _encoded(services, list(name_of), progress)
    shared = {each for pair in _copies_across(services, ids, name_of, progress) for each in pair}
    ids = [each for each in ids if each not in shared]
    return Examples(np.array(ids, int), np.unique([name_of[each] for each in ids], return_inverse=True)[1])


def examples_from_verdicts(services: Services, progress: Progress) -> Examples:
    """A copy group counts once, as its keeper, so it is always on one side of a split."""
    label_set = services.catalog.label_set()
    judged = {each for pair in label_set.answers(Level.INSTANCE) for each in pair}
    progress.begin("Finding copies")
    leaders = group_leaders(services.copy_groups.around(judged, TimeBudget.within(None, progress)))
    items = Items(label_set, Level.INSTANCE, leaders)
    ids = _encoded(services, sorted(each for members in items.members.values() for each in members), progress)
    number = {item: index for index, item in enumerate(dict.fromkeys(map(items.item, ids)))}

    def numbered(pairs: set[Pair]) -> list[Pair]:
        return sorted((number[a], number[b]) for a, b in pairs if a in number and b in number)

    labels = np.array([number[items.item(each)] for each in ids], int)
    return Examples(np.array(ids, int), labels, numbered(items.different), numbered(items.disputed))


def data_from_augmented_views(services: Services, progress: Progress) -> TrainingData:
    """Each picture is an item of its own."""
    rng = np.random.default_rng(0)
    ids = rng.permutation(services.indexes.ids())[:ALTERED_PICTURES].tolist()
    leaders = group_leaders(services.copy_groups.around(ids, TimeBudget.within(None, progress)))
    ids = _encoded(services, list({leaders.get(each, each): each for each in ids}.values()), progress)
    progress.begin("Reading pictures", len(ids))
    originals = {each: pixels for batch in pixel_batches(services, ids, progress) for each, pixels in batch.items()}
    if len(originals) < 2:
        raise UsageError("The library has too few pictures to learn from. Scan a folder first.")
    ids, pixels = list(originals), np.stack(list(originals.values()))
    views = np.stack([augmented(each, rng.choice(pixels), rng) for _ in range(VIEWS) for each in pixels])

    parts = services.indexes.features(TRAINABLE, ids), embed_pixels(services, TRAINABLE.backbones, views, progress)
    features = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    examples = Examples(np.tile(ids, VIEWS + 1), np.tile(np.arange(len(ids)), VIEWS + 1), different=[])
    return TrainingData(examples, features, np.concatenate([pixels, views]))


def training_pixel_batches(services: Services, material: TrainingData, progress: Progress) -> Iterator[np.ndarray]:
    """Every example's pixels, in order."""
    if material.pixels is not None:
        for batch in np.array_split(material.pixels, len(material.pixels) // 8 + 1):
            yield batch
            progress.advance(len(batch))
        return
    read = 0
    for decoded in pixel_batches(services, material.examples.contents.tolist(), progress):
        read += len(decoded)
        yield np.stack(list(decoded.values()))
    if read < len(material.examples.contents):
        raise SimappError(GONE)


def _encoded(services: Services, ids: list[int], progress: Progress) -> list[int]:
    return ensure_embedded(services, TRAINABLE.backbones, ids, progress)


def _copies_across(services: Services, ids: list[int], name_of: dict[int, str], progress: Progress) -> list[Pair]:
    """Prove each picture against its nearest neighbour by vector and by hash, where that is in another folder."""
    if not ids:
        return []
    from simapp.ann.exact import ExactIndex

    hashes = services.catalog.contents.hashes
    (by_vector := ExactIndex(lambda batch: services.indexes.vectors(LAYOUT, batch))).hold(mask_of(ids))
    (by_hash := ExactIndex(lambda batch: hashes(batch)[:, 0], binary=True)).hold(mask_of(ids))
    searches = [(by_vector.search(services.indexes.vectors(LAYOUT, ids), 2), COPY_COSINE)]
    searches += [(by_hash.search(turned, 2), MIN_HASH_MATCH) for turned in hashes(ids).swapaxes(0, 1)]
    pairs = sorted(
        {
            (a, b)
            for found, least in searches
            for a, hits in zip(ids, found, strict=True)
            for b, score in hits
            if score >= least and name_of[a] != name_of[b]
        }
    )
    progress.begin("Finding copies")
    budget = TimeBudget.within(None, progress)
    with single_threaded_blas():
        proofs = list(parallel_map(lambda pair: services.verifier.relate(*pair, budget), pairs))
    return [pair for pair, proof in zip(pairs, proofs, strict=True) if proof and proof.is_copy]
