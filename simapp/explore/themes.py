"""Cluster the library into themes. HDBSCAN sees a sample, so memory stays the same at any size."""

from dataclasses import dataclass

import numpy as np

from simapp.catalog.column_cache import without
from simapp.encoders.head import unit
from simapp.explore.theme_names import name_themes
from simapp.indexing.indexes import sample_evenly
from simapp.jobs.progress import Progress
from simapp.models import Level
from simapp.services import Services

SAMPLE, CHUNK = 4000, 2000
MIN_SIZE, SIZE_PER_ROOT, DEFAULT_MOST_THEMES = 3, 0.36, 40
LARGEST_SIZE = 250
SMOOTHING_ROUNDS, DIMENSIONS = 2, 24
VOTERS = 3


@dataclass(frozen=True)
class Theme:
    name: str
    contents: np.ndarray  # the most typical first; a copy group counts once


def find_themes(services: Services, sampled: int | None, progress: Progress) -> list[Theme]:
    """The largest first. With `sampled`, only that many pictures are looked at."""
    head, followers = services.indexes.head(Level.SEMANTIC), services.copy_groups.snapshot().followers
    everyone = np.flatnonzero(without(services.indexes.members(head), followers))
    if len(everyone) < MIN_SIZE:
        return []
    progress.begin("Finding themes", len(everyone))
    sample = sample_evenly(everyone, sampled or SAMPLE)
    vectors = services.indexes.vectors(head, sample)
    labels = _clustered(vectors)
    if labels.max() < 0:
        return []
    centres = unit(np.stack([vectors[labels == label].mean(axis=0) for label in range(labels.max() + 1)]))

    placed = [(np.array(sample), labels, np.einsum("ij,ij->i", vectors, centres[labels]))]
    rest = everyone[:0] if sampled else np.setdiff1d(everyone, sample)
    for start in range(0, len(rest), CHUNK):
        ids = rest[start : start + CHUNK]
        rows = services.indexes.vectors(head, ids.tolist())
        voted = _voted(rows @ vectors.T, labels)
        placed.append((ids, voted, np.einsum("ij,ij->i", rows, centres[voted])))
        progress.advance(len(ids))
    ids, labels, typical = map(np.concatenate, zip(*placed, strict=True))
    order = np.argsort(-typical, kind="stable")
    names = name_themes(services, centres, head, progress)
    themes = [Theme(name, ids[order[labels[order] == label]]) for label, name in enumerate(names)]
    return sorted(themes, key=lambda theme: -len(theme.contents))


def _clustered(vectors: np.ndarray) -> np.ndarray:
    """A label for each, or -1. In hundreds of dimensions nothing is dense, so neighbours first draw together."""
    from sklearn.cluster import HDBSCAN  # slow to import
    from sklearn.decomposition import PCA

    size = max(MIN_SIZE, round(SIZE_PER_ROOT * len(vectors) ** 0.5))
    points = unit(vectors - vectors.mean(axis=0))
    if len(vectors) <= size or not points.any():
        return np.full(len(vectors), -1)
    nearest = np.argpartition(-points @ points.T, size, axis=1)[:, :size].copy()
    for _ in range(SMOOTHING_ROUNDS):
        points = unit(sum(points[column] for column in nearest.T))  # type: ignore[arg-type]
    points = PCA(min(DIMENSIONS, len(points) - 1), random_state=0).fit_transform(points)
    largest_size = max(LARGEST_SIZE, len(points) // 8)  # or all photos could be one theme, and screenshots the other
    labels = HDBSCAN(size, max(2, size // 2), max_cluster_size=largest_size, copy=True).fit_predict(points)
    largest = np.argsort(-np.bincount(labels[labels >= 0]))[: max(DEFAULT_MOST_THEMES, round(len(vectors) ** 0.5))]
    renumbered = np.full(len(labels) + 1, -1)
    renumbered[largest] = np.arange(len(largest))
    return renumbered[labels]


def _voted(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The theme of a picture's nearest in the sample, if another of its nearest agrees."""
    votes = []
    for _ in range(VOTERS):
        nearest = scores.argmax(axis=1)
        scores[np.arange(len(scores)), nearest] = -1
        votes.append(labels[nearest])
    return np.where(np.any(votes[1:] == votes[0], axis=0), votes[0], -1)
