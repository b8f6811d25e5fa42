"""One retriever for each way to rank pictures. This is the only place that chooses among them."""

from dataclasses import replace

from simapp.encoders.head import Head
from simapp.indexing.scores import COLOUR_SCALE, FILTER_SCALE, INSIDE_SCALE, MIXED_SCALE, TEXT_SCALES
from simapp.indexing.thresholds import score_scale
from simapp.models import Level
from simapp.search.request import SearchRequest
from simapp.search.retrievers.base import LevelRetriever, Retriever
from simapp.search.retrievers.browsing import ColourRetriever, FilterRetriever
from simapp.search.retrievers.hashes import HashRetriever
from simapp.search.retrievers.inside import InsideRetriever
from simapp.search.retrievers.instance import InstanceRetriever
from simapp.search.retrievers.vectors import VectorRetriever
from simapp.services import Services


def level_retriever(services: Services, level: Level, head: Head | None = None) -> LevelRetriever:
    """Make the retriever for pictures at a level, with the head that serves the level unless another is given.

    The retriever keeps its head, even if a new encoder is promoted meanwhile.
    """
    head = head or services.indexes.head(level)
    scale = score_scale(services, level, head)
    if level is Level.PIXEL:
        return HashRetriever(services, scale, level, None)
    if level is Level.INSTANCE:
        return InstanceRetriever(services, scale, level, head)
    return VectorRetriever(services, scale, level, head)


def request_retriever(services: Services, request: SearchRequest) -> Retriever:
    """Make the retriever that answers a request, with the scale for that kind of query."""
    if not request.has_terms:
        if request.colours:
            return ColourRetriever(services, COLOUR_SCALE)
        return FilterRetriever(services, FILTER_SCALE)
    if request.inside and request.lone_picture:
        return InsideRetriever(services, INSIDE_SCALE, request.lone_picture)
    head = services.indexes.head(request.level)
    retriever = level_retriever(services, request.level, head)
    if request.is_mixed:
        return replace(retriever, scale=MIXED_SCALE)
    if request.phrases:
        return replace(retriever, scale=TEXT_SCALES[head])
    return retriever
