"""Look up what the terms of a search name."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from simapp.boards.boards import Board, Boards
from simapp.errors import UsageError
from simapp.indexing.indexes import Indexes, sample_evenly
from simapp.models import File, Level, Term
from simapp.queries.loader import QueryLoader
from simapp.queries.query import Query
from simapp.search.request import SearchRequest

BOARD_SAMPLE = 40


class Wishes:
    def __init__(self, queries: QueryLoader, boards: Boards, indexes: Indexes) -> None:
        self._queries = queries
        self._boards = boards
        self._indexes = indexes

    def completed(
        self, request: SearchRequest, terms: Iterable[Term], level: Level | None, find: Callable[[str], Query]
    ) -> SearchRequest:
        """`find` gives the picture that a term names. A board's pictures share its weight, and are no results."""
        pictures, phrases, excluded = [], [], set()
        for term in (term for term in terms if term.weight != 0):
            if term.image is not None:
                pictures.append((self._queries.part(find(os.fspath(term.image)), term.box), term.weight))
            if text := " ".join((term.text or "").split()):
                phrases.append((text, term.weight))
            if term.board is not None:
                board = self._boards.named(term.board)
                sample = self._sample(board)
                pictures += [(query, term.weight / len(sample)) for query in sample]
                excluded.update(board.contents)
        level = level or (Level.SEMANTIC if phrases or excluded else self._level_for_pictures())
        return replace(request, level=level, pictures=pictures, phrases=phrases, excluded=frozenset(excluded))

    def _sample(self, board: Board) -> list[Query]:
        sample = replace(board, contents=sample_evenly(np.array(board.contents, int), BOARD_SAMPLE))
        if files := [each for each in self._boards.pictures(sample) if isinstance(each, File)]:
            return [self._queries.find(file.content.sha256) for file in files]
        raise UsageError(f"The board {board.name} has no pictures that are in the library.")

    def _level_for_pictures(self) -> Level:
        return next((level for level in (Level.INSTANCE, Level.SEMANTIC) if self._indexes.ready(level)), Level.PIXEL)
