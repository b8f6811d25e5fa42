"""Answers about the whole library, for a page. Each comes with whether it is final; see `Chores.so_far`."""

from dataclasses import dataclass

from simapp.catalog import Catalog
from simapp.library.chores import Chores
from simapp.library.cleanup import suggestions
from simapp.library.duplicates import Duplicates
from simapp.library.exploring.themes import Theme, Themes
from simapp.library.grouping import CopyGroup
from simapp.library.indexes import Indexes
from simapp.library.overview import GroupFilter, RepeatedFolder, repeated_folders
from simapp.library.progress import Progress
from simapp.library.subjects import Subjects
from simapp.library.tuning.thresholds import Thresholds
from simapp.records import Level

GROUPS_AT_FIRST = 100


@dataclass(frozen=True)
class Savings:
    files: int
    bytes: int
    folders: list[RepeatedFolder]


class Surveys:
    def __init__(
        self,
        catalog: Catalog,
        chores: Chores,
        indexes: Indexes,
        thresholds: Thresholds,
        duplicates: Duplicates,
        subjects: Subjects,
        themes: Themes,
    ) -> None:
        self._catalog = catalog
        self._chores = chores
        self._indexes = indexes
        self._thresholds = thresholds
        self._duplicates = duplicates
        self._subjects = subjects
        self._themes = themes

    def copies(self, only: GroupFilter) -> tuple[list[CopyGroup], bool]:
        groups = self._duplicates.so_far().groups
        return groups if only == GroupFilter() else only.apply(groups), not self._duplicates.is_forming()

    def savings(self, only: GroupFilter) -> tuple[Savings, bool]:
        snapshot = self._duplicates.so_far()

        def work(part: int | None, _: Progress) -> Savings:
            groups = snapshot.groups[: part and GROUPS_AT_FIRST]
            plan = only.narrow(suggestions(only.apply(groups)))
            repeated = [] if part else repeated_folders(groups, self._catalog.files.directly_in)
            return Savings(len(plan.remove), plan.bytes, repeated)

        return self._chores.so_far(only, (snapshot, self._catalog.changes.position()), len(snapshot.groups), work)

    def sets(self) -> tuple[list[list[int]], bool]:
        head = self._indexes.head(Level.INSTANCE)
        state = self._catalog.changes.position(), head, self._thresholds.scale(Level.INSTANCE, head)
        return self._chores.so_far("sets", state, self._indexes.ready(Level.INSTANCE), self._subjects.sets)

    def bursts(self) -> tuple[list[list[int]], bool]:
        size = self._indexes.ready(Level.INSTANCE)
        return self._chores.so_far("bursts", self._catalog.changes.position(), size, self._subjects.bursts)

    def themes(self) -> tuple[list[Theme], bool]:
        ids = self._indexes.ids(head := self._indexes.head(Level.SEMANTIC))
        state = len(ids), int(ids.sum()), len(self._duplicates.so_far().leaders)
        return self._chores.so_far(("themes", head), state, len(ids), self._themes.find)
