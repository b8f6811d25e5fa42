"""Cluster the library into themes. HDBSCAN sees a sample, so memory stays the same at any size."""

from dataclasses import dataclass

import numpy as np

from simapp.catalog.column_cache import mask_minus
from simapp.encoders.head import unit
from simapp.explore.subjects import Subject, describe_subject, find_subject_sets
from simapp.explore.theme_names import name_themes
from simapp.indexing.indexes import sample_evenly
from simapp.jobs.progress import Progress
from simapp.models import Level
from simapp.services import Services

MAX_SAMPLE = 4000
BATCH_SIZE = 2000
# The smallest theme grows with the square root of the sample.
MIN_THEME_SIZE = 3
MIN_THEME_SIZE_PER_ROOT = 0.36
# A theme holds at most this many of the sample, or this share if that is more. Otherwise all photos could be one
# theme, and screenshots the other.
MAX_THEME_SIZE = 250
MAX_THEME_SHARE = 1 / 8
# There are at most this many themes, or the square root of the sample if that is more.
MAX_THEMES = 40
SMOOTHING_ROUNDS = 2
PCA_DIMENSIONS = 24
VOTERS = 3
NO_THEME = -1


@dataclass(frozen=True)
class Theme:
    """A named cluster of pictures about one idea."""

    name: str
    contents: np.ndarray  # the most typical first; a copy group counts once


def find_themes(services: Services, sampled: int | None, progress: Progress) -> list[Theme]:
    """The library's themes, the largest first. With `sampled`, only that many pictures are looked at."""
    head = services.indexes.head(Level.SEMANTIC)
    followers = services.copy_groups.wait_for_snapshot().followers
    pictures = np.flatnonzero(mask_minus(services.indexes.members(head), followers))
    if len(pictures) < MIN_THEME_SIZE:
        return []
    progress.begin("Finding themes", len(pictures))
    sample = sample_evenly(pictures, sampled or MAX_SAMPLE)
    sample_vectors = services.indexes.vectors(head, sample)
    sample_labels = _cluster(sample_vectors)
    theme_count = sample_labels.max() + 1
    if theme_count == 0:
        return []
    centres = unit(np.stack([sample_vectors[sample_labels == label].mean(axis=0) for label in range(theme_count)]))

    rest = np.array([], int) if sampled else np.setdiff1d(pictures, sample)
    label_batches = [sample_labels]
    typicality_batches = [_row_dots(sample_vectors, centres[sample_labels])]
    for start in range(0, len(rest), BATCH_SIZE):
        batch = rest[start : start + BATCH_SIZE]
        vectors = services.indexes.vectors(head, batch.tolist())
        voted = _vote(vectors @ sample_vectors.T, sample_labels)
        label_batches.append(voted)
        typicality_batches.append(_row_dots(vectors, centres[voted]))
        progress.advance(len(batch))

    most_typical_first = np.argsort(-np.concatenate(typicality_batches), kind="stable")
    ids = np.concatenate([sample, rest])[most_typical_first]
    labels = np.concatenate(label_batches)[most_typical_first]
    names = name_themes(services, centres, head, progress)
    themes = [Theme(name, ids[labels == label]) for label, name in enumerate(names)]
    return sorted(themes, key=lambda theme: -len(theme.contents))


def cluster_library(services: Services, level: Level, progress: Progress) -> list[Subject]:
    """Cluster the whole library: into themes at the semantic level, and otherwise into sets of one subject."""
    if level is Level.SEMANTIC:
        themes = find_themes(services, None, progress)
        return [describe_subject(services, theme.contents.tolist(), theme.name) for theme in themes]
    return [describe_subject(services, contents) for contents in find_subject_sets(services, None, progress)]


def _row_dots(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", a, b)


def _cluster(vectors: np.ndarray) -> np.ndarray:
    """A label for each vector, from 0 for the largest theme, or NO_THEME."""
    from sklearn.cluster import HDBSCAN  # slow to import
    from sklearn.decomposition import PCA

    min_size = max(MIN_THEME_SIZE, round(MIN_THEME_SIZE_PER_ROOT * len(vectors) ** 0.5))
    points = unit(vectors - vectors.mean(axis=0))
    if len(vectors) <= min_size or not points.any():
        return np.full(len(vectors), NO_THEME)

    # In hundreds of dimensions nothing is dense, so each point first moves to the mean of its neighbours.
    nearest = np.argpartition(-points @ points.T, min_size, axis=1)[:, :min_size].copy()
    for _ in range(SMOOTHING_ROUNDS):
        points = unit(sum(points[column] for column in nearest.T))  # type: ignore[arg-type]
    points = PCA(min(PCA_DIMENSIONS, len(points) - 1), random_state=0).fit_transform(points)

    max_size = max(MAX_THEME_SIZE, int(MAX_THEME_SHARE * len(points)))
    labels = HDBSCAN(min_size, max(2, min_size // 2), max_cluster_size=max_size, copy=True).fit_predict(points)
    max_themes = max(MAX_THEMES, round(len(vectors) ** 0.5))
    largest = np.argsort(-np.bincount(labels[labels >= 0]))[:max_themes]
    renumbered = np.full(len(labels) + 1, NO_THEME)  # HDBSCAN's -1 for noise picks the spare last entry
    renumbered[largest] = np.arange(len(largest))
    return renumbered[labels]


def _vote(scores: np.ndarray, sample_labels: np.ndarray) -> np.ndarray:
    """Each picture's theme by its nearest in the sample, if another of its nearest agrees. It overwrites `scores`."""
    votes = []
    for _ in range(VOTERS):
        nearest = scores.argmax(axis=1)
        scores[np.arange(len(scores)), nearest] = -1
        votes.append(sample_labels[nearest])
    is_seconded = np.any(votes[1:] == votes[0], axis=0)
    return np.where(is_seconded, votes[0], NO_THEME)
