"""Compare two pictures: whether one is a copy of the other, and how they score at each level."""

from contextlib import suppress
from dataclasses import dataclass

from simapp.errors import ModelsUnavailable
from simapp.matching.difference_map import difference_map
from simapp.matching.pool import prove_in_worker
from simapp.matching.prove import best_transform
from simapp.models import IDENTITY, SAME_BYTES, Edit, Level, Proof, Relation
from simapp.queries.query import Query
from simapp.search.retrievers import level_retriever
from simapp.services import Services


@dataclass(frozen=True)
class Comparison:
    """How picture b relates to picture a, and their scores."""

    proof: Proof
    scores: dict[Level, float]  # without the levels whose models cannot run

    @property
    def relation(self) -> Relation:
        """What kind of copy b is of a, if any."""
        return self.proof.relation

    @property
    def how(self) -> tuple[Edit, ...]:
        """The edits by which the two differ, if they are copies."""
        return self.proof.how


def prove_pair(services: Services, a: Query, b: Query) -> Proof:
    """Find out how b relates to a, from a stored proof where there is one."""
    if a.sha256 == b.sha256:
        return SAME_BYTES
    content_id = services.queries.content_id(b)
    if content_id is not None:
        proof = services.queries.relate(a, content_id)
        if proof is not None:
            return proof
    return prove_in_worker(a.match_image, b.match_image)


def compare_pictures(services: Services, a: Query, b: Query, levels: list[Level]) -> Comparison:
    """Prove two pictures against each other, and score them at these levels and always at the pixel level."""
    proof = prove_pair(services, a, b)
    wanted = {Level.PIXEL, *levels}
    scores = {}
    with suppress(ModelsUnavailable):  # the pixel level comes first, and needs no model
        for level in Level:
            if level in wanted:
                scores[level] = level_retriever(services, level).compare(a, b, proof)
    return Comparison(proof, scores)


def best_alignment(services: Services, a: Query, b: Query) -> tuple[float, ...]:
    """Find the affine transform that lays b on a: the proof's or, for two shots of a scene, the likeliest."""
    transform = prove_pair(services, a, b).transform
    if transform is None:
        transform = best_transform(a.match_image, b.match_image)
    return IDENTITY if transform is None else transform


def difference_image(services: Services, a: Query, b: Query) -> bytes:
    """Draw where two pictures differ once they are aligned."""
    return difference_map(a.read(), b.read(), best_alignment(services, a, b))
