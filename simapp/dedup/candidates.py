"""Find copies in two steps: hashes and vectors propose candidates, and a proof verifies them, the nearest first.

`find_copies` does that for one picture. `CandidateFinder` takes the same two steps for the whole library, in batches.
"""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np

from simapp.ann import Hits
from simapp.catalog import Catalog
from simapp.catalog.column_cache import mask_and, mask_minus, mask_of
from simapp.dedup.verifier import Verifier
from simapp.encoders.head import LAYOUT, SEMANTIC_HEADS, Head
from simapp.errors import ModelsUnavailable, Unreadable
from simapp.indexing.gallery import Gallery, LibraryGallery
from simapp.indexing.indexes import Indexes
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import parallel_map, single_threaded_blas
from simapp.matching.alignment import outline_match
from simapp.models import Proof, Relation

HASH_METHOD = "phash"
MIN_HASH_MATCH = 52 / 64
# In order of preference. A semantic model proposes only for pictures that were scanned without DINOv2.
MIN_COSINE = {LAYOUT: 0.5} | dict.fromkeys(SEMANTIC_HEADS.values(), 0.8)
MAX_CANDIDATES = 32
# A picture's copies rank above its look-alikes, so its search ends after this many proofs that find nothing.
MAX_MISSES = 4
# How many contents are searched for at once, without a deadline and with one.
CHUNK = 2000
HURRIED_CHUNK = 32


@dataclass(frozen=True)
class CopyQuery:
    """What the search for copies needs of a picture."""

    hashes: np.ndarray  # one for each orientation
    vector: Callable[[Head], np.ndarray]
    prove: Callable[[int], Proof | None]  # how a content of the gallery relates to it; None if that is unknown


def find_copies(query: CopyQuery, gallery: Gallery, max_misses: int = MAX_MISSES) -> dict[int, Proof]:
    """Find the copies of one picture in a gallery, and give the proof for each."""
    copies = {}

    def is_copy(content_id: int) -> bool:
        proof = query.prove(content_id)
        if proof is None or not proof.is_copy:
            return False
        copies[content_id] = proof
        return True

    (hits,) = gallery.search_hashes(query.hashes, MAX_CANDIDATES)
    _verify(_candidates(hits, None), is_copy, max_misses)
    _verify(_crop_candidates(query, gallery), is_copy, max_misses)
    return copies


def _crop_candidates(query: CopyQuery, gallery: Gallery) -> list[int]:
    """Propose by vector, which finds the crops and heavy edits that hashes miss."""
    head = _proposing_head(gallery)
    if head is None:
        return []
    try:
        vector = query.vector(head)
    except ModelsUnavailable:  # hashes still propose
        return []
    (hits,) = gallery.search_vectors(head, vector[None], MAX_CANDIDATES)
    return _candidates(hits, head)


def _proposing_head(gallery: Gallery) -> Head | None:
    return next((head for head in MIN_COSINE if gallery.members(head).any()), None)


def _candidates(hits: Hits, head: Head | None) -> list[int]:
    """Keep the hits that are near enough to be worth a proof."""
    min_score = MIN_HASH_MATCH if head is None else MIN_COSINE[head]
    return [content_id for content_id, score in hits if score >= min_score]


def _verify(candidates: Iterable[int], succeeds: Callable[[int], bool], max_misses: int) -> None:
    """Try the candidates in order, until `max_misses` of them have failed."""
    misses = 0
    for candidate in candidates:
        if not succeeds(candidate):
            misses += 1
        if misses >= max_misses:
            return


class _Components:
    """What the proofs so far connect. A pair that is connected already needs no proof to be found."""

    def __init__(self, links: Iterable[tuple[int, int, Relation]]) -> None:
        from scipy.cluster.hierarchy import DisjointSet  # slow to import, and a scan does not need it

        self._copies = DisjointSet()
        self._resaves = DisjointSet()
        self._lock = threading.Lock()
        for a, b, relation in links:
            self.add(a, b, relation)

    def add(self, a: int, b: int, relation: Relation) -> bool:
        """Record a proof, and say whether it joined anything."""
        if relation is Relation.RESAVED:
            partitions = [self._copies, self._resaves]
        elif relation is Relation.EDITED:
            partitions = [self._copies]
        else:
            return False
        has_joined = False
        with self._lock:
            for partition in partitions:
                partition.add(a)
                partition.add(b)
                has_joined |= partition.merge(a, b)
        return has_joined

    def are_connected(self, a: int, b: int, as_resaves: bool) -> bool:
        """Say whether a chain of copies, or of re-saves alone, leads from a to b."""
        partition = self._resaves if as_resaves else self._copies
        with self._lock:
            return a in partition and b in partition and partition.connected(a, b)


