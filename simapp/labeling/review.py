"""Give verdicts, look back over them, and change them."""

from dataclasses import dataclass, replace

from simapp.catalog import Catalog
from simapp.catalog.label_set import LabelSet
from simapp.errors import NotFound, UsageError
from simapp.indexing.indexes import Indexes
from simapp.indexing.pictures import Pictures
from simapp.indexing.thresholds import Thresholds
from simapp.labeling.pair_scores import PairScores
from simapp.labeling.team import OWNER, labeler_name
from simapp.models import Answer, Content, File, Level, Origin, Pair, Verdict, now
from simapp.queries.loader import QueryLoader
from simapp.queries.query import Query


@dataclass(frozen=True)
class Judged:
    """A pair, with the verdicts to show beside it."""

    a: File | Content
    b: File | Content
    verdicts: list[Verdict]
    score: float | None = None


class Review:
    def __init__(
        self,
        catalog: Catalog,
        queries: QueryLoader,
        pictures: Pictures,
        indexes: Indexes,
        thresholds: Thresholds,
        pair_scores: PairScores,
    ) -> None:
        self._catalog = catalog
        self._queries = queries
        self._pictures = pictures
        self._indexes = indexes
        self._thresholds = thresholds
        self._pair_scores = pair_scores

    def judge(
        self,
        a: Query | File,
        b: Query | File,
        level: Level,
        answer: Answer,
        labeler: str = OWNER,
        origin: Origin = Origin.CHOSEN,
    ) -> int:
        """Store a verdict, and give the id with which it can be changed or taken back."""
        labeler, paths = labeler_name(labeler), None
        x, y = (each.content.id if isinstance(each, File) else self._queries.keep(each) for each in (a, b))
        if x == y:
            if not (isinstance(a, File) and isinstance(b, File)) or a.path == b.path:
                raise UsageError("That is the very same file.")
            paths = a.path, b.path
        return self._catalog.verdicts.add(Verdict(x, y, level, answer, labeler, paths=paths, origin=origin))

    def change(self, verdict_id: int, answer: Answer) -> int:
        """The new verdict is the same labeler's, and outranks the old one."""
        return self._catalog.verdicts.add(replace(self.find(verdict_id), answer=answer, time=now()))

    def take_back(self, verdict_id: int) -> None:
        self._catalog.verdicts.remove(self.find(verdict_id).id)

    def history(self, level: Level, labeler: str | None = None, offset: int = 0, limit: int = 50) -> list[Judged]:
        """The newest first."""
        latest = LabelSet(self._catalog.verdicts.all()).latest
        wanted = [each for each in reversed(latest) if each.level is level and labeler in (None, each.labeler)]
        return [self._judged([verdict]) for verdict in wanted[offset : offset + limit]]

    def disputes(self, level: Level, limit: int = 200) -> list[Judged]:
        label_set = LabelSet(self._catalog.verdicts.all())
        verdicts = _by_pair(label_set)
        return [self._judged(verdicts[pair]) for pair in label_set.disputed(level)[:limit]]

    def audit(self, level: Level, limit: int = 50) -> dict[Answer, list[Judged]]:
        """Confirmed pairs that score below the threshold and rejected ones that score above it, the oddest first."""
        label_set, head = LabelSet(self._catalog.verdicts.all()), self._indexes.head(level)
        verdicts, threshold = _by_pair(label_set), self._thresholds.scale(level, head).threshold
        found = {}
        for answer, sign in ((Answer.YES, 1), (Answer.NO, -1)):
            scored = self._pair_scores.as_searched(label_set.agreed(level, answer), level, head)
            odd = [
                (score, pair) for pair, (_, score) in scored.items() if (score < threshold) == (answer is Answer.YES)
            ]
            odd.sort(key=lambda each: sign * each[0])
            found[answer] = [self._judged(verdicts[pair], score) for score, pair in odd[:limit]]
        return found

    def find(self, verdict_id: int) -> Verdict:
        if verdict := self._catalog.verdicts.get(verdict_id):
            return verdict
        raise NotFound(f"There is no verdict {verdict_id}.")

    def _judged(self, verdicts: list[Verdict], score: float | None = None) -> Judged:
        first = verdicts[0]
        shown = self._pictures.shown({first.a, first.b})
        a, b = (self._catalog.files.at(path) for path in first.paths) if first.paths else (None, None)
        return Judged(a or shown[first.a], b or shown[first.b], verdicts, score)


def _by_pair(label_set: LabelSet) -> dict[Pair, list[Verdict]]:
    verdicts: dict[Pair, list[Verdict]] = {}
    for verdict in label_set.standing:
        verdicts.setdefault((verdict.a, verdict.b), []).append(verdict)
    return verdicts
