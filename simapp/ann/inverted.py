"""Search for large libraries: inverted lists of 8-bit vectors, whose best hits are scored again exactly."""

import json
import zlib
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, BinaryIO, Self

import faiss
import numpy as np
from faiss.contrib.inspect_tools import get_invlist, get_invlist_sizes
from faiss.contrib.ivf_tools import add_preassigned

from simapp.ann import Hits, Load, Subset
from simapp.ann.exact import ExactIndex, batches, selector

LISTS_PER_ROOT, TRAINING_PER_LIST, TRAINING_ROUNDS = 2, 32, 8
TRIALS, TRIAL_DEPTH = 500, 10
WANTED_RECALLS = 0.994, 0.99  # the far trials are harder than real words
MIN_PROBES, SEEN_PER_HIT = 8, 200
# A filter that lets a share through is searched until that share, to this power, of the usual number is seen.
FILTER_POWER = 0.15
RESCORED = 16
QUERIES_PER_DECODED_LIST = 20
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
        near_probes, far_probes = (
            max(MIN_PROBES, int(needed)) for needed in map(np.quantile, np.split(reach[:, 1:], 2), WANTED_RECALLS)
        )
        made.probing = Probing(near_probes, far_probes, float(np.quantile(scores[:TRIALS].max(axis=1), 0.01)), len(ids))
        return made

    def search(self, queries: np.ndarray, k: int, among: Subset | None = None) -> list[Hits]:
        """Many queries at once only propose candidates, for which the 8-bit scores are near enough."""
        if len(queries) > 1:
            return super().search(queries, k, among)
        (hits,) = super().search(queries, max(k, RESCORED), among)
        if best := [each for each, _ in hits[:RESCORED]]:
            exact = np.einsum("hd,d->h", self._load(best), queries[0]).clip(-1, 1)
            hits[:RESCORED] = zip(best, exact.tolist(), strict=True)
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
        if len(queries) == 1:
            scores = np.einsum("ld,qd->ql", self._centres, queries)  # BLAS would leave its threads spinning
            return self._scan(queries, scores, self._lists_for(scores[0], k, among)[None], k, among)
        count = min(len(self._centres), max(self.probing.near, 4 * k * len(self._centres) // len(self.ids)))
        scores = queries @ self._centres.T
        lists = np.ascontiguousarray(np.argpartition(-scores, count - 1)[:, :count])
        if among is None and lists.size >= QUERIES_PER_DECODED_LIST * len(self._centres):
            return self._multiply(queries, scores, lists, k)
        return self._scan(queries, scores, lists, k, among)

    def _multiply(
        self, queries: np.ndarray, scores: np.ndarray, lists: np.ndarray, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """List by list, each decoded once and multiplied with all the queries that open it."""
        best, order = faiss.ResultHeap(len(queries), k, keep_max=True), np.argsort(lists, axis=None)
        asking = np.split(order // lists.shape[1], np.searchsorted(lists.ravel()[order], range(1, len(self._centres))))
        for number, rows in enumerate(asking):
            if len(rows) and self._faiss.invlists.list_size(number):
                ids, codes = get_invlist(self._faiss.invlists, number)
                # The codes hold what is left of a vector after its list's centre.
                found = queries[rows] @ self._faiss.sq.decode(codes).T + scores[rows, number, None]
                best.add_result_subset(rows, found, ids)
        best.finalize()
        return best.D, best.I

    def _scan(
        self, queries: np.ndarray, scores: np.ndarray, lists: np.ndarray, k: int, among: Subset | None
    ) -> tuple[np.ndarray, np.ndarray]:
        self._faiss.parallel_mode = int(len(queries) == 1)  # the cores share a query's lists, or else the queries
        found, ids = np.empty((len(queries), k), np.float32), np.empty((len(queries), k), np.int64)
        arrays = lists, np.take_along_axis(scores, lists, axis=1), found, ids
        parameters = faiss.SearchParametersIVF(nprobe=lists.shape[1], sel=among and selector(among))
        pointers = map(faiss.swig_ptr, arrays)
        self._faiss.search_preassigned_c(len(queries), faiss.swig_ptr(queries), k, *pointers, False, parameters)
        return found, ids

    def _lists_for(self, scores: np.ndarray, k: int, among: Subset | None) -> np.ndarray:
        """The best lists. With a filter, only those that hold allowed pictures, and as many more as it thins them."""
        order, usual = np.argsort(-scores), len(self.ids) / len(scores)
        probes = self.probing.near if scores[order[0]] >= self.probing.least_near_score else self.probing.far
        probes = max(probes, self.probing.near, round(4 * k / usual))
        if among is None:
            return order[:probes]
        if self not in among.prepared:
            ids = among.ids[among.ids < len(self._list_of)]
            among.prepared[self] = np.bincount(self._list_of[ids], minlength=len(scores))
        allowed = among.prepared[self][order]
        seen = np.cumsum(allowed)
        wanted = max(probes * usual * (seen[-1] / len(self.ids)) ** FILTER_POWER, SEEN_PER_HIT * k)
        opened = max(probes, np.searchsorted(seen, wanted) + 1)
        return order[:opened][allowed[:opened] > 0] if seen[-1] else order[:1]
