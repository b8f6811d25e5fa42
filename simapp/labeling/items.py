"""What verdicts imply: pictures that were confirmed in a chain show one item, and a rejection parts whole items."""

from collections import defaultdict
from collections.abc import Mapping

from simapp.catalog.label_set import LabelSet, pair_of
from simapp.models import Answer, Level, Pair


class Items:
    def __init__(self, label_set: LabelSet, level: Level, leaders: Mapping[int, int]) -> None:
        """`leaders` gives the keeper of each copy, which stands for it."""
        self._leaders = leaders
        self._item_of: dict[int, int] = {}
        self.members: dict[int, list[int]] = {}
        self._apart: dict[int, set[int]] = defaultdict(set)

        rejected, disputed = self._led(label_set.agreed(level, Answer.NO)), self._led(label_set.disputed(level))
        confirmed = self._led(label_set.agreed(level, Answer.YES))
        for picture in (each for pair in rejected + disputed + confirmed for each in pair):
            self._item_of[picture], self.members[picture] = picture, [picture]
        for a, b in rejected + disputed:
            self._apart[a].add(b)
            self._apart[b].add(a)
        if level is not Level.SEMANTIC:  # one idea leads to another, and the ends may have nothing in common
            for a, b in confirmed:
                self._merge(self._item_of[a], self._item_of[b])
        self.disputed = {self._items_of(pair) for pair in disputed}
        self.different = {self._items_of(pair) for pair in rejected} - self.disputed

    def item(self, content_id: int) -> int:
        leader = self._leaders.get(content_id, content_id)
        return self._item_of.get(leader, leader)

    def are_decided(self, a: int, b: int) -> bool:
        return self.item(a) == self.item(b) or self.item(b) in self._apart.get(self.item(a), ())

    def _led(self, pairs: list[Pair]) -> list[Pair]:
        led = ((self._leaders.get(a, a), self._leaders.get(b, b)) for a, b in pairs)
        return [(a, b) for a, b in led if a != b]

    def _items_of(self, pair: Pair) -> Pair:
        return pair_of(self.item(pair[0]), self.item(pair[1]))

    def _merge(self, a: int, b: int) -> None:
        """A chain of confirmations stops short of any pair that someone rejected."""
        if a != b and b not in self._apart[a]:
            small, large = sorted((a, b), key=lambda item: len(self.members[item]))
            self._item_of |= dict.fromkeys(self.members[small], large)
            self.members[large] += self.members.pop(small)
            for other in self._apart.pop(small, set()):
                self._apart[other].discard(small)
                self._apart[other].add(large)
                self._apart[large].add(other)
