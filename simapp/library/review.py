"""Pairs for a person to judge, and the verdicts on them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from simapp.catalog import Catalog
from simapp.errors import WrongCall
from simapp.library import scores
from simapp.library.duplicates import Duplicates, group_leaders
from simapp.library.indexes import Indexes
from simapp.library.judgements import Judgements, pair_of
from simapp.library.queries import Queries, Query
from simapp.records import Answer, File, Level, Proof, Relation, Verdict

OWNER = "me"


@dataclass(frozen=True)
class Question:
    a: File
    b: File
    score: float
    proof: Proof | None = None

    @property
    def key(self) -> tuple[int, int]:
        return pair_of(self.a.id, self.b.id)


class Review:
    def __init__(self, catalog: Catalog, queries: Queries, indexes: Indexes, duplicates: Duplicates) -> None:
        self._catalog = catalog
        self._queries = queries
        self._indexes = indexes
        self._duplicates = duplicates

    def questions(self, level: Level, count: int, seen: Collection[tuple[int, int]] = ()) -> list[Question]:
        judgements = Judgements(self._catalog.verdicts.all())
        found = self._copies(judgements) if level is Level.PIXEL else self._neighbours(level, judgements)
        return list(islice((question for question in found if question.key not in seen), count))

    def judge(self, a: Query | File, b: Query | File, level: Level, answer: Answer, labeler: str = OWNER) -> int:
        """Store a verdict, and give the id with which it can be taken back."""
        x, y = (each.content.id if isinstance(each, File) else self._queries.keep(each) for each in (a, b))
        paths = None
        if x == y:
            if not (isinstance(a, File) and isinstance(b, File)) or a.path == b.path:
                raise WrongCall("That is the very same file.")
            paths = a.path, b.path
        return self._catalog.verdicts.add(Verdict(x, y, level, answer, labeler, paths=paths))

    def take_back(self, verdict_id: int) -> None:
        self._catalog.verdicts.remove(verdict_id)

    def _copies(self, judgements: Judgements) -> Iterator[Question]:
        """Each copy beside its keeper. Edits come first, since they leave the most to judge."""
        groups = self._duplicates.so_far()
        for relation in (Relation.EDITED, Relation.RESAVED, Relation.IDENTICAL):
            for group in groups:
                asked = set()
                for member in group.members[1:]:
                    a, b = group.keeper, member.file
                    if relation is Relation.IDENTICAL:
                        is_open = frozenset((a.path, b.path)) not in judgements.on_paths
                    else:
                        is_open = b.content.id not in asked and not judgements.answer(
                            a.content.id, b.content.id, Level.PIXEL
                        )
                    if member.relation is relation and is_open:
                        asked.add(b.content.id)
                        yield Question(a, b, scores.pixel_score(member.proof, 0), member.proof)

    def _neighbours(self, level: Level, judgements: Judgements) -> Iterator[Question]:
        leaders = group_leaders(self._duplicates.so_far())
        judged = {pair_of(leaders.get(a, a), leaders.get(b, b)) for a, b in judgements.answers(level)}
        for a, b, score in self._indexes.near_pairs(self._indexes.head(level)):
            if score < scores.SCALES[level].threshold:
                break
            if (pair := pair_of(leaders.get(a, a), leaders.get(b, b))) not in judged and pair[0] != pair[1]:
                judged.add(pair)
                if len(files := self._catalog.files.of_contents(pair)) == 2:
                    yield Question(files[pair[0]][0], files[pair[1]][0], score)
