"""Arrange proved copies into versions and copy groups."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from simapp.library.judgements import Judgements
from simapp.library.keeper import Keepers, Standing, merit, why_better
from simapp.library.stars import stars
from simapp.records import SAME_BYTES, UNRELATED, Answer, Edit, File, Level, Proof, Relation


@dataclass(frozen=True)
class Member:
    standing: Standing
    proof: Proof  # from the group's keeper to this file
    version: int  # the content that its version is kept as
    kept: File | None = None  # the file that reproduces it, if it is suggested for removal
    note: str | None = None  # why a keeper is kept, or why a copy is not suggested
    confirmed: bool = False  # it is here by a verdict, not by a proof

    @property
    def file(self) -> File:
        return self.standing.file

    @property
    def relation(self) -> Relation:
        return self.proof.relation

    @property
    def how(self) -> tuple[Edit, ...]:
        return self.proof.how


@dataclass(frozen=True)
class CopyGroup:
    members: list[Member]  # the keeper first

    @property
    def keeper(self) -> File:
        return self.members[0].file

    @cached_property
    def bytes_to_win(self) -> int:
        return bytes_freed(member.standing for member in self.members if member.kept)


def bytes_freed(removed: Iterable[Standing]) -> int:
    """A file with hard links frees its space only when all of them go."""
    by_inode = defaultdict(list)
    for each in removed:
        by_inode[each.inode or each.file.path].append(each)
    return sum(links[0].file.details.size for links in by_inode.values() if len(links) >= links[0].links)


class Grouper:
    """Groups the contents of one connected set of proofs and confirmations."""

    def __init__(
        self,
        files: Mapping[int, list[File]],
        relate: Callable[[int, int], Proof | None],
        keepers: Keepers,
        apart: Mapping[int, set[int]],
    ) -> None:
        self._relate = relate
        self._proofs: dict[tuple[int, int], Proof] = {}
        self._keepers = keepers
        self._apart = apart
        self._files = {
            content_id: sorted(map(keepers.standing, found), key=merit, reverse=True)
            for content_id, found in files.items()
        }

    def groups(self, links: list[tuple[int, int]], confirmed: list[tuple[int, int]]) -> list[CopyGroup]:
        ranked = sorted(sorted(self._files), key=lambda each: merit(self._best(each)), reverse=True)
        derived = {b if proof.source == "a" else a for a, b in links if (proof := self._proof(a, b)).source}
        ranked.sort(key=derived.__contains__)
        found = stars(ranked, _neighbours(links), self._is_resave, self._beats, self._apart)
        versions = {members[0]: members for members in found}

        centre_of = {member: centre for centre, members in versions.items() for member in members}
        apart = {
            centre: {centre_of[other] for each in members for other in self._apart.get(each, ()) if other in centre_of}
            for centre, members in versions.items()
        }
        between = _neighbours((centre_of.get(a, a), centre_of.get(b, b)) for a, b in links)
        # A picture's original is what people save again and again.
        centres = sorted(versions, key=lambda centre: (centre in derived, -len(versions[centre])))
        families = stars(centres, between, self._is_copy, self._beats, apart)
        joins = [(centre_of[a], centre_of[b]) for a, b in confirmed if a in centre_of and b in centre_of]
        groups = [self._describe([versions[centre] for centre in family]) for family in _joined(families, joins, apart)]
        return [group for group in groups if len(group.members) > 1]

    def _describe(self, versions: list[list[int]]) -> CopyGroup:
        keeper = versions[0][0]
        members: list[Member] = []
        for version in versions:
            to_version = self._proof(keeper, version[0])
            for content_id in version:
                proof = self._proof(keeper, content_id) if version is versions[0] else to_version
                for standing, kept, note in self._advice(version[0], content_id):
                    members.append(Member(standing, proof, version[0], kept, note, confirmed=not proof.is_copy))
        if len(members) > 1:
            first, second = members[:2]
            reason = why_better(first.standing, second.standing, second.proof) or "its copies are no better"
            members[0] = Member(first.standing, SAME_BYTES, keeper, note=reason)
        return CopyGroup(members)

    def _advice(self, keeper: int, content_id: int) -> list[tuple[Standing, File | None, str | None]]:
        """For each file of a content: the file that it may go for, or else why it stays."""
        advice: list[tuple[Standing, File | None, str | None]] = []
        present: set[Path] = set()
        stays = None
        for it in self._files[content_id]:
            if self._keepers.kept_apart.get(it.file.path, set()) & present:
                continue
            present.add(it.file.path)
            if it is self._best(keeper):
                advice.append((it, None, it.pairing))
                continue
            kept = self._best(keeper)
            hold = self._keepers.hold(it, kept, self._proof(keeper, content_id))
            # What the keeper cannot stand in for, an identical file that stays may.
            if hold and stays and not self._keepers.hold(it, stays, SAME_BYTES):
                kept, hold = stays, None
            stays = stays or (it if hold else None)
            advice.append((it, None if hold else kept.file, hold))
        return advice

    def _best(self, content_id: int) -> Standing:
        return self._files[content_id][0]

    def _proof(self, a: int, b: int) -> Proof:
        if (a, b) not in self._proofs:
            self._proofs[a, b] = self._relate(a, b) or UNRELATED
        return self._proofs[a, b]

    def _is_resave(self, centre: int, other: int) -> bool:
        return self._proof(centre, other).relation is Relation.RESAVED

    def _is_copy(self, centre: int, other: int) -> bool:
        return self._proof(centre, other).is_copy

    def _beats(self, member: int, centre: int) -> bool:
        return why_better(self._best(member), self._best(centre), self._proof(member, centre)) is not None


def confirmed_pairs(judgements: Judgements) -> list[tuple[int, int]]:
    return judgements.agreed(Level.PIXEL, Answer.YES)


def _neighbours(links: Iterable[tuple[int, int]]) -> dict[int, set[int]]:
    neighbours = defaultdict(set)
    for a, b in links:
        neighbours[a].add(b)
        neighbours[b].add(a)
    return neighbours


def _joined(families: list[list[int]], joins: list[tuple[int, int]], apart: Mapping[int, set[int]]) -> list[list[int]]:
    """Merge the families that a person said are one picture."""
    position = {member: index for index, family in enumerate(families) for member in family}
    for a, b in joins:
        first, second = sorted((position[a], position[b]))
        if first != second and not any(position[x] == first for each in families[second] for x in apart[each]):
            position |= dict.fromkeys(families[second], first)
            families[first] += families[second]
            families[second] = []
    return [family for family in families if family]
