"""P x K batches, and which of their pairs may be pushed apart."""

import numpy as np

from simapp.encoders.examples import Examples

ITEMS_PER_BATCH, PICTURES_PER_ITEM = 12, 4
# An unjudged pair of items is likely one item if it is as alike as this share of the known matches are.
LIKELY_SAME_QUANTILE = 0.1


class Batches:
    """Items are drawn evenly whatever their size, so rare ones get their share."""

    def __init__(self, examples: Examples, vectors: np.ndarray, seed: int = 0) -> None:
        self._rng = np.random.default_rng(seed)
        self.numbers = np.unique(examples.items)
        order = np.argsort(examples.items, kind="stable")
        self._rows = np.split(order, np.flatnonzero(np.diff(examples.items[order])) + 1)
        self._repeated = [index for index, rows in enumerate(self._rows) if len(rows) > 1]
        self._means = np.stack([vectors[rows].mean(axis=0) for rows in self._rows])

        self._all_differ = examples.different is None
        index_of = {number: index for index, number in enumerate(self.numbers.tolist())}
        self._judged: dict[int, dict[int, bool]] = {index: {} for index in index_of.values()}
        for pairs, differ in ((examples.different or [], True), (examples.disputed, False)):
            for a, b in pairs:
                if a in index_of and b in index_of:
                    self._judged[index_of[a]][index_of[b]] = self._judged[index_of[b]][index_of[a]] = differ
        matches = [vectors[self._rows[index][0]] @ vectors[self._rows[index][-1]] for index in self._repeated]
        self._likely_same = float(np.quantile(matches, LIKELY_SAME_QUANTILE))

    def draw(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Rows, their items as indexes into `numbers`, and for each two rows whether they are a safe negative.

        A third of the items are anchors, a third their hardest negatives, and the rest are random.
        """
        chosen = self._rng.permutation(self._repeated)[: ITEMS_PER_BATCH // 3].tolist()
        for anchor in list(chosen):
            nearest = np.argsort(-(self._means @ self._means[anchor]))
            hard = nearest[self._negatives(anchor)[nearest] & ~np.isin(nearest, chosen)][:3]
            chosen += self._rng.permutation(hard)[:1].tolist()
        others = np.setdiff1d(np.arange(len(self._rows)), chosen)
        chosen += self._rng.permutation(others)[: ITEMS_PER_BATCH - len(chosen)].tolist()

        picked = [self._rng.permutation(self._rows[index])[:PICTURES_PER_ITEM] for index in chosen]
        items = np.repeat(chosen, [len(rows) for rows in picked])
        negatives = {index: self._negatives(index)[items] for index in chosen}
        return np.concatenate(picked), items, np.stack([negatives[index] for index in items])

    def _negatives(self, index: int) -> np.ndarray:
        safe = (self._means @ self._means[index] < self._likely_same) | self._all_differ
        for other, differs in self._judged[index].items():
            safe[other] = differs
        safe[index] = False
        return safe
