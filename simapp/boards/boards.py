"""Boards hold contents, so they survive moves and renames. A picture that is cleaned up gives way to its keeper."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from simapp.ann import Subset
from simapp.catalog import Catalog
from simapp.config import MAX_BOARD_PICTURES, MAX_NAME_CHARACTERS
from simapp.errors import NotFound, UsageError
from simapp.indexing.pictures import Pictures
from simapp.models import Content, File


@dataclass(frozen=True)
class Board:
    id: int
    name: str
    contents: list[int]


class Boards:
    def __init__(self, catalog: Catalog, pictures: Pictures) -> None:
        self._catalog = catalog
        self._store = catalog.boards
        self._pictures = pictures

    def all(self) -> list[Board]:
        return [self.get(board_id) for board_id in self._store.names()]

    def get(self, board_id: int) -> Board:
        if (name := self._store.names().get(board_id)) is None:
            raise NotFound("That board is gone.")
        return Board(board_id, name, [*self._by_shown(board_id)])

    def named(self, name: str, create: bool = False) -> Board:
        with self._catalog.database.writing():
            if (board_id := self._id_of(name)) is None and not create:
                raise UsageError(f"There is no board called {name}.")
            return self.get(board_id or self._store.create(_tidied(name)))

    def rename(self, board_id: int, name: str) -> None:
        with self._catalog.database.writing():
            if self._id_of(name) not in (None, self.get(board_id).id):
                raise UsageError(f"There is a board called {_tidied(name)} already.")
            self._store.rename(board_id, _tidied(name))

    def delete(self, board_id: int) -> None:
        self._store.delete(self.get(board_id).id)

    def add(self, board_id: int, contents: Iterable[int], position: int | None = None) -> None:
        """At the end, where those that it has stay as they are; or all of them at `position`, counted from 0."""
        with self._catalog.database.writing():
            self.get(board_id)
            held = self._by_shown(board_id)
            added = {each: held.get(each, [each]) for each in contents if position is not None or each not in held}
            order = [stored for shown, stored in held.items() if shown not in added]
            at = len(order) if position is None else max(0, position)
            order[at:at] = added.values()
            if len(order) > MAX_BOARD_PICTURES:
                raise UsageError(f"A board holds at most {MAX_BOARD_PICTURES:,} pictures.")
            self._store.set_contents(board_id, [each for stored in order for each in stored])

    def remove(self, board_id: int, contents: Iterable[int]) -> None:
        with self._catalog.database.writing():
            going = set(contents)
            kept = (stored for shown, stored in self._by_shown(board_id).items() if shown not in going)
            self._store.set_contents(board_id, [each for stored in kept for each in stored])

    def pictures(self, board: Board, most: int | None = None) -> list[File | Content]:
        """A bare content is a picture that the library does not have at present."""
        return [*self._pictures.shown(board.contents[:most]).values()]

    def _by_shown(self, board_id: int) -> dict[int, list[int]]:
        """What was added stays stored, so that undoing a clean-up brings it back."""
        live = Subset(self._catalog.columns.live())
        found: dict[int, list[int]] = {}
        for stored in self._store.contents(board_id):
            line = [stored]
            while line[-1] not in live and (successor := self._store.successor(line[-1])) and successor not in line:
                line.append(successor)
            found.setdefault(line[-1], []).append(stored)
        return found

    def _id_of(self, name: str) -> int | None:
        wanted = _tidied(name).casefold()
        return next((board_id for board_id, each in self._store.names().items() if each.casefold() == wanted), None)


def _tidied(name: str) -> str:
    tidy = unicodedata.normalize("NFC", " ".join(name.encode(errors="replace").decode().split()))
    if not 0 < len(tidy) <= MAX_NAME_CHARACTERS:
        raise UsageError(f"A board needs a name of at most {MAX_NAME_CHARACTERS} characters.")
    return tidy
