"""Arrange proved copies into versions and copy groups."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from simapp.dedup.stars import stars
from simapp.models import SAME_BYTES, UNRELATED, Blocker, Edit, File, Proof, Relation
from simapp.removal_rules.blockers import place_blockers, removal_blockers
from simapp.removal_rules.facts import FactReader, FileFacts, bytes_freed
from simapp.removal_rules.keeper import merit, why_better

# How many of a version's files that stay anyway are tried as the stand-in for another, besides an identical one.
MAX_STAND_INS = 4


@dataclass(frozen=True)
class Member:
    """A file of a copy group, with the advice on removing it."""

    file: File
    facts: FileFacts
    proof: Proof  # from the group's keeper to this file
    version: int  # the content that its version is kept as
    kept: File | None = None  # the file that it would go for; None for the group's keeper
    proof_from_kept: Proof = SAME_BYTES
    blockers: tuple[Blocker, ...] = ()

    @property
    def is_suggested(self) -> bool:
        return self.kept is not None and not self.blockers

    @property
    def confirmed(self) -> bool:
        """Whether it is here by a verdict, not by a proof."""
        return not self.proof.is_copy

    @property
    def relation(self) -> Relation:
        return self.proof.relation

    @property
    def how(self) -> tuple[Edit, ...]:
        return self.proof.how


@dataclass(frozen=True)
class CopyGroup:
    """The files of one picture and of its edits."""

    members: list[Member]  # the keeper first

    @property
    def keeper(self) -> File:
        return self.members[0].file

    @property
    def reason(self) -> str:
        """Why the keeper leads the group."""
        first, second = self.members[:2]
        return why_better(first.facts, second.facts, second.proof) or "its copies are no better"

    @cached_property
    def bytes_to_win(self) -> int:
        return bytes_freed(member.facts for member in self.members if member.is_suggested)


class Grouper:
    """Groups the contents of one connected set of proofs and confirmations."""

    def __init__(
        self,
        files: Mapping[int, list[File]],
        relate: Callable[[int, int], Proof | None],
        facts: FactReader,
        apart: Mapping[int, set[int]],
    ) -> None:
        self._relate = relate
        self._proofs: dict[tuple[int, int], Proof] = {}
        self._facts = facts
        self._apart = apart
        self._files = {
            content_id: sorted(found, key=lambda file: merit(facts.of(file)), reverse=True)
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
        keeper = self._files[versions[0][0]][0]
        members: list[Member] = []
        for version in versions:
            # Those that may have to stay come before those that could go for them.
            contents = [version[0], *sorted(version[1:], key=lambda other: merit(self._best(other)), reverse=True)]
            staying: list[File] = []
            for content_id in contents:
                proof = self._proof(keeper.content.id, content_id if version is versions[0] else version[0])
                identical: list[File] = []
                for file in self._files_of(content_id):
                    member = Member(file, self._facts.of(file), proof, version[0])
                    if file is not keeper:
                        member = self._advised(member, [*staying[:MAX_STAND_INS], *identical[:1]] or [keeper])
                    if not member.is_suggested:
                        staying.append(file)
                        identical.append(file)
                    members.append(member)
        return CopyGroup(members)

    def _files_of(self, content_id: int) -> Iterator[File]:
        """The best first. Of two identical files that are both to be kept, only the better is in the group."""
        present: set[Path] = set()
        for file in self._files[content_id]:
            if present.isdisjoint(self._facts.of(file).cannot_link):
                present.add(file.path)
                yield file

    def _advised(self, member: Member, staying: list[File]) -> Member:
        """The member with the first of these files that it can go for, or else with its blockers against the first."""
        options = []
        for kept in staying:
            proof = self._proof(kept.content.id, member.file.content.id)
            blockers = tuple(removal_blockers(member.facts, self._facts.of(kept), proof))
            options.append(replace(member, kept=kept, proof_from_kept=proof, blockers=blockers))
            if not blockers:
                return options[-1]
            if any(place_blockers(member.facts)):
                break
        return options[0]

    def _best(self, content_id: int) -> FileFacts:
        return self._facts.of(self._files[content_id][0])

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
