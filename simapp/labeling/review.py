"""Give verdicts, look back over them, and change them."""

from dataclasses import dataclass, replace

from simapp.catalog.label_set import LabelSet
from simapp.errors import NotFound, UsageError
from simapp.indexing.thresholds import score_scale
from simapp.labeling.pair_scores import pair_search_scores
from simapp.labeling.team import OWNER, labeler_name
from simapp.models import Answer, Content, File, Level, Origin, Pair, Verdict, now
from simapp.queries.query import Query
from simapp.services import Services


@dataclass(frozen=True)
class Judged:
    """A pair, with the verdicts to show beside it."""

    a: File | Content
    b: File | Content
    verdicts: list[Verdict]
    score: float | None = None


def add_verdict(
    services: Services,
    a: Query | File,
    b: Query | File,
    level: Level,
    answer: Answer,
    labeler: str = OWNER,
    origin: Origin = Origin.CHOSEN,
) -> int:
    """Store a verdict, and give the id with which it can be changed or taken back."""
    labeler, paths = labeler_name(labeler), None
    x, y = (each.content.id if isinstance(each, File) else services.queries.keep(each) for each in (a, b))
    if x == y:
        if not (isinstance(a, File) and isinstance(b, File)) or a.path == b.path:
            raise UsageError("That is the very same file.")
        paths = a.path, b.path
    return services.catalog.verdicts.add(Verdict(x, y, level, answer, labeler, paths=paths, origin=origin))


def change_verdict(services: Services, verdict_id: int, answer: Answer) -> int:
    """The new verdict is the same labeler's, and outranks the old one."""
    return services.catalog.verdicts.add(replace(get_verdict(services, verdict_id), answer=answer, time=now()))


def remove_verdict(services: Services, verdict_id: int) -> None:
    services.catalog.verdicts.remove(get_verdict(services, verdict_id).id)


def verdict_history(
    services: Services, level: Level, labeler: str | None = None, offset: int = 0, limit: int = 50
) -> list[Judged]:
    """The newest first."""
    latest = services.catalog.label_set().latest
    wanted = [each for each in reversed(latest) if each.level is level and labeler in (None, each.labeler)]
    return [_judged(services, [verdict]) for verdict in wanted[offset : offset + limit]]


def disputed_pairs(services: Services, level: Level, limit: int = 200) -> list[Judged]:
    label_set = services.catalog.label_set()
    verdicts = _by_pair(label_set)
    return [_judged(services, verdicts[pair]) for pair in label_set.disputed(level)[:limit]]


def audit_verdicts(services: Services, level: Level, limit: int = 50) -> dict[Answer, list[Judged]]:
    """Confirmed pairs that score below the threshold and rejected ones that score above it, the oddest first."""
    label_set, head = services.catalog.label_set(), services.indexes.head(level)
    verdicts, threshold = _by_pair(label_set), score_scale(services, level, head).threshold
    found = {}
    for answer, sign in ((Answer.YES, 1), (Answer.NO, -1)):
        scored = pair_search_scores(services, label_set.agreed(level, answer), level, head)
        odd = [(score, pair) for pair, (_, score) in scored.items() if (score < threshold) == (answer is Answer.YES)]
        odd.sort(key=lambda each: sign * each[0])
        found[answer] = [_judged(services, verdicts[pair], score) for score, pair in odd[:limit]]
    return found


def get_verdict(services: Services, verdict_id: int) -> Verdict:
    if verdict := services.catalog.verdicts.get(verdict_id):
        return verdict
    raise NotFound(f"There is no verdict {verdict_id}.")


def _judged(services: Services, verdicts: list[Verdict], score: float | None = None) -> Judged:
    first = verdicts[0]
    shown = services.pictures.shown({first.a, first.b})
    a, b = (services.catalog.files.at(path) for path in first.paths) if first.paths else (None, None)
    return Judged(a or shown[first.a], b or shown[first.b], verdicts, score)


def _by_pair(label_set: LabelSet) -> dict[Pair, list[Verdict]]:
    verdicts: dict[Pair, list[Verdict]] = {}
    for verdict in label_set.standing:
        verdicts.setdefault((verdict.a, verdict.b), []).append(verdict)
    return verdicts
