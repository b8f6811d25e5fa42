"""Combine the weighted pictures and phrases of a request into one query vector."""

import numpy as np

from simapp.encoders.backbones import CLIP, SIGLIP
from simapp.encoders.head import Head, unit
from simapp.indexing.indexes import sample_evenly
from simapp.search.request import SearchRequest
from simapp.services import Services

# Pictures' cosines with text spread this many times less than those with another picture.
TEXT_GAIN = {CLIP: 2.5, SIGLIP: 1.5}
NEUTRAL_TEXT = "a photo"
# How many of the library's pictures stand for the average picture.
MEAN_SAMPLE_SIZE = 200


def query_vector(services: Services, request: SearchRequest, head: Head) -> np.ndarray:
    """Sum a request's terms by their weights into a unit vector.

    A term with a negative weight subtracts only how it differs from the average picture, or from neutral text.
    """
    terms = []
    if request.pictures:
        terms.append(_sum_of_pictures(services, request, head))
    backbone = head.backbones[0]
    for text, weight in request.phrases:
        vector = services.queries.text_vector(backbone, text)
        if weight < 0:
            vector = vector - services.queries.text_vector(backbone, NEUTRAL_TEXT)
        terms.append(TEXT_GAIN[backbone] * weight * vector)
    return unit(np.sum(terms, axis=0))


def _sum_of_pictures(services: Services, request: SearchRequest, head: Head) -> np.ndarray:
    weights = np.array([weight for _, weight in request.pictures], np.float32)
    vectors = services.queries.vectors([picture for picture, _ in request.pictures], head)
    is_subtracted = weights < 0
    if is_subtracted.any():
        sample = sample_evenly(services.indexes.ids(head), MEAN_SAMPLE_SIZE)
        if sample:
            vectors[is_subtracted] -= services.indexes.vectors(head, sample).mean(axis=0)
    return weights @ vectors
