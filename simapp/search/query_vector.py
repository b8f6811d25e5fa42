"""Make one vector of a query's pictures and phrases, and say what stands in its way."""

import unicodedata

import numpy as np

from simapp.encoders.backbones import CLIP, SIGLIP
from simapp.encoders.head import Head, unit
from simapp.indexing.indexes import sample_evenly
from simapp.media.fingerprint import opened
from simapp.media.flaws import flaws
from simapp.models import Flaw, Level
from simapp.search.request import SearchRequest
from simapp.services import Services

# Pictures' cosines with words spread this many times less than those with another picture.
WORDS_GAIN = {CLIP: 2.5, SIGLIP: 1.5}
NEUTRAL_WORDS = "a photo"
MEAN_SAMPLE = 200
MIN_QUERY_SIDE = 100
ENGLISH_ONLY = (
    "The semantic model in use understands English only. For other languages, choose SigLIP 2 in Library, "
    "or run `simapp model siglip2`."
)


def query_vector(services: Services, request: SearchRequest, head: Head) -> np.ndarray:
    """What is subtracted is only how it differs from any picture, or from any words."""
    parts = []
    if request.pictures:
        weights = np.array([weight for _, weight in request.pictures], np.float32)
        vectors = services.queries.vectors([services.queries.trimmed(query) for query, _ in request.pictures], head)
        if (weights < 0).any() and (sample := sample_evenly(services.indexes.ids(head), MEAN_SAMPLE)):
            vectors[weights < 0] -= services.indexes.vectors(head, sample).mean(axis=0)
        parts.append(weights @ vectors)
    backbone = head.backbones[0]
    for text, weight in request.phrases:
        neutral = services.queries.text_vector(backbone, NEUTRAL_WORDS) if weight < 0 else 0
        parts.append(WORDS_GAIN[backbone] * weight * (services.queries.text_vector(backbone, text) - neutral))
    return unit(np.sum(parts, axis=0))


def query_notes(services: Services, request: SearchRequest, head: Head) -> list[str]:
    notes = []
    if query := request.lone_picture:
        used = query if request.level is Level.PIXEL else services.queries.trimmed(query)
        size = used.details.width, used.details.height
        if used is not query:
            notes.append("The plain border around the query was left out.")
        if max(size) < MIN_QUERY_SIDE:
            notes.append(f"The query is too small to search well: {size[0]} × {size[1]} pixels.")
        elif Flaw.BLURRED in flaws(opened(used.thumbnail), used.details):
            notes.append("The query is too blurred to search well.")
    if CLIP in head.backbones and any(_is_in_another_script(text) for text, _ in request.phrases):
        notes.append(ENGLISH_ONLY)
    return notes


def _is_in_another_script(text: str) -> bool:
    return any(each.isalpha() and "LATIN" not in unicodedata.name(each, "") for each in text)
