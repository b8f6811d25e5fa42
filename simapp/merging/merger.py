"""Decide whether a copy can go once its details are carried to its keeper, and what must be written for that.

Exiv2 writes the sidecar. simapp's own readers then have to find every fact of the copy in it or in the keeper, so
whatever XMP cannot hold, or Exiv2 drops, still blocks the removal.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from simapp.companions.companions import Companions, renamed_with, without_twin
from simapp.companions.motion import is_motion_clip
from simapp.companions.names import APPLE_DOUBLE_PREFIX, is_sidecar_name
from simapp.errors import Unreadable
from simapp.merging.fields import FIELDS, Field, Value
from simapp.merging.sources import Holdings, Source, read_holdings, read_sidecar
from simapp.merging.union import Addition, Fit, Union, values_in
from simapp.models import Blocker, MergeRequest
from simapp.models import BlockerKind as Kind
from simapp.removal_rules.blockers import COMPANION_LOSSES, locks
from simapp.removal_rules.facts import FileFacts

MERGEABLE = COMPANION_LOSSES | {Kind.METADATA, Kind.ALBUM}
# These fit a picture at any size. Other sidecars place edits or a map on its pixels.
FREE_SIDECAR_SUFFIXES = (".txt", ".caption", ".wav")


@dataclass(frozen=True)
class Merge:
    """What carrying one copy's details to its keeper takes. With `blockers`, it cannot be done."""

    blockers: tuple[Blocker, ...] = ()
    fields: tuple[str, ...] = ()  # the names of the details that the sidecar gains
    sidecar: Path | None = None  # only if it gains any
    handed_over: Mapping[Path, Path] = field(default_factory=dict)  # each companion, with its path beside the keeper


def may_merge(file: FileFacts, blockers: Iterable[Blocker]) -> bool:
    """Whether a merge could lift all of a file's blockers. Tags in extended attributes and folder notes stay put."""
    return all(
        blocker.kind in MERGEABLE and not (blocker.kind is Kind.METADATA and blocker.subject in file.attributes)
        for blocker in blockers
    )


