"""Hashes and vectors propose pairs, and each proposal goes to the prover."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import numpy as np

from simapp.ann import Hits
from simapp.catalog import Catalog
from simapp.catalog.census import both, mask_of, without
from simapp.dedup.verifier import Prover
from simapp.encoders.head import LAYOUT, SEMANTIC_HEADS, Head
from simapp.errors import Unreadable
from simapp.indexing.indexes import Indexes
from simapp.jobs.budget import Effort
from simapp.jobs.parallel import in_parallel, one_thread_each
from simapp.matching.alignment import outline_match
from simapp.models import Relation

HASHES = "phash"
LEAST_HASH_MATCH = 52 / 64
# A semantic model nominates only for a library that was scanned without DINOv2.
LEAST_COSINE = {LAYOUT: 0.5} | dict.fromkeys(SEMANTIC_HEADS.values(), 0.8)
CANDIDATES = 32
# A picture's copies rank above its look-alikes, so its search ends after this many proofs that join nothing.
FRUITLESS_TRIES = 4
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


class Nominator:
    def __init__(self, catalog: Catalog, indexes: Indexes, prover: Prover) -> None:
        self._catalog = catalog
        self._indexes = indexes
        self._prover = prover

    def nominating_head(self) -> Head | None:
        return next((head for head in LEAST_COSINE if self._indexes.members(head).any()), None)

    def count_waiting(self) -> int:
        by_hash, *by_vector = self._waiting().values()
        return int(np.count_nonzero(by_hash) + sum(np.count_nonzero(without(each, by_hash)) for each in by_vector))

    def prove_candidates(self, effort: Effort, ids: set[int] | None = None) -> None:
        for head, mask in self._waiting().items():
            waiting = np.flatnonzero(mask if ids is None else both(mask_of(ids), mask)).tolist()
            if waiting and ids is None:
                effort.progress.begin("Looking for crops" if head else "Proving copies", len(waiting))
            size = CHUNK if effort.deadline == float("inf") else HURRIED_CHUNK
            for start in range(0, len(waiting), size):
                if effort.allows_more():
                    self._prove_chunk(head, waiting[start : start + size], effort)

    def _waiting(self) -> dict[Head | None, np.ndarray]:
        """Masks of the contents whose candidates are not proved yet, by the head that nominates; None for hashes."""
        heads = dict.fromkeys([None, self.nominating_head()])
        keys = {head: self._catalog.proofs.nomination_key(_method(head)) for head in heads}
        return {
            head: without(self._indexes.members(head), self._catalog.census.nominated(keys[head])) for head in heads
        }

    def _prove_chunk(self, head: Head | None, ids: list[int], effort: Effort) -> None:
        candidates = {
            content_id: [other for other, score in hits if other != content_id and score >= least_score(head)]
            for content_id, hits in zip(ids, self._search(head, ids), strict=True)
        }
        links = Links(self._catalog.proofs.copies({*ids, *(each for found in candidates.values() for each in found)}))
        order, finished = _neighbours_together(candidates), []
        try:
            work = partial(self._prove_one, candidates=candidates, links=links, by_hash=head is None, effort=effort)
            with one_thread_each():
                for content_id, settled in zip(order, in_parallel(work, order), strict=True):
                    finished += [content_id] * settled
                    effort.progress.advance()
        finally:
            self._catalog.proofs.mark_nominated(_method(head), finished)

    def _search(self, head: Head | None, ids: list[int]) -> list[Hits]:
        if head is None:
            return self._indexes.near_hashes(self._catalog.contents.hashes(ids), CANDIDATES)
        return self._indexes.of_vectors(head).search(self._indexes.vectors(head, ids), CANDIDATES)

    def _prove_one(self, a: int, candidates: dict[int, list[int]], links: Links, by_hash: bool, effort: Effort) -> bool:
        """Whether all that was needed could be proved."""
        others = [b for b in candidates[a] if not links.connect(a, b, as_resaves=by_hash)]
        if by_hash and len(others) > FRUITLESS_TRIES and effort.allows_more():
            with suppress(Unreadable):  # pages of one template share a hash, but not an outline
                others.sort(key=lambda b: -outline_match(self._prover.specimen(a), self._prover.specimen(b))[0])
        fruitless, settled = 0, True
        for b in others:
            if fruitless < FRUITLESS_TRIES and not links.connect(a, b, as_resaves=by_hash):
                proof = self._prover.relate(a, b, effort, forms_groups=True)
                settled &= proof is not None
                fruitless += not (proof and links.add(a, b, proof.relation))
        return settled


def least_score(head: Head | None) -> float:
    return LEAST_COSINE[head] if head else LEAST_HASH_MATCH


def _method(head: Head | None) -> str:
    return head.id if head else HASHES


def _neighbours_together(candidates: dict[int, list[int]]) -> list[int]:
    """An order in which a picture is still decoded when its neighbours' turn comes."""
    order: dict[int, None] = {}
    stack = list(reversed(candidates))
    while stack:
        if (current := stack.pop()) in candidates and current not in order:
            order[current] = None
            stack += reversed(candidates[current][:FRUITLESS_TRIES])
    return list(order)
