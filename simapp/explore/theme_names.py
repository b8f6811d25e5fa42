"""Name themes by the words that their pictures are nearest to."""

import hashlib
from pathlib import Path

import numpy as np

from simapp.encoders.head import Head, unit
from simapp.jobs.progress import Progress
from simapp.services import Services

# A name on each line, and after a bar the words to ask with, where "a photo of" the name would not do.
# Names may repeat.
VOCABULARY = Path(__file__).with_name("vocabulary.txt")
BATCH_SIZE = 16
DIGEST_CHARACTERS = 12


def name_themes(services: Services, centres: np.ndarray, head: Head, progress: Progress) -> list[str]:
    """A different name for each theme's centre, by zero-shot classification.

    A theme whose best word a better match has taken also gets its next best.
    """
    words, vectors = vocabulary_vectors(services, head, progress)
    scores = unit(centres) @ vectors.T
    names = [""] * len(centres)
    for theme in np.argsort(-scores.max(axis=1)):
        best, *others = dict.fromkeys(words[index] for index in np.argsort(-scores[theme]))
        choices = [best] + [f"{best} · {other}" for other in others]
        names[theme] = next(name for name in choices if name not in names)
    return names


def vocabulary_vectors(services: Services, head: Head, progress: Progress) -> tuple[list[str], np.ndarray]:
    """The vocabulary's names and their text embeddings, which are made once for each model and kept in the catalog."""
    text = VOCABULARY.read_text("utf-8")
    names = []
    prompts = []
    for line in text.splitlines():
        name, _, prompt = line.partition(" | ")
        names.append(name)
        prompts.append(prompt or f"a photo of {name.lower()}")

    backbone = head.backbones[0]
    key = f"{backbone.id}:{hashlib.sha256(text.encode()).hexdigest()[:DIGEST_CHARACTERS]}"
    vectors = services.catalog.learning.word_vectors(key)
    if vectors is None:
        progress.begin("Learning the names of themes", len(prompts))
        batches = []
        for start in range(0, len(prompts), BATCH_SIZE):
            batches.append(services.encoders.encode_words(backbone, prompts[start : start + BATCH_SIZE]))
            progress.advance(len(batches[-1]))
        vectors = unit(np.concatenate(batches))
        services.catalog.learning.store_word_vectors(key, vectors)
    return names, vectors
