"""Resolve the terms of a search: load the pictures, regions and boards that they name."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from simapp.boards.boards import Board, board_named, board_pictures
from simapp.errors import UsageError
from simapp.indexing.indexes import Indexes, sample_evenly
from simapp.models import File, Level, Term
from simapp.queries.query import Query
from simapp.search.request import SearchRequest
from simapp.services import Services

BOARD_SAMPLE_SIZE = 40


def resolve_request(
    services: Services, request: SearchRequest, terms: Iterable[Term], level: Level | None, find: Callable[[str], Query]
) -> SearchRequest:
    """Complete a request with its terms, and with the level that suits them unless one is given.

    `find` gives the picture that a term names. A board's pictures share its weight, and are no results.
    """
    pictures = []
    phrases = []
    excluded: set[int] = set()
    for term in terms:
        if term.weight == 0:
            continue
        if term.image is not None:
            picture = find(os.fspath(term.image))
            pictures.append((services.queries.part(picture, term.box), term.weight))
        words = (term.text or "").split()
        if words:
            phrases.append((" ".join(words), term.weight))
        if term.board is not None:
            board = board_named(services, term.board)
            sample = _sample_of_board(services, board)
            pictures += [(picture, term.weight / len(sample)) for picture in sample]
            excluded.update(board.contents)
    if request.inside:  # it needs no model
        level = Level.PIXEL
    elif level is None:
        level = Level.SEMANTIC if phrases or excluded else _default_picture_level(services.indexes)
    return replace(request, level=level, pictures=pictures, phrases=phrases, excluded=frozenset(excluded))


def _sample_of_board(services: Services, board: Board) -> list[Query]:
    sample = replace(board, contents=sample_evenly(np.array(board.contents, int), BOARD_SAMPLE_SIZE))
    files = [picture for picture in board_pictures(services, sample) if isinstance(picture, File)]
    if not files:
        raise UsageError(f"The board {board.name} has no pictures that are in the library.")
    return [services.queries.find(file.content.sha256) for file in files]


def _default_picture_level(indexes: Indexes) -> Level:
    for level in (Level.INSTANCE, Level.SEMANTIC):
        if indexes.ready(level):
            return level
    return Level.PIXEL
