"""Measure a level's search on pictures whose items are known."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from simapp.catalog import Catalog
from simapp.datasets.metrics import means, measures
from simapp.dedup.candidates import MAX_MISSES, MIN_HASH_MATCH
from simapp.dedup.verifier import Verifier
from simapp.errors import UsageError
from simapp.indexing import scores
from simapp.indexing.embed import FeatureMaker
from simapp.indexing.indexes import Indexes
from simapp.jobs.budget import TimeBudget
from simapp.jobs.parallel import parallel_map, single_threaded_blas
from simapp.jobs.progress import Progress
from simapp.models import Level, PathLike, Skipped
from simapp.training.training_sets import Sources


@dataclass(frozen=True)
class Evaluation:
    metrics: dict[str, float]
    queries: int
    pictures: int
    skipped: list[Skipped]


class Evaluator:
    def __init__(
        self, catalog: Catalog, sources: Sources, features: FeatureMaker, indexes: Indexes, verifier: Verifier
    ) -> None:
        self._catalog = catalog
        self._sources = sources
        self._features = features
        self._indexes = indexes
        self._verifier = verifier

    def evaluate(
        self, folders: PathLike, queries: PathLike | None, level: Level, ks: Iterable[int], progress: Progress
    ) -> Evaluation:
        """Without `queries`, each picture searches the others. No picture is ever its own result."""
        from simapp.ann.exact import ExactIndex

        gallery = self._sources.read_folders(folders, progress)
        asking = self._sources.read_folders(queries, progress) if queries else gallery
        names, paths, head = np.array(gallery.names), np.array(gallery.paths), self._indexes.head(level)
        if level is Level.PIXEL:
            hashes = self._catalog.contents.hashes(gallery.contents)[:, 0]
        else:
            self._features.encode_missing(head.backbones, progress, [*gallery.contents, *asking.contents])
            vectors = self._indexes.vectors(head, gallery.contents)
            (index := ExactIndex(vectors.__getitem__)).hold(np.ones(len(vectors), bool))

        def measured(row: int) -> dict[str, np.ndarray] | None:
            query, others = asking.contents[row], np.flatnonzero(paths != asking.paths[row])
            if asking.names[row] not in names[others]:
                return None
            if level is Level.PIXEL:
                found = self._proved(
                    query, gallery.contents, scores.hash_match(self._catalog.contents.hashes([query])[0], hashes)
                )
            else:
                found = vectors @ (vector := self._indexes.vectors(head, [query])[0])
            order = others[np.argsort(-found[others], kind="stable")]
            if level is Level.INSTANCE:
                match_image, best = self._verifier.match_image(query), order[: scores.RERANKED].tolist()
                hits = [(each, float(found[each])) for each in best]
                hits = scores.reranked(
                    hits, head, lambda each: self._verifier.agreeing_points(match_image, gallery.contents[each])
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
            raise UsageError(
                "No query has a right answer: the subfolders must match by name, and hold another picture."
            )
        return Evaluation(means(parts), len(parts), len(paths), gallery.skipped + (asking.skipped if queries else []))

    def _proved(self, query: int, gallery: list[int], matches: np.ndarray) -> np.ndarray:
        found, misses = scores.UNPROVED_WEIGHT * matches, 0
        for row in np.argsort(-matches):
            if matches[row] < MIN_HASH_MATCH or misses >= MAX_MISSES:
                break
            proof = self._verifier.relate(query, gallery[row], TimeBudget.within(None))
            found[row] = scores.pixel_score(proof, matches[row])
            misses += not (proof and proof.is_copy)
        return found
