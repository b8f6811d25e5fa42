"""Measure a level's search on pictures whose items are known."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from simapp.datasets.folders import read_labelled_folder
from simapp.datasets.metrics import means, measures
from simapp.dedup.candidates import MAX_MISSES, MIN_HASH_MATCH
from simapp.errors import UsageError
from simapp.indexing import scores
from simapp.indexing.embed import embed_missing
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import parallel_map, single_threaded_blas
from simapp.jobs.progress import Progress
from simapp.models import Level, PathLike, Skipped
from simapp.services import Services


@dataclass(frozen=True)
class Evaluation:
    metrics: dict[str, float]
    queries: int
    pictures: int
    skipped: list[Skipped]


def evaluate_search(
    services: Services, folders: PathLike, queries: PathLike | None, level: Level, ks: Iterable[int], progress: Progress
) -> Evaluation:
    """Without `queries`, each picture searches the others. No picture is ever its own result."""
    from simapp.ann.exact import ExactIndex

    gallery = read_labelled_folder(services, folders, progress)
    asking = read_labelled_folder(services, queries, progress) if queries else gallery
    names, paths, head = np.array(gallery.names), np.array(gallery.paths), services.indexes.head(level)
    if level is Level.PIXEL:
        hashes = services.catalog.contents.hashes(gallery.contents)[:, 0]
    else:
        embed_missing(services, head.backbones, progress, [*gallery.contents, *asking.contents])
        vectors = services.indexes.vectors(head, gallery.contents)
        (index := ExactIndex(vectors.__getitem__)).hold(np.ones(len(vectors), bool))

    def measured(row: int) -> dict[str, np.ndarray] | None:
        query, others = asking.contents[row], np.flatnonzero(paths != asking.paths[row])
        if asking.names[row] not in names[others]:
            return None
        if level is Level.PIXEL:
            found = _proved(
                services,
                query,
                gallery.contents,
                scores.hash_match(services.catalog.contents.hashes([query])[0], hashes),
            )
        else:
            found = vectors @ (vector := services.indexes.vectors(head, [query])[0])
        order = others[np.argsort(-found[others], kind="stable")]
        if level is Level.INSTANCE:
            match_image, best = services.verifier.match_image(query), order[: scores.RERANKED].tolist()
            hits = [(each, float(found[each])) for each in best]
            hits = scores.reranked(
                hits, head, lambda each: services.verifier.agreeing_points(match_image, gallery.contents[each])
            )
            hits = scores.neighbour_rerank(hits, vector, index, vectors.__getitem__) if head.tuning else hits
            order[: len(best)] = [each for each, _ in hits]
        return measures(names[order][None] == asking.names[row], ks)

    progress.begin("Searching", len(asking.paths))
    parts = []
    with single_threaded_blas():
        for part in parallel_map(measured, range(len(asking.paths))):
            parts += [part] if part else []
            progress.advance()
    if not parts:
        raise UsageError("No query has a right answer: the subfolders must match by name, and hold another picture.")
    return Evaluation(means(parts), len(parts), len(paths), gallery.skipped + (asking.skipped if queries else []))


def _proved(services: Services, query: int, gallery: list[int], matches: np.ndarray) -> np.ndarray:
    found, misses = scores.UNPROVED_WEIGHT * matches, 0
    for row in np.argsort(-matches):
        if matches[row] < MIN_HASH_MATCH or misses >= MAX_MISSES:
            break
        proof = services.verifier.relate(query, gallery[row], TimeBudget.within(None))
        found[row] = scores.pixel_score(proof, matches[row])
        misses += not (proof and proof.is_copy)
    return found
