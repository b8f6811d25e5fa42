"""Approximate search for large libraries: FAISS's inverted file (IVF) with 8-bit scalar quantisation.

Vectors are clustered into lists, and a search probes only the lists whose centroids are nearest to the query. How many
it probes is tuned when the index is built. The best hits are then scored again with their exact vectors.
"""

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
from simapp.ann.exact import ExactIndex, batches, id_selector

# The number of lists is this many times the square root of the number of vectors.
LISTS_PER_ROOT = 2
TRAINING_VECTORS_PER_LIST = 32
KMEANS_ITERATIONS = 8

# The number of probes is tuned on this many queries of each kind, for recall of this many neighbours.
TUNING_QUERIES = 500
TUNING_NEIGHBOURS = 10
NEAR_RECALL = 0.994
FAR_RECALL = 0.99  # the far tuning queries are harder than real words
# This share of the near tuning queries would be taken for far ones.
NEAR_SCORE_QUANTILE = 0.01
MIN_PROBES = 8

# A search scans at least this many vectors for each hit that it returns, and more under a filter.
MIN_SCANNED_PER_HIT = 4
MIN_FILTERED_SCANNED_PER_HIT = 200
# A filter that lets a share through is searched until that share, to this power, of the usual number is scanned.
FILTER_POWER = 0.15
RESCORED_HITS = 16
# From this many queries for each list on, decoding every list once is quicker than FAISS's scan.
QUERIES_PER_DECODED_LIST = 20

FILE_FORMAT = 1
CHECKSUM_BYTES = 4
READ_BLOCK_BYTES = 4 * 1024 * 1024


@dataclass(frozen=True)
class Probing:
    """How many lists a search probes (FAISS's `nprobe`), as tuned when the index was built. The index file holds it."""

    near: int  # for a query that is like the pictures
    far: int  # for one that is like none of them, as words are
    least_near_score: float  # a query that scores less with its nearest centroid counts as far
    built_for: int  # the number of vectors at the time


