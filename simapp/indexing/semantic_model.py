"""Switch the semantic model. The old one serves until the new one has its features and its index."""

from simapp.catalog import Catalog
from simapp.encoders.head import SEMANTIC_HEADS
from simapp.errors import ModelsUnavailable
from simapp.indexing.embed import FeatureMaker
from simapp.indexing.indexes import Indexes
from simapp.jobs.locks import job_lock
from simapp.jobs.progress import Progress
from simapp.models import SemanticModel


class Semantics:
    def __init__(self, catalog: Catalog, indexes: Indexes, features: FeatureMaker) -> None:
        self._catalog = catalog
        self._indexes = indexes
        self._features = features

    @property
    def active(self) -> SemanticModel:
        return self._catalog.learning.semantic_model()

    @property
    def wanted(self) -> SemanticModel:
        return self._catalog.learning.wanted_model()

    def choose(self, model: SemanticModel) -> None:
        self._catalog.learning.want_model(model)

    def finish_switch(self, progress: Progress) -> None:
        """The old features stay stored, so switching back costs only the pictures added since."""
        old, new = self.active, self.wanted
        if old is new:
            return
        head = SEMANTIC_HEADS[new]
        try:
            with job_lock(self._catalog.folder, "encoding", progress):
                self._features.load(head.backbones, progress)
                self._features.encode_missing(head.backbones, progress)
        except ModelsUnavailable:
            self.choose(old)  # or every later scan would fail on it too
            raise
        self._indexes.of_vectors(head, progress)
        if self.wanted is new:
            self._catalog.learning.use_model(new)
            self._indexes.drop(SEMANTIC_HEADS[old])
