"""Search the library by picture or by words."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from simapp.catalog import Catalog
from simapp.encoders.client import Encoders
from simapp.encoders.head import unit
from simapp.errors import ModelsUnavailable, SimappError, Unreadable, WrongCall
from simapp.index import Hits
from simapp.library import scores
from simapp.library.duplicates import Duplicates
from simapp.library.indexes import Indexes, best_of
from simapp.library.judgements import Judgements
from simapp.library.nominate import CANDIDATES, Nominator, least_score
from simapp.library.parallel import in_parallel, one_thread_each
from simapp.library.prover import Effort, Prover
from simapp.library.queries import Queries, Query
from simapp.records import Answer, File, Level, Proof
from simapp.settings import MAX_QUERY_CHARACTERS

MOST_RESULTS = 500
RERANKED = 20
FRUITLESS_PROOFS = 8


@dataclass(frozen=True)
class Result:
    file: File  # the member of its copy group that matches best
    score: float
    copies: list[File]
    band: str
    proof: Proof | None = None  # from the query to the file, at the pixel level
    answer: Answer | None = None

    @property
    def path(self) -> Path:
        return self.file.path


class Searcher:
    def __init__(
        self,
        catalog: Catalog,
        indexes: Indexes,
        queries: Queries,
        encoders: Encoders,
        prover: Prover,
        nominator: Nominator,
        duplicates: Duplicates,
    ) -> None:
        self._catalog = catalog
        self._indexes = indexes
        self._queries = queries
        self._encoders = encoders
        self._prover = prover
        self._nominator = nominator
        self._duplicates = duplicates

    def usual_level(self, has_words: bool) -> Level:
        if has_words:
            return Level.SEMANTIC
        return next((level for level in (Level.INSTANCE, Level.SEMANTIC) if self._indexes.ready(level)), Level.PIXEL)

    def scale(self, level: Level, has_images: bool = True) -> scores.Scale:
        return scores.SCALES[level] if has_images else scores.WORDS

    def require(self, level: Level) -> None:
        """An empty answer from a level that was never scanned would be a wrong one."""
        if level is Level.PIXEL or self._indexes.of_vectors(self._indexes.head(level)).ids:
            return
        if self._indexes.of_hashes().ids:
            raise SimappError(
                self._encoders.problem or f"The {level} level is not scanned yet. Scan the library first."
            )

    def search(
        self,
        images: Sequence[Query],
        text: str | None,
        level: Level,
        k: int | None = None,
        threshold: float | None = None,
        patience: float | None = None,
    ) -> list[Result]:
        """With `k`, that many results whatever their score. `patience` limits the seconds spent proving copies."""
        text = " ".join((text or "").split())
        self._check(images, text, level, k)
        scale = self.scale(level, bool(images))
        least = -np.inf if k else scale.threshold if threshold is None else threshold
        wanted, effort = k or MOST_RESULTS, Effort.within(patience)
        ids = [known for query in images if (known := self._queries.content_id(query)) is not None]
        judgements = Judgements(self._catalog.verdicts.touching(ids))
        rejected = {each for known in ids for each in judgements.kept_apart(level).get(known, ())}

        depth, results = max(2 * wanted, CANDIDATES), []
        vector = None if level is Level.PIXEL else self._vector(images, text, level)
        with one_thread_each():
            while True:  # folding copies may leave too few
                hits = (
                    self._by_pixels(images, depth) if vector is None else self._by_vector(images, vector, level, depth)
                )
                if len(images) == 1 and not text:
                    hits = sorted(
                        ((each, 1.0 if each in ids else s) for each, s in hits),
                        key=lambda hit: (hit[0] not in ids, -hit[1]),
                    )
                near = [hit for hit in hits if hit[1] >= least]
                results = self._folded(near, rejected, wanted, effort)
                if len(results) >= wanted or len(near) < depth:
                    break
                depth *= 4
        return [
            Result(
                file,
                score,
                copies,
                scale.band(score),
                self._queries.relate(images[0], file.content.id) if self._is_proved(images, level, score) else None,
                judgements.answer(ids[0], file.content.id, level) if ids else None,
            )
            for file, score, copies in results
        ]

    def _check(self, images: Sequence[Query], text: str, level: Level, k: int | None) -> None:
        if not images and not text:
            raise WrongCall("Give a picture or some words to search for.")
        if text and level is not Level.SEMANTIC:
            raise WrongCall(f"Words search at the semantic level only, not at the {level} level.")
        if len(text) > MAX_QUERY_CHARACTERS:
            raise WrongCall(f"The words are longer than the limit of {MAX_QUERY_CHARACTERS} characters.")
        if k is not None and k < 1:
            raise WrongCall("The number of results must be at least 1.")
        self.require(level)

    @staticmethod
    def _is_proved(images: Sequence[Query], level: Level, score: float) -> bool:
        return level is Level.PIXEL and len(images) == 1 and score > scores.UNPROVED_WEIGHT

    def _vector(self, images: Sequence[Query], text: str, level: Level) -> np.ndarray:
        parts = [self._queries.vectors(list(images), self._indexes.head(level))] if images else []
        parts += [unit(self._encoders.encode_words([text]))] if text else []
        return unit(np.vstack(parts).sum(axis=0, keepdims=True))

    def _by_vector(self, images: Sequence[Query], vector: np.ndarray, level: Level, depth: int) -> Hits:
        hits = self._indexes.of_vectors(self._indexes.head(level)).search(vector, depth)[0]
        if level is not Level.INSTANCE:
            return hits

        def reranked(hit: tuple[int, float]) -> tuple[int, float]:
            try:
                other = self._prover.specimen(hit[0])
            except Unreadable:
                return hit
            return hit[0], max(scores.with_geometry(hit[1], query.specimen, other) for query in images)

        return best_of([list(in_parallel(reranked, hits[:RERANKED])), hits[RERANKED:]])

    def _by_pixels(self, images: Sequence[Query], depth: int) -> Hits:
        found: list[Hits] = []
        for query in images:
            by_hash = self._indexes.near_hashes(query.hashes, depth)[0]
            found.append([(each, scores.pixel_score(None, match)) for each, match in by_hash])
            proposals = [[each for each, match in by_hash if match >= least_score(None)], self._possible_crops(query)]
            for candidates in proposals:
                found.append(self._proved(query, candidates[:CANDIDATES]))
        return best_of(found)

    def _possible_crops(self, query: Query) -> list[int]:
        if head := self._nominator.nominating_head():
            with suppress(ModelsUnavailable):  # hashes still propose
                hits = self._indexes.of_vectors(head).search(self._queries.vectors([query], head), CANDIDATES)[0]
                return [each for each, score in hits if score >= least_score(head)]
        return []

    def _proved(self, query: Query, candidates: list[int]) -> Hits:
        proved: Hits = []
        for tried, content_id in enumerate(candidates):
            if tried - len(proved) >= FRUITLESS_PROOFS:
                break
            if (proof := self._queries.relate(query, content_id)) and proof.is_copy:
                proved.append((content_id, scores.pixel_score(proof, 0)))
        return proved

    def _folded(
        self, hits: Hits, rejected: set[int], wanted: int, effort: Effort
    ) -> list[tuple[File, float, list[File]]]:
        """One entry for each copy group. Groups are formed only for as many hits as it takes."""
        folded: list[tuple[File, float, list[File]]] = []
        shown = set(rejected)
        while len(folded) < wanted and (hits := [hit for hit in hits if hit[0] not in shown]):
            batch = hits[: wanted - len(folded)]
            groups = self._duplicates.around([each for each, _ in batch], effort)
            together: dict[int, list[int]] = {}
            for group in groups:
                contents = list(dict.fromkeys(member.file.content.id for member in group.members))
                together |= dict.fromkeys(contents, contents)
            files = self._catalog.files.of_contents([*together, *(each for each, _ in batch)])
            keepers = {group.keeper.id for group in groups}
            for content_id, score in batch:
                if content_id not in shown and content_id in files:
                    contents = [each for each in together.get(content_id, [content_id]) if each not in rejected]
                    best = min(files[content_id], key=lambda file: file.id not in keepers)
                    copies = [file for each in contents for file in files.get(each, []) if file is not best]
                    folded.append((best, score, copies))
                    shown.update(contents)
                shown.add(content_id)
        return folded
