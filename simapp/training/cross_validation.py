"""Cross-validation by item, with pictures ranked by cosine alone. That is quick enough to do while training.

Each fold's pictures search all the others, so the items that were trained on are the distractors.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from simapp.datasets.metrics import mean_metrics, query_metrics
from simapp.encoders.examples import Examples

MAX_QUERIES_PER_FOLD = 400


class CosineRanking(NamedTuple):
    """The searches of one fold. `queries` are rows of the examples, and the other arrays have a row for each."""

    queries: np.ndarray
    order: np.ndarray  # the other examples, from the nearest on
    scores: np.ndarray  # -inf where the truth is unknown
    relevant: np.ndarray


def held_out_rows(examples: Examples, fold: int) -> np.ndarray:
    """Choose the examples that serve as a fold's queries."""
    rows = np.flatnonzero((examples.folds() == fold) & np.isin(examples.items, examples.query_items))
    return np.sort(np.random.default_rng(0).permutation(rows)[:MAX_QUERIES_PER_FOLD])


def judged_against(examples: Examples, row: int) -> np.ndarray:
    """Give a mask of the other examples of which it is known whether they show the same item as this one."""
    item = int(examples.items[row])
    if examples.known_negatives:
        is_judged = np.isin(examples.items, [item, *examples.known_negatives[item]])
    else:
        is_judged = np.ones(len(examples.items), bool)
    is_judged[row] = False
    return is_judged


def cosine_rankings(examples: Examples, vectors_by_fold: list[np.ndarray]) -> Iterator[CosineRanking]:
    """Rank the examples against each fold's queries, with the vectors of the model that did not see the fold."""
    for fold, vectors in enumerate(vectors_by_fold):
        queries = held_out_rows(examples, fold)
        scores = vectors[queries] @ vectors[: len(examples.items)].T
        for query_scores, row in zip(scores, queries.tolist(), strict=True):
            query_scores[~judged_against(examples, row)] = -np.inf
        order = np.argsort(-scores, axis=1)[:, :-1]
        scores = np.take_along_axis(scores, order, axis=1)
        is_same_item = examples.items[order] == examples.items[queries, None]
        yield CosineRanking(queries, order, scores, is_same_item & np.isfinite(scores))


def cosine_map(examples: Examples, vectors_by_fold: list[np.ndarray]) -> float:
    """Give the mean average precision over the queries of all folds."""
    return mean_metrics([query_metrics(fold.relevant) for fold in cosine_rankings(examples, vectors_by_fold)])["map"]
