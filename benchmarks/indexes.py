"""The index against flat search: queries at a million, candidates at 100,000, and the kinds that were tried."""

import csv
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from common import report, run_parts
from large_catalog import held_out, large_catalog

from simapp import Filter, Library
from simapp.ann import Subset
from simapp.ann.exact import ExactIndex, batches
from simapp.encoders.head import Head, unit
from simapp.explore.bursts import MIN_BURST_SCORE
from simapp.indexing.indexes import sample_evenly
from simapp.indexing.neighbours import NEIGHBOURS, near_pairs
from simapp.indexing.thresholds import score_scale
from simapp.jobs.progress import Progress
from simapp.models import Level, Shape
from simapp.search.filters import filter_subset

import faiss  # isort: skip (after simapp, which sets how its threads wait)

MILLION, CANDIDATES_AT, KINDS_AT = 1_000_000, 100_000, 200_000
QUERIES, DEPTH = 100, 10


def picture_queries(library: Library, data: Path, head: Head) -> np.ndarray:
    return library.services.queries.vectors([library.services.queries.from_file(path) for path in held_out(data)], head)


def word_queries(library: Library, data: Path) -> np.ndarray:
    with (data / "captioned" / "captions.csv").open() as file:
        captions = [row["caption"] for row in csv.DictReader(file)][:QUERIES]
    return unit(
        library.services.encoders.encode_words(library.services.indexes.head(Level.SEMANTIC).backbones[0], captions)
    )


def timed(search: Callable[[np.ndarray], list[int]], queries: np.ndarray) -> tuple[list[list[int]], float]:
    """One query at a time. Gives the answers and the mean milliseconds."""
    search(queries[0])
    started = time.perf_counter()
    answers = [search(query) for query in queries]
    return answers, 1000 * (time.perf_counter() - started) / len(queries)


def recall(found: list[list[int]], truth: list[list[int]], library: Library, head: Head, queries: np.ndarray) -> float:
    """A hit counts if it scores as high as the true tenth, since copies tie."""
    shares = []
    for own, true, query in zip(found, truth, queries, strict=True):
        least = (library.services.indexes.vectors(head, true) @ query).min()
        shares.append(np.sum(library.services.indexes.vectors(head, own) @ query >= least - 1e-6) / len(true))
    return float(np.mean(shares))


def queries(data: Path, work: Path) -> None:
    catalog, root = large_catalog(data, work, MILLION)
    filters = {
        "no filter": Filter(),
        "portrait": Filter(shapes=(Shape.PORTRAIT,)),
        "one kind's folder": Filter(folder=root / "kind 19"),
        "one small folder": Filter(folder=root / "kind 19" / "3"),
    }
    with Library(catalog) as library:
        for level in (Level.SEMANTIC, Level.INSTANCE):
            head, started = library.services.indexes.head(level), time.perf_counter()
            index = library.services.indexes.vector_index(head)
            report(f"{level}: {index.probing}, seconds to open or build", time.perf_counter() - started)
            (flat := ExactIndex(lambda ids, head=head: library.services.indexes.vectors(head, ids))).sync(
                library.services.indexes.members(head)
            )
            asked = {"pictures": picture_queries(library, data, head)}
            asked |= {"words": word_queries(library, data)} if level is Level.SEMANTIC else {}

            def searching(one: ExactIndex, among: Subset | None) -> Callable[[np.ndarray], list[int]]:
                return lambda query: [each for each, _ in one.search(query[None], DEPTH, among)[0]]

            for kind, vectors in asked.items():
                for name, only in filters.items():
                    among = filter_subset(library.services, only)
                    truth, slow = timed(searching(flat, among), vectors)
                    found, quick = timed(searching(index, among), vectors)
                    whole = slow if among is None else whole  # noqa: F821 (the first has no filter)
                    report(
                        f"{level}, {kind}, {name} ({len((among or index).ids):,})",
                        f"{quick:.1f} ms; flat {slow:.1f} ms; {whole / quick:.1f}x unfiltered flat; "
                        f"Recall@10 {recall(found, truth, library, head, vectors):.3f}",
                    )
            del flat


