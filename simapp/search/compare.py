"""How two pictures relate, at every level."""

from contextlib import suppress
from dataclasses import dataclass

from simapp.errors import ModelsUnavailable
from simapp.indexing import scores
from simapp.matching.difference_map import difference_map
from simapp.matching.keypoints import agreeing_points
from simapp.matching.prove import likely_transform, prove
from simapp.models import IDENTITY, SAME_BYTES, Edit, Level, Proof, Relation
from simapp.queries.query import Query
from simapp.services import Services


@dataclass(frozen=True)
class Comparison:
    proof: Proof
    scores: dict[Level, float]  # without the levels whose models cannot run

    @property
    def relation(self) -> Relation:
        return self.proof.relation

    @property
    def how(self) -> tuple[Edit, ...]:
        return self.proof.how


def prove_pair(services: Services, a: Query, b: Query) -> Proof:
    if a.sha256 == b.sha256:
        return SAME_BYTES
    known = services.queries.content_id(b)
    return (known is not None and services.queries.relate(a, known)) or prove(a.match_image, b.match_image)


def compare_pictures(services: Services, a: Query, b: Query, levels: list[Level]) -> Comparison:
    proof = prove_pair(services, a, b)
    found = {Level.PIXEL: scores.pixel_score(proof, float(scores.hash_match(a.hashes, b.hashes[:1])[0]))}
    with suppress(ModelsUnavailable):
        for level in (Level.INSTANCE, Level.SEMANTIC):
            if level in levels:
                x, y = services.queries.vectors([a, b], head := services.indexes.head(level))
                points = (
                    agreeing_points(a.match_image.keypoints, b.match_image.keypoints) if level is Level.INSTANCE else 0
                )
                found[level] = scores.with_geometry(min(1, float(x @ y)), points, head)
    return Comparison(proof, found)


def best_alignment(services: Services, a: Query, b: Query) -> tuple[float, ...]:
    """How to lay b on a: by the proof, or for two shots by their best likeness."""
    return prove_pair(services, a, b).transform or likely_transform(a.match_image, b.match_image) or IDENTITY


def difference_image(services: Services, a: Query, b: Query) -> bytes:
    return difference_map(a.read(), b.read(), best_alignment(services, a, b))
