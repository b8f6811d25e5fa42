"""The library's copy groups. Only those that a change touches are formed again."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

import numpy as np

from simapp.catalog import Catalog
from simapp.catalog.column_cache import mask_of
from simapp.companions.companions import Companions
from simapp.dedup.candidates import CandidateFinder
from simapp.dedup.grouping import CopyGroup, Grouper
from simapp.dedup.verifier import Verifier
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import parallel_map, single_threaded_blas
from simapp.jobs.progress import Progress
from simapp.jobs.runner import JobRunner
from simapp.models import Answer, File, Level, Pair
from simapp.removal_rules.facts import FactReader

BATCH = 200
# With more contents than this to regroup, a page takes one batch and leaves the rest to a chore.
WAITED_FOR = 2000


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The same object for as long as the groups are the same."""

    unordered: list[CopyGroup]

    @cached_property
    def groups(self) -> list[CopyGroup]:
        """Those that free the most space first."""
        return sorted(self.unordered, key=lambda group: (-group.bytes_to_win, str(group.keeper.path)))

    @cached_property
    def of_content(self) -> dict[int, CopyGroup]:
        return {member.file.content.id: group for group in self.unordered for member in group.members}

    @cached_property
    def leaders(self) -> dict[int, int]:
        return group_leaders(self.unordered)

    @cached_property
    def followers(self) -> np.ndarray:
        """A mask of the contents that another one leads. Without them, each copy group counts once."""
        return mask_of(each for each, leader in self.leaders.items() if each != leader)


