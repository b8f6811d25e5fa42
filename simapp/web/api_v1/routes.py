"""The public API's routes. Each route's `name` makes its operation id, which generated clients depend on."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from fastapi.openapi.utils import get_openapi
from fastapi.security import HTTPBearer

from simapp.cleanup.overview import GroupFilter
from simapp.dedup.grouping import CopyGroup
from simapp.explore.subjects import Subject, describe_subject
from simapp.explore.summaries import copy_groups_so_far, subject_sets_so_far, themes_so_far
from simapp.ingest.check import check_notes, check_upload
from simapp.labeling.review import add_verdict, get_verdict, remove_verdict, verdict_history
from simapp.models import Level
from simapp.search.compare import compare_pictures
from simapp.search.search import require_level
from simapp.services import Services
from simapp.web.api_v1.models import (
    Comparison,
    Finding,
    Group,
    Groups,
    Hit,
    Hits,
    Member,
    NewVerdict,
    Picture,
    Upload,
    Verdict,
)
from simapp.web.dependencies import BINARY_BODY, AppServices, UploadedPicture
from simapp.web.routes.search import perform_search
from simapp.web.schemas.common import Problem
from simapp.web.schemas.search import Search

DEFAULT_LIMIT = 100
MAX_LIMIT = 1000
Offset = Annotated[int, Query(ge=0)]
Limit = Annotated[int, Query(ge=1, le=MAX_LIMIT)]

# The guard has checked the token already. Naming the scheme here puts it in the OpenAPI document.
router = APIRouter(
    prefix="/api/v1", dependencies=[Depends(HTTPBearer(auto_error=False))], responses={"4XX": {"model": Problem}}
)


@router.get("/openapi.json", include_in_schema=False)
def get_openapi_document() -> dict[str, Any]:
    """Describe the public API, without the page's routes."""
    return get_openapi(title="simapp", version="1", routes=router.routes)


@router.post("/uploads", name="upload", openapi_extra=BINARY_BODY)
def hold_upload(query: UploadedPicture, services: AppServices) -> Upload:
    """Hold a picture in memory, for searches, comparisons and verdicts. It is dropped after 15 unused minutes."""
    services.queries.uploads.hold(query)
    return Upload(id=query.sha256, width=query.details.width, height=query.details.height)


@router.delete("/uploads/{picture}", name="drop_upload", status_code=204)
def drop_upload(picture: str, services: AppServices) -> None:
    """Free the memory of an upload at once."""
    services.queries.uploads.drop(picture)


@router.post("/search", name="search")
def search_library(body: Search, services: AppServices) -> Hits:
    """Search the library. The best result comes first, and each copy group gives one."""
    found = perform_search(services, body)
    hits = [
        Hit.of(
            result.file,
            score=result.score,
            relation=result.proof.relation if result.proof else None,
            box=result.box,
            matched=result.matched,
            flaws=result.flaws,
            copies=[Picture.of(copy) for copy in result.copies],
        )
        for result in found
    ]
    return Hits(results=hits, notes=found.notes, part=found.part, coverage=found.coverage)


@router.get("/compare", name="compare")
def compare_pair(
    a: str, b: str, services: AppServices, level: Annotated[list[Level] | None, Query()] = None
) -> Comparison:
    """Say how picture b relates to picture a, with a score for each level or for those named."""
    found = compare_pictures(services, services.queries.find(a), services.queries.find(b), level or list(Level))
    return Comparison(relation=found.relation, how=list(found.how), scores=found.scores)


@router.post("/check", name="check", openapi_extra=BINARY_BODY)
def check_picture(query: UploadedPicture, services: AppServices) -> Finding:
    """Say whether the library has this picture. Nothing of it is kept."""
    found = check_upload(services, query)
    match = Picture.of(found.match) if found.match else None
    return Finding.model_validate({**found.row(""), "match": match, "notes": check_notes(services)})


@router.get("/groups", name="groups")
def list_groups(
    services: AppServices, level: Level = Level.PIXEL, offset: Offset = 0, limit: Limit = DEFAULT_LIMIT
) -> Groups:
    """List copy groups at the pixel level, sets of one subject at the instance level, or themes at the semantic one."""
    require_level(services, level)
    page = slice(offset, offset + limit)
    if level is Level.PIXEL:
        return _copy_groups(services, page)
    if level is Level.INSTANCE:
        return _subject_sets(services, page)
    return _themes(services, page)


@router.get("/verdicts", name="verdicts")
def list_verdicts(
    services: AppServices, level: Level, offset: Offset = 0, limit: Limit = DEFAULT_LIMIT
) -> list[Verdict]:
    """List each labeler's last verdict on each pair, the newest first."""
    pairs = verdict_history(services, level, None, offset, limit)
    return [_stored_verdict(services, pair.verdicts[0].id) for pair in pairs]


@router.post("/verdicts", name="judge", status_code=201)
def store_verdict(given: NewVerdict, services: AppServices) -> Verdict:
    """Store a verdict. It is on disk when the answer comes, and an upload that gets a verdict is kept."""
    a = services.queries.find(given.a)
    b = services.queries.find(given.b)
    verdict_id = add_verdict(services, a, b, given.level, given.verdict, given.labeler)
    return _stored_verdict(services, verdict_id)


@router.delete("/verdicts/{verdict_id}", name="take_back", status_code=204)
def take_back_verdict(verdict_id: int, services: AppServices) -> None:
    """Delete a verdict."""
    remove_verdict(services, verdict_id)


def _copy_groups(services: Services, page: slice) -> Groups:
    groups, is_final = copy_groups_so_far(services, GroupFilter())
    is_final = is_final and not services.copy_groups.count_unproved()
    return Groups(groups=[_copy_group(group) for group in groups[page]], total=len(groups), final=is_final)


def _subject_sets(services: Services, page: slice) -> Groups:
    sets, is_final = subject_sets_so_far(services)
    subjects = [describe_subject(services, content_ids) for content_ids in sets[page]]
    return Groups(groups=[_subject_group(subject) for subject in subjects], total=len(sets), final=is_final)


def _themes(services: Services, page: slice) -> Groups:
    themes, is_final = themes_so_far(services)
    subjects = [describe_subject(services, theme.contents.tolist(), theme.name) for theme in themes[page]]
    return Groups(groups=[_subject_group(subject) for subject in subjects], total=len(themes), final=is_final)


def _copy_group(group: CopyGroup) -> Group:
    members = [Member.of(member.file, relation=member.relation, how=list(member.how)) for member in group.members]
    return Group(name=members[0].path, members=members)


def _subject_group(subject: Subject) -> Group:
    name = subject.name.encode(errors="replace").decode()  # it may come from a folder whose name is not valid text
    return Group(name=name, members=[Member.of(file) for file in subject.files])


def _stored_verdict(services: Services, verdict_id: int) -> Verdict:
    stored = get_verdict(services, verdict_id)
    return Verdict(
        id=stored.id,
        a=services.catalog.contents.get(stored.a).sha256,
        b=services.catalog.contents.get(stored.b).sha256,
        level=stored.level,
        verdict=stored.answer,
        labeler=stored.labeler,
        time=stored.time,
    )
