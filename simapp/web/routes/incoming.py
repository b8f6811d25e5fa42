"""Check dropped files against the library, one picture at a time, and write the report."""

import shutil
import tempfile
from pathlib import Path, PureWindowsPath

from fastapi import APIRouter, Response, UploadFile
from pydantic import BaseModel

from simapp.companions.by_name import companions_by_name
from simapp.errors import SimappError, Unreadable
from simapp.ingest.check import check_notes, check_upload
from simapp.ingest.findings import Finding, findings_as_csv
from simapp.library import Library
from simapp.queries.query import Query
from simapp.web.routes.common import Json, TheLibrary, Uploaded, file_json, picture_json

router = APIRouter()


class Dropped(BaseModel):
    paths: list[str]


class Report(BaseModel):
    rows: list[dict[str, str | float | list[str] | None]]


@router.post("/check/companions")
def companions(dropped: Dropped) -> Json:
    """Which of the dropped files are to be sent along with which picture."""
    return Json(list(companions_by_name(dropped.paths).items()))


@router.post("/check")
def check(query: Uploaded, library: TheLibrary, name: str = "", modified: int | None = None) -> Json:
    return _finding_json(library, check_upload(library.services, query, name, modified), query, name)


@router.post("/check/with-companions")
def check_with_companions(
    picture: UploadFile, companions: list[UploadFile], library: TheLibrary, name: str, modified: int
) -> Json:
    """The companions lie in a temporary folder for as long as they are compared with the library's."""
    try:
        query = library.services.queries.from_bytes(picture.file.read())
    except Unreadable as error:
        raise Unreadable(f"That file cannot be used ({error}).") from None
    with tempfile.TemporaryDirectory(prefix="simapp-check-") as folder:
        saved = [_saved(companion, Path(folder, str(number))) for number, companion in enumerate(companions)]
        return _finding_json(library, check_upload(library.services, query, name, modified, saved), query, name)


@router.post("/check/report")
def report(asked: Report) -> Response:
    return Response(findings_as_csv(asked.rows), media_type="text/csv")


def _saved(upload: UploadFile, folder: Path) -> Path:
    path = folder / PureWindowsPath(upload.filename or "").name  # without any folders, in either notation
    try:
        folder.mkdir()
        with path.open("xb") as file:
            shutil.copyfileobj(upload.file, file)
    except (OSError, ValueError) as error:
        raise SimappError(f"Its companion {path.name} cannot be checked ({error}).") from error
    return path


def _finding_json(library: Library, finding: Finding, query: Query, name: str) -> Json:
    return Json(
        {
            "row": finding.row(name),
            "picture": picture_json(query.sha256, query.details),
            "thumbnail": library.services.pictures.inline(query.thumbnail),
            "match": finding.match and file_json(finding.match),
            "notes": check_notes(library.services),
        }
    )
