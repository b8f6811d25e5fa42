"""Search the library by picture or by words."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from simapp.catalog import Catalog
from simapp.encoders.client import Encoders
from simapp.encoders.head import Head
from simapp.errors import SimappError, WrongCall
from simapp.index import Hits
from simapp.library import scores
from simapp.library.duplicates import Duplicates
from simapp.library.indexes import Indexes
from simapp.library.judgements import Judgements
from simapp.library.nominate import CANDIDATES
from simapp.library.parallel import one_thread_each
from simapp.library.prover import Effort
from simapp.library.queries import Queries, Query
from simapp.library.ranking import Ranker
from simapp.library.tuning.thresholds import Thresholds
from simapp.records import Answer, File, Level, Proof
from simapp.settings import MAX_QUERY_CHARACTERS

MOST_RESULTS = 500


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


@dataclass(frozen=True)
class Found:
    results: list[Result]
    scale: scores.Scale


class Searcher:
    def __init__(
        self,
        catalog: Catalog,
        indexes: Indexes,
        queries: Queries,
        encoders: Encoders,
        ranker: Ranker,
        thresholds: Thresholds,
        duplicates: Duplicates,
    ) -> None:
        self._catalog = catalog
        self._indexes = indexes
        self._queries = queries
        self._encoders = encoders
        self._ranker = ranker
        self._thresholds = thresholds
        self._duplicates = duplicates

    def usual_level(self, has_words: bool) -> Level:
        if has_words:
            return Level.SEMANTIC
        return next((level for level in (Level.INSTANCE, Level.SEMANTIC) if self._indexes.ready(level)), Level.PIXEL)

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
    ) -> Found:
        """With `k`, that many results whatever their score. `patience` limits the seconds spent proving copies."""
        text = " ".join((text or "").split())
        self._check(images, text, level, k)
        head = self._indexes.head(level)  # once, in case a new encoder is promoted meanwhile
        scale = self._thresholds.scale(level, head) if images else scores.WORDS
        least = -1 if k else scale.threshold if threshold is None else threshold
        wanted, effort = k or MOST_RESULTS, Effort.within(patience)
        ids = [known for query in images if (known := self._queries.content_id(query)) is not None]
        judgements = Judgements(self._catalog.verdicts.touching(ids))
        rejected = {each for known in ids for each in judgements.kept_apart(level).get(known, ())}

        depth = max(2 * wanted, CANDIDATES)
        while True:  # folding copies may leave too few
            with one_thread_each():
                hits = self._ranked(images, text, level, head, depth)
            if len(images) == 1 and ids and not text:  # itself first, even among equal scores
                hits = [(ids[0], 1.0), *(hit for hit in hits if hit[0] != ids[0])]
            near = [hit for hit in hits if hit[1] >= least]
            folded = self._folded(near, rejected, wanted, effort)
            if len(folded) >= wanted or len(near) < depth:
                break
            depth *= 4

        def described(file: File, score: float, copies: list[File]) -> Result:
            is_proved = level is Level.PIXEL and len(images) == 1 and score > scores.UNPROVED_WEIGHT
            proof = self._queries.relate(images[0], file.content.id) if is_proved else None
            answer = judgements.answer(ids[0], file.content.id, level) if ids else None
            return Result(file, score, copies, scale.band(score), proof, answer)

        return Found([described(*each) for each in folded], scale)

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

    def _ranked(self, images: Sequence[Query], text: str, level: Level, head: Head, depth: int) -> Hits:
        if level is Level.PIXEL:
            return self._ranker.by_pixels(images, depth)
        if level is Level.INSTANCE:
            return self._ranker.by_vector_and_geometry(images, head, depth)
        return self._ranker.by_vector(images, text, head, depth)

    def _folded(
        self, hits: Hits, rejected: set[int], wanted: int, effort: Effort
    ) -> list[tuple[File, float, list[File]]]:
        """One entry for each copy group. Groups are formed only for as many hits as it takes."""
        folded: list[tuple[File, float, list[File]]] = []
        shown: set[int] = set()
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
                    contents = together.get(content_id, [content_id])
                    best = min(files[content_id], key=lambda file: file.id not in keepers)
                    copies = [file for each in contents for file in files.get(each, []) if file is not best]
                    if rejected.isdisjoint(contents):  # a rejection is of the tile, with all its copies
                        folded.append((best, score, copies))
                    shown.update(contents)
                shown.add(content_id)
        return folded
