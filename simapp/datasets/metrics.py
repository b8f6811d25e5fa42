"""Measures of retrieval quality: recall, precision and mean average precision."""

from collections.abc import Iterable

import numpy as np


def average_precisions(hits: np.ndarray) -> np.ndarray:
    """`hits` has a row for each query, which says for each rank whether it holds the right item."""
    precision = hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)
    return (precision * hits).sum(axis=1) / np.maximum(1, hits.sum(axis=1))


def measures(hits: np.ndarray, ks: Iterable[int] = ()) -> dict[str, np.ndarray]:
    """Each measure, for each query."""
    recalls = {f"recall@{k}": hits[:, :k].any(axis=1) for k in sorted({1, 10, *ks})}
    return {**recalls, "precision@10": hits[:, :10].sum(axis=1) / 10, "map": average_precisions(hits)}


def means(parts: list[dict[str, np.ndarray]]) -> dict[str, float]:
    return {name: round(float(np.concatenate([part[name] for part in parts]).mean()), 4) for name in parts[0]}
