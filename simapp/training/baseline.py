"""The encoder in use, as a new one has to be measured against it."""

from dataclasses import replace

import numpy as np

from simapp.encoders.examples import FOLDS
from simapp.encoders.head import Head
from simapp.errors import SimappError
from simapp.indexing.embed import FeatureMaker
from simapp.indexing.indexes import Indexes
from simapp.indexing.model_registry import ModelRegistry
from simapp.jobs.progress import Progress
from simapp.jobs.remote import Remote
from simapp.models import TrainingSource
from simapp.training.messages import TrainingSet
from simapp.training.training_sets import GONE, TrainingData


class Incumbent:
    def __init__(self, versions: ModelRegistry, features: FeatureMaker, indexes: Indexes) -> None:
        self._versions = versions
        self._features = features
        self._indexes = indexes

    def vectors_by_fold(
        self, number: int, material: TrainingData, trainer: Remote, progress: Progress
    ) -> list[np.ndarray]:
        """A tuned encoder would be unbeatable on the items that it learnt, so it is refitted without each fold's."""
        head = self._versions.head(number)
        features = self._features_for(head, material, progress)
        if head.tuning is None:
            return [head(features)] * FOLDS
        version, stored = self._versions.load(number)
        # Its own examples may lack its features, if it was tuned deeply on folders that are not in the library.
        encoded = self._features.ensure(head.backbones, stored.examples.contents.tolist(), progress)
        learnt = stored.examples.where(np.isin(stored.examples.contents, encoded))
        folds, vectors = material.examples.folds(), []
        for fold in range(FOLDS):
            in_fold = np.isin(learnt.contents, material.examples.contents[folds == fold])
            rest, refitted = learnt.where(~np.isin(learnt.items, learnt.items[in_fold])), head
            if in_fold.any() and version.source is not TrainingSource.VIEWS and len(rest.repeated_items):
                raw = head.raw(self._indexes.features(head, rest.contents.tolist()))
                training_set = TrainingSet(rest, raw, head.tuning.centre, version.loss)
                fitted = trainer.call("fit", training_set, version.steps, False, on_report=lambda _: progress.check())
                refitted = replace(head, tuning=fitted.tuning)
            vectors.append(refitted(features))
        return vectors

    def _features_for(self, head: Head, material: TrainingData, progress: Progress) -> dict[str, np.ndarray]:
        """A deeply tuned encoder has features of its own."""
        if all(backbone.id in material.features for backbone in head.backbones):
            return material.features
        if material.pixels is not None:
            return self._features.of_pixels(head.backbones, material.pixels, progress)
        ids = material.examples.contents.tolist()
        if self._features.ensure(head.backbones, ids, progress) != ids:
            raise SimappError(GONE)
        return self._indexes.features(head, ids)
