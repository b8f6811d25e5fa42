"""Check dropped files against the library, one at a time, and write the report."""

from fastapi import APIRouter, Response
from pydantic import BaseModel

from simapp.library.incoming import findings_as_csv
from simapp.web.routes.common import Json, TheLibrary, Uploaded, file_json, picture_json

router = APIRouter()


class Report(BaseModel):
    rows: list[dict[str, str | float | list[str] | None]]


@router.post("/check")
def check(query: Uploaded, library: TheLibrary, name: str = "") -> Json:
    finding = library.checker.check(query)
    return Json(
        {
            "row": finding.row(name),
            "picture": picture_json(query.sha256, query.details),
            "thumbnail": library.pictures.inline(query.thumbnail),
            "match": finding.match and file_json(finding.match),
            "notes": library.checker.notes(),
        }
    )


@router.post("/check/report")
def report(asked: Report) -> Response:
    return Response(findings_as_csv(asked.rows), media_type="text/csv")
