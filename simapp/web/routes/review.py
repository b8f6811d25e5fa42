"""Pairs to judge, and verdicts."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from simapp.library import Library
from simapp.library.queries import Query
from simapp.records import Answer, File, Level
from simapp.web.routes.common import Json, TheLibrary, file_json, proof_json

router = APIRouter()


class Wanted(BaseModel):
    level: Level
    count: int = Field(60, ge=1, le=500)
    seen: list[tuple[int, int]] = []


class Side(BaseModel):
    sha: str
    id: int | None = None


class Judged(BaseModel):
    a: Side
    b: Side
    level: Level
    answer: Answer


@router.post("/review")
def questions(wanted: Wanted, library: TheLibrary) -> Json:
    found = library.review.questions(wanted.level, wanted.count, set(wanted.seen))
    return Json(
        [
            {"key": each.key, "a": file_json(each.a), "b": file_json(each.b), "score": each.score}
            | {"proof": proof_json(each.proof)}
            for each in found
        ]
    )


@router.post("/verdicts")
def judge(judged: Judged, library: TheLibrary) -> Json:
    a, b = _resolved(library, judged.a), _resolved(library, judged.b)
    return Json({"id": library.review.judge(a, b, judged.level, judged.answer)})


@router.delete("/verdicts/{verdict_id}")
def take_back(verdict_id: int, library: TheLibrary) -> None:
    library.review.take_back(verdict_id)


def _resolved(library: Library, side: Side) -> File | Query:
    """The picture that the person saw, even if its file has moved since."""
    file = library.catalog.files.by_ids([side.id]).get(side.id) if side.id else None
    return file if file and file.content.sha256 == side.sha else library.queries.find(side.sha)
