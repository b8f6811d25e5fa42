"""Search for large libraries: inverted lists of 8-bit vectors, whose best hits are scored again exactly."""

import json
import zlib
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, BinaryIO, Self

import faiss
import numpy as np
from faiss.contrib.inspect_tools import get_invlist_sizes
from faiss.contrib.ivf_tools import add_preassigned

from simapp.index import Hits, Load, Subset
from simapp.index.exact import ExactIndex, batches, selector

LISTS_PER_ROOT, TRAINING_PER_LIST, TRAINING_ROUNDS = 2, 32, 8
TRIALS, TRIAL_DEPTH, WANTED_RECALL = 400, 10, 0.997
LEAST_PROBES = 8
RESCORED = 16
FILE_FORMAT = 1
BLOCK = 1 << 22


@dataclass(frozen=True)
class Probing:
    """How many lists a search opens, as measured when the index was built."""

    near: int  # for a query that is like the pictures
    far: int  # for one that is like none of them, as words are
    least_near_score: float  # of a query with its best list
    built_for: int


class InvertedIndex(ExactIndex):
    kind = "inverted lists, 8 bits"

    def __init__(self, load: Load, lists: Any, probing: Probing) -> None:
        super().__init__(load)
        self._faiss = lists
        self.probing = probing
        self._centres = lists.quantizer.reconstruct_n(0, lists.nlist)
        sizes = get_invlist_sizes(lists.invlists)
        members = [faiss.rev_swig_ptr(lists.invlists.get_ids(n), int(size)) for n, size in enumerate(sizes) if size]
        ids = np.concatenate([self.ids, *members])
        self._list_of = np.zeros(ids.max(initial=0) + 1, np.int32)
        self._list_of[ids] = np.repeat(np.arange(lists.nlist), sizes)
        self._held, self.ids = np.bincount(ids) > 0, np.sort(ids)

    @classmethod
    def build(cls, ids: np.ndarray, load: Load, advance: Callable[[int], None]) -> Self:
        rng, count = np.random.default_rng(0), round(LISTS_PER_ROOT * len(ids) ** 0.5)
        chosen = np.sort(rng.permutation(ids)[: TRAINING_PER_LIST * count])
        sample = np.concatenate([rows for _, rows in batches(chosen, load)])
        lists = faiss.index_factory(sample.shape[1], f"IVF{count},SQ8", faiss.METRIC_INNER_PRODUCT)
        lists.cp.niter, lists.cp.min_points_per_centroid, lists.cp.spherical = TRAINING_ROUNDS, 1, True
        lists.train(sample)
        del sample

        near = load(rng.choice(ids, TRIALS).tolist())
        far = near - np.roll(near, 1, axis=0)  # a direction among the pictures, and near none of them
        trials, truth = np.vstack([near, far]), faiss.ResultHeap(2 * TRIALS, TRIAL_DEPTH + 1, keep_max=True)
        made = cls(load, lists, Probing(count, count, 0, len(ids)))
        for batch, rows in batches(ids, load):
            made._add(batch, rows)
            scores, places = faiss.knn(trials, rows, min(TRIAL_DEPTH + 1, len(rows)), faiss.METRIC_INNER_PRODUCT)
            truth.add_result(scores, batch[places])
            advance(len(batch))
        truth.finalize()
        made._held, made.ids = np.bincount(ids) > 0, ids

        # For each true neighbour, how many lists a search must open to reach it. A picture's first is itself.
        scores = trials @ made._centres.T
        reach = 1 + np.take_along_axis(np.argsort(np.argsort(-scores)), made._list_of[truth.I], axis=1)
        probes = (max(LEAST_PROBES, int(np.quantile(part, WANTED_RECALL))) for part in np.split(reach[:, 1:], 2))
        made.probing = Probing(*probes, float(np.quantile(scores[:TRIALS].max(axis=1), 0.01)), len(ids))  # type: ignore[call-arg]
        return made

    def search(self, queries: np.ndarray, k: int, among: Subset | None = None) -> list[Hits]:
        """Many queries at once only propose candidates, for which the 8-bit scores are near enough."""
        if len(queries) > 1:
            return super().search(queries, k, among)
        (hits,) = super().search(queries, max(k, RESCORED), among)
        if best := [each for each, _ in hits[:RESCORED]]:
            hits[:RESCORED] = zip(best, (self._load(best) @ queries[0]).clip(-1, 1).tolist(), strict=True)
        return [sorted(hits, key=lambda hit: -hit[1])[:k]]

    def write(self, file: BinaryIO, stamp: str) -> None:
        """The caller keeps `hold` away meanwhile. Searches may go on."""
        checksum = 0

        def summed(data: bytes) -> int:
            nonlocal checksum
            checksum = zlib.crc32(data, checksum)
            return file.write(data)

        file.write(bytes(4))
        summed(json.dumps([FILE_FORMAT, stamp, asdict(self.probing)]).encode() + b"\n")
        faiss.write_index(self._faiss, faiss.PyCallbackIOWriter(summed))
        file.seek(0)
        file.write(checksum.to_bytes(4))

    @classmethod
    def read(cls, path: Path, load: Load) -> tuple[Self, str] | None:
        """The index and its stamp. None if the file is missing or damaged, which FAISS itself would not survive."""
        try:
            with path.open("rb") as file:
                stated, checksum = int.from_bytes(file.read(4)), 0
                while block := file.read(BLOCK):
                    checksum = zlib.crc32(block, checksum)
                if stated != checksum:
                    return None
                file.seek(4)
                file_format, stamp, probing = json.loads(file.readline())
                if file_format != FILE_FORMAT:
                    return None
                return cls(load, faiss.read_index(faiss.PyCallbackIOReader(file.read)), Probing(**probing)), stamp
        except (OSError, ValueError, RuntimeError):
            return None

    def _add(self, ids: np.ndarray, rows: np.ndarray) -> None:
        lists = (rows @ self._centres.T).argmax(axis=1)
        add_preassigned(self._faiss, rows, lists, ids)
        if ids.max() >= len(self._list_of):
            self._list_of = np.pad(self._list_of, (0, ids.max() + len(self._list_of) // 8))
        self._list_of[ids] = lists

    def _search(self, queries: np.ndarray, k: int, among: Subset | None) -> tuple[np.ndarray, np.ndarray]:
        probes, count = self.probing.near, len(self._centres)
        if len(queries) == 1:
            scores = self._centres @ queries[0]
            probes = probes if scores.max() >= self.probing.least_near_score else max(probes, self.probing.far)
            if among:
                probes = max(probes, self._lists_holding(among, scores, probes))
        probes = min(count, max(probes, 4 * k * count // len(self.ids)))
        parameters = faiss.SearchParametersIVF(nprobe=probes, sel=among and selector(among))
        return self._faiss.search(queries, k, params=parameters)

    def _lists_holding(self, among: Subset, scores: np.ndarray, probes: int) -> int:
        """Open lists until as many allowed pictures are seen as a search without a filter would see."""
        if self not in among.prepared:
            ids = among.ids[among.ids < len(self._list_of)]
            among.prepared[self] = np.bincount(self._list_of[ids], minlength=len(scores))
        seen = np.cumsum(among.prepared[self][np.argsort(-scores)])
        return int(np.searchsorted(seen, min(seen[-1], probes * len(self.ids) / len(scores)))) + 1
