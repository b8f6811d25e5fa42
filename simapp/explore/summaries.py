"""Answers about the whole library, for a page. Each comes with whether it is final; see `JobRunner.so_far`."""

from collections.abc import Collection
from dataclasses import dataclass

from simapp.catalog import Catalog
from simapp.cleanup.overview import GroupFilter, RepeatedFolder, repeated_folders
from simapp.cleanup.plan import Plan
from simapp.cleanup.planner import Planner, suggestions
from simapp.dedup.copy_groups import CopyGroups
from simapp.dedup.grouping import CopyGroup
from simapp.errors import NotFound
from simapp.explore.subjects import Subjects
from simapp.explore.themes import Theme, Themes
from simapp.indexing.indexes import Indexes
from simapp.indexing.thresholds import Thresholds
from simapp.jobs.progress import Progress
from simapp.jobs.runner import JobRunner
from simapp.models import File, Level

GROUPS_AT_FIRST = 100


@dataclass(frozen=True)
class Savings:
    """What a clean-up of all copy groups would move, and how many copies it would leave."""

    files: int
    companions: int
    bytes: int
    staying: int
    folders: list[RepeatedFolder]


class Surveys:
    def __init__(
        self,
        catalog: Catalog,
        jobs: JobRunner,
        indexes: Indexes,
        thresholds: Thresholds,
        copy_groups: CopyGroups,
        subjects: Subjects,
        themes: Themes,
        planner: Planner,
    ) -> None:
        self._catalog = catalog
        self._jobs = jobs
        self._indexes = indexes
        self._thresholds = thresholds
        self._copy_groups = copy_groups
        self._subjects = subjects
        self._themes = themes
        self._planner = planner

    def copies(self, only: GroupFilter) -> tuple[list[CopyGroup], bool]:
        groups = self._copy_groups.snapshot().groups
        return groups if only == GroupFilter() else only.apply(groups), not self._copy_groups.is_forming()

    def savings(self, only: GroupFilter, marked: Collection[int], spared: Collection[int]) -> tuple[Savings, bool]:
        """What the suggestions free, with the file ids that a person has `marked` and without those `spared`."""
        snapshot = self._copy_groups.snapshot()

        def work(part: int | None, _: Progress) -> tuple[Plan, list[RepeatedFolder]]:
            groups = snapshot.groups[: part and GROUPS_AT_FIRST]
            repeated = [] if part else repeated_folders(groups, self._catalog.files.directly_in)
            return suggestions(only.apply(groups), only.passes), repeated

        state = snapshot, self._catalog.changes.position()
        (plan, repeated), final = self._jobs.so_far(only, state, len(snapshot.groups), work)
        if marked or spared:
            plan = self._planner.amended(plan, marked, spared)
        staying = sum(not copy.is_edit for copy in plan.stay)
        return Savings(len(plan.remove), plan.companions, plan.bytes, staying, repeated), final

    def sets(self) -> tuple[list[list[int]], bool]:
        head = self._indexes.head(Level.INSTANCE)
        state = self._catalog.changes.position(), head, self._thresholds.scale(Level.INSTANCE, head)
        return self._jobs.so_far("sets", state, self._indexes.ready(Level.INSTANCE), self._subjects.sets)

    def bursts(self) -> tuple[list[list[int]], bool]:
        size = self._indexes.ready(Level.INSTANCE)
        return self._jobs.so_far("bursts", self._catalog.changes.position(), size, self._subjects.bursts)

    def burst_with(self, file_ids: Collection[int]) -> list[File]:
        """The frames of the burst that shows all of these files."""
        leaders = self._copy_groups.snapshot().leaders
        files = self._catalog.files.by_ids(file_ids).values()
        shots = {leaders.get(file.content.id, file.content.id) for file in files}
        for contents in self.bursts()[0]:
            if shots and shots.issubset(contents):
                frames = [frame.file for frame in self._subjects.frames(self._subjects.described(contents))]
                if set(file_ids) <= {frame.id for frame in frames}:
                    return frames
        raise NotFound("That burst has changed. Look at it again.")

    def themes(self) -> tuple[list[Theme], bool]:
        ids = self._indexes.ids(head := self._indexes.head(Level.SEMANTIC))
        state = len(ids), int(ids.sum()), len(self._copy_groups.snapshot().leaders)
        return self._jobs.so_far(("themes", head), state, len(ids), self._themes.find)
