"""`simapp boards`: keep what was found."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from simapp.boards.boards import (
    add_to_board,
    all_boards,
    board_named,
    board_pictures,
    delete_board,
    remove_from_board,
    rename_board,
)
from simapp.cli.options import AsJson, Catalog, open_library
from simapp.cli.output import counted, list_reasons, print_json, reasons_as_json, say
from simapp.errors import UsageError

if TYPE_CHECKING:
    from simapp.library import Library

app = typer.Typer(help="Keep, order and export what you found.")


@app.command("list")
def list_(catalog: Catalog = None, as_json: AsJson = False) -> None:
    """List the boards."""
    with open_library(catalog) as library:
        boards = all_boards(library.services)
    if as_json:
        print_json({"boards": [{"name": board.name, "pictures": len(board.contents)} for board in boards]})
        return
    for board in boards:
        say(f"{board.name}  ({counted(len(board.contents), 'picture')})")


@app.command()
def show(name: str, catalog: Catalog = None, as_json: AsJson = False) -> None:
    """List a board's pictures in order."""
    with open_library(catalog) as library:
        _print_board(library, name, as_json)


@app.command()
def add(
    name: str,
    images: Annotated[list[str] | None, typer.Argument(help="Pictures of the library.")] = None,
    at: Annotated[int | None, typer.Option(min=1, metavar="N", help="Put or move them here, not last.")] = None,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Add pictures to a board, which is made if it is new."""
    with _changing(catalog, name, as_json) as library:
        contents = [library.services.queries.library_file(each).content.id for each in images or []]
        add_to_board(
            library.services,
            board_named(library.services, name, create=True).id,
            contents,
            None if at is None else at - 1,
        )


@app.command()
def remove(
    name: str,
    pictures: Annotated[list[str], typer.Argument(help="Paths, or places as `show` numbers them.")],
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Take pictures off a board. Their files stay."""
    with _changing(catalog, name, as_json) as library:
        board = board_named(library.services, name)
        places = {str(place): content for place, content in enumerate(board.contents, 1)}
        contents = [places.get(each) or library.services.queries.library_file(each).content.id for each in pictures]
        if absent := [typed for typed, each in zip(pictures, contents, strict=True) if each not in board.contents]:
            raise UsageError(f"{absent[0]} is not on the board {board.name}.")
        remove_from_board(library.services, board.id, contents)


@app.command()
def rename(name: str, new_name: str, catalog: Catalog = None, as_json: AsJson = False) -> None:
    """Give a board another name."""
    with _changing(catalog, new_name, as_json) as library:
        rename_board(library.services, board_named(library.services, name).id, new_name)


@app.command()
def delete(name: str, catalog: Catalog = None, as_json: AsJson = False) -> None:
    """Delete a board. Its files stay."""
    with open_library(catalog) as library:
        delete_board(library.services, (board := board_named(library.services, name)).id)
    print_json({"deleted": board.name}) if as_json else say(f"Deleted the board {board.name}.")


@app.command()
def export(
    name: str,
    target: Annotated[Path, typer.Argument(help="A folder, or a contact sheet that ends in .jpg, .png or .pdf.")],
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Copy a board's originals into a folder, or draw a contact sheet. Nothing is overwritten."""
    with open_library(catalog) as library:
        exported = library.export_board(name, target)
    list_reasons("Left out", exported.skipped)
    if as_json:
        print_json({"written": exported.written, "skipped": reasons_as_json(exported.skipped)})
    else:
        for path in exported.written:
            say(str(path))


@contextmanager
def _changing(catalog: Path | None, name: str, as_json: bool) -> Iterator["Library"]:
    with open_library(catalog) as library:
        yield library
        _print_board(library, name, as_json)


def _print_board(library: "Library", name: str, as_json: bool) -> None:
    board = board_named(library.services, name)
    paths = [getattr(each, "path", None) for each in board_pictures(library.services, board)]
    if as_json:
        print_json({"name": board.name, "pictures": [{"path": path} for path in paths]})
        return
    say(f"{board.name}: {counted(len(paths), 'picture')}")
    for place, path in enumerate(paths, 1):
        say(f"{place:3}  {path or '(not in the library at present)'}")
