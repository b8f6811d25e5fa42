"""Folders, scanning, and how far the library has come."""

from pathlib import Path

from fastapi import APIRouter
from pydantic import BaseModel

from simapp.records import FolderRule, Level
from simapp.web.routes.common import Json, TheBackground, TheLibrary, file_json, reasons_json, step_json

router = APIRouter()
SKIPPED_SHOWN = 2000
PICTURES_PER_PAGE = 120


class Place(BaseModel):
    path: str
    rule: FolderRule | None = None


@router.get("/status")
def status(library: TheLibrary, background: TheBackground) -> Json:
    folders = library.folders.all()
    return Json(
        {
            "folders": [vars(folder) | {"name": folder.path.name} for folder in folders],
            "files": sum(folder.files for folder in folders if folder.online),
            "ready": {level: library.indexes.ready(level) for level in Level},
            "skipped": library.catalog.files.count_skipped(),
            "rules": [{"path": path, "rule": rule} for path, rule in library.folders.rules().items()],
            "step": step_json(background.progress),
            "encoder": library.versions.active,
            "scans": background.finished,
            "problem": background.problem,
            "models_problem": library.encoders.problem,
        }
    )


@router.get("/skipped")
def skipped(library: TheLibrary) -> Json:
    return Json(reasons_json(library.catalog.files.skipped(SKIPPED_SHOWN)))


@router.get("/files")
def files(library: TheLibrary, offset: int = 0) -> Json:
    return Json([file_json(file) for file in library.catalog.files.newest(offset, PICTURES_PER_PAGE)])


@router.post("/browse")
def browse(place: Place, library: TheLibrary) -> Json:
    pictures = Path.home() / "Pictures"
    folder, inside = library.folders.inside(place.path or (pictures if pictures.is_dir() else Path.home()))
    parent = None if folder.parent == folder else folder.parent
    return Json({"path": folder, "parent": parent, "folders": [{"name": each.name, "path": each} for each in inside]})


@router.post("/folders")
def add_folder(place: Place, library: TheLibrary, background: TheBackground) -> None:
    background.scan([library.folders.add(place.path)])


@router.delete("/folders/{folder_id}")
def remove_folder(folder_id: int, library: TheLibrary) -> None:
    library.folders.remove(folder_id)


@router.post("/rules")
def set_rule(place: Place, library: TheLibrary) -> None:
    library.folders.set_rule(place.path, place.rule)


@router.post("/scan")
def rescan(library: TheLibrary, background: TheBackground) -> None:
    background.scan(folder.path for folder in library.folders.all())


@router.delete("/scan")
def cancel_scan(background: TheBackground) -> None:
    background.cancel()
