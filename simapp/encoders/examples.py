"""The labelled pictures that an encoder is tuned on. They are stored with each tuned encoder."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

FOLDS = 3


@dataclass(frozen=True)
class Examples:
    """Pictures, each with the item that it shows."""

    contents: np.ndarray
    items: np.ndarray  # numbered from 0
    # Pairs of items that are known to differ. None if all do, as with one folder for each.
    different: list[tuple[int, int]] | None = None
    # Pairs of items on which labelers disagree.
    disputed: list[tuple[int, int]] = field(default_factory=list)

    def where(self, keep: np.ndarray) -> "Examples":
        return replace(self, contents=self.contents[keep], items=self.items[keep])

    def at_most(self, count: int) -> "Examples":
        """An even share of each item, and a random choice of items if that is still too many."""
        if len(self.items) <= count:
            return self
        rng = np.random.default_rng(0)
        order = rng.permutation(len(self.items))
        order = order[np.argsort(rng.permutation(self.items.max() + 1)[self.items[order]], kind="stable")]
        starts = np.flatnonzero(np.diff(self.items[order], prepend=-1))
        place_in_item = np.arange(len(order)) - np.repeat(starts, np.diff(starts, append=len(order)))
        return self.where(np.sort(order[place_in_item < max(8, count // len(starts))][:count]))

    @property
    def repeated_items(self) -> np.ndarray:
        """Those with a second picture, which is what can be learnt from and searched for."""
        return np.flatnonzero(np.bincount(self.items) > 1)

    @cached_property
    def known_negatives(self) -> dict[int, list[int]] | None:
        """For each item, those known to be other items. None if every other item is to count as one.

        Verdicts leave one object in many unjoined pieces. As each other's distractors, those would punish the very
        encoder that brings them together.
        """
        known_negatives = defaultdict(list)
        for a, b in self.different or []:
            known_negatives[a].append(b)
            known_negatives[b].append(a)
        return dict(known_negatives) if len(known_negatives.keys() & self.repeated_items.tolist()) >= FOLDS else None

    @property
    def query_items(self) -> np.ndarray:
        return (
            np.intersect1d(self.repeated_items, [*self.known_negatives])
            if self.known_negatives
            else self.repeated_items
        )

    def folds(self) -> np.ndarray:
        """For each picture, its fold. An item is never split."""
        sizes = np.bincount(self.items)
        shuffled = np.random.default_rng(0).permutation(len(sizes))
        fold_of = np.empty(len(sizes), int)
        # Dealt in turn, those that can be queries first, so that every fold gets some.
        fold_of[shuffled[np.argsort(~np.isin(shuffled, self.query_items), kind="stable")]] = (
            np.arange(len(sizes)) % FOLDS
        )
        return fold_of[self.items]
