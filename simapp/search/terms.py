"""Look up what the terms of a search name."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from simapp.boards.boards import Board, board_named, board_pictures
from simapp.errors import UsageError
from simapp.indexing.indexes import sample_evenly
from simapp.models import File, Level, Term
from simapp.queries.query import Query
from simapp.search.request import SearchRequest
from simapp.services import Services

BOARD_SAMPLE = 40


def resolve_request(
    services: Services, request: SearchRequest, terms: Iterable[Term], level: Level | None, find: Callable[[str], Query]
) -> SearchRequest:
    """`find` gives the picture that a term names. A board's pictures share its weight, and are no results."""
    pictures, phrases, excluded = [], [], set()
    for term in (term for term in terms if term.weight != 0):
        if term.image is not None:
            pictures.append((services.queries.part(find(os.fspath(term.image)), term.box), term.weight))
        if text := " ".join((term.text or "").split()):
            phrases.append((text, term.weight))
        if term.board is not None:
            board = board_named(services, term.board)
            sample = _sample(services, board)
            pictures += [(query, term.weight / len(sample)) for query in sample]
            excluded.update(board.contents)
    level = level or (Level.SEMANTIC if phrases or excluded else _level_for_pictures(services))
    return replace(request, level=level, pictures=pictures, phrases=phrases, excluded=frozenset(excluded))


def _sample(services: Services, board: Board) -> list[Query]:
    sample = replace(board, contents=sample_evenly(np.array(board.contents, int), BOARD_SAMPLE))
    if files := [each for each in board_pictures(services, sample) if isinstance(each, File)]:
        return [services.queries.find(file.content.sha256) for file in files]
    raise UsageError(f"The board {board.name} has no pictures that are in the library.")


def _level_for_pictures(services: Services) -> Level:
    return next((level for level in (Level.INSTANCE, Level.SEMANTIC) if services.indexes.ready(level)), Level.PIXEL)
