"""Name themes by the words that their pictures are nearest to."""

import hashlib
from itertools import chain, count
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
UNPLACED_NAME = "Everything else"
# A name must be among the first few for this share of a theme's pictures.
MIN_AGREEMENT = 0.65
AGREEING_RANKS = 3
# It must lead the vocabulary's mean, and the next name, by this many standard deviations of the vocabulary's scores.
# Raw cosines would not do, because each model has its own range.
MIN_LEAD_OVER_MEAN = 2.7
MIN_LEAD_OVER_NEXT = 0.1
# If this share of the pictures agree, a close second is only another apt name.
CLEAR_AGREEMENT = 0.85


def suggest_name(vectors: np.ndarray, words: list[str], word_vectors: np.ndarray) -> str | None:
    """Name a theme from its pictures' embeddings by zero-shot classification. None unless that is sure.

    Some word is always the nearest, even for a mixed theme or for a subject that the vocabulary lacks.
    """
    names, name_of_word = np.unique(words, return_inverse=True)
    word_scores = vectors @ word_vectors.T
    scores = np.stack([word_scores[:, name_of_word == number].max(axis=1) for number in range(len(names))], axis=1)
    mean_scores = np.full(len(names), -np.inf)
    np.maximum.at(mean_scores, name_of_word, word_scores.mean(axis=0))
    second, best = np.argsort(mean_scores)[-2:]
    ranks = (scores > scores[:, [best]]).sum(axis=1)
    agreement = (ranks < AGREEING_RANKS).mean()
    stands_out = mean_scores[best] - mean_scores.mean() >= MIN_LEAD_OVER_MEAN * mean_scores.std()
    has_close_second = mean_scores[best] - mean_scores[second] < MIN_LEAD_OVER_NEXT * mean_scores.std()
    is_sure = stands_out and agreement >= (CLEAR_AGREEMENT if has_close_second else MIN_AGREEMENT)
    return str(names[best]) if is_sure else None


def distinct_names(chosen: list[str | None], suggested: list[str | None]) -> list[str]:
    """A different name for each theme: the chosen one, the suggested one ("Dogs", "Dogs 2"), or else "Theme 7"."""
    taken = {name.casefold() for name in chosen if name}
    names = []
    for position, (name, suggestion) in enumerate(zip(chosen, suggested, strict=True), 1):
        if name is None:
            base = suggestion or f"Theme {position}"
            numbered = (f"{base} {number}" if suggestion else f"{base} ({number})" for number in count(2))
            name = next(option for option in chain([base], numbered) if option.casefold() not in taken)
            taken.add(name.casefold())
        names.append(name)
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
