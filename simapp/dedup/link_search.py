"""Choose which candidate pairs to prove, so that few proofs connect all copies and threads cannot change the result.

The search goes in rounds. In each, every picture names its best candidate that it is not yet connected to. The pairs
are proved side by side, and their answers are recorded in a fixed order.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain

from simapp.dedup.union_find import ConstrainedUnionFind
from simapp.errors import Unreadable
from simapp.matching.alignment import outline_match
from simapp.matching.match_image import MatchImage
from simapp.matching.pair import may_be_resave
from simapp.models import Pair, Proof, Relation

# A picture's copies rank above its look-alikes, so its search ends after this many proofs that find nothing.
MAX_MISSES = 4


class _Partition:
    """Disjoint sets of contents, with the merges that are only hoped for in the current round kept apart."""

    def __init__(self, contents: Iterable[int]) -> None:
        self._proved = ConstrainedUnionFind(contents, cannot_link=())
        self._hoped: dict[int, int] = {}

    def root(self, content_id: int) -> int:
        return self._proved.find(content_id)

    def merge(self, a: int, b: int) -> bool:
        """Record a proved link, and say whether it joined two sets."""
        joins = self._proved.can_merge(a, b)
        self._proved.merge(*self._proved.roots_by_size(a, b))
        return joins

    def hope_to_merge(self, a: int, b: int) -> bool:
        """Note a pair of this round. False if the round's other pairs will connect the two, should they succeed."""
        root_a, root_b = self._hoped_root(a), self._hoped_root(b)
        if root_a != root_b:
            self._hoped[root_a] = root_b
        return root_a != root_b

    def start_round(self) -> None:
        self._hoped.clear()

    def _hoped_root(self, content_id: int) -> int:
        start = root = self.root(content_id)
        while root in self._hoped:
            root = self._hoped[root]
        if root != start:
            self._hoped[start] = root
        return root


class LinkSearch:
    """The state of the search for the links of some contents.

    `candidates` holds each content's candidates, the likeliest first, and `links` the stored proofs of copies among
    all of these. With `by_hash`, two pictures of one group are also tried as re-saves of each other.
    """

    def __init__(
        self,
        candidates: dict[int, list[int]],
        links: list[tuple[int, int, Relation]],
        match_image: Callable[[int], MatchImage],
        by_hash: bool,
    ) -> None:
        self._untried = {content_id: deque(others) for content_id, others in candidates.items()}
        self._match_image = match_image
        self._by_hash = by_hash
        contents = {*candidates, *chain.from_iterable(candidates.values())}
        contents.update(end for a, b, _ in links for end in (a, b))
        self._copies = _Partition(contents)
        self._resaves = _Partition(contents)
        self._known_edits: set[frozenset[int]] = set()  # between sets of re-saves, by their roots
        self._misses: Counter[int] = Counter()
        self._incomplete: set[int] = set()
        self.finished: list[int] = []  # the contents that have had every proof that they need
        for a, b, relation in links:
            self._add_link(a, b, relation)

    @property
    def count_open(self) -> int:
        """How many contents have candidates left to try."""
        return len(self._untried)

    def next_round(self) -> list[Pair]:
        """The pairs to prove next, as (content, candidate). There are none once the search is over."""
        self._copies.start_round()
        self._resaves.start_round()
        pairs = []
        for content_id, untried in list(self._untried.items()):
            while untried and not self._needs_proof(content_id, untried[0]):
                untried.popleft()
            if not untried or self._misses[content_id] >= MAX_MISSES:
                del self._untried[content_id]
                if content_id not in self._incomplete:
                    self.finished.append(content_id)
                continue
            are_copies = self._copies.root(content_id) == self._copies.root(untried[0])
            partition = self._resaves if are_copies else self._copies
            if partition.hope_to_merge(content_id, untried[0]):
                pairs.append((content_id, untried.popleft()))
        return pairs

    def record(self, content_id: int, candidate: int, proof: Proof | None) -> None:
        """Take in the answer on a pair of the round. None means that it could not be proved now."""
        if proof is None:
            self._incomplete.add(content_id)
        elif self._add_link(content_id, candidate, proof.relation):
            return
        self._misses[content_id] += 1
        if self._by_hash and proof is not None and self._misses[content_id] == 1:
            self._sort_by_outline(content_id)

    def _add_link(self, a: int, b: int, relation: Relation) -> bool:
        """Record a proof, and say whether it joined anything."""
        if relation is Relation.NONE:
            return False
        joins_copies = self._copies.merge(a, b)
        if relation is Relation.RESAVED:
            return self._resaves.merge(a, b) or joins_copies
        self._known_edits.add(self._resave_roots(a, b))
        return joins_copies

    def _needs_proof(self, a: int, b: int) -> bool:
        if self._copies.root(a) != self._copies.root(b):
            return True
        roots = self._resave_roots(a, b)
        if not self._by_hash or len(roots) == 1 or roots in self._known_edits:
            return False
        try:
            return may_be_resave(self._match_image(a), self._match_image(b))
        except Unreadable:
            return True

    def _resave_roots(self, a: int, b: int) -> frozenset[int]:
        return frozenset((self._resaves.root(a), self._resaves.root(b)))

    def _sort_by_outline(self, content_id: int) -> None:
        """Put the likeliest copies first: pages of one template share a hash, but not an outline."""
        untried = self._untried[content_id]
        if len(untried) < MAX_MISSES:
            return
        with suppress(Unreadable):
            own = self._match_image(content_id)
            ranked = sorted(untried, key=lambda other: -outline_match(own, self._match_image(other))[0])
            self._untried[content_id] = deque(ranked)
