"""The HTTP API for other programs, under /api/v1. Unlike the page's own routes, it keeps its shape."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query
from fastapi.openapi.utils import get_openapi
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field

from simapp.cleanup.overview import GroupFilter
from simapp.dedup.grouping import CopyGroup
from simapp.explore.subjects import describe_subject
from simapp.explore.summaries import copy_groups_so_far, subject_sets_so_far, themes_so_far
from simapp.ingest.check import check_notes, check_upload
from simapp.ingest.findings import Status
from simapp.labeling.review import add_verdict, get_verdict, remove_verdict, verdict_history
from simapp.models import Answer, Edit, File, Flaw, Level, Relation
from simapp.search.compare import compare_pictures
from simapp.search.search import require_level
from simapp.web.routes.common import Fields, TheLibrary, Uploaded
from simapp.web.routes.search import Search

Id = Annotated[str, Field(description="A picture's id is the SHA-256 of its bytes.")]
Offset = Annotated[int, Query(ge=0)]
Limit = Annotated[int, Query(ge=1, le=1000)]
BYTES = {"schema": {"type": "string", "format": "binary"}}
PICTURE_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": BYTES}}}


class Problem(BaseModel):
    error: str


class Picture(BaseModel):
    id: Id
    path: str


class Upload(BaseModel):
    id: Id
    width: int
    height: int


class Hit(Picture):
    score: float
    flaws: list[Flaw]
    copies: list[Picture]


class Hits(BaseModel):
    results: list[Hit]
    notes: list[str]


class Comparison(BaseModel):
    relation: Relation
    how: list[Edit]
    scores: dict[Level, float]


class Finding(BaseModel):
    status: Status
    match: Picture | None
    relation: Relation
    how: list[Edit]
    score: float | None
    evidence: str
    notes: list[str]


class Member(Picture):
    relation: Relation | None = Field(default=None, description="In a copy group, to its keeper, which comes first.")
    how: list[Edit] = []


class Group(BaseModel):
    name: str
    members: list[Member]


class Groups(BaseModel):
    groups: list[Group]
    total: int
    final: bool = Field(description="False while the app is still working through the library.")


class NewVerdict(BaseModel, extra="forbid"):
    a: Id
    b: Id
    level: Level
    verdict: Answer
    labeler: str = ""


class Verdict(NewVerdict):
    id: int
    time: str


# The guard has checked the token already. Naming the scheme here puts it in the description.
router = APIRouter(
    prefix="/api/v1", dependencies=[Depends(HTTPBearer(auto_error=False))], responses={"4XX": {"model": Problem}}
)


def _picture(file: File) -> Fields:
    return {"id": file.content.sha256, "path": bytes(file.path).decode(errors="replace")}


@router.get("/openapi.json", include_in_schema=False)
def description() -> Fields:
    return get_openapi(title="simapp", version="1", routes=router.routes)


@router.post("/uploads", openapi_extra=PICTURE_BODY)
def upload(query: Uploaded, library: TheLibrary) -> Upload:
    """Hold a picture in memory, for searches, comparisons and verdicts. It is dropped after 15 unused minutes."""
    library.services.queries.uploads.hold(query)
    return Upload(id=query.sha256, width=query.details.width, height=query.details.height)


@router.delete("/uploads/{picture}", status_code=204)
def drop_upload(picture: str, library: TheLibrary) -> None:
    library.services.queries.uploads.drop(picture)


@router.post("/search")
def search(asked: Search, library: TheLibrary) -> Hits:
    """The best first, one result for each copy group."""
    found = asked.run(library)
    results = [
        Hit(**_picture(r.file), score=r.score, flaws=r.flaws, copies=[Picture(**_picture(each)) for each in r.copies])
        for r in found
    ]
    return Hits(results=results, notes=found.notes)


@router.get("/compare")
def compare(a: str, b: str, library: TheLibrary, level: Annotated[list[Level] | None, Query()] = None) -> Comparison:
    """How picture b relates to picture a, with a score for each level or for those named."""
    found = compare_pictures(
        library.services, library.services.queries.find(a), library.services.queries.find(b), level or list(Level)
    )
    return Comparison(relation=found.relation, how=list(found.how), scores=found.scores)


@router.post("/check", openapi_extra=PICTURE_BODY)
def check(query: Uploaded, library: TheLibrary) -> Finding:
    """Whether the library has this picture. Nothing of it is kept."""
    found = check_upload(library.services, query)
    more = {"match": found.match and _picture(found.match), "notes": check_notes(library.services)}
    return Finding.model_validate(found.row("") | more)


@router.get("/groups")
def groups(library: TheLibrary, level: Level = Level.PIXEL, offset: Offset = 0, limit: Limit = 100) -> Groups:
    """Copy groups at the pixel level, sets of one subject at the instance level, and themes at the semantic level."""
    require_level(library.services, level)
    if level is Level.PIXEL:
        copies, final = copy_groups_so_far(library.services, GroupFilter())
        shown = [_copy_group(each) for each in copies[offset : offset + limit]]
        return Groups(groups=shown, total=len(copies), final=final and not library.services.copy_groups.unchecked())
    if level is Level.INSTANCE:
        sets, final = subject_sets_so_far(library.services)
        total, subjects = (
            len(sets),
            [describe_subject(library.services, each) for each in sets[offset : offset + limit]],
        )
    else:
        themes, final = themes_so_far(library.services)
        total = len(themes)
        subjects = [
            describe_subject(library.services, t.contents.tolist(), t.name) for t in themes[offset : offset + limit]
        ]
    shown = [
        Group(name=each.name.encode(errors="replace").decode(), members=[Member(**_picture(f)) for f in each.files])
        for each in subjects
    ]
    return Groups(groups=shown, total=total, final=final)


@router.get("/verdicts")
def verdicts(library: TheLibrary, level: Level, offset: Offset = 0, limit: Limit = 100) -> list[Verdict]:
    """Each labeler's last word on each pair, the newest first."""
    found = verdict_history(library.services, level, None, offset, limit)
    return [_verdict(library, each.verdicts[0].id) for each in found]


@router.post("/verdicts", status_code=201)
def judge(given: NewVerdict, library: TheLibrary) -> Verdict:
    """It is on disk when the answer comes. An upload that gets a verdict is kept."""
    a, b = library.services.queries.find(given.a), library.services.queries.find(given.b)
    return _verdict(library, add_verdict(library.services, a, b, given.level, given.verdict, given.labeler))


@router.delete("/verdicts/{verdict_id}", status_code=204)
def take_back(verdict_id: int, library: TheLibrary) -> None:
    remove_verdict(library.services, verdict_id)


def _copy_group(group: CopyGroup) -> Group:
    members = [Member(**_picture(each.file), relation=each.relation, how=[*each.how]) for each in group.members]
    return Group(name=members[0].path, members=members)


def _verdict(library: TheLibrary, verdict_id: int) -> Verdict:
    it = get_verdict(library.services, verdict_id)
    a, b = (library.services.catalog.contents.get(each).sha256 for each in (it.a, it.b))
    return Verdict(id=it.id, a=a, b=b, level=it.level, verdict=it.answer, labeler=it.labeler, time=it.time)
