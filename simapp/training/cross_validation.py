"""Retrieval quality."""

from typing import NamedTuple

import numpy as np

from simapp.datasets.metrics import means, measures
from simapp.encoders.examples import Examples

MAX_QUERIES_PER_FOLD = 400


class Ranking(NamedTuple):
    """A row for each query, with the other pictures from the nearest on."""

    order: np.ndarray
    scores: np.ndarray  # -inf where the truth is unknown
    hits: np.ndarray


def held_out_queries(examples: Examples, fold: int) -> np.ndarray:
    rows = np.flatnonzero((examples.folds() == fold) & np.isin(examples.items, examples.query_items))
    return np.sort(np.random.default_rng(0).permutation(rows)[:MAX_QUERIES_PER_FOLD])


def ranking(examples: Examples, vectors: np.ndarray, queries: np.ndarray) -> Ranking:
    scores = vectors[queries] @ vectors.T
    scores[np.arange(len(queries)), queries] = -np.inf
    if examples.known_negatives:
        for row, item in zip(scores, examples.items[queries].tolist(), strict=True):
            row[~np.isin(examples.items, [item, *examples.known_negatives[item]])] = -np.inf
    order = np.argsort(-scores, axis=1)[:, :-1]
    scores = np.take_along_axis(scores, order, axis=1)
    return Ranking(order, scores, (examples.items[order] == examples.items[queries, None]) & np.isfinite(scores))


def cross_validated(examples: Examples, vectors_by_fold: list[np.ndarray]) -> dict[str, float]:
    """Each fold's pictures search all the others, so the items that were trained on are the distractors."""
    parts = []
    for fold, vectors in enumerate(vectors_by_fold):
        queries = held_out_queries(examples, fold)
        parts.append(measures(ranking(examples, vectors, queries).hits))
    return means(parts)
