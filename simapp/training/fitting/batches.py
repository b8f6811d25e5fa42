"""Sample P x K batches (P items, K pictures of each), and say which of their pairs may be pushed apart."""

import numpy as np

from simapp.encoders.examples import Examples

ITEMS_PER_BATCH = 12
PICTURES_PER_ITEM = 4
ANCHORS_PER_BATCH = ITEMS_PER_BATCH // 3
# An anchor's hard negative is drawn from this many of its nearest.
HARD_NEGATIVE_POOL = 3
# An unjudged pair of items is likely one item if it is as alike as this share of the known matches are.
LIKELY_SAME_QUANTILE = 0.1


class BatchSampler:
    """Draws training batches. Items are drawn evenly whatever their size, so rare ones get their share.

    Within this class, an item is its index into `item_numbers`.
    """

    def __init__(self, examples: Examples, vectors: np.ndarray, seed: int = 0) -> None:
        self._rng = np.random.default_rng(seed)
        self.item_numbers = np.unique(examples.items)
        order = np.argsort(examples.items, kind="stable")
        self._rows_of_item = np.split(order, np.flatnonzero(np.diff(examples.items[order])) + 1)
        self._repeated_items = [item for item, rows in enumerate(self._rows_of_item) if len(rows) > 1]
        self.item_means = np.stack([vectors[rows].mean(axis=0) for rows in self._rows_of_item])

        self._all_differ = examples.different is None
        # For each item, the items that it was judged against, and whether they surely differ.
        self._judged: list[dict[int, bool]] = [{} for _ in self.item_numbers]
        self._record_verdicts(examples.different or [], differ=True)
        self._record_verdicts(examples.disputed, differ=False)
        known_matches = [vectors[rows[0]] @ vectors[rows[-1]] for rows in self._rows_of_item if len(rows) > 1]
        self._likely_same_cosine = float(np.quantile(known_matches, LIKELY_SAME_QUANTILE))

    def draw(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Draw a batch: its rows, the item of each, and for each two rows whether they are a safe negative."""
        chosen = self._draw_items()
        rows = [self._rng.permutation(self._rows_of_item[item])[:PICTURES_PER_ITEM] for item in chosen]
        items = np.repeat(chosen, [len(item_rows) for item_rows in rows])
        negatives = {item: self._safe_negatives(item)[items] for item in chosen}
        return np.concatenate(rows), items, np.stack([negatives[item] for item in items])

    def _draw_items(self) -> list[int]:
        """Choose a batch's items: a third are anchors, a third their hardest negatives, and the rest are random."""
        anchors = self._rng.permutation(self._repeated_items)[:ANCHORS_PER_BATCH].tolist()
        chosen = list(anchors)
        for anchor in anchors:
            nearest = np.argsort(-(self.item_means @ self.item_means[anchor]))
            is_eligible = self._safe_negatives(anchor)[nearest] & ~np.isin(nearest, chosen)
            chosen += self._rng.permutation(nearest[is_eligible][:HARD_NEGATIVE_POOL])[:1].tolist()
        others = np.setdiff1d(np.arange(len(self.item_numbers)), chosen)
        return chosen + self._rng.permutation(others)[: ITEMS_PER_BATCH - len(chosen)].tolist()

    def _record_verdicts(self, pairs: list[tuple[int, int]], differ: bool) -> None:
        item_of = {number: item for item, number in enumerate(self.item_numbers.tolist())}
        for a, b in pairs:
            if a in item_of and b in item_of:
                self._judged[item_of[a]][item_of[b]] = differ
                self._judged[item_of[b]][item_of[a]] = differ

    def _safe_negatives(self, item: int) -> np.ndarray:
        """Give a mask of the items that are unlikely to be this one under another number."""
        is_safe = (self.item_means @ self.item_means[item] < self._likely_same_cosine) | self._all_differ
        for other, differs in self._judged[item].items():
            is_safe[other] = differs
        is_safe[item] = False
        return is_safe
