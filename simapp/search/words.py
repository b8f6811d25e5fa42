"""Find the pictures whose names, folders, keywords, captions or visible text hold all the words of a query."""

import os
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from pathlib import Path

import numpy as np

from simapp.ann import Subset
from simapp.catalog import Catalog
from simapp.catalog.column_cache import padded
from simapp.catalog.folding import fold, holds, words_in
from simapp.catalog.words import FoundFiles, Texts, WordField
from simapp.formats import MEDIA_SUFFIXES
from simapp.indexing.words import index_words, path_texts
from simapp.jobs.budget import TimeBudget
from simapp.models import File
from simapp.services import Services

# The fields that say what a picture shows, and then those that say where it is.
DESCRIBING_FIELDS = (WordField.KEYWORDS, WordField.CAPTION, WordField.PICTURE)
PATH_FIELDS = (WordField.NAME, WordField.FOLDER)
# Only the newest matches of a query are ranked, which bounds its time. A filter is tried on more of them.
MAX_CANDIDATES = 1000
MAX_FILTERED_CANDIDATES = 20_000
# Words that more names or folders' files hold than this are common.
MAX_RARE_IN_NAMES = 50
MAX_RARE_IN_FOLDERS = 5
# The matches of common words are only a sample: at most this many, and one in so many of the results.
MAX_SAMPLE = 5
RESULTS_PER_SAMPLE = 3
MAX_EXCERPT_CHARACTERS = 120


@dataclass(frozen=True)
class WordMatch:
    """A picture that holds all the words of a query."""

    content_id: int
    file_id: int  # the best match among its identical files
    matched: str  # the name, folder, keywords or lines that hold the words, as they are written
    field: WordField  # the first of them, if the words stand in several


class _Kind(IntEnum):
    """How a file matches, the best first."""

    FULL_NAME = auto()  # the query is its name, with the suffix
    STEM = auto()  # the query is its name without the suffix
    NAME = auto()
    DESCRIPTION = auto()  # all words are in one of the describing fields
    MIXED = auto()  # some word is only in a describing field
    FOLDER = auto()  # all words are in its path


@dataclass(frozen=True)
class _Query:
    """The typed text, its distinct words, all of them in order, and the names that it is the stem of, all folded."""

    text: str
    words: list[str]
    phrase: str
    names: frozenset[str]


@dataclass(frozen=True)
class _Candidate:
    """A matching file, the fields that hold the words, and its place among the matches of its kind."""

    file_id: int
    content_id: int
    kind: _Kind
    fields: list[WordField]
    order: tuple[int, ...]


def word_matches(
    services: Services,
    text: str,
    allowed: Subset | None,
    limit: int,
    budget: TimeBudget | None = None,
    folder: Path | None = None,
) -> list[WordMatch]:
    """Give up to `limit` pictures that hold all the words of `text`, the best first, each content once.

    Only `allowed` contents count, and only files inside `folder`. Files that wait for the word index, as after an undo,
    are first indexed within `budget`. A word that is common in names or folders gives only a few matches, and those
    last, so that it leaves room for the semantic results.
    """
    catalog = services.catalog
    words = words_in(text)
    if not words or limit < 1:
        return []
    index_words(catalog, budget or TimeBudget.within(None))
    phrase = " ".join(words)
    names = frozenset(f"{phrase} {fold(suffix)}" for suffix in MEDIA_SUFFIXES)
    query = _Query(text.strip(), list(dict.fromkeys(words)), phrase, names)

    contents = _retrieve(catalog, query, allowed)
    if folder is not None:
        inside = [file for file in catalog.files.by_ids(contents).values() if file.path.is_relative_to(folder)]
        contents = {file.id: file.content.id for file in inside}
    candidates = [
        _classify(query, file_id, contents[file_id], texts)
        for file_id, texts in catalog.words.folded_texts(contents).items()
    ]
    chosen = _without_floods(_best_of_each_content(catalog, query, candidates), limit)[:limit]
    return list(_describe(catalog, query, chosen))


def _retrieve(catalog: Catalog, query: _Query, allowed: Subset | None) -> dict[int, int]:
    """The content id of each file to rank, by file id."""
    depth = MAX_CANDIDATES if allowed is None else MAX_FILTERED_CANDIDATES
    found = [catalog.words.holding(query.words, WordField, depth)]
    if len(found[0].file_ids) >= MAX_CANDIDATES:  # the better kinds of match may be among those that are cut off
        found += [
            catalog.words.named([query.phrase, *query.names], depth),
            catalog.words.holding(query.words, [WordField.NAME], depth),
            catalog.words.holding(query.words, DESCRIBING_FIELDS, depth),
        ]
    return {file_id: content_id for files in found for file_id, content_id in _newest_allowed(files, allowed)}


def _newest_allowed(files: FoundFiles, allowed: Subset | None) -> list[list[int]]:
    pairs = np.column_stack(files)
    if allowed is not None:
        pairs = pairs[padded(allowed.mask, files.content_ids.max(initial=0) + 1)[files.content_ids]]
    return pairs[:MAX_CANDIDATES].tolist()