class CandidateFinder:
    """Finds the links of the library's copy groups, and remembers which contents it has searched for."""

    def __init__(self, catalog: Catalog, indexes: Indexes, verifier: Verifier) -> None:
        self._catalog = catalog
        self._gallery = LibraryGallery(catalog, indexes)
        self._verifier = verifier

    def proposing_head(self) -> Head | None:
        """Give the head whose vectors propose candidates in the library, or None if only hashes do."""
        return _proposing_head(self._gallery)

    def count_waiting(self) -> int:
        """Count the contents whose candidates are not proved yet."""
        waiting = self._waiting()
        by_hash = waiting.pop(None)
        only_by_vector = sum(np.count_nonzero(mask_minus(mask, by_hash)) for mask in waiting.values())
        return int(np.count_nonzero(by_hash) + only_by_vector)

    def prove_candidates(self, budget: TimeBudget, ids: set[int] | None = None) -> None:
        """Prove the candidates of all waiting contents, or of those among `ids`, as far as the budget allows."""
        chunk_size = CHUNK if budget.deadline == float("inf") else HURRIED_CHUNK
        for head, mask in self._waiting().items():
            if ids is not None:
                mask = mask_and(mask_of(ids), mask)
            waiting = np.flatnonzero(mask).tolist()
            if waiting and ids is None:
                budget.progress.begin("Looking for crops" if head else "Proving copies", len(waiting))
            for start in range(0, len(waiting), chunk_size):
                if budget.allows_more():
                    self._prove_chunk(head, waiting[start : start + chunk_size], budget)

    def _waiting(self) -> dict[Head | None, np.ndarray]:
        """Give masks of the contents whose candidates are not proved yet, by the proposing head; None for hashes."""
        waiting = {}
        for head in dict.fromkeys([None, self.proposing_head()]):
            key = self._catalog.proofs.nomination_key(_method_name(head))
            waiting[head] = mask_minus(self._gallery.members(head), self._catalog.columns.nominated(key))
        return waiting

    def _prove_chunk(self, head: Head | None, ids: list[int], budget: TimeBudget) -> None:
        candidates = {}
        for content_id, hits in zip(ids, self._gallery.search_contents(head, ids, MAX_CANDIDATES), strict=True):
            candidates[content_id] = [other for other in _candidates(hits, head) if other != content_id]
        involved = set(ids).union(chain.from_iterable(candidates.values()))
        components = _Components(self._catalog.proofs.copies(involved))

        def prove(content_id: int) -> bool:
            return self._prove_content(content_id, candidates[content_id], components, head is None, budget)

        order = _neighbours_together(candidates)
        finished = []
        try:
            with single_threaded_blas():
                for content_id, is_finished in zip(order, parallel_map(prove, order), strict=True):
                    if is_finished:
                        finished.append(content_id)
                    budget.progress.advance()
        finally:
            self._catalog.proofs.mark_nominated(_method_name(head), finished)

    def _prove_content(
        self, content_id: int, candidates: list[int], components: _Components, by_hash: bool, budget: TimeBudget
    ) -> bool:
        """Prove one content's candidates, and say whether every proof that it needed could be made."""
        unproved = []

        def needs_proof(other: int) -> bool:
            return not components.are_connected(content_id, other, as_resaves=by_hash)

        def joins_groups(other: int) -> bool:
            proof = self._verifier.relate(content_id, other, budget, forms_groups=True)
            if proof is None:
                unproved.append(other)
                return False
            return components.add(content_id, other, proof.relation)

        others = list(filter(needs_proof, candidates))
        if by_hash and len(others) > MAX_MISSES and budget.allows_more():
            self._sort_by_outline(content_id, others)
        # The filter is asked again at each candidate's turn, since any proof may have connected it meanwhile.
        _verify(filter(needs_proof, others), joins_groups, MAX_MISSES)
        return not unproved

    def _sort_by_outline(self, content_id: int, others: list[int]) -> None:
        """Put the likeliest copies first: pages of one template share a hash, but not an outline."""
        match_image = self._verifier.match_image
        with suppress(Unreadable):
            others.sort(key=lambda other: -outline_match(match_image(content_id), match_image(other))[0])


def _method_name(head: Head | None) -> str:
    """Give the name under which the catalog stores the progress of a way to propose."""
    return head.id if head else HASH_METHOD


def _neighbours_together(candidates: dict[int, list[int]]) -> list[int]:
    """Order the contents depth first, so that a picture is still decoded when its neighbours' turn comes."""
    order: dict[int, None] = {}
    stack = list(reversed(candidates))
    while stack:
        current = stack.pop()
        if current in candidates and current not in order:
            order[current] = None
            stack += reversed(candidates[current][:MAX_MISSES])
    return list(order)
