"""Precision and recall at every threshold, from a sample of judged pairs."""

from dataclasses import dataclass

import numpy as np

LABELS_PER_STRATUM, MAX_STRATA = 15, 12
MIN_ABOVE = 5
Z_95 = 1.96


@dataclass(frozen=True)
class Estimate:
    threshold: float
    precision: float
    recall: float
    precision_interval: tuple[float, float]
    recall_interval: tuple[float, float]
    labels_above: int


def weights_for(sampled: np.ndarray, population: np.ndarray) -> np.ndarray:
    """The queue crowds its pairs around one score. Weigh each by how many of the library's pairs it stands for."""
    strata = int(np.clip(len(sampled) // LABELS_PER_STRATUM, 1, MAX_STRATA))
    edges = np.unique(np.quantile(sampled, np.arange(strata) / strata, method="lower"))
    stratum = np.searchsorted(edges, sampled, side="right") - 1
    in_library = np.histogram(population, [*edges, np.inf])[0] + 1
    return (in_library / np.bincount(stratum))[stratum]


def curve(scores: np.ndarray, confirmed: np.ndarray, weights: np.ndarray) -> list[Estimate]:
    """From the highest threshold down. Each lies halfway between two scores."""
    order = np.argsort(-scores, kind="stable")
    scores, found, weights = scores[order], (weights * confirmed)[order], weights[order]
    right, shown, squares = found.cumsum(), weights.cumsum(), (weights**2).cumsum()
    # Unequal weights make a sample worth fewer labels than it has.
    positives_worth = right[-1] ** 2 / (found**2).sum()
    estimates = []
    for last in np.flatnonzero(np.diff(scores, append=-np.inf)):
        precision, recall = float(right[last] / shown[last]), float(right[last] / right[-1])
        threshold = float(scores[last : last + 2].mean())
        intervals = wilson(precision, shown[last] ** 2 / squares[last]), wilson(recall, positives_worth)
        estimates.append(Estimate(threshold, precision, recall, *intervals, labels_above=int(last) + 1))
    return estimates


def lowest_reaching(estimates: list[Estimate], precision: float) -> Estimate | None:
    """The best recall at that precision, and of equal recalls the most precise."""
    reaching = [each for each in estimates if each.precision >= precision and each.labels_above >= MIN_ABOVE]
    return max(reaching, key=lambda each: (each.recall, each.precision), default=None)


def best_balance(estimates: list[Estimate]) -> Estimate:
    return max(estimates, key=lambda each: each.precision * each.recall / (each.precision + each.recall + 1e-9))


def wilson(share: float, count: float) -> tuple[float, float]:
    spread = Z_95 * (max(0, share * (1 - share)) / count + Z_95**2 / (4 * count**2)) ** 0.5
    low, high = ((share + Z_95**2 / (2 * count) + side) / (1 + Z_95**2 / count) for side in (-spread, spread))
    return max(0, float(low)), min(1, float(high))
