"""The pairs that a labeler is asked about next."""

import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from simapp.catalog.column_cache import without
from simapp.catalog.label_set import LabelSet, pair_of
from simapp.dedup.candidates import MIN_HASH_MATCH
from simapp.dedup.copy_groups import Snapshot
from simapp.indexing.scores import hash_match
from simapp.indexing.thresholds import score_scale
from simapp.labeling.active_learning import Candidate, mixed_pairs, turning_point
from simapp.labeling.items import Items
from simapp.labeling.pair_scores import pair_cosines
from simapp.labeling.team import labeler_name, overlap_share
from simapp.models import Answer, File, Level, Origin, Pair, Proof, Relation
from simapp.services import Services

PICTURES_SAMPLED, NEIGHBOURS = 600, 48
RECENT_VERDICTS = REFUTED_TRIED = 2000
# Each sampled picture is a search, which costs more in a large library.
LARGE_LIBRARY, SAMPLED_IF_LARGE = 20_000, 100
COPIES_PER_NEAR_MISS = 4


@dataclass(frozen=True)
class Question:
    a: File
    b: File
    origin: Origin
    proof: Proof | None = None

    @property
    def key(self) -> Pair:
        return pair_of(self.a.id, self.b.id)

    @property
    def contents(self) -> Pair:
        return pair_of(self.a.content.id, self.b.content.id)


def next_questions(
    services: Services,
    level: Level,
    count: int,
    labeler: str,
    holding: Collection[Pair] = (),
    passed: Collection[Pair] = (),
) -> list[Question]:
    """Reserve more pairs for a labeler, beside the keys that they are `holding`, and none that they `passed`."""
    labeler = labeler_name(labeler)
    label_set, groups = services.catalog.label_set(), services.copy_groups.snapshot()
    assignments, answers, overlap = services.catalog.assignments, label_set.answers(level), overlap_share(services)
    held = assignments.held_by_others(level, labeler)

    def places(contents: Pair) -> int:
        """How many labelers a pair is for."""
        return 2 if zlib.crc32(repr(contents).encode()) % 100 < overlap else 1

    def is_free(key: Pair, contents: Pair, holders: dict[Pair, set[str]]) -> bool:
        return len(holders.get(key, set()) | answers.get(contents, {}).keys()) < places(contents)

    seen, found = {*holding, *passed}, []

    def is_available(question: Question) -> bool:
        return question.key not in seen and is_free(question.key, question.contents, held)

    settled = {(each.a, each.b) for each in label_set.standing if each.origin is Origin.SETTLED}
    shared = (pair for pair, said in answers.items() if len(said) < places(pair) and labeler not in said)
    first = [(*pair, Origin.OVERLAP) for pair in shared if pair not in settled]
    first += [(*pair, Origin.CHOSEN) for pair in assignments.queued(level) if pair not in answers]
    if level is Level.PIXEL:
        rest = _copies(services, groups, label_set)
    else:
        rest = _asked(services, _teaching(services, level, groups, label_set, is_available))
    for question in islice(filter(is_available, chain(_asked(services, first), rest)), count):
        seen.add(question.key)
        found.append(question)
    with services.catalog.database.writing():  # another labeler may have been quicker
        held = assignments.held_by_others(level, labeler)
        free = [question for question in found if is_free(question.key, question.contents, held)]
        assignments.hold(level, labeler, [*holding, *(question.key for question in free)])
    return free if free or not found else next_questions(services, level, count, labeler, holding, passed)


def _asked(services: Services, candidates: Iterable[Candidate]) -> Iterator[Question]:
    for a, b, origin in candidates:
        if len(files := services.catalog.files.of_contents((a, b))) == 2:
            proof = services.catalog.proofs.get(a, b)
            yield Question(files[a][0], files[b][0], origin, proof if proof and proof.is_copy else None)


def _copies(services: Services, groups: Snapshot, label_set: LabelSet) -> Iterator[Question]:
    """Each copy beside its keeper, edits first. Among them, pairs that a hash matched and the proof turned down."""
    near_misses, given = _asked(services, _near_misses(services, groups, label_set)), 0
    for relation in (Relation.EDITED, Relation.RESAVED, Relation.IDENTICAL):
        asked = set(label_set.answers(Level.PIXEL))
        for group in groups.groups:
            for member in (each for each in group.members[1:] if each.proof.relation is relation):
                question = Question(group.keeper, member.file, Origin.BORDERLINE, member.proof)
                if relation is Relation.IDENTICAL:
                    is_open = frozenset((question.a.path, question.b.path)) not in label_set.on_paths
                else:
                    is_open = question.contents not in asked
                if is_open:
                    asked.add(question.contents)
                    yield question
                    given += 1
                    yield from islice(near_misses, int(given % COPIES_PER_NEAR_MISS == 0))
    yield from near_misses


def _near_misses(services: Services, groups: Snapshot, label_set: LabelSet) -> Iterator[Candidate]:
    items = Items(label_set, Level.PIXEL, groups.leaders)
    ids = services.indexes.ids()
    for a, b in services.catalog.proofs.refuted(
        int(np.random.default_rng().choice(ids)) if len(ids) else 0, REFUTED_TRIED
    ):
        if not (items.are_decided(a, b) or label_set.answer(a, b, Level.PIXEL)):
            x, y = services.catalog.contents.hashes([a, b])
            if hash_match(x, y[:1])[0] >= MIN_HASH_MATCH:
                yield a, b, Origin.HARD


def _teaching(
    services: Services, level: Level, groups: Snapshot, label_set: LabelSet, is_available: Callable[[Question], bool]
) -> Iterator[Candidate]:
    head, leaders = services.indexes.head(level), groups.leaders
    index, items = services.indexes.of_vectors(head), Items(label_set, level, leaders)
    answers = label_set.answers(level)
    everyone = np.flatnonzero(without(services.indexes.members(head), groups.followers))
    if len(everyone) < 2:
        return
    uses, rng = Counter(each for pair in answers for each in pair), np.random.default_rng(len(answers))
    sample = _sample(everyone, uses, rng)
    neighbours = {
        a: [(b, score) for b, score in hits if b != a and leaders.get(b, b) == b]
        for a, hits in zip(sample, index.search(services.indexes.vectors(head, sample), NEIGHBOURS), strict=True)
    }
    firm = [pair for pair in answers if label_set.answer(*pair, level) is not Answer.UNSURE][-RECENT_VERDICTS:]
    cosines = pair_cosines(services, firm, head)
    confirmed = np.array([label_set.answer(*pair, level) is Answer.YES for pair in cosines], bool)
    turning = turning_point(np.array([*cosines.values()]), confirmed, score_scale(services, level, head).threshold)

    def is_open(a: int, b: int) -> bool:
        is_decided = items.are_decided(a, b) or pair_of(a, b) in answers
        return not is_decided and any(map(is_available, _asked(services, [(a, b, Origin.CHOSEN)])))

    yield from mixed_pairs(neighbours, everyone, turning, is_open, uses, rng)


def _sample(ids: np.ndarray, uses: Counter[int], rng: np.random.Generator) -> list[int]:
    """Up to half are pictures with verdicts, whose items can grow. The others widen the labels' reach."""
    count = SAMPLED_IF_LARGE if len(ids) > LARGE_LIBRARY else PICTURES_SAMPLED
    judged = rng.permutation(ids[np.isin(ids, [*uses], kind="table" if uses else None)])[: count // 2].tolist()
    others = rng.choice(ids, min(len(ids), count + len(uses)), replace=False).tolist()
    return list(dict.fromkeys(judged + sorted(others, key=uses.__getitem__)))[:count]
