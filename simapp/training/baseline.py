"""The vectors of the encoder in use, as the baseline that a new one must beat."""

from dataclasses import replace

import numpy as np

from simapp.encoders.examples import FOLDS
from simapp.encoders.head import Head
from simapp.indexing.embed import ensure_embedded
from simapp.jobs.progress import Progress
from simapp.jobs.remote import Remote
from simapp.models import TrainingSource
from simapp.services import Services
from simapp.training.messages import TrainingSet
from simapp.training.training_sets import TrainingData, features_for


def baseline_embeddings(
    services: Services, head: Head, data: TrainingData, trainer: Remote, progress: Progress
) -> list[np.ndarray]:
    """Give, for each fold, the vectors that this head makes of the training data.

    A tuned encoder would be unbeatable on the items that it learnt, so it is refitted without each fold's.
    """
    features = features_for(services, head, data, progress)
    tuned = services.registry.of_head(head)
    if head.tuning is None or tuned is None:
        return [head(features)] * FOLDS
    version, encoder = tuned
    # Its own examples may lack its features, if it was tuned deeply on folders that are not in the library.
    embedded = ensure_embedded(services, head.backbones, encoder.examples.contents.tolist(), progress)
    learnt = encoder.examples.where(np.isin(encoder.examples.contents, embedded))
    folds = data.examples.folds()
    vectors_by_fold = []
    for fold in range(FOLDS):
        is_in_fold = np.isin(learnt.contents, data.examples.contents[folds == fold])
        rest = learnt.where(~np.isin(learnt.items, learnt.items[is_in_fold]))
        fold_head = head
        if is_in_fold.any() and version.source is not TrainingSource.VIEWS and len(rest.repeated_items):
            raw = head.raw(services.indexes.features(head, rest.contents.tolist()))
            training_set = TrainingSet(rest, raw, head.tuning.centre, version.loss)
            deep = False
            fitted = trainer.call("fit", training_set, version.steps, deep, on_report=lambda _: progress.check())
            fold_head = replace(head, tuning=fitted.tuning)
        vectors_by_fold.append(fold_head(features))
    return vectors_by_fold
