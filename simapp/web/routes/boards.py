"""Boards, and their exports."""

from urllib.parse import quote

from fastapi import APIRouter, Response
from pydantic import BaseModel

from simapp.boards.boards import (
    Board,
    add_to_board,
    all_boards,
    board_named,
    board_pictures,
    delete_board,
    get_board,
    remove_from_board,
    rename_board,
)
from simapp.boards.exports import export_originals, folder_name, sheet_of
from simapp.indexing.folders import existing_folder
from simapp.library import Library
from simapp.web.routes.common import Fields, Json, TheLibrary, reasons_json, shown_json

router = APIRouter(prefix="/boards")
COVERS = 5


class Named(BaseModel):
    name: str


class Chosen(BaseModel):
    pictures: list[str]
    position: int | None = None


class Destination(BaseModel):
    path: str


def _board_json(library: Library, board: Board, most: int | None = None) -> Fields:
    pictures = list(map(shown_json, board_pictures(library.services, board, most)))
    return {"id": board.id, "name": board.name, "count": len(board.contents), "pictures": pictures}


@router.get("")
def boards(library: TheLibrary) -> Json:
    return Json([_board_json(library, board, COVERS) for board in all_boards(library.services)])


@router.post("")
def create(named: Named, library: TheLibrary) -> Json:
    return Json(_board_json(library, board_named(library.services, named.name, create=True), COVERS))


@router.get("/{board_id}")
def board(board_id: int, library: TheLibrary) -> Json:
    return Json(_board_json(library, get_board(library.services, board_id)))


@router.post("/{board_id}/name")
def rename(board_id: int, named: Named, library: TheLibrary) -> None:
    rename_board(library.services, board_id, named.name)


@router.delete("/{board_id}")
def delete(board_id: int, library: TheLibrary) -> None:
    delete_board(library.services, board_id)


@router.post("/{board_id}/pictures")
def add(board_id: int, chosen: Chosen, library: TheLibrary) -> None:
    add_to_board(
        library.services,
        board_id,
        [library.services.pictures.find(each).id for each in chosen.pictures],
        chosen.position,
    )


@router.delete("/{board_id}/pictures/{sha256}")
def remove(board_id: int, sha256: str, library: TheLibrary) -> None:
    remove_from_board(library.services, board_id, [library.services.pictures.find(sha256).id])


@router.post("/{board_id}/originals")
def originals(board_id: int, destination: Destination, library: TheLibrary) -> Json:
    board = get_board(library.services, board_id)
    folder = existing_folder(library.services.catalog, destination.path) / folder_name(board.name)
    exported = export_originals(library.services.pictures, board_pictures(library.services, board), folder)
    return Json({"folder": folder, "written": len(exported.written), "refused": reasons_json(exported.skipped)})


@router.get("/{board_id}/sheet")
def sheet(board_id: int, library: TheLibrary) -> Response:
    board = get_board(library.services, board_id)
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(folder_name(board.name), safe='')}.jpg"}
    return Response(
        sheet_of(library.services.pictures, board_pictures(library.services, board)),
        media_type="image/jpeg",
        headers=headers,
    )
