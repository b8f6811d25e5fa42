"""What verdicts imply: pictures that were confirmed in a chain show one item, and a rejection parts whole items."""

from collections.abc import Mapping
from functools import cached_property
from itertools import chain

from simapp.catalog.label_set import LabelSet, pair_of
from simapp.dedup.union_find import ConstrainedUnionFind
from simapp.models import Answer, Level, Pair


class Items:
    """The judged pictures of one level, in classes that each show one item. An item is known by one of its pictures.

    A chain of confirmations stops short of any pair that someone rejected.
    """

    def __init__(self, label_set: LabelSet, level: Level, leaders: Mapping[int, int]) -> None:
        """`leaders` gives the keeper of each copy, which stands for it."""
        self._leaders = leaders
        self._rejected = self._between_keepers(label_set.agreed(level, Answer.NO))
        self._disputed = self._between_keepers(label_set.disputed(level))
        confirmed = self._between_keepers(label_set.agreed(level, Answer.YES))

        cannot_link = self._rejected + self._disputed
        pictures = dict.fromkeys(chain.from_iterable(cannot_link + confirmed))
        self._items = ConstrainedUnionFind(pictures, cannot_link)
        if level is not Level.SEMANTIC:  # one idea leads to another, and the ends may have nothing in common
            for a, b in confirmed:
                self._items.merge(*self._items.roots_by_size(a, b))

    @property
    def members(self) -> dict[int, list[int]]:
        """The pictures of each item."""
        return self._items.members

    @cached_property
    def disputed(self) -> set[Pair]:
        """The pairs of items on which labelers disagree."""
        return {pair_of(self.item(a), self.item(b)) for a, b in self._disputed}

    @cached_property
    def different(self) -> set[Pair]:
        """The pairs of items that are known to differ, with no dispute."""
        return {pair_of(self.item(a), self.item(b)) for a, b in self._rejected} - self.disputed

    def item(self, content_id: int) -> int:
        """The item that a picture shows. One without verdicts is an item of its own."""
        return self._items.find(self._leaders.get(content_id, content_id))

    def are_decided(self, a: int, b: int) -> bool:
        """Whether the verdicts already imply an answer on these two pictures, so that asking would teach nothing."""
        return not self._items.can_merge(self.item(a), self.item(b))

    def _between_keepers(self, pairs: list[Pair]) -> list[Pair]:
        """Replace each picture by its keeper, and drop the pairs that lie within one copy group."""
        replaced = ((self._leaders.get(a, a), self._leaders.get(b, b)) for a, b in pairs)
        return [(a, b) for a, b in replaced if a != b]
