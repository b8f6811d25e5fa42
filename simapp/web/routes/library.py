"""Folders, scanning, and how far the library has come."""

from pathlib import Path

from fastapi import APIRouter, Request
from pydantic import BaseModel

from simapp.errors import UsageError
from simapp.fs.desktop import show_in_folder
from simapp.indexing.folders import (
    add_folder,
    browse_folder,
    folder_rules,
    library_folders,
    lost_rules,
    remove_folder,
    remove_folder_by_id,
    set_folder_rule,
)
from simapp.indexing.quality import unmeasured_contents
from simapp.indexing.semantic_model import active_semantic_model, choose_semantic_model, wanted_semantic_model
from simapp.models import FolderRule, Level, SemanticModel
from simapp.web.routes.common import (
    Fields,
    IsLabeler,
    Json,
    TheBackground,
    TheLibrary,
    file_json,
    find_file,
    reasons_json,
    step_json,
)

router = APIRouter()
SKIPPED_SHOWN = 2000
PICTURES_PER_PAGE = 120


class Place(BaseModel):
    path: str
    rule: FolderRule | None = None


class Moved(BaseModel):
    old: str
    new: str


@router.get("/status")
def status(library: TheLibrary, background: TheBackground, is_labeler: IsLabeler) -> Json:
    folders = library_folders(library.services.catalog)
    drives = library.services.catalog.files.drives
    private: Fields = dict.fromkeys(["problem", "models_problem", "watch_problem"])
    private |= {"folders": [], "drives_away": [], "rules": []}
    return Json(
        {
            "folders": [vars(folder) | {"name": folder.path.name} for folder in folders],
            "drives_away": [
                {"path": drive.path, "name": drive.path.name, "files": drive.files_away}
                for drive in drives.all()
                if not drive.online
            ],
            "files": sum(folder.files for folder in folders if folder.online) - drives.count_files_away(),
            "ready": {level: library.services.indexes.ready(level) for level in Level},
            "skipped": library.services.catalog.files.count_skipped(),
            "rules": _rules(library),
            "step": step_json(background.progress),
            "encoder": library.services.registry.active,
            "scans": background.finished,
            "problem": background.problem,
            "models_problem": library.services.encoders.problem,
            "watch_problem": background.watcher and background.watcher.problem,
            "model": {
                "active": active_semantic_model(library.services),
                "wanted": wanted_semantic_model(library.services),
            },
            "is_labeler": is_labeler,
        }
        | (private if is_labeler else {})
    )


def _rules(library: TheLibrary) -> list[Fields]:
    lost = lost_rules(library.services.catalog)
    return [
        {"path": path, "rule": rule, "lost": path in lost}
        for path, rule in folder_rules(library.services.catalog).items()
    ]


@router.get("/health")
def health(library: TheLibrary) -> Json:
    ready = {level: library.services.indexes.ready(level) for level in Level}
    levels = {
        level: {"ready": count, "waiting": ready[Level.PIXEL] - count, "index": library.services.indexes.kind(level)}
        for level, count in ready.items()
    }
    searches = {kind: vars(readings) for kind, readings in library.services.queries.statistics.readings().items()}
    backlog = {"copies": library.services.copy_groups.unchecked(), "traits": len(unmeasured_contents(library.services))}
    return Json(
        {"levels": levels, "backlog": backlog, "searches": searches, "device": library.services.encoders.device}
    )


@router.post("/model/{model}")
def switch_model(model: SemanticModel, library: TheLibrary, background: TheBackground) -> None:
    choose_semantic_model(library.services, model)
    background.scan([])


@router.post("/reveal/{file_id}")
def reveal(file_id: int, request: Request, library: TheLibrary) -> None:
    if request.client is None or request.client.host != request.scope["server"][0]:
        raise UsageError("The file is on another machine. Copy the path instead.")
    show_in_folder(find_file(library, file_id).path)


@router.get("/skipped")
def skipped(library: TheLibrary) -> Json:
    return Json(reasons_json(library.services.catalog.files.skipped(SKIPPED_SHOWN)))


@router.get("/files")
def files(library: TheLibrary, offset: int = 0) -> Json:
    found = library.services.catalog.files.newest(offset, PICTURES_PER_PAGE)
    different = {file.content.id: file for file in found}.values()
    return Json({"pictures": list(map(file_json, different)), "next": offset + len(found) if found else None})


@router.post("/browse")
def browse(place: Place, library: TheLibrary) -> Json:
    pictures = Path.home() / "Pictures"
    folder, inside = browse_folder(
        library.services.catalog, place.path or (pictures if pictures.is_dir() else Path.home())
    )
    parent = None if folder.parent == folder else folder.parent
    return Json({"path": folder, "parent": parent, "folders": [{"name": each.name, "path": each} for each in inside]})


@router.post("/folders")
def add_and_scan(place: Place, library: TheLibrary, background: TheBackground) -> None:
    background.scan([add_folder(library.services.catalog, place.path)])


@router.delete("/folders/{folder_id}")
def remove_by_id(folder_id: int, library: TheLibrary) -> None:
    remove_folder_by_id(library.services.catalog, folder_id)


@router.post("/drives/remove")
def remove_drive(place: Place, library: TheLibrary) -> None:
    remove_folder(library.services.catalog, place.path)


@router.post("/relocate")
def relocate(moved: Moved, library: TheLibrary, background: TheBackground) -> None:
    background.scan([library.relocate(moved.old, moved.new)])


@router.post("/rules")
def set_rule(place: Place, library: TheLibrary) -> None:
    set_folder_rule(library.services.catalog, place.path, place.rule)


@router.post("/scan")
def rescan(library: TheLibrary, background: TheBackground) -> None:
    library.services.copy_groups.invalidate()
    background.scan(folder.path for folder in library_folders(library.services.catalog))


@router.delete("/scan")
def cancel_scan(background: TheBackground) -> None:
    background.cancel()
