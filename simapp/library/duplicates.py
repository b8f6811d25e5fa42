"""The library's copy groups."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from simapp.catalog import Catalog
from simapp.library.grouping import CopyGroup, Grouper, confirmed_pairs
from simapp.library.judgements import Judgements, Pair
from simapp.library.keeper import Keepers
from simapp.library.nominate import Nominator
from simapp.library.parallel import in_parallel, one_thread_each
from simapp.library.progress import Progress
from simapp.library.prover import Effort, Prover
from simapp.records import File, Level


class Duplicates:
    def __init__(self, catalog: Catalog, nominator: Nominator, prover: Prover) -> None:
        self._catalog = catalog
        self._nominator = nominator
        self._prover = prover
        self._latest: tuple[tuple[int, ...], list[CopyGroup]] = (), []

    def all(self, progress: Progress | None = None) -> list[CopyGroup]:
        """Prove whatever is still unproved, however long it takes."""
        effort = Effort.within(None, progress)
        with one_thread_each():
            self._nominator.prove_candidates(effort)
            return self._whole_library(effort)

    def so_far(self, patience: float = 2) -> list[CopyGroup]:
        """For a page that must answer: no new candidates, and only the proofs that fit in `patience` seconds."""
        generation, groups = self._latest
        return groups if generation == self._generation() else self._whole_library(Effort.within(patience))

    def around(self, ids: Iterable[int], effort: Effort) -> list[CopyGroup]:
        """Only the groups that these contents could be in."""
        reached: set[int] = set()
        links: set[Pair] = set()
        frontier = set(ids)
        with one_thread_each():
            while frontier:
                reached |= frontier
                self._nominator.prove_candidates(effort, frontier)
                links |= {(a, b) for a, b, _ in self._catalog.proofs.copies(frontier)}
                confirmed = confirmed_pairs(Judgements(self._catalog.verdicts.touching(frontier)))
                frontier = {each for pair in (*links, *confirmed) for each in pair} - reached
            return self._group(reached, sorted(links), Judgements(self._catalog.verdicts.touching(reached)), effort)

    def unchecked(self) -> int:
        """How many contents `so_far` may still lack copies of."""
        return len(set().union(*self._nominator.waiting().values()))

    def choose_keeper(self, file: File) -> None:
        self._catalog.choices.choose_keeper(file)

    def _whole_library(self, effort: Effort) -> list[CopyGroup]:
        generation = self._generation()
        links = [(a, b) for a, b, _ in self._catalog.proofs.copies()]
        judgements = Judgements(self._catalog.verdicts.all())
        groups = self._group(self._catalog.files.contents_with_several(), links, judgements, effort)
        groups.sort(key=lambda group: (-group.bytes_to_win, group.keeper.path))
        if effort.complete:
            self._latest = generation, groups
        return groups

    def _group(self, ids: Iterable[int], links: list[Pair], judgements: Judgements, effort: Effort) -> list[CopyGroup]:
        from scipy.cluster.hierarchy import DisjointSet  # slow to import, and a scan does not need it

        confirmed = confirmed_pairs(judgements)
        connected = DisjointSet([*ids, *(each for pair in links + confirmed for each in pair)])
        for pair in links + confirmed:
            connected.merge(*pair)
        pairs_of: dict[int, tuple[list[Pair], list[Pair]]] = defaultdict(lambda: ([], []))
        for kind, pairs in enumerate((links, confirmed)):
            for pair in pairs:
                pairs_of[connected[pair[0]]][kind].append(pair)

        files = self._catalog.files.of_contents(connected)
        keepers = Keepers(self._catalog, judgements.paths_kept_apart())
        apart = judgements.kept_apart(Level.PIXEL)
        relate = partial(self._prover.relate, effort=effort)
        jobs = [
            (live, *pairs_of[connected[min(members)]])
            for members in connected.subsets()
            if sum(map(len, (live := {each: files[each] for each in members if each in files}).values())) > 1
        ]
        effort.progress.begin("Forming groups", len(jobs))
        groups = []
        for found in in_parallel(lambda job: Grouper(job[0], relate, keepers, apart).groups(*job[1:]), jobs):
            groups += found
            effort.progress.advance()
        return groups

    def _generation(self) -> tuple[int, ...]:
        return self._catalog.database.generation("files", "proofs", "choices")


def group_leaders(groups: Iterable[CopyGroup]) -> dict[int, int]:
    """For each content in a copy group, the content of the group's keeper."""
    return {member.file.content.id: group.keeper.content.id for group in groups for member in group.members}
