"""Sets of pictures of one subject, and bursts."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from simapp.catalog import Catalog
from simapp.encoders.head import LAYOUT, Head
from simapp.errors import Unreadable, WrongCall
from simapp.imaging.proof.alignment import outline_match
from simapp.imaging.quality import sharpness
from simapp.library.clusters import cluster
from simapp.library.duplicates import group_leaders
from simapp.library.grouping import CopyGroup
from simapp.library.indexes import Indexes
from simapp.library.judgements import Judgements
from simapp.library.pictures import Pictures
from simapp.library.prover import Prover
from simapp.library.tuning.thresholds import Thresholds
from simapp.records import Answer, File, Level

BURST_SCORE, BURST_SECONDS, BURST_OUTLINE = 0.9, 30, 0.35


@dataclass(frozen=True)
class Subject:
    name: str
    pictures: list[list[File]]  # each picture with its copies, the keeper first

    @property
    def files(self) -> list[File]:
        return [file for copies in self.pictures for file in copies]


class Subjects:
    def __init__(
        self, catalog: Catalog, indexes: Indexes, thresholds: Thresholds, pictures: Pictures, prover: Prover
    ) -> None:
        self._thresholds = thresholds
        self._catalog = catalog
        self._indexes = indexes
        self._pictures = pictures
        self._prover = prover

    def sets(self, level: Level, copy_groups: list[CopyGroup]) -> list[Subject]:
        if level is Level.PIXEL:
            raise WrongCall("Groups of the same picture are called dupes.")
        head = self._indexes.head(level)
        pairs, scale = self._indexes.near_pairs(head), self._thresholds.scale(level, head)
        least = scale.threshold + scale.tighter * (1 - scale.threshold)
        return self._clustered(head, pairs, least, level, copy_groups, follow_confirmations=True)

    def bursts(self, copy_groups: list[CopyGroup]) -> list[Subject]:
        """Shots that are nearly the same, and yet no copies."""
        pairs = [pair for pair in self._indexes.near_pairs(LAYOUT) if pair[2] >= BURST_SCORE]
        leader = group_leaders(copy_groups)
        pairs = [(a, b, s) for a, b, s in pairs if leader.get(a, a) != leader.get(b, b) and self._same_moment(a, b)]
        return self._clustered(LAYOUT, pairs, BURST_SCORE, Level.INSTANCE, copy_groups, follow_confirmations=False)

    def sharpest_first(self, burst: Subject) -> list[tuple[File, float]]:
        """Each shot with its sharpness, as a share of the best."""
        shots = [copies[0] for copies in self.by_sharpness(burst).pictures]
        return [(file, self._sharpness(file) / (self._sharpness(shots[0]) or 1)) for file in shots]

    def by_sharpness(self, burst: Subject) -> Subject:
        return Subject(burst.name, sorted(burst.pictures, key=lambda copies: -self._sharpness(copies[0])))

    def _sharpness(self, file: File) -> float:
        value = self._catalog.contents.sharpness(file.content.id)
        if value is None:
            with suppress(Unreadable):
                value = sharpness(self._pictures.read(file.content))
                self._catalog.contents.store_sharpness(file.content.id, value)
        return value or 0

    def _same_moment(self, a: int, b: int) -> bool:
        try:
            x, y = self._prover.specimen(a), self._prover.specimen(b)
        except Unreadable:
            return False
        if x.details.taken and y.details.taken:
            gap = datetime.fromisoformat(x.details.taken) - datetime.fromisoformat(y.details.taken)
            if abs(gap.total_seconds()) > BURST_SECONDS:
                return False
        # Two receipts or screenshots can look nearly the same and say different things.
        return not (x.graphic or y.graphic) and outline_match(x, y)[0] > BURST_OUTLINE

    def _clustered(
        self,
        head: Head,
        pairs: list[tuple[int, int, float]],
        least: float,
        level: Level,
        copy_groups: list[CopyGroup],
        follow_confirmations: bool,
    ) -> list[Subject]:
        """A copy group counts once, as its keeper."""
        leaders, indexed = group_leaders(copy_groups), self._indexes.of_vectors(head).ids

        def leading(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
            led = ((leaders.get(a, a), leaders.get(b, b)) for a, b in pairs)
            return [(a, b) for a, b in led if a != b and a in indexed and b in indexed]

        judgements = Judgements(self._catalog.verdicts.all())
        near = leading([(a, b) for a, b, score in pairs if score >= least])
        confirmed = leading(judgements.agreed(level, Answer.YES)) if follow_confirmations else []
        rejected = leading([(a, b) for a, others in judgements.kept_apart(level).items() for b in others])
        ids = sorted({each for pair in near + confirmed for each in pair})
        vectors = dict(zip(ids, self._indexes.vectors(head, ids), strict=True)) if ids else {}
        clusters = cluster(vectors, near, confirmed, rejected, least)

        files = self._catalog.files.of_contents(each for members in clusters for each in members)
        files |= {group.keeper.content.id: [member.file for member in group.members] for group in copy_groups}
        found = [
            sorted((files[each] for each in members if each in files), key=lambda it: it[0].path)
            for members in clusters
        ]
        subjects = [Subject(_name(pictures), pictures) for pictures in found if len(pictures) > 1]
        return sorted(subjects, key=lambda subject: (-len(subject.pictures), subject.pictures[0][0].path))


def _name(pictures: list[list[File]]) -> str:
    first = pictures[0][0].path
    return f"{first.parent.name} / {first.stem}"
