"""Pairs to judge, verdicts, and the labelers who give them."""

from dataclasses import asdict
from functools import partial
from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from simapp.errors import UsageError
from simapp.labeling.label_files import export_labels, import_labels
from simapp.labeling.queue import next_questions
from simapp.labeling.review import (
    Judged,
    add_verdict,
    audit_verdicts,
    change_verdict,
    disputed_pairs,
    get_verdict,
    remove_verdict,
    verdict_history,
)
from simapp.labeling.team import OWNER, configure_team, labeler_name, labeling_guideline, overlap_share, team_tally
from simapp.library import Library
from simapp.models import Answer, File, Level, Origin
from simapp.queries.query import Query
from simapp.web.access import Role, access_address
from simapp.web.routes.common import Fields, IsLabeler, Json, TheLibrary, file_json, proof_json, shown_json

router = APIRouter()
GUEST = "guest"


class Wanted(BaseModel):
    level: Level
    labeler: str = ""
    count: int = Field(20, ge=1, le=500)
    holding: list[tuple[int, int]] = []
    passed: list[tuple[int, int]] = []


class Side(BaseModel):
    sha: str
    id: int | None = None


class Given(BaseModel):
    a: Side
    b: Side
    level: Level
    answer: Answer
    labeler: str = ""
    origin: Origin = Origin.CHOSEN


class Changed(BaseModel):
    answer: Answer


class Rules(BaseModel):
    guideline: str | None = None
    overlap: int | None = None


def _judged_json(pair: Judged) -> Fields:
    verdicts = [
        {"id": each.id, "level": each.level, "answer": each.answer, "labeler": each.labeler, "time": each.time}
        for each in pair.verdicts
    ]
    return {"a": shown_json(pair.a), "b": shown_json(pair.b), "score": pair.score, "verdicts": verdicts}


@router.post("/review")
def questions(wanted: Wanted, library: TheLibrary, is_labeler: IsLabeler) -> Json:
    found = next_questions(
        library.services, wanted.level, wanted.count, _name(wanted.labeler, is_labeler), wanted.holding, wanted.passed
    )
    return Json(
        [
            {"key": q.key, "a": file_json(q.a), "b": file_json(q.b), "origin": q.origin, "proof": proof_json(q.proof)}
            for q in found
        ]
    )


@router.post("/verdicts")
def judge(given: Given, library: TheLibrary, is_labeler: IsLabeler) -> Json:
    if is_labeler and given.origin is Origin.SETTLED:
        raise UsageError("Only the owner settles a disagreement.")
    a, b = _resolved(library, given.a), _resolved(library, given.b)
    return Json(
        {
            "id": add_verdict(
                library.services, a, b, given.level, given.answer, _name(given.labeler, is_labeler), given.origin
            )
        }
    )


@router.post("/verdicts/{verdict_id}")
def change(verdict_id: int, changed: Changed, library: TheLibrary, is_labeler: IsLabeler) -> Json:
    _check_may_change(library, verdict_id, is_labeler)
    return Json({"id": change_verdict(library.services, verdict_id, changed.answer)})


@router.delete("/verdicts/{verdict_id}")
def take_back(verdict_id: int, library: TheLibrary, is_labeler: IsLabeler) -> None:
    _check_may_change(library, verdict_id, is_labeler)
    remove_verdict(library.services, verdict_id)


@router.get("/labels/{level}")
def overview(level: Level, library: TheLibrary) -> Json:
    services = library.services
    return Json(
        asdict(team_tally(services, level))
        | {"guideline": labeling_guideline(services, level), "overlap": overlap_share(services)}
    )


@router.post("/labels/{level}/rules")
def configure(level: Level, rules: Rules, library: TheLibrary) -> None:
    configure_team(library.services, level, rules.guideline, rules.overlap)


@router.get("/labels/{level}/history")
def history(level: Level, library: TheLibrary, labeler: str | None = None, offset: int = 0) -> Json:
    return Json(
        list(map(_judged_json, verdict_history(library.services, level, labeler and labeler_name(labeler), offset)))
    )


@router.get("/labels/{level}/disputes")
def disputes(level: Level, library: TheLibrary) -> Json:
    return Json(list(map(_judged_json, disputed_pairs(library.services, level))))


@router.get("/labels/{level}/audit")
def audit(level: Level, library: TheLibrary) -> Json:
    return Json(
        {answer: list(map(_judged_json, pairs)) for answer, pairs in audit_verdicts(library.services, level).items()}
    )


@router.get("/labeler-link")
def labeler_link(library: TheLibrary) -> Json:
    return Json(access_address(library.services, Role.LABELER))


@router.post("/label-file")
async def upload_label_file(request: Request, library: TheLibrary, level: Level | None = None) -> Json:
    return Json(
        asdict(await run_in_threadpool(partial(import_labels, library.services), await request.body(), None, level))
    )


@router.get("/label-file")
def download_label_file(library: TheLibrary, kind: Literal["csv", "jsonl"] = "csv") -> Response:
    headers = {"Content-Disposition": f'attachment; filename="simapp-labels.{kind}"'}
    return Response(
        export_labels(library.services, kind == "jsonl")[0], media_type="application/octet-stream", headers=headers
    )


def _name(typed: str, is_labeler: bool) -> str:
    """A labeler's link never speaks for the owner."""
    return GUEST if is_labeler and labeler_name(typed) == OWNER else typed


def _check_may_change(library: Library, verdict_id: int, is_labeler: bool) -> None:
    verdict = get_verdict(library.services, verdict_id)
    if is_labeler and (verdict.labeler == OWNER or verdict.origin is Origin.SETTLED):
        raise UsageError("Only the owner can change this verdict.")


def _resolved(library: Library, side: Side) -> File | Query:
    """The picture that the person saw, even if its file has moved since."""
    file = library.services.catalog.files.by_ids([side.id]).get(side.id) if side.id else None
    return file if file and file.content.sha256 == side.sha else library.services.queries.find(side.sha)
