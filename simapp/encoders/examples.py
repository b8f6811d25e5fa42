"""The labelled pictures that an encoder is tuned on. They are stored with each tuned encoder."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

FOLDS = 3  # of cross-validation
# Subsampling leaves an item this many pictures, and drops whole items if that is still too many.
MIN_PICTURES_PER_ITEM = 8


@dataclass(frozen=True)
class Examples:
    """A labelled set of pictures: content ids, each with the item (the class) that it shows."""

    contents: np.ndarray
    items: np.ndarray  # numbered from 0
    # Pairs of items that are known to differ. None if all do, as with one folder for each.
    different: list[tuple[int, int]] | None = None
    # Pairs of items on which labelers disagree.
    disputed: list[tuple[int, int]] = field(default_factory=list)

    def where(self, keep: np.ndarray) -> "Examples":
        """The subset that a mask or an array of positions picks. Items keep their numbers."""
        return replace(self, contents=self.contents[keep], items=self.items[keep])

    def at_most(self, count: int) -> "Examples":
        """Subsample to `count` pictures: an even share of each item, and random items if that is still too many."""
        if len(self.items) <= count:
            return self
        # Order the pictures by item, with the items and the pictures of each in random order.
        rng = np.random.default_rng(0)
        shuffled = rng.permutation(len(self.items))
        rank_of_item = rng.permutation(self.items.max() + 1)
        order = shuffled[np.argsort(rank_of_item[self.items[shuffled]], kind="stable")]

        item_starts = np.flatnonzero(np.diff(self.items[order], prepend=-1))
        item_sizes = np.diff(item_starts, append=len(order))
        place_in_item = np.arange(len(order)) - np.repeat(item_starts, item_sizes)
        per_item = max(MIN_PICTURES_PER_ITEM, count // len(item_starts))
        chosen = order[place_in_item < per_item][:count]
        return self.where(np.sort(chosen))

    @property
    def repeated_items(self) -> np.ndarray:
        """The items with two or more pictures, which are the ones that can be learnt from and searched for."""
        return np.flatnonzero(np.bincount(self.items) > 1)

    @cached_property
    def known_negatives(self) -> dict[int, list[int]] | None:
        """For each item, those known to be other items. None if every other item is to count as one.

        Verdicts leave one object in many unjoined pieces. As each other's distractors, those would punish the very
        encoder that brings them together.
        """
        negatives = defaultdict(list)
        for a, b in self.different or []:
            negatives[a].append(b)
            negatives[b].append(a)
        usable_items = negatives.keys() & self.repeated_items.tolist()
        return dict(negatives) if len(usable_items) >= FOLDS else None

    @property
    def query_items(self) -> np.ndarray:
        """The items whose pictures can be queries in an evaluation: they have a positive and a negative."""
        if self.known_negatives:
            return np.intersect1d(self.repeated_items, list(self.known_negatives))
        return self.repeated_items

    def folds(self) -> np.ndarray:
        """Assign each picture to a fold for cross-validation. An item is never split."""
        item_count = len(np.bincount(self.items))
        shuffled = np.random.default_rng(0).permutation(item_count)
        # Dealt in turn, those that can be queries first, so that every fold gets some.
        dealing_order = shuffled[np.argsort(~np.isin(shuffled, self.query_items), kind="stable")]
        fold_of_item = np.empty(item_count, int)
        fold_of_item[dealing_order] = np.arange(item_count) % FOLDS
        return fold_of_item[self.items]
