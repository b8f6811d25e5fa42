"""Folders, scanning, and how far the library has come."""

from pathlib import Path

from fastapi import APIRouter, Request
from pydantic import BaseModel

from simapp.errors import UsageError
from simapp.fs.desktop import show_in_folder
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
    folders = library.folders.all()
    drives = library.catalog.files.drives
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
            "ready": {level: library.indexes.ready(level) for level in Level},
            "skipped": library.catalog.files.count_skipped(),
            "rules": _rules(library),
            "step": step_json(background.progress),
            "encoder": library.versions.active,
            "scans": background.finished,
            "problem": background.problem,
            "models_problem": library.encoders.problem,
            "watch_problem": background.watcher and background.watcher.problem,
            "model": {"active": library.semantics.active, "wanted": library.semantics.wanted},
            "is_labeler": is_labeler,
        }
        | (private if is_labeler else {})
    )


def _rules(library: TheLibrary) -> list[Fields]:
    lost = library.folders.lost_rules()
    return [{"path": path, "rule": rule, "lost": path in lost} for path, rule in library.folders.rules().items()]


@router.get("/health")
def health(library: TheLibrary) -> Json:
    ready = {level: library.indexes.ready(level) for level in Level}
    levels = {
        level: {"ready": count, "waiting": ready[Level.PIXEL] - count, "index": library.indexes.kind(level)}
        for level, count in ready.items()
    }
    searches = {kind: vars(readings) for kind, readings in library.searcher.meter.readings().items()}
    backlog = {"copies": library.copy_groups.unchecked(), "traits": len(library.traits.unmeasured())}
    return Json({"levels": levels, "backlog": backlog, "searches": searches, "device": library.encoders.device})


@router.post("/model/{model}")
def switch_model(model: SemanticModel, library: TheLibrary, background: TheBackground) -> None:
    library.semantics.choose(model)
    background.scan([])


@router.post("/reveal/{file_id}")
def reveal(file_id: int, request: Request, library: TheLibrary) -> None:
    if request.client is None or request.client.host != request.scope["server"][0]:
        raise UsageError("The file is on another machine. Copy the path instead.")
    show_in_folder(find_file(library, file_id).path)


@router.get("/skipped")
def skipped(library: TheLibrary) -> Json:
    return Json(reasons_json(library.catalog.files.skipped(SKIPPED_SHOWN)))


@router.get("/files")
def files(library: TheLibrary, offset: int = 0) -> Json:
    found = library.catalog.files.newest(offset, PICTURES_PER_PAGE)
    different = {file.content.id: file for file in found}.values()
    return Json({"pictures": list(map(file_json, different)), "next": offset + len(found) if found else None})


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


@router.post("/drives/remove")
def remove_drive(place: Place, library: TheLibrary) -> None:
    library.folders.remove_path(place.path)


@router.post("/relocate")
def relocate(moved: Moved, library: TheLibrary, background: TheBackground) -> None:
    background.scan([library.relocate(moved.old, moved.new)])


@router.post("/rules")
def set_rule(place: Place, library: TheLibrary) -> None:
    library.folders.set_rule(place.path, place.rule)


@router.post("/scan")
def rescan(library: TheLibrary, background: TheBackground) -> None:
    library.copy_groups.invalidate()
    background.scan(folder.path for folder in library.folders.all())


@router.delete("/scan")
def cancel_scan(background: TheBackground) -> None:
    background.cancel()
