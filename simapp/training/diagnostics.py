"""What cross-validation shows beside its figures: example queries, and a threshold for the new encoder."""

from dataclasses import dataclass

import numpy as np

from simapp.datasets.metrics import average_precisions
from simapp.encoders.examples import Examples
from simapp.labeling import estimates
from simapp.models import Pair
from simapp.training.cross_validation import Ranking, held_out_queries, ranking

RESULTS_SHOWN = 5
NEAREST_SCORED = 100
Ranked = list[tuple[int, bool]]  # contents, and whether each shows the query's item


@dataclass(frozen=True)
class ExampleQuery:
    query: int
    before: Ranked
    after: Ranked


def example_queries(examples: Examples, before: list[np.ndarray], after: list[np.ndarray]) -> list[ExampleQuery]:
    """The query that gained most, a middling one, and the one that did worst."""

    def first_results(ranked: Ranking, row: int) -> Ranked:
        count = min(RESULTS_SHOWN, int(np.isfinite(ranked.scores[row]).sum()))
        return list(zip(examples.contents[ranked.order[row, :count]].tolist(), ranked.hits[row].tolist(), strict=False))

    found = []
    for fold, both in enumerate(zip(before, after, strict=True)):
        queries = held_out_queries(examples, fold)
        old, new = (ranking(examples, vectors, queries) for vectors in both)
        for row, gain in enumerate(average_precisions(new.hits) - average_precisions(old.hits)):
            query = int(examples.contents[queries[row]])
            found.append((gain, ExampleQuery(query, first_results(old, row), first_results(new, row))))
    found.sort(key=lambda each: -each[0])
    return [found[index][1] for index in dict.fromkeys((0, len(found) // 2, len(found) - 1))]


def held_out_cosines(examples: Examples, vectors: list[np.ndarray], pairs: list[Pair]) -> dict[Pair, float]:
    row_of, folds = {content: row for row, content in enumerate(examples.contents.tolist())}, examples.folds()
    rows = {(a, b): (row_of[a], row_of[b]) for a, b in pairs if a in row_of and b in row_of}
    return {pair: float(vectors[folds[a]][a] @ vectors[folds[a]][b]) for pair, (a, b) in rows.items()}


def balanced_threshold(examples: Examples, vectors_by_fold: list[np.ndarray]) -> float:
    """The threshold with the best F1 on items that training had not seen, among pairs whose truth is known."""
    ranked = [ranking(examples, vectors, held_out_queries(examples, n)) for n, vectors in enumerate(vectors_by_fold)]
    scores = np.concatenate([each.scores[:, :NEAREST_SCORED].ravel() for each in ranked])
    hits = np.concatenate([each.hits[:, :NEAREST_SCORED].ravel() for each in ranked])
    known = np.isfinite(scores)
    return estimates.best_balance(estimates.curve(scores[known].round(3), hits[known], np.ones(known.sum()))).threshold
