"""All that one search asks for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from simapp.config import MAX_QUERY_CHARACTERS, MAX_QUERY_TERMS, MAX_WEIGHT
from simapp.errors import UsageError
from simapp.models import Filter, Level
from simapp.queries.query import Query


@dataclass(frozen=True)
class SearchRequest:
    level: Level
    pictures: Sequence[tuple[Query, float]] = ()  # each with its weight
    phrases: Sequence[tuple[str, float]] = ()
    colours: Sequence[str] = ()  # these rank; those of the filter exclude
    only: Filter = field(default_factory=Filter)
    variety: float = 0
    k: int | None = None  # that many results, whatever their score
    threshold: float | None = None
    excluded: frozenset[int] = frozenset()  # the contents of a board that is asked with

    @property
    def liked(self) -> list[Query]:
        return [query for query, weight in self.pictures if weight > 0]

    @property
    def weights(self) -> list[float]:
        return [weight for _, weight in (*self.pictures, *self.phrases)]

    @property
    def lone_picture(self) -> Query | None:
        return self.pictures[0][0] if self.pictures and len(self.weights) == 1 else None

    @property
    def is_mixed(self) -> bool:
        """No threshold is known for such a query."""
        return bool(self.excluded or (self.pictures and self.phrases)) or any(weight < 0 for weight in self.weights)

    def check(self) -> None:
        weights = self.weights
        rules = {
            "Give a picture or some words to search for.": bool(weights or self.colours) or self.only != Filter(),
            "Add something to look for: all parts of this query are subtracted.": max(weights, default=1) > 0,
            f"Words search at the semantic level only, not at the {self.level} level.": (
                not self.phrases or self.level is Level.SEMANTIC
            ),
            "The pixel level takes only pictures, and none that is subtracted.": self.level is not Level.PIXEL
            or not self.is_mixed,
            f"The words are longer than the limit of {MAX_QUERY_CHARACTERS} characters.": all(
                len(text) <= MAX_QUERY_CHARACTERS for text, _ in self.phrases
            ),
            f"A query has at most {MAX_QUERY_TERMS} pictures and phrases.": len(weights) <= MAX_QUERY_TERMS,
            f"A weight lies between -{MAX_WEIGHT} and {MAX_WEIGHT}.": all(abs(w) <= MAX_WEIGHT for w in weights),
            "The variety lies between 0 and 1.": 0 <= self.variety <= 1,
            "The threshold must be a number.": self.threshold is None or math.isfinite(self.threshold),
            "The number of results must be at least 1.": self.k is None or self.k >= 1,
        }
        for problem, holds in rules.items():
            if not holds:
                raise UsageError(problem)
