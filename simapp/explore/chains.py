"""The way from one picture to another through the library, in small steps."""

from dataclasses import dataclass

import numpy as np

from simapp.encoders.head import unit
from simapp.errors import UsageError
from simapp.indexing.quality import flaws_of
from simapp.jobs.budget import TimeBudget
from simapp.models import File, Level
from simapp.queries.query import Query
from simapp.services import Services

WAYPOINTS, AROUND_EACH = 7, 400
# A step costs its gap to this power, so that several small ones are cheaper than one leap.
STEEPNESS = 5
# Each step also costs what a gap of this share of the whole would, or the way would wander through every near-copy.
TOLL = 0.3
SECONDS_FOR_TRAITS = 5


@dataclass(frozen=True)
class Step:
    file: File | None  # None for an end that is not in the library
    score: float | None  # with the picture before it


def find_chain(services: Services, a: Query, b: Query, level: Level = Level.SEMANTIC) -> list[Step]:
    """From a to b, both included."""
    from scipy.sparse.csgraph import dijkstra  # slow to import

    if level is Level.PIXEL or a.sha256 == b.sha256:
        raise UsageError("A chain joins two different pictures, at the instance or the semantic level.")
    head, leaders = services.indexes.head(level), services.copy_groups.snapshot().leaders
    ends, known = services.queries.vectors([a, b], head), [services.queries.content_id(each) for each in (a, b)]
    waypoints = unit(np.linspace(ends[0], ends[1], WAYPOINTS))
    near = [each for hits in services.indexes.of_vectors(head).search(waypoints, AROUND_EACH) for each, _ in hits]
    flaws = flaws_of(services, near, TimeBudget.within(SECONDS_FOR_TRAITS))
    sound = {each for each in near if not flaws.get(each)}  # a blur is a little like everything
    by_group = {leaders.get(each, each): each for each in sorted(sound, key=lambda e: leaders.get(e) == e)}
    ids = [each for leader, each in by_group.items() if leader not in {leaders.get(k or 0, k) for k in known}]
    vectors = np.vstack([ends, services.indexes.vectors(head, ids)]) if ids else ends

    scores = (vectors @ vectors.T).clip(-1, 1)
    gaps = (1 - scores) / max(1 - scores[0, 1], 1e-3)
    costs = np.where(gaps <= 1, gaps**STEEPNESS + TOLL**STEEPNESS, 0)  # 0 is no step
    costs[0, 1] = 1
    before, path = dijkstra(costs, indices=0, return_predecessors=True)[1], [1]
    while path[0] != 0:
        path.insert(0, int(before[path[0]]))

    contents = [[*known, *ids][node] or 0 for node in path]
    files = services.catalog.files.of_contents(contents)
    step_scores = [None, *scores[path[:-1], path[1:]].tolist()]
    return [Step(files[each][0] if each in files else None, s) for each, s in zip(contents, step_scores, strict=True)]
