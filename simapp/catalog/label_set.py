"""What the verdicts add up to, across levels and labelers."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from simapp.models import Answer, Level, Origin, Pair, Verdict


def pair_of(a: int, b: int) -> Pair:
    return (a, b) if a <= b else (b, a)


class LabelSet:
    def __init__(self, verdicts: Iterable[Verdict]) -> None:
        """`verdicts` come oldest first."""
        latest: dict[tuple[object, ...], Verdict] = {}
        settled: dict[tuple[object, ...], int] = {}
        for verdict in verdicts:
            key = *_subject(verdict), verdict.labeler, verdict.origin is Origin.SETTLED
            latest.pop(key, None)
            latest[key] = verdict
        # Each labeler's last word on each pair and level, whether or not a settlement has overruled it.
        self.latest = list(latest.values())
        for position, verdict in enumerate(self.latest):
            if verdict.origin is Origin.SETTLED:
                settled[_subject(verdict)] = position
        self.standing = [
            each for position, each in enumerate(self.latest) if position >= settled.get(_subject(each), 0)
        ]

        self._by_labeler: dict[Level, dict[Pair, dict[str, Answer]]] = {level: {} for level in Level}
        self._cannot_link: dict[Level, dict[int, set[int]]] = {}
        self.on_paths: dict[frozenset[Path], dict[str, Answer]] = defaultdict(dict)
        for verdict in self.standing:
            if verdict.paths:
                self.on_paths[frozenset(verdict.paths)][verdict.labeler] = verdict.answer
                continue
            for level in Level:
                if _reaches(verdict, level):
                    answers = self._by_labeler[level].setdefault((verdict.a, verdict.b), {})
                    if verdict.origin is Origin.SETTLED:
                        answers.clear()
                    answers[verdict.labeler] = verdict.answer

    def answers(self, level: Level) -> dict[Pair, dict[str, Answer]]:
        """Each labeler's answer, given at this level or implied by one at another."""
        return self._by_labeler[level]

    def answer(self, a: int, b: int, level: Level) -> Answer | None:
        """A disputed pair is unsure."""
        answers = self._by_labeler[level].get(pair_of(a, b))
        if answers is None:
            return None
        firm = set(answers.values()) - {Answer.UNSURE}
        return firm.pop() if len(firm) == 1 else Answer.UNSURE

    def agreed(self, level: Level, answer: Answer) -> list[Pair]:
        return [pair for pair in self._by_labeler[level] if self.answer(*pair, level) is answer]

    def disputed(self, level: Level) -> list[Pair]:
        return [pair for pair, said in self._by_labeler[level].items() if {Answer.YES, Answer.NO} <= {*said.values()}]

    def confirmed_copies(self, touching: Iterable[int]) -> list[Pair]:
        """The pairs that were confirmed as the same picture, with an end among these contents."""
        return sorted({pair_of(a, b) for a in touching for b in self._confirmed_copies.get(a, ())})

    def cannot_link(self, level: Level) -> dict[int, set[int]]:
        """For each content, those that it must not be grouped with. One labeler's "no" is enough."""
        if level not in self._cannot_link:
            answers = self._by_labeler[level]
            self._cannot_link[level] = _adjacency(pair for pair in answers if Answer.NO in answers[pair].values())
        return self._cannot_link[level]

    @cached_property
    def _confirmed_copies(self) -> dict[int, set[int]]:
        return _adjacency(self.agreed(Level.PIXEL, Answer.YES))

    def cannot_link_paths(self) -> dict[Path, set[Path]]:
        apart: dict[Path, set[Path]] = defaultdict(set)
        for paths, answers in self.on_paths.items():
            if Answer.NO in answers.values():
                for path in paths:
                    apart[path] |= paths - {path}
        return apart


def _adjacency(pairs: Iterable[Pair]) -> dict[int, set[int]]:
    neighbours = defaultdict(set)
    for a, b in pairs:
        neighbours[a].add(b)
        neighbours[b].add(a)
    return dict(neighbours)


def _subject(verdict: Verdict) -> tuple[object, ...]:
    return verdict.a, verdict.b, verdict.paths, verdict.level


def _reaches(verdict: Verdict, level: Level) -> bool:
    """A yes holds for the broader levels too, and a no for the narrower ones."""
    wider = level.breadth - verdict.level.breadth
    return wider == 0 or verdict.answer is (Answer.YES if wider > 0 else Answer.NO)
