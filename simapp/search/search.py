"""Answer a wish: rank, weigh, vary, and fold."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from simapp.ann import Hits, Subset
from simapp.catalog import Catalog
from simapp.catalog.census import padded
from simapp.catalog.label_set import Judgements
from simapp.dedup.candidates import CANDIDATES
from simapp.dedup.copy_groups import Duplicates
from simapp.encoders.client import Encoders
from simapp.encoders.head import Head
from simapp.errors import SimappError
from simapp.indexing import scores
from simapp.indexing.indexes import Indexes, best_of
from simapp.indexing.quality import Traits
from simapp.indexing.thresholds import Thresholds
from simapp.jobs.budget import Effort
from simapp.jobs.parallel import one_thread_each
from simapp.models import Answer, File, Flaw, Level, Proof
from simapp.queries.loader import Queries
from simapp.search.collapse import folded
from simapp.search.colours import colour_scores
from simapp.search.filters import Filters, needs_traits
from simapp.search.mmr import VARIED, varied
from simapp.search.query_vector import Mixer
from simapp.search.ranking import Ranker
from simapp.search.request import Wish
from simapp.search.statistics import Meter

MOST_RESULTS, MIXED_RESULTS, FIRST_RESULTS = 500, 200, 60
# As shares of the range of a scale.
FLAW_COST, COLOUR_GAIN = 0.04, 0.4


@dataclass(frozen=True)
class Result:
    file: File  # the member of its copy group that matches best
    score: float
    copies: list[File]
    band: str
    flaws: list[Flaw]
    proof: Proof | None = None  # from the query to the file, at the pixel level
    answer: Answer | None = None

    @property
    def path(self) -> Path:
        return self.file.path


class Found(list[Result]):
    def __init__(self, results: list[Result], scale: scores.Scale, notes: list[str]) -> None:
        super().__init__(results)
        self.scale = scale
        self.notes = notes


class Searcher:
    def __init__(
        self,
        catalog: Catalog,
        indexes: Indexes,
        queries: Queries,
        encoders: Encoders,
        ranker: Ranker,
        thresholds: Thresholds,
        duplicates: Duplicates,
        traits: Traits,
    ) -> None:
        self._catalog = catalog
        self._indexes = indexes
        self._queries = queries
        self._encoders = encoders
        self._ranker = ranker
        self._thresholds = thresholds
        self._duplicates = duplicates
        self._traits = traits
        self._mixer = Mixer(indexes, queries, encoders)
        self.filters = Filters(catalog)
        self.meter = Meter()

    def require(self, level: Level) -> None:
        """An empty answer from a level that was never scanned would be a wrong one."""
        if not self._indexes.ready(level) and self._indexes.ready(Level.PIXEL):
            raise SimappError(
                self._encoders.problem or f"The {level} level is not scanned yet. Scan the library first."
            )

    def search(self, wish: Wish, effort: Effort, first_stage: bool = False) -> Found:
        """`effort` limits the time for proving copies and measuring traits. The first stage has no re-ranking."""
        started = time.monotonic()
        wish.check()
        self.require(wish.level if wish.weights else Level.PIXEL)
        head = self._indexes.head(wish.level)  # once, in case a new encoder is promoted meanwhile
        scale, notes = self._scale(wish, head), self._mixer.notes(wish, head)
        if wish.colours or needs_traits(wish.only):
            self._traits.measure_all(effort)
            notes += [] if effort.complete else ["Colours and quality are still being measured, so more may turn up."]
        least = -1 if wish.k else scale.threshold if wish.threshold is None else wish.threshold
        wanted = wish.k or (MIXED_RESULTS if wish.is_mixed else MOST_RESULTS)
        wanted = min(wanted, FIRST_RESULTS) if first_stage else wanted

        known = [each for query in wish.liked if (each := self._queries.content_id(query)) is not None]
        judgements = Judgements(self._catalog.verdicts.touching(known))
        rejected = {other for each in known for other in judgements.kept_apart(wish.level).get(each, ())}
        disliked = (self._queries.content_id(query) for query, weight in wish.pictures if weight < 0)
        rejected |= {each for each in disliked if each is not None} | wish.excluded
        among, folder = self.filters.subset(wish.only), self.filters.folder(wish.only)
        ranked = self._ranking(wish, head, among, effort, first_stage)

        depth = max(2 * wanted, VARIED if wish.variety or wish.colours else CANDIDATES)
        while True:  # folding copies may leave too few
            with one_thread_each():
                hits = ranked(depth)
            near = [hit for hit in self._weighed(hits, wish, scale, effort) if hit[1] >= least]
            if wish.lone_picture and known and (among is None or known[0] in among):  # itself first, even among equals
                near = [(known[0], 1.0), *(hit for hit in near if hit[0] != known[0])]
            near = self._varied(near, wish, head)
            entries = folded(self._catalog, self._duplicates, near, wanted, rejected, folder, effort)
            if len(entries) >= wanted or len(near) < depth:
                break
            depth *= 4

        flaws = self._traits.flaws([file.content.id for file, _, _ in entries], Effort.within(0))

        def described(file: File, score: float, copies: list[File]) -> Result:
            is_proved = wish.level is Level.PIXEL and score > scores.UNPROVED_WEIGHT and not first_stage
            proof = self._queries.relate(lone, file.content.id) if is_proved and (lone := wish.lone_picture) else None
            answer = judgements.answer(known[0], file.content.id, wish.level) if known else None
            band = "Varied results" if wish.variety else scale.band(score)
            return Result(file, score, copies, band, flaws.get(file.content.id, []), proof, answer)

        found = Found([described(*each) for each in entries], scale, notes)
        if wish.weights:
            kind = "mixed" if wish.is_mixed else wish.level if wish.pictures else "words"
            self.meter.note(kind, time.monotonic() - started, hits[0][1] if hits else None)
        return found

    def _scale(self, wish: Wish, head: Head) -> scores.Scale:
        if not wish.weights:
            return scores.COLOURS if wish.colours else scores.FILTERED
        if wish.is_mixed:
            return scores.MIXED
        return self._thresholds.scale(wish.level, head) if wish.pictures else scores.WORDS[head]

    def _ranking(
        self, wish: Wish, head: Head, among: Subset | None, effort: Effort, first_stage: bool
    ) -> Callable[[int], Hits]:
        """What does not depend on the depth is worked out once."""
        ranker = self._ranker
        if not wish.weights:
            return lambda depth: self._without_terms(wish, among, depth)
        if wish.level is Level.PIXEL:
            proved = cache(lambda: [] if first_stage else ranker.by_proofs(wish.liked, among))
            return lambda depth: best_of([ranker.by_hashes(wish.liked, depth, among), proved()])
        self._indexes.of_vectors(head, effort.progress)
        vector = self._mixer.vector(wish, head)
        if wish.level is Level.SEMANTIC or first_stage:
            return lambda depth: ranker.by_vector(vector, head, depth, among)
        liked = [self._queries.trimmed(query) for query in wish.liked[: scores.GEOMETRY_QUERIES]]
        return lambda depth: ranker.with_geometry(ranker.by_vector(vector, head, depth, among), liked, vector, head)

    def _without_terms(self, wish: Wish, among: Subset | None, depth: int) -> Hits:
        """By colour, or else the newest first."""
        ids = (among.ids if among else self._indexes.ids())[::-1]
        found = self._colour_scores(ids, wish) if wish.colours else np.ones(len(ids))
        best = np.flatnonzero(found >= np.partition(found, -depth)[-depth]) if len(ids) > depth else np.arange(len(ids))
        best = best[np.argsort(-found[best], kind="stable")[:depth]]
        return list(zip(ids[best].tolist(), found[best].tolist(), strict=True))

    def _colour_scores(self, ids: np.ndarray, wish: Wish) -> np.ndarray:
        palettes = self._catalog.census.traits()["palette"]
        return colour_scores(padded(palettes, max(len(palettes), ids.max(initial=0) + 1))[ids], wish.colours)

    def _weighed(self, hits: Hits, wish: Wish, scale: scores.Scale, effort: Effort) -> Hits:
        """Flaws lower a score, and the wanted colours raise it. A proved copy's score says what was proved."""
        if not hits or (wish.level is Level.PIXEL if wish.weights else not wish.colours):
            return hits
        ids, span = [each for each, _ in hits], scale.highest - scale.lowest
        flaws, values = self._traits.flaws(ids, effort), np.array([score for _, score in hits])
        values -= FLAW_COST * span * np.array([bool(flaws.get(each)) for each in ids])
        if wish.colours and wish.weights:
            values += COLOUR_GAIN * span * self._colour_scores(np.array(ids), wish) * (1 - values)
        return [(ids[each], float(values[each])) for each in np.argsort(-values, kind="stable")]

    def _varied(self, hits: Hits, wish: Wish, head: Head) -> Hits:
        if not wish.variety or not hits or (wish.weights and wish.level is Level.PIXEL):
            return hits
        level = wish.level if wish.weights else Level.SEMANTIC
        head = head if wish.weights else self._indexes.head(level)
        encoded = Subset(self._indexes.members(head))
        first = [hit for hit in hits[:VARIED] if hit[0] in encoded]
        if not first:
            return hits
        rest = [hit for hit in hits[:VARIED] if hit[0] not in encoded] + hits[VARIED:]
        vectors = self._indexes.vectors(head, [each for each, _ in first])
        return varied(first + rest, vectors, wish.variety, self._thresholds.scale(level, head))
