"""Decide what goes to the trash, and for which kept file."""

import builtins
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from simapp.catalog import Catalog
from simapp.library.duplicates import Duplicates
from simapp.library.grouping import CopyGroup, Member, bytes_freed
from simapp.library.keeper import Keepers, Standing
from simapp.library.progress import Progress
from simapp.library.prover import Effort, Prover
from simapp.library.spreadsheet import to_csv
from simapp.library.subjects import Subject
from simapp.library.trash import KEEPER_GONE, Trash
from simapp.records import File, Relation, Skipped


@dataclass(frozen=True)
class Removal:
    standing: Standing
    kept: File
    is_unwanted: bool = False  # nothing is kept in its place, and `kept` is the file itself

    @property
    def file(self) -> File:
        return self.standing.file

    @property
    def relation(self) -> Relation:
        return Relation.IDENTICAL if self.file.content.id == self.kept.content.id else Relation.RESAVED


@dataclass(frozen=True)
class Plan:
    remove: list[Removal]
    refused: list[Skipped] = field(default_factory=list)
    id: int | None = None  # of the clean-up, once it is carried out

    @property
    def bytes(self) -> int:
        return bytes_freed(removal.standing for removal in self.remove)

    def as_csv(self) -> builtins.bytes:
        rows = [[each.file.path, each.kept.path, each.relation, each.file.details.size] for each in self.remove]
        return to_csv(["path", "kept", "relation", "bytes"], rows)


def suggestions(groups: Iterable[CopyGroup]) -> Plan:
    """Every identical and re-saved file that a kept file reproduces directly, with nothing lost."""
    plan = Plan([])
    for member in (member for group in groups for member in group.members):
        if member.kept and os.path.lexists(member.kept.path):
            plan.remove.append(Removal(member.standing, member.kept))
        elif member.kept:
            plan.refused.append(Skipped(member.file.path, KEEPER_GONE.format(member.kept.path.name)))
    return plan


class Cleaner:
    def __init__(self, catalog: Catalog, duplicates: Duplicates, prover: Prover, trash: Trash) -> None:
        self._catalog = catalog
        self._duplicates = duplicates
        self._prover = prover
        self._trash = trash

    def as_previewed(self, pairs: list[tuple[int, int]]) -> Plan:
        """Of the (file, kept file) ids that a preview showed, those that are still suggested."""
        files = self._catalog.files.by_ids(each for each, _ in pairs)
        now = suggestions(self._groups_of(files.values()))
        current = {(each.file.id, each.kept.id): each for each in now.remove}
        reasons = {each.path: each.reason for each in now.refused}
        stale = [files[each].path for each, kept in pairs if (each, kept) not in current and each in files]
        refused = [Skipped(path, reasons.get(path, "its group has changed since the preview")) for path in stale]
        return Plan([current[pair] for pair in dict.fromkeys(pairs) if pair in current], refused)

    def chosen(self, file_ids: Iterable[int], burst: Subject | None = None) -> Plan:
        """A person's own choice. Whatever it covers, one file of each copy group or burst stays."""
        going = self._catalog.files.by_ids(file_ids)
        if burst:  # a shot goes with its copies
            going = {file.id: file for copies in burst.pictures if copies[0].id in going for file in copies}
        keepers = Keepers(self._catalog, {})
        plan = Plan([])

        def stays(file: File, reason: str) -> None:
            if going.pop(file.id, None):
                plan.refused.append(Skipped(file.path, reason))

        for file in list(going.values()):
            if reason := keepers.never_moved(keepers.standing(file)):
                stays(file, reason)
        kept_for: dict[int, File] = {}
        if burst:
            if all(file.id in going for file in burst.files):
                stays(burst.files[0], "one shot of a burst always stays")
            best = next(file for file in burst.files if file.id not in going)
            kept_for = {file.id: best for copies in burst.pictures if best not in copies for file in copies}
        for group in self._groups_of(file for file in going.values() if file.id not in kept_for):
            if all(member.file.id in going for member in group.members):
                stays(group.keeper, "one copy of a picture always stays")
            staying = [member for member in group.members if member.file.id not in going]
            for member in group.members:
                if member.file.id in going and member.file.id not in kept_for:
                    if kept := self._stand_in(member, staying):
                        kept_for[member.file.id] = kept
                    else:
                        stays(member.file, "only smaller copies of it would stay")
                        staying.insert(0, member)

        for file in list(going.values()):
            if file.id in kept_for:
                plan.remove.append(Removal(keepers.standing(file), kept_for[file.id]))
            else:
                stays(file, "it has no copy in the library")
        return plan

    def protection(self) -> Callable[[File], bool]:
        """Tells the files that are never moved."""
        keepers = Keepers(self._catalog, {})
        return lambda file: bool(keepers.never_moved(keepers.standing(file)))

    def unwanted(self, file_ids: Iterable[int]) -> Plan:
        """Pictures that a person has marked one by one, knowing that no copy stays."""
        keepers, files = Keepers(self._catalog, {}), self._catalog.files.by_ids(file_ids).values()
        return Plan([Removal(keepers.standing(file), file, is_unwanted=True) for file in files])

    def carry_out(self, plan: Plan, progress: Progress | None = None) -> Plan:
        """Give what was really moved."""
        keepers = Keepers(self._catalog, {})
        refused = {
            each.file.id: why for each in plan.remove if (why := keepers.never_moved(keepers.standing(each.file)))
        }
        allowed = [
            (each.file, None if each.is_unwanted else each.kept) for each in plan.remove if each.file.id not in refused
        ]
        outcome = self._trash.put(allowed, progress or Progress())
        moved = set(outcome.done)
        protected = [Skipped(each.file.path, refused[each.file.id]) for each in plan.remove if each.file.id in refused]
        return Plan(
            [each for each in plan.remove if each.file.path in moved],
            plan.refused + protected + outcome.refused,
            outcome.cleanup_id,
        )

    def _groups_of(self, files: Iterable[File]) -> list[CopyGroup]:
        return self._duplicates.around({file.content.id for file in files}, Effort.within(None))

    def _stand_in(self, member: Member, staying: list[Member]) -> File | None:
        """The file that stays for this one. A thumbnail never replaces its original."""
        same_version = [other for other in staying if other.version == member.version]
        for other in same_version:
            if other.file.details.pixels >= member.file.details.pixels:
                return other.file
            proof = self._prover.relate(other.file.content.id, member.file.content.id, Effort.within(None))
            if proof and proof.a_covers_b:
                return other.file
        return None if same_version else staying[0].file