class InvertedIndex(ExactIndex):
    """An IVF index over a changing set of ids. Make one with `build` or `read`."""

    kind = "inverted lists, 8 bits"

    def __init__(self, load: Load, lists: Any, probing: Probing) -> None:
        super().__init__(load)
        self._faiss = lists
        self.probing = probing
        self._centroids = lists.quantizer.reconstruct_n(0, lists.nlist)
        sizes = get_invlist_sizes(lists.invlists)
        members = [
            faiss.rev_swig_ptr(lists.invlists.get_ids(number), int(size)) for number, size in enumerate(sizes) if size
        ]
        ids = np.concatenate([self.ids, *members])
        self._list_of = np.zeros(ids.max(initial=0) + 1, np.int32)
        self._list_of[ids] = np.repeat(np.arange(lists.nlist), sizes)
        self._held = np.bincount(ids) > 0
        self.ids = np.sort(ids)

    @classmethod
    def build(cls, ids: np.ndarray, load: Load, advance: Callable[[int], None]) -> Self:
        """Train an index on these ascending ids, add them all, and tune its probing. `advance` counts the added ids."""
        rng = np.random.default_rng(0)
        lists = _train_empty_lists(ids, load, rng)
        index = cls(load, lists, Probing(lists.nlist, lists.nlist, 0, len(ids)))

        near_queries = load(rng.choice(ids, TUNING_QUERIES).tolist())
        # Each is a direction among the pictures, and near none of them.
        far_queries = near_queries - np.roll(near_queries, 1, axis=0)
        queries = np.vstack([near_queries, far_queries])

        # The queries' exact neighbours are found on the way, so that every vector is loaded only once.
        depth = TUNING_NEIGHBOURS + 1  # a picture's first neighbour is itself
        exact = faiss.ResultHeap(len(queries), depth, keep_max=True)
        for batch, rows in batches(ids, load):
            index._add(batch, rows)
            scores, positions = faiss.knn(queries, rows, min(depth, len(rows)), faiss.METRIC_INNER_PRODUCT)
            exact.add_result(scores, batch[positions])
            advance(len(batch))
        exact.finalize()
        index._held = np.bincount(ids) > 0
        index.ids = ids
        index.probing = index._tune_probing(queries, exact.I[:, 1:])
        return index

    def search(self, queries: np.ndarray, k: int, among: Subset | None = None) -> list[Hits]:
        """Find about the `k` nearest entries for each row of `queries`, optionally only among a subset of the ids.

        The best hits of a single query get exact scores. Many queries at once only propose candidates, for which the
        8-bit scores are near enough.
        """
        if len(queries) > 1:
            return super().search(queries, k, among)
        (hits,) = super().search(queries, max(k, RESCORED_HITS), among)
        best_ids = [hit_id for hit_id, _ in hits[:RESCORED_HITS]]
        if best_ids:
            exact_scores = np.einsum("hd,d->h", self._load(best_ids), queries[0]).clip(-1, 1)
            hits[:RESCORED_HITS] = zip(best_ids, exact_scores.tolist(), strict=True)
        return [sorted(hits, key=lambda hit: -hit[1])[:k]]

    def write(self, file: BinaryIO, stamp: str) -> None:
        """Save the index: a CRC-32 of the rest, a line of JSON with the caller's `stamp`, and FAISS's own data.

        The caller must keep `hold` from running meanwhile. Searches may go on.
        """
        checksum = 0

        def write_and_sum(data: bytes) -> int:
            nonlocal checksum
            checksum = zlib.crc32(data, checksum)
            return file.write(data)

        file.write(bytes(CHECKSUM_BYTES))
        write_and_sum(json.dumps([FILE_FORMAT, stamp, asdict(self.probing)]).encode() + b"\n")
        faiss.write_index(self._faiss, faiss.PyCallbackIOWriter(write_and_sum))
        file.seek(0)
        file.write(checksum.to_bytes(CHECKSUM_BYTES))

    @classmethod
    def read(cls, path: Path, load: Load) -> tuple[Self, str] | None:
        """Load what `write` saved, and return the index and its stamp. None if the file is missing or damaged."""
        try:
            with path.open("rb") as file:
                if not _has_right_checksum(file):  # FAISS itself would not survive a damaged file
                    return None
                file.seek(CHECKSUM_BYTES)
                file_format, stamp, probing = json.loads(file.readline())
                if file_format != FILE_FORMAT:
                    return None
                lists = faiss.read_index(faiss.PyCallbackIOReader(file.read))
                return cls(load, lists, Probing(**probing)), stamp
        except (OSError, ValueError, RuntimeError):
            return None

    def _tune_probing(self, queries: np.ndarray, neighbours: np.ndarray) -> Probing:
        """The fewest probes that reach the wanted share of these exact neighbours. The near queries come first."""
        centroid_scores = queries @ self._centroids.T
        rank_of_list = np.argsort(np.argsort(-centroid_scores))
        probes_needed = 1 + np.take_along_axis(rank_of_list, self._list_of[neighbours], axis=1)
        best_near_scores = centroid_scores[:TUNING_QUERIES].max(axis=1)
        return Probing(
            near=max(MIN_PROBES, int(np.quantile(probes_needed[:TUNING_QUERIES], NEAR_RECALL))),
            far=max(MIN_PROBES, int(np.quantile(probes_needed[TUNING_QUERIES:], FAR_RECALL))),
            least_near_score=float(np.quantile(best_near_scores, NEAR_SCORE_QUANTILE)),
            built_for=len(self.ids),
        )

    def _add(self, ids: np.ndarray, rows: np.ndarray) -> None:
        lists = (rows @ self._centroids.T).argmax(axis=1)
        add_preassigned(self._faiss, rows, lists, ids)
        if ids.max() >= len(self._list_of):
            spare = len(self._list_of) // 8  # so that the array is seldom copied
            self._list_of = np.pad(self._list_of, (0, ids.max() + spare))
        self._list_of[ids] = lists

    def _search(self, queries: np.ndarray, k: int, among: Subset | None) -> tuple[np.ndarray, np.ndarray]:
        if len(queries) == 1:
            scores = np.einsum("ld,qd->ql", self._centroids, queries)  # BLAS would leave its threads spinning
            return self._scan(queries, scores, self._lists_to_probe(scores[0], k, among)[None], k, among)
        list_count = len(self._centroids)
        probes = min(list_count, max(self.probing.near, MIN_SCANNED_PER_HIT * k * list_count // len(self.ids)))
        scores = queries @ self._centroids.T
        lists = np.ascontiguousarray(np.argpartition(-scores, probes - 1)[:, :probes])
        if among is None and lists.size >= QUERIES_PER_DECODED_LIST * list_count:
            return self._search_by_list(queries, scores, lists, k)
        return self._scan(queries, scores, lists, k, among)

    def _search_by_list(
        self, queries: np.ndarray, scores: np.ndarray, lists: np.ndarray, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Search list by list. Each is decoded once, and multiplied with all the queries that probe it."""
        order = np.argsort(lists, axis=None)
        list_starts = np.searchsorted(lists.ravel()[order], range(1, len(self._centroids)))
        queries_by_list = np.split(order // lists.shape[1], list_starts)
        best = faiss.ResultHeap(len(queries), k, keep_max=True)
        for number, rows in enumerate(queries_by_list):
            if len(rows) and self._faiss.invlists.list_size(number):
                ids, codes = get_invlist(self._faiss.invlists, number)
                # The codes hold residuals: each vector minus its list's centroid.
                found = queries[rows] @ self._faiss.sq.decode(codes).T + scores[rows, number, None]
                best.add_result_subset(rows, found, ids)
        best.finalize()
        return best.D, best.I

    def _scan(
        self, queries: np.ndarray, scores: np.ndarray, lists: np.ndarray, k: int, among: Subset | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Let FAISS scan the given lists for each query. `scores` are those of the queries with all centroids."""
        self._faiss.parallel_mode = int(len(queries) == 1)  # the cores share a query's lists, or else the queries
        list_scores = np.take_along_axis(scores, lists, axis=1)
        found_scores = np.empty((len(queries), k), np.float32)
        found_ids = np.empty((len(queries), k), np.int64)
        selector = id_selector(among) if among else None
        parameters = faiss.SearchParametersIVF(nprobe=lists.shape[1], sel=selector)
        self._faiss.search_preassigned_c(
            len(queries),
            faiss.swig_ptr(queries),
            k,
            faiss.swig_ptr(lists),
            faiss.swig_ptr(list_scores),
            faiss.swig_ptr(found_scores),
            faiss.swig_ptr(found_ids),
            False,  # store_pairs
            parameters,
        )
        return found_scores, found_ids

    def _lists_to_probe(self, scores: np.ndarray, k: int, among: Subset | None) -> np.ndarray:
        """Choose the lists for one query, from its scores with the centroids.

        A filter thins the lists out, so more of them are probed, and those without an allowed id are passed over.
        """
        order = np.argsort(-scores)
        mean_list_size = len(self.ids) / len(scores)
        is_near = scores[order[0]] >= self.probing.least_near_score
        probes = self.probing.near if is_near else self.probing.far
        probes = max(probes, self.probing.near, round(MIN_SCANNED_PER_HIT * k / mean_list_size))
        if among is None:
            return order[:probes]

        if self not in among.list_sizes:
            ids = among.ids[among.ids < len(self._list_of)]
            among.list_sizes[self] = np.bincount(self._list_of[ids], minlength=len(scores))
        allowed = among.list_sizes[self][order]
        scanned = np.cumsum(allowed)
        if scanned[-1] == 0:
            return order[:1]
        allowed_share = scanned[-1] / len(self.ids)
        to_scan = max(probes * mean_list_size * allowed_share**FILTER_POWER, MIN_FILTERED_SCANNED_PER_HIT * k)
        filtered_probes = max(probes, np.searchsorted(scanned, to_scan) + 1)
        return order[:filtered_probes][allowed[:filtered_probes] > 0]


def _train_empty_lists(ids: np.ndarray, load: Load, rng: np.random.Generator) -> Any:
    """A FAISS index without entries, whose centroids come from spherical k-means on a sample of the vectors."""
    list_count = round(LISTS_PER_ROOT * len(ids) ** 0.5)
    sample_ids = np.sort(rng.permutation(ids)[: TRAINING_VECTORS_PER_LIST * list_count])
    sample = np.concatenate([rows for _, rows in batches(sample_ids, load)])
    lists = faiss.index_factory(sample.shape[1], f"IVF{list_count},SQ8", faiss.METRIC_INNER_PRODUCT)
    lists.cp.niter = KMEANS_ITERATIONS
    lists.cp.min_points_per_centroid = 1
    lists.cp.spherical = True
    lists.train(sample)
    return lists


def _has_right_checksum(file: BinaryIO) -> bool:
    stated = int.from_bytes(file.read(CHECKSUM_BYTES))
    checksum = 0
    while block := file.read(READ_BLOCK_BYTES):
        checksum = zlib.crc32(block, checksum)
    return stated == checksum