def _classify(query: _Query, file_id: int, content_id: int, texts: Texts) -> _Candidate:
    """Within a kind, words in the typed order come first, then the better field, a shorter text and a newer file."""
    fields = _fields_holding(query.words, texts)
    if texts[WordField.NAME] == query.phrase:
        kind = _Kind.FULL_NAME
    elif texts[WordField.NAME] in query.names:
        kind = _Kind.STEM
    elif fields == [WordField.NAME]:
        kind = _Kind.NAME
    elif all(field in PATH_FIELDS for field in fields):
        kind = _Kind.FOLDER
    else:
        kind = _Kind.DESCRIPTION if len(fields) == 1 else _Kind.MIXED
    first = fields[0]
    is_in_order = any(holds(text, query.phrase) for text in texts.values())
    order = (not is_in_order, (*PATH_FIELDS, *DESCRIBING_FIELDS).index(first), len(texts[first]), -file_id)
    return _Candidate(file_id, content_id, kind, fields, order)


def _fields_holding(words: list[str], texts: Texts) -> list[WordField]:
    """The one field that holds all the words, or else some that hold them together."""
    for field in (*DESCRIBING_FIELDS, *PATH_FIELDS):
        if all(holds(texts[field], word) for word in words):
            return [field]
    fields = []
    for field in (*PATH_FIELDS, *DESCRIBING_FIELDS):
        rest = [word for word in words if not holds(texts[field], word)]
        if len(rest) < len(words):
            fields.append(field)
        words = rest
    return fields or [WordField.NAME]  # the file was indexed again since it was found


def _best_of_each_content(catalog: Catalog, query: _Query, candidates: list[_Candidate]) -> list[_Candidate]:
    """Rank the candidates, and keep one of identical files. Of names that fold alike, one spelt as typed is first."""
    named = catalog.files.by_ids(candidate.file_id for candidate in candidates if candidate.kind <= _Kind.STEM)
    as_typed = {file.id for file in named.values() if query.text in (file.path.name, file.path.stem)}
    best: dict[int, _Candidate] = {}
    for candidate in sorted(candidates, key=lambda one: (one.kind, one.file_id not in as_typed, one.order)):
        best.setdefault(candidate.content_id, candidate)
    return list(best.values())


def _without_floods(ranked: list[_Candidate], limit: int) -> list[_Candidate]:
    """Replace the matches of words that are common in names or folders with a few of them, at the end."""
    most_if_rare = {_Kind.STEM: MAX_RARE_IN_NAMES, _Kind.NAME: MAX_RARE_IN_NAMES, _Kind.FOLDER: MAX_RARE_IN_FOLDERS}
    common_kinds = {kind for kind, most in most_if_rare.items() if sum(one.kind is kind for one in ranked) > most}
    rare = [candidate for candidate in ranked if candidate.kind not in common_kinds]
    common = [candidate for candidate in ranked if candidate.kind in common_kinds]
    return rare + common[: min(MAX_SAMPLE, limit // RESULTS_PER_SAMPLE)]


def _describe(catalog: Catalog, query: _Query, chosen: list[_Candidate]) -> Iterator[WordMatch]:
    files: dict[int, File] = catalog.files.by_ids(candidate.file_id for candidate in chosen)
    written = catalog.words.written_texts(files)
    picture_texts = catalog.picture_texts.of_contents(candidate.content_id for candidate in chosen)
    roots = [root.path for root in catalog.files.folders()]
    for candidate in chosen:
        if candidate.file_id not in written:  # it has just left the library
            continue
        texts = path_texts(files[candidate.file_id].path, roots) | written[candidate.file_id]
        texts[WordField.PICTURE] = picture_texts.get(candidate.content_id, "")
        fields = [WordField.NAME] if candidate.kind <= _Kind.STEM else candidate.fields
        excerpts = [excerpt for field in fields for excerpt in _excerpts(field, texts[field], query.words)]
        yield WordMatch(candidate.content_id, candidate.file_id, " · ".join(excerpts), fields[0])


def _excerpts(field: WordField, text: str, words: list[str]) -> Iterator[str]:
    """A whole name or folder. Of any other text, the first line that holds each word."""
    if field in PATH_FIELDS:
        yield os.fsencode(text).decode(errors="replace")
        return
    for line in _short_lines(text):
        folded = fold(line)
        rest = [word for word in words if not holds(folded, word)]
        if len(rest) < len(words):
            yield line
        words = rest
        if not words:
            return


def _short_lines(text: str) -> Iterable[str]:
    """The lines of a text, with the long ones broken at spaces."""
    for line in text.split("\n"):
        if len(line) <= MAX_EXCERPT_CHARACTERS:
            yield line
        else:
            yield from textwrap.wrap(line, MAX_EXCERPT_CHARACTERS, break_long_words=False, break_on_hyphens=False)
