"""Which file to keep, and which of its copies may go without asking."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from simapp.catalog import Catalog
from simapp.imaging.formats import RAW
from simapp.library.companions import Companions, has_raw_name
from simapp.library.spelling import folded_path
from simapp.library.walk import in_bundle
from simapp.records import UNRELATED, File, FolderRule, Proof, Relation

COPY_NAME = re.compile(r"\bcopy\b|_copy|\bkopie\b|\bcopie\b|\(\d+\)$", re.IGNORECASE)


@dataclass(frozen=True)
class Standing:
    """All that speaks for a file."""

    file: File
    chosen: int
    protected: bool
    preferred: bool
    companions: int
    raw_twin: Path | None
    inode: tuple[int, int] | None
    links: int

    @property
    def is_raw(self) -> bool:
        """The name counts too: a RAW file of an unknown kind can pass for the TIFF thumbnail that it starts with."""
        return self.file.details.format == RAW or has_raw_name(self.file.path)

    @property
    def pairing(self) -> str | None:
        return f"it pairs with {self.raw_twin.name}" if self.raw_twin else None


# The first rule that tells two files apart decides. The proof tells how the other file relates to this one.
Rule = tuple[str, Callable[[Standing, Proof], float]]
RULES: list[Rule] = [
    ("you chose it", lambda it, proof: it.chosen),
    ("it is not inside another program's library", lambda it, proof: not in_bundle(it.file.path)),
    ("it has the best quality", lambda it, proof: proof.a_covers_b),
    ("it is in a protected folder", lambda it, proof: it.protected),
    ("it is in a preferred folder", lambda it, proof: it.preferred),
    ("it is one of a RAW pair", lambda it, proof: it.raw_twin is not None),
    ("it has companion files", lambda it, proof: it.companions),
    ("it has the camera's data", lambda it, proof: bool(it.file.details.camera) + bool(it.file.details.taken)),
    ("it has the most metadata", lambda it, proof: len(it.file.details.extras)),
    ("it is the original", lambda it, proof: proof.source == "a"),
    ("it has the most pixels", lambda it, proof: it.file.details.pixels),
    ("other folders link to it", lambda it, proof: it.links),
    ("its name is not that of a copy", lambda it, proof: not COPY_NAME.search(it.file.path.stem)),
    ("it is the oldest", lambda it, proof: -it.file.modified_ns),
    ("it has the shortest path", lambda it, proof: -len(str(it.file.path))),
]


def merit(it: Standing, proof: Proof = UNRELATED) -> tuple[float, ...]:
    return tuple(score(it, proof) for _, score in RULES)


def why_better(it: Standing, other: Standing, proof: Proof) -> str | None:
    """The reason to keep `it` before `other`, or None if there is none."""
    if proof.relation is Relation.EDITED and proof.source and it.chosen == other.chosen:
        return "it is the original" if proof.source == "a" else None
    for (reason, _), own, others in zip(RULES, merit(it, proof), merit(other, proof.reversed()), strict=True):
        if own != others:
            is_quality = reason == "it has the best quality"
            return None if own < others else _quality_reason(it, other) if is_quality else reason
    return None


def _quality_reason(it: Standing, other: Standing) -> str:
    own, others = it.file.details, other.file.details
    if own.frames > others.frames:
        return "it has all the frames"
    return "it has the most pixels" if own.pixels > others.pixels else "it has the best quality"


class Keepers:
    """Looks at the disk and at the user's choices as they are now, so make a new one for each job."""

    def __init__(
        self, catalog: Catalog, kept_apart: dict[Path, set[Path]], companions: Companions | None = None
    ) -> None:
        # A folder stays protected through a rename that changes only its case.
        self._rules = [(folded_path(folder), rule) for folder, rule in catalog.choices.folder_rules().items()]
        self._chosen = catalog.choices.keepers()
        self.kept_apart = kept_apart
        self.companions = companions or Companions()

    def standing(self, file: File) -> Standing:
        rules = {rule for folder, rule in self._rules if folded_path(file.path).is_relative_to(folder)}
        order, chosen_path = self._chosen.get(file.content.id, (0, None))
        try:
            status = file.path.stat()
            inode, links = (status.st_dev, status.st_ino) if status.st_ino else None, status.st_nlink
        except OSError:
            inode, links = None, 1
        return Standing(
            file,
            chosen=order and 2 * order + (chosen_path == file.path),  # the choice follows a file that is renamed
            protected=FolderRule.PROTECT in rules,
            preferred=FolderRule.PREFER in rules,
            companions=len(self.companions.of(file.path)),
            raw_twin=self.companions.raw_twin(file.path),
            inode=inode,
            links=links,
        )

    def never_moved(self, it: Standing) -> str | None:
        if in_bundle(it.file.path):
            return "it is inside another program's library"
        return "it is in a protected folder" if it.protected else None

    def hold(self, it: Standing, kept: Standing, proof: Proof) -> str | None:
        """Why only a person may remove `it` in favour of `kept`. The proof goes from `kept` to `it`."""
        if reason := self.never_moved(it):
            return reason
        if it.file.path in self.kept_apart:
            return "you chose to keep both"
        if it.pairing:
            return it.pairing
        if it.inode and it.inode == kept.inode:
            return "it is a hard link to the kept file, and takes no space"
        if it.is_raw and not (kept.is_raw and proof.relation is Relation.IDENTICAL):
            return "a RAW file goes only for an identical one"
        if kept.is_raw and not it.is_raw:
            return "a RAW file does not stand in for a finished picture"
        if not proof.a_covers_b:
            return "the kept file does not show all that it does"
        own, keepers = it.file.details, kept.file.details
        lacking = [name for name, value in own.extras.items() if keepers.extras.get(name) != value]
        lacking += ["a capture time"] * bool(own.taken and not (keepers.taken or "").startswith(own.taken))
        lacking += ["camera data"] * bool(own.camera and own.camera != keepers.camera)
        kinds = {path.suffix.lower() for path in self.companions.of(kept.file.path)}
        for path in self.companions.lacking(it.file.path, kept.file.path):
            lacking.append(f"a different {path.name}" if path.suffix.lower() in kinds else path.name)
        return f"it has {' and '.join(lacking)}, which the kept file lacks" if lacking else None
