"""Answer a wish: rank, weigh, vary, and fold."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from simapp.ann import Hits, Subset
from simapp.catalog.column_cache import padded
from simapp.dedup.candidates import CANDIDATES
from simapp.encoders.head import Head
from simapp.errors import SimappError
from simapp.indexing import scores
from simapp.indexing.indexes import merge_hits
from simapp.indexing.quality import flaws_of, measure_quality
from simapp.indexing.thresholds import score_scale
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import single_threaded_blas
from simapp.models import Answer, File, Flaw, Level, Proof
from simapp.search.collapse import collapse_duplicates
from simapp.search.colours import colour_scores
from simapp.search.filters import filter_folder, filter_subset, needs_traits
from simapp.search.mmr import MMR_CANDIDATES, mmr
from simapp.search.query_vector import query_notes, query_vector
from simapp.search.ranking import geometric_rerank, rank_by_hashes, rank_by_proofs, rank_by_vector
from simapp.search.request import SearchRequest
from simapp.services import Services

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


def require_level(services: Services, level: Level) -> None:
    """An empty answer from a level that was never scanned would be a wrong one."""
    if not services.indexes.ready(level) and services.indexes.ready(Level.PIXEL):
        raise SimappError(services.encoders.problem or f"The {level} level is not scanned yet. Scan the library first.")


def run_search(
    services: Services, request: SearchRequest, budget: TimeBudget, first_stage: bool = False
) -> SearchResults:
    """`budget` limits the time for proving copies and measuring traits. The first stage has no re-ranking."""
    started = time.monotonic()
    request.check()
    require_level(services, request.level if request.weights else Level.PIXEL)
    head = services.indexes.head(request.level)  # once, in case a new encoder is promoted meanwhile
    scale, notes = _scale(services, request, head), query_notes(services, request, head)
    if request.colours or needs_traits(request.only):
        measure_quality(services, budget)
        notes += [] if budget.complete else ["Colours and quality are still being measured, so more may turn up."]
    least = -1 if request.k else scale.threshold if request.threshold is None else request.threshold
    wanted = request.k or (MIXED_RESULTS if request.is_mixed else MAX_RESULTS)
    wanted = min(wanted, FIRST_RESULTS) if first_stage else wanted

    known = [each for query in request.liked if (each := services.queries.content_id(query)) is not None]
    label_set = services.catalog.label_set()
    rejected = {other for each in known for other in label_set.cannot_link(request.level).get(each, ())}
    disliked = (services.queries.content_id(query) for query, weight in request.pictures if weight < 0)
    rejected |= {each for each in disliked if each is not None} | request.excluded
    among, folder = filter_subset(services, request.only), filter_folder(services, request.only)
    ranked = _ranking(services, request, head, among, budget, first_stage)

    depth = max(2 * wanted, MMR_CANDIDATES if request.variety or request.colours else CANDIDATES)
    while True:  # folding copies may leave too few
        with single_threaded_blas():
            hits = ranked(depth)
        near = [hit for hit in _weighed(services, hits, request, scale, budget) if hit[1] >= least]
        if request.lone_picture and known and (among is None or known[0] in among):  # itself first, even among equals
            near = [(known[0], 1.0), *(hit for hit in near if hit[0] != known[0])]
        near = _varied(services, near, request, head)
        entries = collapse_duplicates(services.catalog, services.copy_groups, near, wanted, rejected, folder, budget)
        if len(entries) >= wanted or len(near) < depth:
            break
        depth *= 4

    flaws = flaws_of(services, [file.content.id for file, _, _ in entries], TimeBudget.within(0))

    def described(file: File, score: float, copies: list[File]) -> SearchResult:
        is_proved = request.level is Level.PIXEL and score > scores.UNPROVED_WEIGHT and not first_stage
        proof = services.queries.relate(lone, file.content.id) if is_proved and (lone := request.lone_picture) else None
        answer = label_set.answer(known[0], file.content.id, request.level) if known else None
        band = "Varied results" if request.variety else scale.band(score)
        return SearchResult(file, score, copies, band, flaws.get(file.content.id, []), proof, answer)

    found = SearchResults([described(*each) for each in entries], scale, notes)
    if request.weights:
        kind = "mixed" if request.is_mixed else request.level if request.pictures else "words"
        services.queries.statistics.note(kind, time.monotonic() - started, hits[0][1] if hits else None)
    return found


def _scale(services: Services, request: SearchRequest, head: Head) -> scores.Scale:
    if not request.weights:
        return scores.COLOURS if request.colours else scores.FILTERED
    if request.is_mixed:
        return scores.MIXED
    return score_scale(services, request.level, head) if request.pictures else scores.WORDS[head]


def _ranking(
    services: Services, request: SearchRequest, head: Head, among: Subset | None, budget: TimeBudget, first_stage: bool
) -> Callable[[int], Hits]:
    """What does not depend on the depth is worked out once."""
    if not request.weights:
        return lambda depth: _without_terms(services, request, among, depth)
    if request.level is Level.PIXEL:
        proved = cache(lambda: [] if first_stage else rank_by_proofs(services, request.liked, among))
        return lambda depth: merge_hits([rank_by_hashes(services, request.liked, depth, among), proved()])
    services.indexes.of_vectors(head, budget.progress)
    vector = query_vector(services, request, head)
    if request.level is Level.SEMANTIC or first_stage:
        return lambda depth: rank_by_vector(services, vector, head, depth, among)
    liked = [services.queries.trimmed(query) for query in request.liked[: scores.GEOMETRY_QUERIES]]
    return lambda depth: geometric_rerank(
        services, rank_by_vector(services, vector, head, depth, among), liked, vector, head
    )


def _without_terms(services: Services, request: SearchRequest, among: Subset | None, depth: int) -> Hits:
    """By colour, or else the newest first."""
    ids = (among.ids if among else services.indexes.ids())[::-1]
    found = _colour_scores(services, ids, request) if request.colours else np.ones(len(ids))
    best = np.flatnonzero(found >= np.partition(found, -depth)[-depth]) if len(ids) > depth else np.arange(len(ids))
    best = best[np.argsort(-found[best], kind="stable")[:depth]]
    return list(zip(ids[best].tolist(), found[best].tolist(), strict=True))


def _colour_scores(services: Services, ids: np.ndarray, request: SearchRequest) -> np.ndarray:
    palettes = services.catalog.columns.traits()["palette"]
    return colour_scores(padded(palettes, max(len(palettes), ids.max(initial=0) + 1))[ids], request.colours)


def _weighed(services: Services, hits: Hits, request: SearchRequest, scale: scores.Scale, budget: TimeBudget) -> Hits:
    """Flaws lower a score, and the wanted colours raise it. A proved copy's score says what was proved."""
    if not hits or (request.level is Level.PIXEL if request.weights else not request.colours):
        return hits
    ids, span = [each for each, _ in hits], scale.highest - scale.lowest
    flaws, values = flaws_of(services, ids, budget), np.array([score for _, score in hits])
    values -= FLAW_COST * span * np.array([bool(flaws.get(each)) for each in ids])
    if request.colours and request.weights:
        values += COLOUR_GAIN * span * _colour_scores(services, np.array(ids), request) * (1 - values)
    return [(ids[each], float(values[each])) for each in np.argsort(-values, kind="stable")]


def _varied(services: Services, hits: Hits, request: SearchRequest, head: Head) -> Hits:
    if not request.variety or not hits or (request.weights and request.level is Level.PIXEL):
        return hits
    level = request.level if request.weights else Level.SEMANTIC
    head = head if request.weights else services.indexes.head(level)
    encoded = Subset(services.indexes.members(head))
    first = [hit for hit in hits[:MMR_CANDIDATES] if hit[0] in encoded]
    if not first:
        return hits
    rest = [hit for hit in hits[:MMR_CANDIDATES] if hit[0] not in encoded] + hits[MMR_CANDIDATES:]
    vectors = services.indexes.vectors(head, [each for each, _ in first])
    return mmr(first + rest, vectors, request.variety, score_scale(services, level, head))
