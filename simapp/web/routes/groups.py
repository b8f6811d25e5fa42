"""Copy groups, sets of one subject, and bursts, a page at a time."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, TypeVar

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from simapp.cleanup.overview import GroupFilter, Order
from simapp.cleanup.planner import fact_reader
from simapp.dedup.grouping import CopyGroup
from simapp.explore.subjects import burst_frames, describe_subject
from simapp.explore.summaries import bursts_so_far, copy_groups_so_far, subject_sets_so_far
from simapp.fs.typed_paths import resolve_typed_path
from simapp.jobs.budget import TimeBudget
from simapp.models import Level, Relation
from simapp.removal_rules.blockers import NOT_A_COPY, locks
from simapp.removal_rules.facts import FactReader, FileFacts
from simapp.removal_rules.wording import reason, reasons
from simapp.search.search import require_level
from simapp.web.routes.common import Fields, Json, TheLibrary, file_json, find_file, proof_json

router = APIRouter()
GROUPS_PER_PAGE = 20
Group = TypeVar("Group")


class Page(BaseModel):
    page: int = Field(0, ge=0)
    # How many members of each group to send. The page asks for more when a person opens a large group.
    members: int = Field(24, ge=1)


class CopyFilter(BaseModel):
    relation: Relation | None = None
    folder: str = ""
    least_bytes: int = 0
    order: Order = "space"

    @property
    def filter(self) -> GroupFilter:
        return GroupFilter(
            self.relation,
            resolve_typed_path(self.folder) if self.folder.strip() else None,
            self.least_bytes,
            self.order,
        )


class CopyPage(Page, CopyFilter):
    pass


def advice_json(file: FileFacts, reader: FactReader) -> Fields:
    """What a tile says about marking its file: whether it can move at all, and what would move with it."""
    return {
        "locked": reason(locks(file)),
        "protected": file.is_protected,
        "with": [path.name for path in reader.companions.travelling_with(file.path)],
        "raw_twin": file.raw_twin and file.raw_twin.name,
    }


def _copy_group_json(group: CopyGroup, asked: CopyPage, reader: FactReader) -> Fields:
    only = asked.filter
    members = [
        file_json(member.file)
        | advice_json(member.facts, reader)
        | {
            "proof": proof_json(member.proof),
            "confirmed": member.confirmed,
            "suggested": member.is_suggested and only.passes(member),
            "kept": member.kept.path.name if member.kept and member.kept != group.keeper else None,
            "reasons": reasons(blocker for blocker in member.blockers if blocker.kind not in NOT_A_COPY),
        }
        for member in group.members[: asked.members]
    ]
    return {"members": members, "count": len(group.members), "reason": group.reason}


def _paged(groups: Sequence[Group], asked: Page, to_json: Callable[[Group], Fields], **more: object) -> Json:
    pages = max(1, -(-len(groups) // GROUPS_PER_PAGE))
    page = min(asked.page, pages - 1)
    shown = groups[page * GROUPS_PER_PAGE : (page + 1) * GROUPS_PER_PAGE]
    rows = [row for row in map(to_json, shown) if row["count"] > 1]  # files may have gone since a survey
    return Json({"groups": rows, "total": len(groups), "page": page, "pages": pages, **more})


@router.get("/groups/copies")
def copies(asked: Annotated[CopyPage, Query()], library: TheLibrary) -> Json:
    groups, final = copy_groups_so_far(library.services, asked.filter)
    to_json = partial(_copy_group_json, asked=asked, reader=fact_reader(library.services))
    return _paged(groups, asked, to_json, final=final, unchecked=library.services.copy_groups.unchecked())


@router.post("/keepers/{file_id}")
def choose_keeper(file_id: int, asked: CopyPage, library: TheLibrary) -> Json:
    """Give the group that the file now leads, so that the page can show it in its old place."""
    file = find_file(library, file_id)
    library.services.copy_groups.choose_keeper(file)
    groups = library.services.copy_groups.around([file.content.id], TimeBudget.within(None))
    group = next((group for group in groups if any(member.file == file for member in group.members)), None)
    return Json(group and _copy_group_json(group, asked, fact_reader(library.services)))


@router.get("/groups/bursts")
def bursts(asked: Annotated[Page, Query()], library: TheLibrary) -> Json:
    reader = fact_reader(library.services)

    def to_json(contents: list[int]) -> Fields:
        burst = describe_subject(library.services, contents)
        frames = burst_frames(library.services, burst)
        members = [
            file_json(frame.file)
            | advice_json(reader.of(frame.file), reader)
            | {"shot": frame.shot, "sharpness": frame.sharpness, "other_copies": frame.other_copies}
            for frame in frames
            if frame.shot < asked.members
        ]
        shots = len(burst.pictures)
        return {"members": members, "count": len(frames) if shots > 1 else shots, "shots": shots}

    found, final = bursts_so_far(library.services)
    return _paged(found, asked, to_json, final=final)


@router.get("/groups/instance")
def subjects(asked: Annotated[Page, Query()], library: TheLibrary) -> Json:
    def to_json(contents: list[int]) -> Fields:
        subject = describe_subject(library.services, contents)
        members = [file_json(files[0]) | {"copy_count": len(files) - 1} for files in subject.pictures[: asked.members]]
        return {"name": subject.name, "members": members, "count": len(subject.pictures)}

    require_level(library.services, Level.INSTANCE)
    found, final = subject_sets_so_far(library.services)
    return _paged(found, asked, to_json, final=final)
