"""Answers about the whole library, for a page. Each comes with whether it is final; see `JobRunner.so_far`."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from simapp.cleanup.overview import GroupFilter, RepeatedFolder, repeated_folders
from simapp.cleanup.plan import Plan
from simapp.cleanup.planner import amend_plan, suggestions
from simapp.dedup.grouping import CopyGroup
from simapp.errors import NotFound
from simapp.explore.subjects import burst_frames, describe_subject, find_bursts, find_subject_sets
from simapp.explore.themes import Theme, find_themes
from simapp.indexing.thresholds import score_scale
from simapp.jobs.progress import Progress
from simapp.models import File, Level
from simapp.services import Services

GROUPS_AT_FIRST = 100


@dataclass(frozen=True)
class Savings:
    """What a clean-up of all copy groups would move, and how many copies it would leave."""

    files: int
    companions: int
    bytes: int
    staying: int
    folders: list[RepeatedFolder]


def copy_groups_so_far(services: Services, only: GroupFilter) -> tuple[list[CopyGroup], bool]:
    groups = services.copy_groups.snapshot().groups
    return groups if only == GroupFilter() else only.apply(groups), not services.copy_groups.is_forming()


def savings_so_far(
    services: Services, only: GroupFilter, marked: Collection[int], spared: Collection[int]
) -> tuple[Savings, bool]:
    """What the suggestions free, with the file ids that a person has `marked` and without those `spared`."""
    snapshot = services.copy_groups.snapshot()

    def work(part: int | None, _: Progress) -> tuple[Plan, list[RepeatedFolder]]:
        groups = snapshot.groups[: part and GROUPS_AT_FIRST]
        repeated = [] if part else repeated_folders(groups, services.catalog.files.directly_in)
        return suggestions(only.apply(groups), only.passes), repeated

    state = snapshot, services.catalog.changes.position()
    (plan, repeated), final = services.jobs.so_far(only, state, len(snapshot.groups), work)
    if marked or spared:
        plan = amend_plan(services, plan, marked, spared)
    staying = sum(not copy.is_edit for copy in plan.stay)
    return Savings(len(plan.remove), plan.companions, plan.bytes, staying, repeated), final


def subject_sets_so_far(services: Services) -> tuple[list[list[int]], bool]:
    head = services.indexes.head(Level.INSTANCE)
    state = services.catalog.changes.position(), head, score_scale(services, Level.INSTANCE, head)
    return services.jobs.so_far(
        "sets", state, services.indexes.ready(Level.INSTANCE), partial(find_subject_sets, services)
    )


def bursts_so_far(services: Services) -> tuple[list[list[int]], bool]:
    size = services.indexes.ready(Level.INSTANCE)
    return services.jobs.so_far("bursts", services.catalog.changes.position(), size, partial(find_bursts, services))


def frames_of_burst_with(services: Services, file_ids: Collection[int]) -> list[File]:
    """The frames of the burst that shows all of these files."""
    leaders = services.copy_groups.snapshot().leaders
    files = services.catalog.files.by_ids(file_ids).values()
    shots = {leaders.get(file.content.id, file.content.id) for file in files}
    for contents in bursts_so_far(services)[0]:
        if shots and shots.issubset(contents):
            frames = [frame.file for frame in burst_frames(services, describe_subject(services, contents))]
            if set(file_ids) <= {frame.id for frame in frames}:
                return frames
    raise NotFound("That burst has changed. Look at it again.")


def themes_so_far(services: Services) -> tuple[list[Theme], bool]:
    ids = services.indexes.ids(head := services.indexes.head(Level.SEMANTIC))
    state = len(ids), int(ids.sum()), len(services.copy_groups.snapshot().leaders)
    return services.jobs.so_far(("themes", head), state, len(ids), partial(find_themes, services))
