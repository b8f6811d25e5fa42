"""What every retriever does. `Retriever.rank` is the ranking that searches, evaluation and training all use."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from simapp.ann import Hits
from simapp.encoders.head import Head
from simapp.indexing.gallery import Gallery
from simapp.indexing.quality import flaws_of
from simapp.indexing.scores import Scale
from simapp.jobs.budget import TimeBudget
from simapp.jobs.progress import Progress
from simapp.models import Box, File, Level, Pair, Proof
from simapp.queries.query import Query
from simapp.search.mmr import diversify
from simapp.search.request import SearchRequest
from simapp.services import Services

# What a flaw, such as blur, takes off a score, as a share of the scale's span.
FLAW_PENALTY = 0.04


@dataclass(eq=False)
class EncodedQuery:
    """A request in the form that a retriever searches with. It serves one gallery."""

    pictures: Sequence[Query] = ()  # those with a positive weight
    vector: np.ndarray | None = None
    colours: Sequence[str] = ()
    # A lone query picture whose subject may yet be looked for, and the part of it that is in use, if not the whole.
    croppable: Query | None = None
    part: Box | None = None
    # What re-ranking has found so far. Neither depends on the depth, and the evidence not on the encoder.
    evidence: dict[int, float] = field(default_factory=dict)
    proved_copies: Hits | None = None


@dataclass
class Retriever(ABC):
    """Ranks a gallery against one kind of query. It lasts for one search or one evaluation."""

    services: Services
    scale: Scale
    _is_flawed: dict[int, bool] = field(default_factory=dict, kw_only=True, repr=False)

    def rank(
        self, query: EncodedQuery, gallery: Gallery, depth: int, budget: TimeBudget, first_stage: bool = False
    ) -> Hits:
        """Give about `depth` contents, in the order that a user sees. The first stage has no re-ranking."""
        hits = self.retrieve(query, gallery, depth)
        if not first_stage:
            hits = self.rerank(query, gallery, hits)
        return self.weigh(query, hits, budget)

    def load_index(self, progress: Progress) -> None:  # noqa: B027
        """Open the library's index ahead of a search, if that can take long enough to need a progress bar."""

    def encode(self, request: SearchRequest) -> EncodedQuery:
        """Turn a request into what this retriever searches with."""
        return EncodedQuery(request.positive_pictures, colours=request.colours)

    def notes(self, request: SearchRequest) -> list[str]:
        """Tell the user what was done to the query, and what may spoil its results."""
        return []

    @abstractmethod
    def retrieve(self, query: EncodedQuery, gallery: Gallery, depth: int) -> Hits:
        """Find the `depth` best contents by the cheap measure, such as an index."""

    def rerank(self, query: EncodedQuery, gallery: Gallery, hits: Hits) -> Hits:
        """Improve the order of the best hits by a costlier measure, if there is one."""
        return hits

    def weigh(self, query: EncodedQuery, hits: Hits, budget: TimeBudget) -> Hits:
        """Adjust the scores for what is not similarity, such as flaws, if that counts here."""
        return hits

    def diversify(self, hits: Hits, variety: float) -> Hits:
        """Reorder the library's hits so that subjects take turns. By default the semantic level tells them apart."""
        return diversify(self.services, hits, variety, Level.SEMANTIC, self.services.indexes.head(Level.SEMANTIC))

    def proof_for(self, picture: Query, content_id: int, score: float) -> Proof | None:
        """Give the proof that a result's score rests on, if it rests on one."""
        return None

    def box_in(self, file: File) -> Box | None:
        """Give where in a result the query was found, if it was looked for as a part."""
        return None

    def coverage(self, gallery: Gallery) -> tuple[int, int] | None:
        """Give how many of how many pictures have been searched, if that can take more than one time budget."""
        return None

    def _flaw_penalties(self, ids: list[int], budget: TimeBudget) -> np.ndarray:
        """Give what each content loses for its flaws. One that there is no time to measure loses nothing."""
        unknown = [content_id for content_id in ids if content_id not in self._is_flawed]
        if unknown:
            flaws = flaws_of(self.services, unknown, budget)
            self._is_flawed.update({content_id: bool(flaws.get(content_id)) for content_id in unknown})
        return FLAW_PENALTY * self.scale.span * np.array([self._is_flawed[content_id] for content_id in ids])


@dataclass
class LevelRetriever(Retriever):
    """The retriever of a similarity level. It can also score given pairs of pictures as its searches would."""

    level: Level
    head: Head | None  # None for the perceptual hashes

    @abstractmethod
    def prepare(self, ids: list[int], progress: Progress) -> None:
        """Compute what a scan would have stored for these contents, which need not be in the library."""

    @abstractmethod
    def compare(self, a: Query, b: Query, proof: Proof) -> float:
        """Score two pictures against each other, given how b relates to a."""

    @abstractmethod
    def index_scores(self, pairs: list[Pair]) -> dict[Pair, float]:
        """Give the scores that the index would give to pairs of stored contents. Pairs that it lacks are left out."""

    def reranked_scores(self, index_scores: dict[Pair, float]) -> dict[Pair, float]:
        """Turn the index's scores for some pairs into those that re-ranking gives."""
        return index_scores


def sorted_hits(ids: list[int], scores: np.ndarray) -> Hits:
    """Pair contents with their scores, the best first. Equal scores keep their order."""
    order = np.argsort(-scores, kind="stable")
    return list(zip(np.array(ids, int)[order].tolist(), scores[order].tolist(), strict=True))


def with_query_first(hits: Hits, content_id: int) -> Hits:
    """Put the query's own content first with a perfect score, even among equals."""
    return [(content_id, 1.0)] + [hit for hit in hits if hit[0] != content_id]
