"""Hashes and vectors propose pairs, and each proposal goes to the prover."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import numpy as np

from simapp.ann import Hits
from simapp.catalog import Catalog
from simapp.catalog.column_cache import both, mask_of, without
from simapp.dedup.verifier import Verifier
from simapp.encoders.head import LAYOUT, SEMANTIC_HEADS, Head
from simapp.errors import Unreadable
from simapp.indexing.indexes import Indexes
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import parallel_map, single_threaded_blas
from simapp.matching.alignment import outline_match
from simapp.models import Relation

HASHES = "phash"
MIN_HASH_MATCH = 52 / 64
# A semantic model nominates only for a library that was scanned without DINOv2.
MIN_COSINE = {LAYOUT: 0.5} | dict.fromkeys(SEMANTIC_HEADS.values(), 0.8)
CANDIDATES = 32
# A picture's copies rank above its look-alikes, so its search ends after this many proofs that join nothing.
MAX_MISSES = 4
CHUNK, HURRIED_CHUNK = 2000, 32


class Links:
    """What the proofs so far connect. A pair that is connected already needs no proof to be found."""

    def __init__(self, known: Iterable[tuple[int, int, Relation]]) -> None:
        from scipy.cluster.hierarchy import DisjointSet  # slow to import, and a scan does not need it

        self._copies, self._versions = DisjointSet(), DisjointSet()
        self._lock = threading.Lock()
        for link in known:
            self.add(*link)

    def add(self, a: int, b: int, relation: Relation) -> bool:
        """Whether this joined anything."""
        sets = {Relation.RESAVED: [self._copies, self._versions], Relation.EDITED: [self._copies]}.get(relation, [])
        with self._lock:
            for each in sets:
                each.add(a)
                each.add(b)
            return sum(each.merge(a, b) for each in sets) > 0

    def connect(self, a: int, b: int, as_resaves: bool) -> bool:
        sets = self._versions if as_resaves else self._copies
        with self._lock:
            return a in sets and b in sets and sets.connected(a, b)


class CandidateFinder:
    def __init__(self, catalog: Catalog, indexes: Indexes, verifier: Verifier) -> None:
        self._catalog = catalog
        self._indexes = indexes
        self._verifier = verifier

    def nominating_head(self) -> Head | None:
        return next((head for head in MIN_COSINE if self._indexes.members(head).any()), None)

    def count_waiting(self) -> int:
        by_hash, *by_vector = self._waiting().values()
        return int(np.count_nonzero(by_hash) + sum(np.count_nonzero(without(each, by_hash)) for each in by_vector))

    def prove_candidates(self, budget: TimeBudget, ids: set[int] | None = None) -> None:
        for head, mask in self._waiting().items():
            waiting = np.flatnonzero(mask if ids is None else both(mask_of(ids), mask)).tolist()
            if waiting and ids is None:
                budget.progress.begin("Looking for crops" if head else "Proving copies", len(waiting))
            size = CHUNK if budget.deadline == float("inf") else HURRIED_CHUNK
            for start in range(0, len(waiting), size):
                if budget.allows_more():
                    self._prove_chunk(head, waiting[start : start + size], budget)

    def _waiting(self) -> dict[Head | None, np.ndarray]:
        """Masks of the contents whose candidates are not proved yet, by the head that nominates; None for hashes."""
        heads = dict.fromkeys([None, self.nominating_head()])
        keys = {head: self._catalog.proofs.nomination_key(_method(head)) for head in heads}
        return {
            head: without(self._indexes.members(head), self._catalog.columns.nominated(keys[head])) for head in heads
        }

    def _prove_chunk(self, head: Head | None, ids: list[int], budget: TimeBudget) -> None:
        candidates = {
            content_id: [other for other, score in hits if other != content_id and score >= least_score(head)]
            for content_id, hits in zip(ids, self._search(head, ids), strict=True)
        }
        links = Links(self._catalog.proofs.copies({*ids, *(each for found in candidates.values() for each in found)}))
        order, finished = _neighbours_together(candidates), []
        try:
            work = partial(self._prove_one, candidates=candidates, links=links, by_hash=head is None, budget=budget)
            with single_threaded_blas():
                for content_id, settled in zip(order, parallel_map(work, order), strict=True):
                    finished += [content_id] * settled
                    budget.progress.advance()
        finally:
            self._catalog.proofs.mark_nominated(_method(head), finished)

    def _search(self, head: Head | None, ids: list[int]) -> list[Hits]:
        if head is None:
            return self._indexes.near_hashes(self._catalog.contents.hashes(ids), CANDIDATES)
        return self._indexes.of_vectors(head).search(self._indexes.vectors(head, ids), CANDIDATES)

    def _prove_one(
        self, a: int, candidates: dict[int, list[int]], links: Links, by_hash: bool, budget: TimeBudget
    ) -> bool:
        """Whether all that was needed could be proved."""
        others = [b for b in candidates[a] if not links.connect(a, b, as_resaves=by_hash)]
        if by_hash and len(others) > MAX_MISSES and budget.allows_more():
            with suppress(Unreadable):  # pages of one template share a hash, but not an outline
                others.sort(
                    key=lambda b: -outline_match(self._verifier.match_image(a), self._verifier.match_image(b))[0]
                )
        misses, settled = 0, True
        for b in others:
            if misses < MAX_MISSES and not links.connect(a, b, as_resaves=by_hash):
                proof = self._verifier.relate(a, b, budget, forms_groups=True)
                settled &= proof is not None
                misses += not (proof and links.add(a, b, proof.relation))
        return settled


def least_score(head: Head | None) -> float:
    return MIN_COSINE[head] if head else MIN_HASH_MATCH


def _method(head: Head | None) -> str:
    return head.id if head else HASHES


def _neighbours_together(candidates: dict[int, list[int]]) -> list[int]:
    """An order in which a picture is still decoded when its neighbours' turn comes."""
    order: dict[int, None] = {}
    stack = list(reversed(candidates))
    while stack:
        if (current := stack.pop()) in candidates and current not in order:
            order[current] = None
            stack += reversed(candidates[current][:MAX_MISSES])
    return list(order)
