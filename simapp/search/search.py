"""Answer a wish: rank, weigh, vary, and fold."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from simapp.ann import Hits, Subset
from simapp.catalog import Catalog
from simapp.catalog.column_cache import padded
from simapp.catalog.label_set import LabelSet
from simapp.dedup.candidates import CANDIDATES
from simapp.dedup.copy_groups import CopyGroups
from simapp.encoders.client import Encoders
from simapp.encoders.head import Head
from simapp.errors import SimappError
from simapp.indexing import scores
from simapp.indexing.indexes import Indexes, merge_hits
from simapp.indexing.quality import Traits
from simapp.indexing.thresholds import Thresholds
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import single_threaded_blas
from simapp.models import Answer, File, Flaw, Level, Proof
from simapp.queries.loader import QueryLoader
from simapp.search.collapse import collapse_duplicates
from simapp.search.colours import colour_scores
from simapp.search.filters import Filters, needs_traits
from simapp.search.mmr import MMR_CANDIDATES, mmr
from simapp.search.query_vector import Mixer
from simapp.search.ranking import Ranker
from simapp.search.request import SearchRequest
from simapp.search.statistics import SearchStatistics

MAX_RESULTS, MIXED_RESULTS, FIRST_RESULTS = 500, 200, 60
# As shares of the range of a scale.
FLAW_COST, COLOUR_GAIN = 0.04, 0.4


@dataclass(frozen=True)
class SearchResult:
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


class SearchResults(list[SearchResult]):
    def __init__(self, results: list[SearchResult], scale: scores.Scale, notes: list[str]) -> None:
        super().__init__(results)
        self.scale = scale
        self.notes = notes


class Searcher:
    def __init__(
        self,
        catalog: Catalog,
        indexes: Indexes,
        queries: QueryLoader,
        encoders: Encoders,
        ranker: Ranker,
        thresholds: Thresholds,
        copy_groups: CopyGroups,
        traits: Traits,
    ) -> None:
        self._catalog = catalog
        self._indexes = indexes
        self._queries = queries
        self._encoders = encoders
        self._ranker = ranker
        self._thresholds = thresholds
        self._copy_groups = copy_groups
        self._traits = traits
        self._mixer = Mixer(indexes, queries, encoders)
        self.filters = Filters(catalog)
        self.meter = SearchStatistics()

    def require(self, level: Level) -> None:
        """An empty answer from a level that was never scanned would be a wrong one."""
        if not self._indexes.ready(level) and self._indexes.ready(Level.PIXEL):
            raise SimappError(
                self._encoders.problem or f"The {level} level is not scanned yet. Scan the library first."
            )

    def search(self, request: SearchRequest, budget: TimeBudget, first_stage: bool = False) -> SearchResults:
        """`budget` limits the time for proving copies and measuring traits. The first stage has no re-ranking."""
        started = time.monotonic()
        request.check()
        self.require(request.level if request.weights else Level.PIXEL)
        head = self._indexes.head(request.level)  # once, in case a new encoder is promoted meanwhile
        scale, notes = self._scale(request, head), self._mixer.notes(request, head)
        if request.colours or needs_traits(request.only):
            self._traits.measure_all(budget)
            notes += [] if budget.complete else ["Colours and quality are still being measured, so more may turn up."]
        least = -1 if request.k else scale.threshold if request.threshold is None else request.threshold
        wanted = request.k or (MIXED_RESULTS if request.is_mixed else MAX_RESULTS)
        wanted = min(wanted, FIRST_RESULTS) if first_stage else wanted

        known = [each for query in request.liked if (each := self._queries.content_id(query)) is not None]
        label_set = LabelSet(self._catalog.verdicts.touching(known))
        rejected = {other for each in known for other in label_set.cannot_link(request.level).get(each, ())}
        disliked = (self._queries.content_id(query) for query, weight in request.pictures if weight < 0)
        rejected |= {each for each in disliked if each is not None} | request.excluded
        among, folder = self.filters.subset(request.only), self.filters.folder(request.only)
        ranked = self._ranking(request, head, among, budget, first_stage)

        depth = max(2 * wanted, MMR_CANDIDATES if request.variety or request.colours else CANDIDATES)
        while True:  # folding copies may leave too few
            with single_threaded_blas():
                hits = ranked(depth)
            near = [hit for hit in self._weighed(hits, request, scale, budget) if hit[1] >= least]
            if (
                request.lone_picture and known and (among is None or known[0] in among)
            ):  # itself first, even among equals
                near = [(known[0], 1.0), *(hit for hit in near if hit[0] != known[0])]
            near = self._varied(near, request, head)
            entries = collapse_duplicates(self._catalog, self._copy_groups, near, wanted, rejected, folder, budget)
            if len(entries) >= wanted or len(near) < depth:
                break
            depth *= 4

        flaws = self._traits.flaws([file.content.id for file, _, _ in entries], TimeBudget.within(0))

        def described(file: File, score: float, copies: list[File]) -> SearchResult:
            is_proved = request.level is Level.PIXEL and score > scores.UNPROVED_WEIGHT and not first_stage
            proof = (
                self._queries.relate(lone, file.content.id) if is_proved and (lone := request.lone_picture) else None
            )
            answer = label_set.answer(known[0], file.content.id, request.level) if known else None
            band = "Varied results" if request.variety else scale.band(score)
            return SearchResult(file, score, copies, band, flaws.get(file.content.id, []), proof, answer)

        found = SearchResults([described(*each) for each in entries], scale, notes)
        if request.weights:
            kind = "mixed" if request.is_mixed else request.level if request.pictures else "words"
            self.meter.note(kind, time.monotonic() - started, hits[0][1] if hits else None)
        return found

    def _scale(self, request: SearchRequest, head: Head) -> scores.Scale:
        if not request.weights:
            return scores.COLOURS if request.colours else scores.FILTERED
        if request.is_mixed:
            return scores.MIXED
        return self._thresholds.scale(request.level, head) if request.pictures else scores.WORDS[head]

    def _ranking(
        self, request: SearchRequest, head: Head, among: Subset | None, budget: TimeBudget, first_stage: bool
    ) -> Callable[[int], Hits]:
        """What does not depend on the depth is worked out once."""
        ranker = self._ranker
        if not request.weights:
            return lambda depth: self._without_terms(request, among, depth)
        if request.level is Level.PIXEL:
            proved = cache(lambda: [] if first_stage else ranker.by_proofs(request.liked, among))
            return lambda depth: merge_hits([ranker.by_hashes(request.liked, depth, among), proved()])
        self._indexes.of_vectors(head, budget.progress)
        vector = self._mixer.vector(request, head)
        if request.level is Level.SEMANTIC or first_stage:
            return lambda depth: ranker.by_vector(vector, head, depth, among)
        liked = [self._queries.trimmed(query) for query in request.liked[: scores.GEOMETRY_QUERIES]]
        return lambda depth: ranker.with_geometry(ranker.by_vector(vector, head, depth, among), liked, vector, head)

    def _without_terms(self, request: SearchRequest, among: Subset | None, depth: int) -> Hits:
        """By colour, or else the newest first."""
        ids = (among.ids if among else self._indexes.ids())[::-1]
        found = self._colour_scores(ids, request) if request.colours else np.ones(len(ids))
        best = np.flatnonzero(found >= np.partition(found, -depth)[-depth]) if len(ids) > depth else np.arange(len(ids))
        best = best[np.argsort(-found[best], kind="stable")[:depth]]
        return list(zip(ids[best].tolist(), found[best].tolist(), strict=True))

    def _colour_scores(self, ids: np.ndarray, request: SearchRequest) -> np.ndarray:
        palettes = self._catalog.columns.traits()["palette"]
        return colour_scores(padded(palettes, max(len(palettes), ids.max(initial=0) + 1))[ids], request.colours)

    def _weighed(self, hits: Hits, request: SearchRequest, scale: scores.Scale, budget: TimeBudget) -> Hits:
        """Flaws lower a score, and the wanted colours raise it. A proved copy's score says what was proved."""
        if not hits or (request.level is Level.PIXEL if request.weights else not request.colours):
            return hits
        ids, span = [each for each, _ in hits], scale.highest - scale.lowest
        flaws, values = self._traits.flaws(ids, budget), np.array([score for _, score in hits])
        values -= FLAW_COST * span * np.array([bool(flaws.get(each)) for each in ids])
        if request.colours and request.weights:
            values += COLOUR_GAIN * span * self._colour_scores(np.array(ids), request) * (1 - values)
        return [(ids[each], float(values[each])) for each in np.argsort(-values, kind="stable")]

    def _varied(self, hits: Hits, request: SearchRequest, head: Head) -> Hits:
        if not request.variety or not hits or (request.weights and request.level is Level.PIXEL):
            return hits
        level = request.level if request.weights else Level.SEMANTIC
        head = head if request.weights else self._indexes.head(level)
        encoded = Subset(self._indexes.members(head))
        first = [hit for hit in hits[:MMR_CANDIDATES] if hit[0] in encoded]
        if not first:
            return hits
        rest = [hit for hit in hits[:MMR_CANDIDATES] if hit[0] not in encoded] + hits[MMR_CANDIDATES:]
        vectors = self._indexes.vectors(head, [each for each, _ in first])
        return mmr(first + rest, vectors, request.variety, self._thresholds.scale(level, head))
