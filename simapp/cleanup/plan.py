"""A plan of a clean-up: the files that go, all that goes with them, and the copies that stay."""

import builtins
from dataclasses import dataclass, field
from pathlib import Path

from simapp.fs.spreadsheet import to_csv
from simapp.models import Blocker, BlockerKind, File, Proof, Relation, Skipped
from simapp.removal_rules.blockers import COMPANION_LOSSES, NOT_A_COPY
from simapp.removal_rules.facts import FileFacts, bytes_freed
from simapp.removal_rules.wording import reasons

# What a person who marks an edit, a frame of a burst or a poor shot knows already.
EXPECTED = COMPANION_LOSSES | {BlockerKind.EDIT, BlockerKind.OTHER_PICTURE, BlockerKind.NO_COPY, BlockerKind.RAW_PAIR}


@dataclass(frozen=True)
class Removal:
    """One picture that goes to the trash, as it is shown to the user."""

    file: File
    facts: FileFacts
    kept: File | None  # None if a person throws the picture out with nothing in its place
    proof: Proof  # from the kept file to this one
    companions: tuple[Path, ...] = ()  # the files that go with it, and no others
    companion_bytes: int = 0
    accepted: tuple[Blocker, ...] = ()  # what a person overrules by marking it; a suggestion has none

    @property
    def relation(self) -> Relation:
        """How the file relates to the kept one."""
        return self.proof.relation

    @property
    def has_no_copy(self) -> bool:
        """Whether nothing that stays in its place is the same picture."""
        return not self.relation.is_same_picture

    @property
    def warnings(self) -> list[str]:
        """What a person who marked the file may not know, and is told before it moves."""
        return reasons(blocker for blocker in self.accepted if not (self.has_no_copy and blocker.kind in EXPECTED))


@dataclass(frozen=True)
class HeldCopy:
    """A member of a copy group that is not suggested for removal."""

    file: File
    kept: File
    blockers: tuple[Blocker, ...]

    @property
    def is_edit(self) -> bool:
        """Whether it is another version of the picture, rather than a copy of the kept file."""
        return any(blocker.kind in NOT_A_COPY for blocker in self.blockers)

    @property
    def reasons(self) -> list[str]:
        """Why it is not suggested, in words."""
        return reasons(self.blockers)


@dataclass(frozen=True)
class Plan:
    """What a clean-up would move or, once it is carried out, what it moved."""

    remove: list[Removal]
    stay: list[HeldCopy] = field(default_factory=list)
    refused: list[Skipped] = field(default_factory=list)
    id: int | None = None  # of the clean-up, once it is carried out

    @property
    def companions(self) -> int:
        """How many companion files go with the pictures."""
        return sum(len(removal.companions) for removal in self.remove)

    @property
    def bytes(self) -> int:
        """The space that the pictures and their companions would free."""
        pictures = bytes_freed(removal.facts for removal in self.remove)
        return pictures + sum(removal.companion_bytes for removal in self.remove)

    def as_csv(self) -> builtins.bytes:
        """The removals as a CSV file, a row for each picture."""
        rows = [
            [
                removal.file.path,
                removal.kept.path if removal.kept else "",
                removal.relation,
                removal.file.details.size + removal.companion_bytes,
                " | ".join(map(str, removal.companions)),
            ]
            for removal in self.remove
        ]
        return to_csv(["path", "kept", "relation", "bytes", "with"], rows)