class Merger:
    """Merges copies into one keeper, in memory. Each copy that can be merged counts for those that follow."""

    def __init__(self, kept: FileFacts, companions: Companions) -> None:
        self._kept = kept
        self._companions = companions
        self._holdings = read_holdings(kept)
        self._embedded = [source for source in self._holdings.sources if source.origin == "embedded"]
        self._copies: dict[Path, Holdings] = {}
        self._handed_over: dict[Path, Path] = {}  # by the path beside the keeper
        self.sidecar = self._choose_sidecar()
        self._union = Union(self._holdings, self._holdings.sidecars.get(self.sidecar))

    @property
    def packet(self) -> bytes:
        """The bytes of the keeper's sidecar, with all that has been merged."""
        return self._union.sidecar.packet

    def disputes(self, copies: Iterable[FileFacts]) -> dict[str, dict[str, list[Path]]]:
        """The fields on which these copies contradict the keeper or each other: each value, with who has it."""
        copies = list(copies)
        found = {}
        for single in FIELDS:
            held = [value for value in self._union.values(single) if not value.is_guess]
            claims = [(value, self._kept.path) for value in held[:1]]
            for copy in copies:
                values = values_in(single, self._read(copy).sources)
                claims += [(value, copy.path) for value in values if not self._union.holds(single, value, held)]
            options = _distinct(single, [(value, path) for value, path in claims if not value.is_guess])
            if len(options) > 1:
                found[single.name] = options
        return found

    def rivals_of(self, name: str, chosen: str, copies: Iterable[FileFacts]) -> tuple[list[str], list[str]]:
        """Part the values that these copies give for a field: those that agree with the chosen text, and the rest."""
        single = next(single for single in FIELDS if single.name == name)
        sources = [*self._union.sources, *(source for copy in copies for source in self._read(copy).sources)]
        values = values_in(single, sources)
        winner = next(value for value in values if value.text == chosen)
        agreeing = [value.text for value in values if single.agree(winner, value)]
        return agreeing, [value.text for value in values if value.text not in agreeing]

    def merge(self, copy: FileFacts, request: MergeRequest) -> Merge:
        """Carry a copy's details over, or say what blocks that. Only the sidecar in memory changes."""
        try:
            return self._merge(copy, request)
        except Unreadable as error:
            return Merge((Blocker(Kind.UNMERGEABLE, str(error)),))

    def _merge(self, copy: FileFacts, request: MergeRequest) -> Merge:
        own = self._read(copy)
        has_same_orientation = own.orientation == self._holdings.orientation
        fit = Fit(has_same_orientation, has_same_orientation and _frame(copy) == _frame(self._kept))
        settlements = {settlement.field: settlement for settlement in request.settlements}
        addition = self._union.addition(own.sources, request.keywords, fit, settlements)
        if addition.conflicts:
            return Merge(tuple(Blocker(Kind.CONFLICT, name) for name in addition.conflicts))

        sidecar = Source(addition.properties, "sidecar") if addition.fields else self._union.sidecar
        handed_over, blockers = self._hand_over(copy, own, fit)
        blockers += self._lost_facts(own, addition, sidecar)
        if not blockers and (addition.fields or handed_over):
            blockers += self._obstacles(bool(addition.fields))
        if blockers:
            return Merge(tuple(dict.fromkeys(blockers)))
        self._union.sidecar = sidecar
        self._handed_over |= {target: companion for companion, target in handed_over.items()}
        return Merge((), tuple(addition.fields), self.sidecar if addition.fields else None, handed_over)

    def _read(self, copy: FileFacts) -> Holdings:
        if copy.path not in self._copies:
            is_identical = copy.content_id is not None and copy.content_id == self._kept.content_id
            self._copies[copy.path] = read_holdings(copy, self._embedded if is_identical else None)
        return self._copies[copy.path]

    def _lost_facts(self, own: Holdings, addition: Addition, sidecar: Source) -> list[Blocker]:
        lost = own.digests - self._union.digests_with(sidecar) - addition.excused
        blockers = [Blocker(Kind.METADATA, name) for name in sorted({name for name, _ in lost})]
        if own.sidecar_orientation != own.orientation and own.sidecar_orientation != self._holdings.sidecar_orientation:
            blockers.append(Blocker(Kind.METADATA, "a rotation in its sidecar"))
        for path, record in own.records.items():
            unheld = [key for key, value in record.rest.items() if not self._holdings.states(key, value)]
            blockers += [Blocker(Kind.METADATA, f"“{key}” in {path.name}") for key in unheld]
        return blockers

    def _hand_over(self, copy: FileFacts, own: Holdings, fit: Fit) -> tuple[dict[Path, Path], list[Blocker]]:
        """Find a place beside the keeper for each companion that it lacks, and that XMP does not absorb."""
        kept = self._kept
        others = [path for path in copy.companions if path not in own.sidecars and path not in own.records]
        beside = [*kept.companions, *kept.videos, *self._handed_over.values()]
        suffixes = {path.suffix.lower() for path in beside}
        handed_over = {}
        blockers = []
        for companion in without_twin(others, beside):
            if companion.suffix.lower() in suffixes:
                blockers.append(Blocker(Kind.OTHER_COMPANION, companion.name))
            elif target := self._place_for(companion, copy, fit):
                handed_over[companion] = target
            else:
                blockers.append(Blocker(Kind.COMPANION, companion.name))
        return handed_over, blockers

    def _place_for(self, companion: Path, copy: FileFacts, fit: Fit) -> Path | None:
        """The path at which a companion would belong to the keeper, or None if it does not fit that file."""
        kept = self._kept.path
        is_plain = companion.parent == copy.path.parent and not companion.name.startswith(APPLE_DOUBLE_PREFIX)
        if not is_plain or companion.is_symlink() or companion.suffix.lower() == ".xmp":
            return None
        if is_sidecar_name(companion.name):
            # Beside a RAW pair, a sidecar that is named after the stem would be taken for the RAW file's too.
            fits = companion.suffix.lower() in FREE_SIDECAR_SUFFIXES or (fit.has_same_frame and not self._kept.raw_twin)
        else:
            fits = is_motion_clip(companion, kept)
        target = renamed_with(companion, copy.path, kept)
        return target if fits and not os.path.lexists(target) else None

    def _obstacles(self, writes_sidecar: bool) -> list[Blocker]:
        """Why nothing may be written beside the keeper, or into its sidecar."""
        reasons = {
            Kind.PROTECTED: "it is in a protected folder",
            Kind.OTHER_PROGRAM: "it is in another program's library",
        }
        found = [reasons[blocker.kind] for blocker in locks(self._kept)]
        if not os.access(self._kept.path.parent, os.W_OK):
            found.append("its folder is read-only")
        if writes_sidecar and os.path.lexists(self.sidecar) and not _can_extend(self.sidecar):
            found.append(f"{self.sidecar.name} cannot be added to without harm")
        return [Blocker(Kind.UNWRITABLE, reason) for reason in found[:1]]

    def _choose_sidecar(self) -> Path:
        """`IMG.jpg.xmp`, unless the keeper has only an `IMG.xmp`, and has that to itself."""
        kept = self._kept.path
        by_stem = {path.stem.lower(): path for path in self._kept.companions if path.suffix.lower() == ".xmp"}
        if kept.name.lower() in by_stem:
            return by_stem[kept.name.lower()]
        short = by_stem.get(kept.stem.lower())
        if short and short in self._companions.travelling_with(kept):
            return short
        return kept.with_name(f"{kept.name}.xmp")


def _frame(file: FileFacts) -> tuple[int, int, str]:
    return file.details.width, file.details.height, file.details.format


def _distinct(single: Field, claims: list[tuple[Value, Path]]) -> dict[str, list[Path]]:
    """The values that differ, each with the files that give it or one that agrees."""
    options: list[tuple[Value, list[Path]]] = []
    for value, path in claims:
        paths = next((paths for other, paths in options if single.agree(other, value)), None)
        if paths is None:
            options.append((value, [path]))
        elif path not in paths:
            paths.append(path)
    return {value.text: paths for value, paths in options}


def _can_extend(sidecar: Path) -> bool:
    """Whether a sidecar is a plain file that may be written, and that Exiv2 writes back with all its facts."""
    if sidecar.is_symlink() or not os.access(sidecar, os.W_OK):
        return False
    try:
        source, digests = read_sidecar(sidecar)
        return digests <= source.digests
    except Unreadable:
        return False
