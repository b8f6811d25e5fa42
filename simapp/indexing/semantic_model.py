"""Switch the semantic model. The old one serves until the new one has its features and its index."""

from simapp.encoders.head import SEMANTIC_HEADS
from simapp.errors import ModelsUnavailable
from simapp.indexing.embed import embed_missing, load_models
from simapp.indexing.services import IndexingServices
from simapp.jobs.locks import job_lock
from simapp.jobs.progress import Progress
from simapp.models import SemanticModel


def active_semantic_model(services: IndexingServices) -> SemanticModel:
    """The model that answers semantic searches now."""
    return services.catalog.learning.semantic_model()


def wanted_semantic_model(services: IndexingServices) -> SemanticModel:
    """The model that the user chose, which is not the active one until the switch has finished."""
    return services.catalog.learning.wanted_model()


def choose_semantic_model(services: IndexingServices, model: SemanticModel) -> None:
    """Record the user's choice of model. `finish_model_switch` does the work."""
    services.catalog.learning.want_model(model)


def finish_model_switch(services: IndexingServices, progress: Progress) -> None:
    """Embed and index the library with the chosen model, if it is not the active one, and then put it into use.

    The old features stay stored, so switching back costs only the pictures added since.
    """
    old = active_semantic_model(services)
    new = wanted_semantic_model(services)
    if old is new:
        return
    head = SEMANTIC_HEADS[new]
    try:
        with job_lock(services.catalog.folder, "encoding", progress):
            load_models(services, head.backbones, progress)
            embed_missing(services, head.backbones, progress)
    except ModelsUnavailable:
        choose_semantic_model(services, old)  # or every later scan would fail on it too
        raise
    services.indexes.vector_index(head, progress)
    if wanted_semantic_model(services) is new:
        services.catalog.learning.use_model(new)
        services.indexes.drop(SEMANTIC_HEADS[old])