def candidates(data: Path, work: Path) -> None:
    with Library(large_catalog(data, work, CANDIDATES_AT)[0]) as library:
        head = library.services.indexes.head(Level.INSTANCE)
        scale = score_scale(library.services, Level.INSTANCE, head)
        least = scale.threshold + scale.tighter * (1 - scale.threshold)
        library.services.indexes.drop(head)
        started = time.perf_counter()
        found = set(map(tuple, near_pairs(library.services, head, least, None, Progress()).tolist()))
        quick, started = time.perf_counter() - started, time.perf_counter()
        near_pairs(library.services, head, least, None, Progress())
        again, ids = time.perf_counter() - started, library.services.indexes.ids(head)

        vectors, started = library.services.indexes.vectors(head, ids.tolist()), time.perf_counter()
        scores, places = faiss.knn(vectors, vectors, NEIGHBOURS + 1, faiss.METRIC_INNER_PRODUCT)
        slow = time.perf_counter() - started
        report(
            f"candidates, index building included ({quick:.0f} s against {slow:.0f} s), share of flat's time",
            quick / slow,
        )
        for name, floor in (("sets", least), ("bursts", MIN_BURST_SCORE)):
            rows, columns = np.nonzero(scores >= floor)
            pairs = {
                (min(a, b), max(a, b)) for a, b in zip(ids[rows], ids[places[rows, columns]], strict=True) if a != b
            }
            report(
                f"share of flat's {len(pairs):,} pairs that are near enough for {name}", len(pairs & found) / len(pairs)
            )
        report("seconds when asked again", again)


def kinds(data: Path, work: Path) -> None:
    """For each kind, the least search effort that reaches a Recall@10 of 0.99."""
    with Library(large_catalog(data, work, MILLION)[0]) as library:
        head = library.services.indexes.head(Level.SEMANTIC)
        ids = np.array(sample_evenly(library.services.indexes.ids(head), KINDS_AT))
        vectors = np.concatenate(
            [rows for _, rows in batches(ids, lambda batch: library.services.indexes.vectors(head, batch))]
        )
        asked = {"pictures": picture_queries(library, data, head), "words": word_queries(library, data)}
    lists = round(2 * KINDS_AT**0.5)
    for recipe in ("Flat", f"IVF{lists},Flat", f"IVF{lists},SQ8", f"IVF{lists},PQ256x4fs", "HNSW32,SQ8"):
        index, started = faiss.index_factory(vectors.shape[1], recipe, faiss.METRIC_INNER_PRODUCT), time.perf_counter()
        index.train(vectors[:: len(vectors) // (40 * lists)])
        index.add(vectors)
        figures = [f"built in {time.perf_counter() - started:.0f} s, {len(faiss.serialize_index(index)) / 1e6:.0f} MB"]
        rescored = 100 if "PQ" in recipe else 16

        def search(query: np.ndarray, index: faiss.Index = index, rescored: int = rescored) -> list[int]:
            rows = index.search(query[None], rescored)[1][0]
            return rows[np.argsort(-vectors[rows] @ query)[:DEPTH]].tolist()

        for kind, rows in asked.items():
            least = np.sort(rows @ vectors.T)[:, -DEPTH] - 1e-6
            for budget in (8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024):
                if recipe != "Flat":
                    faiss.ParameterSpace().set_index_parameter(
                        index, "efSearch" if "HNSW" in recipe else "nprobe", budget
                    )
                found, milliseconds = timed(search, rows)
                reached = np.mean(np.einsum("qkd,qd->qk", vectors[found], rows) >= least[:, None])
                if reached >= 0.99:
                    break
            figures.append(f"{kind} {milliseconds:.2f} ms (effort {budget}, recall {reached:.3f})")
        report(recipe, "; ".join(figures))


PARTS = [queries, candidates, kinds]

if __name__ == "__main__":
    run_parts(__doc__, PARTS)
