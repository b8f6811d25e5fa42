"""Score judged pairs of contents as a search would, but without the bias of an encoder that was trained on them."""

from typing import NamedTuple

from simapp.encoders.head import Head
from simapp.indexing.model_registry import ModelRegistry
from simapp.jobs.parallel import single_threaded_blas
from simapp.models import Level, Pair
from simapp.search.retrievers import level_retriever
from simapp.search.retrievers.vectors import stored_cosines
from simapp.services import Services


class PairScore(NamedTuple):
    """A pair's score as the index gives it, and as it is after re-ranking."""

    retrieved: float
    reranked: float


def pair_cosines(services: Services, pairs: list[Pair], head: Head) -> dict[Pair, float]:
    """Give the cosines of the pairs that have features."""
    return _with_held_out_scores(services.registry, head, stored_cosines(services, pairs, head))


def pair_search_scores(services: Services, pairs: list[Pair], level: Level, head: Head) -> dict[Pair, PairScore]:
    """Score the pairs that a level can search, before and after re-ranking."""
    retriever = level_retriever(services, level, head)
    with single_threaded_blas():
        retrieved = _with_held_out_scores(services.registry, retriever.head, retriever.index_scores(pairs))
        reranked = retriever.reranked_scores(retrieved)
    return {pair: PairScore(score, reranked[pair]) for pair, score in retrieved.items()}


def _with_held_out_scores(registry: ModelRegistry, head: Head | None, scores: dict[Pair, float]) -> dict[Pair, float]:
    """Give each pair that a head was trained on the cosine from the fold that had not seen it."""
    tuned = None if head is None else registry.of_head(head)
    if tuned is None:
        return scores
    _, encoder = tuned
    return {pair: encoder.held_out.get(pair, score) for pair, score in scores.items()}
