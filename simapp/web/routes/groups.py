"""Copy groups, sets of one subject, and bursts, a page at a time."""

from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from simapp.library.folders import as_typed
from simapp.library.grouping import CopyGroup
from simapp.library.overview import GroupFilter, Order
from simapp.library.subjects import Subject
from simapp.records import Level, Relation
from simapp.web.routes.common import Fields, Json, TheLibrary, file_json, proof_json

router = APIRouter()
GROUPS_PER_PAGE = 20
Group = TypeVar("Group")


class Page(BaseModel):
    page: int = Field(0, ge=0)
    # How many members of each group to send. The page asks for more when a person opens a large group.
    members: int = Field(24, ge=1)


class CopyPage(Page):
    relation: Relation | None = None
    folder: str = ""
    least_bytes: int = 0
    order: Order = "space"

    @property
    def filter(self) -> GroupFilter:
        return GroupFilter(
            self.relation, as_typed(self.folder) if self.folder.strip() else None, self.least_bytes, self.order
        )


def _paged(groups: Sequence[Group], asked: Page, to_json: Callable[[Group], Fields], **more: object) -> Json:
    pages = max(1, -(-len(groups) // GROUPS_PER_PAGE))
    page = min(asked.page, pages - 1)
    shown = groups[page * GROUPS_PER_PAGE :][:GROUPS_PER_PAGE]
    return Json({"groups": list(map(to_json, shown)), "total": len(groups), "page": page, "pages": pages, **more})


@router.get("/groups/copies")
def copies(asked: Annotated[CopyPage, Query()], library: TheLibrary) -> Json:
    def to_json(group: CopyGroup) -> Fields:
        members = [
            file_json(each.file)
            | {
                "proof": proof_json(each.proof),
                "suggested": each.kept is not None,
                "kept": each.kept.path.name if each.kept and each.kept != group.keeper else None,
                "note": each.note,
                "confirmed": each.confirmed,
                "protected": each.standing.protected,
                "companions": each.standing.companions,
                "raw_twin": each.standing.raw_twin and each.standing.raw_twin.name,
            }
            for each in group.members[: asked.members]
        ]
        return {"members": members, "count": len(group.members), "bytes": group.bytes_to_win}

    return _paged(
        asked.filter.apply(library.duplicates.so_far()), asked, to_json, unchecked=library.duplicates.unchecked()
    )


@router.get("/groups/bursts")
def bursts(asked: Annotated[Page, Query()], library: TheLibrary) -> Json:
    def to_json(burst: Subject) -> Fields:
        shots = library.subjects.sharpest_first(burst)[: asked.members]
        members = [file_json(file) | {"sharpness": sharpness} for file, sharpness in shots]
        return {"members": members, "count": len(burst.pictures)}

    return _paged(library.subjects.bursts(library.duplicates.so_far()), asked, to_json)


@router.get("/groups/{level}")
def subjects(level: Level, asked: Annotated[Page, Query()], library: TheLibrary) -> Json:
    def to_json(subject: Subject) -> Fields:
        members = [file_json(files[0]) | {"copy_count": len(files) - 1} for files in subject.pictures[: asked.members]]
        return {"name": subject.name, "members": members, "count": len(subject.pictures)}

    library.searcher.require(level)
    return _paged(library.subjects.sets(level, library.duplicates.so_far()), asked, to_json)
