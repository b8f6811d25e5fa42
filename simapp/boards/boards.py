"""Boards hold contents, so they survive moves and renames. A picture that is cleaned up gives way to its keeper."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from simapp.ann import Subset
from simapp.config import MAX_BOARD_PICTURES, MAX_NAME_CHARACTERS
from simapp.errors import NotFound, UsageError
from simapp.indexing.services import IndexingServices
from simapp.models import Content, File


@dataclass(frozen=True)
class Board:
    id: int
    name: str
    contents: list[int]


def all_boards(services: IndexingServices) -> list[Board]:
    return [get_board(services, board_id) for board_id in services.catalog.boards.names()]


def get_board(services: IndexingServices, board_id: int) -> Board:
    if (name := services.catalog.boards.names().get(board_id)) is None:
        raise NotFound("That board is gone.")
    return Board(board_id, name, [*_by_shown(services, board_id)])


def board_named(services: IndexingServices, name: str, create: bool = False) -> Board:
    with services.catalog.database.writing():
        if (board_id := _id_of(services, name)) is None and not create:
            raise UsageError(f"There is no board called {name}.")
        return get_board(services, board_id or services.catalog.boards.create(_tidied(name)))


def rename_board(services: IndexingServices, board_id: int, name: str) -> None:
    with services.catalog.database.writing():
        if _id_of(services, name) not in (None, get_board(services, board_id).id):
            raise UsageError(f"There is a board called {_tidied(name)} already.")
        services.catalog.boards.rename(board_id, _tidied(name))


def delete_board(services: IndexingServices, board_id: int) -> None:
    services.catalog.boards.delete(get_board(services, board_id).id)


def add_to_board(
    services: IndexingServices, board_id: int, contents: Iterable[int], position: int | None = None
) -> None:
    """At the end, where those that it has stay as they are; or all of them at `position`, counted from 0."""
    with services.catalog.database.writing():
        get_board(services, board_id)
        held = _by_shown(services, board_id)
        added = {each: held.get(each, [each]) for each in contents if position is not None or each not in held}
        order = [stored for shown, stored in held.items() if shown not in added]
        at = len(order) if position is None else max(0, position)
        order[at:at] = added.values()
        if len(order) > MAX_BOARD_PICTURES:
            raise UsageError(f"A board holds at most {MAX_BOARD_PICTURES:,} pictures.")
        services.catalog.boards.set_contents(board_id, [each for stored in order for each in stored])


def remove_from_board(services: IndexingServices, board_id: int, contents: Iterable[int]) -> None:
    with services.catalog.database.writing():
        going = set(contents)
        kept = (stored for shown, stored in _by_shown(services, board_id).items() if shown not in going)
        services.catalog.boards.set_contents(board_id, [each for stored in kept for each in stored])


def board_pictures(services: IndexingServices, board: Board, most: int | None = None) -> list[File | Content]:
    """A bare content is a picture that the library does not have at present."""
    return [*services.pictures.shown(board.contents[:most]).values()]


def _by_shown(services: IndexingServices, board_id: int) -> dict[int, list[int]]:
    """What was added stays stored, so that undoing a clean-up brings it back."""
    live = Subset(services.catalog.columns.live())
    found: dict[int, list[int]] = {}
    for stored in services.catalog.boards.contents(board_id):
        line = [stored]
        while (
            line[-1] not in live
            and (successor := services.catalog.boards.successor(line[-1]))
            and successor not in line
        ):
            line.append(successor)
        found.setdefault(line[-1], []).append(stored)
    return found


def _id_of(services: IndexingServices, name: str) -> int | None:
    wanted = _tidied(name).casefold()
    return next(
        (board_id for board_id, each in services.catalog.boards.names().items() if each.casefold() == wanted), None
    )


def _tidied(name: str) -> str:
    tidy = unicodedata.normalize("NFC", " ".join(name.encode(errors="replace").decode().split()))
    if not 0 < len(tidy) <= MAX_NAME_CHARACTERS:
        raise UsageError(f"A board needs a name of at most {MAX_NAME_CHARACTERS} characters.")
    return tidy