class CopyGroups:
    def __init__(
        self, catalog: Catalog, candidate_finder: CandidateFinder, verifier: Verifier, jobs: JobRunner
    ) -> None:
        self._catalog = catalog
        self._candidate_finder = candidate_finder
        self._verifier = verifier
        self._jobs = jobs
        self._position: int | None = None
        # Contents whose groups are out of date: those that just changed, and the rest of the library.
        self._changed: set[int] = set()
        self._backlog: set[int] = set()
        self._under: dict[int, list[CopyGroup]] = {}  # by the keeper's content
        self._snapshot: Snapshot | None = None
        self._companions = Companions()  # shared by the batches of one run, or each would list the same folders
        self._noting, self._forming = threading.Lock(), threading.Lock()

    def invalidate(self) -> None:
        """The catalog does not hear of a new sidecar or hard link."""
        with self._noting:
            self._position = None

    def catch_up(self, progress: Progress) -> None:
        self._candidate_finder.prove_candidates(TimeBudget.within(None, progress))
        self._regroup_all(progress)

    def snapshot(self, patience: float = 2) -> Snapshot:
        """For a page that must answer: no new candidates, and only what fits in `patience` seconds."""
        self._note_changes()
        if 0 < len(self._changed) <= BATCH or 0 < self._waiting() <= WAITED_FOR:
            self._companions = Companions()
        budget, is_large = TimeBudget.within(patience), self._waiting() > WAITED_FOR

        def is_worth_waiting() -> bool:
            return not self._under or 0 < len(self._changed) <= BATCH if is_large else True

        while self._waiting() and is_worth_waiting() and time.monotonic() < budget.deadline:
            if self._forming.acquire(timeout=0.02):
                try:
                    self._regroup_batch(budget)
                finally:
                    self._forming.release()
        if self._waiting():
            self._jobs.start("copy groups", self._regroup_all)
        return self.current()

    def around(self, ids: Iterable[int], budget: TimeBudget, for_display: bool = False) -> list[CopyGroup]:
        """Only the groups that these contents could be in. For display, an earlier look at their folders will do."""
        return self._group(*self._reach(ids, budget), budget, self._companions if for_display else Companions())

    def unchecked(self) -> int:
        """How many contents `snapshot` may still lack copies of."""
        return self._candidate_finder.count_waiting()

    def count_pending(self) -> int:
        """How many contents wait for their candidates to be proved, or for their group to be formed again."""
        self._note_changes()
        return self.unchecked() + self._waiting()

    def is_forming(self) -> bool:
        return self._waiting() > 0

    def choose_keeper(self, file: File) -> None:
        self._catalog.choices.choose_keeper(file)

    def _waiting(self) -> int:
        return len(self._changed) + len(self._backlog)

    def current(self) -> Snapshot:
        """The groups as they were last formed."""
        with self._noting:
            self._snapshot = self._snapshot or Snapshot([group for groups in self._under.values() for group in groups])
            return self._snapshot

    def _note_changes(self) -> None:
        catalog = self._catalog
        with self._noting:
            position, changed = catalog.changes.position(), catalog.changes.since(self._position, "files", "links")
            if changed is None:
                self._backlog |= {*np.flatnonzero(catalog.columns.files() > 1).tolist(), *self._under}
                self._backlog |= set(catalog.proofs.linked().tolist())
                self._backlog |= {a for a, _ in catalog.label_set().agreed(Level.PIXEL, Answer.YES)}
            else:
                self._changed.update(changed)
            self._position = position

    def _regroup_all(self, progress: Progress) -> None:
        self._note_changes()
        self._companions = Companions()
        progress.begin("Forming groups", self._waiting())
        while self._waiting():
            with self._forming:
                self._regroup_batch(TimeBudget.within(None, progress))
            self._note_changes()
            progress.advance(max(0, progress.step.total - self._waiting() - progress.step.done))

    def _regroup_batch(self, budget: TimeBudget) -> None:
        with self._noting:
            position, seeds = self._position, list(islice(self._changed or self._backlog, BATCH))
        reached, links = self._reach(seeds, None)
        groups = self._group(reached, links, budget, self._companions)
        with self._noting:
            # A change that was noted meanwhile may have come after these contents were read.
            later = self._catalog.changes.since(position, "files", "links") if position != self._position else []
            if budget.complete and later is not None:
                self._changed -= reached.difference(later)
                self._backlog -= reached
            before = [group for each in reached for group in self._under.pop(each, ())]
            for group in groups:
                self._under.setdefault(group.keeper.content.id, []).append(group)
            if before or groups:
                self._snapshot = None

    def _reach(self, ids: Iterable[int], budget: TimeBudget | None) -> tuple[set[int], list[Pair]]:
        """All that proofs and confirmations connect these to. With an `budget`, candidates are proved on the way."""
        reached: set[int] = set()
        links: set[Pair] = set()
        frontier = set(ids)
        while frontier:
            reached |= frontier
            if budget:
                self._candidate_finder.prove_candidates(budget, frontier)
            links |= {(a, b) for a, b, _ in self._catalog.proofs.copies(frontier)}
            confirmed = self._catalog.label_set().confirmed_copies(frontier)
            frontier = {each for pair in (*links, *confirmed) for each in pair} - reached
        return reached, sorted(links)

    def _group(self, ids: set[int], links: list[Pair], budget: TimeBudget, companions: Companions) -> list[CopyGroup]:
        from scipy.cluster.hierarchy import DisjointSet  # slow to import, and a scan does not need it

        label_set, counts = self._catalog.label_set(), self._catalog.columns.files()
        confirmed = label_set.confirmed_copies(ids)
        several = [each for each in ids if each < len(counts) and counts[each] > 1]
        connected = DisjointSet([*several, *(each for pair in links + confirmed for each in pair)])
        for pair in links + confirmed:
            connected.merge(*pair)
        pairs_of: dict[int, tuple[list[Pair], list[Pair]]] = defaultdict(lambda: ([], []))
        for kind, pairs in enumerate((links, confirmed)):
            for pair in pairs:
                pairs_of[connected[pair[0]]][kind].append(pair)

        files = self._catalog.files.of_contents(connected)
        facts = FactReader(self._catalog, companions)
        apart = label_set.cannot_link(Level.PIXEL)
        relate = partial(self._verifier.relate, budget=budget, forms_groups=True)
        jobs = [
            (live, *pairs_of[connected[min(members)]])
            for members in connected.subsets()
            if sum(map(len, (live := {each: files[each] for each in members if each in files}).values())) > 1
        ]
        with single_threaded_blas():
            found = parallel_map(lambda job: Grouper(job[0], relate, facts, apart).groups(*job[1:]), jobs)
            return [group for groups in found for group in groups]


def group_leaders(groups: Iterable[CopyGroup]) -> dict[int, int]:
    """For each content in a copy group, the content of the group's keeper."""
    return {member.file.content.id: group.keeper.content.id for group in groups for member in group.members}
