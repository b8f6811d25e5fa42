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
WORDS_AT_ONCE = 16


def name_themes(services: Services, centres: np.ndarray, head: Head, progress: Progress) -> list[str]:
    """All different: a theme whose best word a better match has taken also gets its next."""
    words, vectors = vocabulary_vectors(services, head, progress)
    scores, names = unit(centres) @ vectors.T, [""] * len(centres)
    for theme in np.argsort(-scores.max(axis=1)):
        best, *others = dict.fromkeys(words[each] for each in np.argsort(-scores[theme]))
        choices = (best, *(f"{best} · {other}" for other in others))
        names[theme] = next(name for name in choices if name not in names)
    return names


def vocabulary_vectors(services: Services, head: Head, progress: Progress) -> tuple[list[str], np.ndarray]:
    """Encoded once for each model, and then kept in the catalog."""
    text, backbone = VOCABULARY.read_text("utf-8"), head.backbones[0]
    lines = [line.partition(" | ") for line in text.splitlines()]
    key = f"{backbone.id}:{hashlib.sha256(text.encode()).hexdigest()[:12]}"
    if (vectors := services.catalog.learning.word_vectors(key)) is None:
        asked, parts = [words or f"a photo of {name.lower()}" for name, _, words in lines], []
        progress.begin("Learning the names of themes", len(asked))
        for start in range(0, len(asked), WORDS_AT_ONCE):
            parts.append(services.encoders.encode_words(backbone, asked[start : start + WORDS_AT_ONCE]))
            progress.advance(len(parts[-1]))
        services.catalog.learning.store_word_vectors(key, vectors := unit(np.concatenate(parts)))
    return [name for name, _, _ in lines], vectors
