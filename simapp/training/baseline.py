"""The encoder in use, as a new one has to be measured against it."""

from dataclasses import replace

import numpy as np

from simapp.encoders.examples import FOLDS
from simapp.encoders.head import Head
from simapp.errors import SimappError
from simapp.indexing.embed import embed_pixels, ensure_embedded
from simapp.jobs.progress import Progress
from simapp.jobs.remote import Remote
from simapp.models import TrainingSource
from simapp.services import Services
from simapp.training.messages import TrainingSet
from simapp.training.training_sets import GONE, TrainingData


def baseline_embeddings(
    services: Services, number: int, material: TrainingData, trainer: Remote, progress: Progress
) -> list[np.ndarray]:
    """A tuned encoder would be unbeatable on the items that it learnt, so it is refitted without each fold's."""
    head = services.registry.head(number)
    features = _features_for(services, head, material, progress)
    if head.tuning is None:
        return [head(features)] * FOLDS
    version, stored = services.registry.load(number)
    # Its own examples may lack its features, if it was tuned deeply on folders that are not in the library.
    encoded = ensure_embedded(services, head.backbones, stored.examples.contents.tolist(), progress)
    learnt = stored.examples.where(np.isin(stored.examples.contents, encoded))
    folds, vectors = material.examples.folds(), []
    for fold in range(FOLDS):
        in_fold = np.isin(learnt.contents, material.examples.contents[folds == fold])
        rest, refitted = learnt.where(~np.isin(learnt.items, learnt.items[in_fold])), head
        if in_fold.any() and version.source is not TrainingSource.VIEWS and len(rest.repeated_items):
            raw = head.raw(services.indexes.features(head, rest.contents.tolist()))
            training_set = TrainingSet(rest, raw, head.tuning.centre, version.loss)
            fitted = trainer.call("fit", training_set, version.steps, False, on_report=lambda _: progress.check())
            refitted = replace(head, tuning=fitted.tuning)
        vectors.append(refitted(features))
    return vectors


def _features_for(services: Services, head: Head, material: TrainingData, progress: Progress) -> dict[str, np.ndarray]:
    """A deeply tuned encoder has features of its own."""
    if all(backbone.id in material.features for backbone in head.backbones):
        return material.features
    if material.pixels is not None:
        return embed_pixels(services, head.backbones, material.pixels, progress)
    ids = material.examples.contents.tolist()
    if ensure_embedded(services, head.backbones, ids, progress) != ids:
        raise SimappError(GONE)
    return services.indexes.features(head, ids)
