"""Union-find with cannot-link constraints: merge what belongs together, unless a person has rejected a pair across."""

from collections import defaultdict
from collections.abc import Iterable

from simapp.models import Pair


class ConstrainedUnionFind:
    """Disjoint sets of ids, in which the two ends of a cannot-link pair never come to share a set.

    Each set is known by its root, which is its first member. The order of the merges decides which of them are refused.
    """

    def __init__(self, items: Iterable[int], cannot_link: Iterable[Pair]) -> None:
        self.members: dict[int, list[int]] = {item: [item] for item in items}  # by root, in the order of `items`
        self._root_of: dict[int, int] = {}  # of the items that are no longer roots
        self._cannot_link: dict[int, set[int]] = defaultdict(set)  # between roots
        for a, b in cannot_link:
            if a != b:
                self._cannot_link[a].add(b)
                self._cannot_link[b].add(a)

    def find(self, item: int) -> int:
        """The root of an item's set. An id that was never merged is its own root."""
        return self._root_of.get(item, item)

    def can_merge(self, a: int, b: int) -> bool:
        """Whether two items are in different sets, with no cannot-link pair between those."""
        root_a, root_b = self.find(a), self.find(b)
        return root_a != root_b and root_b not in self._cannot_link.get(root_a, ())

    def roots_by_size(self, a: int, b: int) -> tuple[int, int]:
        """The roots of two items' sets, the larger first. To merge in this order keeps all merges at O(n log n)."""
        root_a, root_b = self.find(a), self.find(b)
        if len(self.members[root_a]) > len(self.members[root_b]):
            return root_a, root_b
        return root_b, root_a

    def merge(self, into: int, other: int) -> None:
        """Append the set of `other` to the set of `into`, which keeps its root. Do nothing unless they `can_merge`."""
        if not self.can_merge(into, other):
            return
        root, absorbed = self.find(into), self.find(other)
        moved = self.members.pop(absorbed)
        self.members[root] += moved
        for item in moved:
            self._root_of[item] = root
        for rejected in self._cannot_link.pop(absorbed, ()):
            self._cannot_link[rejected].discard(absorbed)
            self._cannot_link[rejected].add(root)
            self._cannot_link[root].add(rejected)
