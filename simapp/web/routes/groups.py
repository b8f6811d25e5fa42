"""Copy groups, sets of one subject, and bursts, a page at a time."""

from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from simapp.library.grouping import CopyGroup
from simapp.library.overview import GroupFilter, Order
from simapp.library.typed_paths import as_typed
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
    shown = groups[page * GROUPS_PER_PAGE : (page + 1) * GROUPS_PER_PAGE]
    rows = [row for row in map(to_json, shown) if row["count"] > 1]  # files may have gone since a survey
    return Json({"groups": rows, "total": len(groups), "page": page, "pages": pages, **more})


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

    groups, final = library.surveys.copies(asked.filter)
    return _paged(groups, asked, to_json, final=final, unchecked=library.duplicates.unchecked())


@router.get("/groups/bursts")
def bursts(asked: Annotated[Page, Query()], library: TheLibrary) -> Json:
    is_protected = library.cleaner.protection()

    def to_json(contents: list[int]) -> Fields:
        burst = library.subjects.described(contents)
        shots = library.subjects.sharpest_first(burst)[: asked.members]
        members = [
            file_json(file) | {"sharpness": sharpness, "protected": is_protected(file)} for file, sharpness in shots
        ]
        return {"members": members, "count": len(burst.pictures)}

    found, final = library.surveys.bursts()
    return _paged(found, asked, to_json, final=final)


@router.get("/groups/instance")
def subjects(asked: Annotated[Page, Query()], library: TheLibrary) -> Json:
    def to_json(contents: list[int]) -> Fields:
        subject = library.subjects.described(contents)
        members = [file_json(files[0]) | {"copy_count": len(files) - 1} for files in subject.pictures[: asked.members]]
        return {"name": subject.name, "members": members, "count": len(subject.pictures)}

    library.searcher.require(Level.INSTANCE)
    found, final = library.surveys.sets()
    return _paged(found, asked, to_json, final=final)
