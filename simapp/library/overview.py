"""Survey the copy groups: filter them, sort them, and find folders that repeat another."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from simapp.library.grouping import CopyGroup, Member
from simapp.records import File, Relation

Order = Literal["space", "size", "copies", "folder", "relation"]
ORDERS: dict[Order, Callable[[CopyGroup], float | Path]] = {
    "space": lambda group: -group.bytes_to_win,
    "size": lambda group: -group.keeper.details.size,
    "copies": lambda group: -len(group.members),
    "folder": lambda group: group.keeper.path,
    "relation": lambda group: min(list(Relation).index(member.relation) for member in group.members[1:]),
}


@dataclass(frozen=True)
class GroupFilter:
    relation: Relation | None = None
    folder: Path | None = None
    least_bytes: int = 0
    order: Order = "space"

    def apply(self, groups: list[CopyGroup]) -> list[CopyGroup]:
        return sorted(filter(self._admits, groups), key=ORDERS[self.order])

    def passes(self, member: Member) -> bool:
        """A filtered clean-up takes only the files that pass the filter themselves."""
        return self._passes(member.file) and self.relation in (None, member.proof_from_kept.relation)

    def _passes(self, file: File) -> bool:
        return file.details.size >= self.least_bytes and (self.folder is None or file.path.is_relative_to(self.folder))

    def _admits(self, group: CopyGroup) -> bool:
        related = self.relation is None or any(member.relation is self.relation for member in group.members[1:])
        return related and any(self._passes(member.file) for member in group.members)


@dataclass(frozen=True)
class RepeatedFolder:
    folder: Path
    original: Path
    files: int
    bytes: int


def repeated_folders(groups: list[CopyGroup], count_pictures: Callable[[Path], int]) -> list[RepeatedFolder]:
    """Folders whose every picture is also in one other folder, as it is or re-saved."""
    places: dict[int, dict[Path, None]] = defaultdict(dict)  # by version, the keeper's folder first
    members = defaultdict(list)
    for group in groups:
        for member in group.members:
            places[member.version][member.file.path.parent] = None
            members[member.file.path.parent].append(member)

    found: dict[Path, RepeatedFolder] = {}
    # Of two folders that repeat each other, name the one with more to remove.
    for folder, inside in sorted(members.items(), key=lambda item: (-sum(m.is_suggested for m in item[1]), item[0])):
        if len(inside) > 1 and len(inside) == count_pictures(folder):
            others = (other for other in places[inside[0].version] if other != folder and other not in found)
            if original := next((other for other in others if all(other in places[m.version] for m in inside)), None):
                found[folder] = RepeatedFolder(folder, original, len(inside), sum(m.file.details.size for m in inside))
    return sorted(found.values(), key=lambda each: -each.bytes)
