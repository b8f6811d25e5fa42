"""Chains: the shortest path from one picture to another through the library, in small steps."""

from dataclasses import dataclass

import numpy as np

from simapp.encoders.head import Head, unit
from simapp.errors import UsageError
from simapp.indexing.quality import flaws_of
from simapp.jobs.budget import TimeBudget
from simapp.models import File, Level
from simapp.queries.query import Query
from simapp.services import Services

# The pictures to choose from are the neighbours of evenly spaced points between the two ends.
WAYPOINTS = 7
NEIGHBOURS_PER_WAYPOINT = 400
# A step costs its gap to this power, so that several small ones are cheaper than one leap.
STEEPNESS = 5
# Each step also costs what a gap of this share of the whole would, or the way would wander through every near-copy.
TOLL = 0.3
MIN_WHOLE_GAP = 1e-3
MAX_QUALITY_SECONDS = 5
# The two ends are the first nodes of the graph.
START = 0
END = 1


@dataclass(frozen=True)
class ChainStep:
    """One picture of a chain."""

    file: File | None  # None for an end that is not in the library
    score: float | None  # with the picture before it


def find_chain(services: Services, a: Query, b: Query, level: Level = Level.SEMANTIC) -> list[ChainStep]:
    """The pictures that lead from a to b, both included."""
    if level is Level.PIXEL or a.sha256 == b.sha256:
        raise UsageError("A chain joins two different pictures, at the instance or the semantic level.")
    head = services.indexes.head(level)
    end_vectors = services.queries.vectors([a, b], head)
    end_ids = [services.queries.content_id(a), services.queries.content_id(b)]
    between = _pictures_between(services, head, end_vectors, end_ids)
    vectors = np.vstack([end_vectors, services.indexes.vectors(head, between)]) if between else end_vectors

    scores = (vectors @ vectors.T).clip(-1, 1)
    path = _cheapest_path(scores)

    content_of_node = [*end_ids, *between]
    contents = [content_of_node[node] for node in path]
    files = services.catalog.files.of_contents([content_id for content_id in contents if content_id])
    step_scores = [None, *scores[path[:-1], path[1:]].tolist()]
    return [
        ChainStep(files[content_id][0] if content_id in files else None, score)
        for content_id, score in zip(contents, step_scores, strict=True)
    ]


def _pictures_between(services: Services, head: Head, end_vectors: np.ndarray, end_ids: list[int | None]) -> list[int]:
    """The contents that a chain may pass through: one of each copy group but the ends' own, and none with a flaw."""
    leaders = services.copy_groups.wait_for_snapshot().leaders
    waypoints = unit(np.linspace(end_vectors[START], end_vectors[END], WAYPOINTS))
    found = services.indexes.vector_index(head).search(waypoints, NEIGHBOURS_PER_WAYPOINT)
    near = [content_id for hits in found for content_id, _ in hits]
    flaws = flaws_of(services, near, TimeBudget.within(MAX_QUALITY_SECONDS))
    flawless = {content_id for content_id in near if not flaws.get(content_id)}  # a blur is a little like everything

    # Keepers come last, so that a keeper stands for its group wherever it is among them.
    keepers_last = sorted(flawless, key=lambda content_id: leaders.get(content_id) == content_id)
    by_group = {leaders.get(content_id, content_id): content_id for content_id in keepers_last}
    end_groups = {leaders.get(content_id, content_id) for content_id in end_ids if content_id}
    return [content_id for group, content_id in by_group.items() if group not in end_groups]


def _cheapest_path(scores: np.ndarray) -> list[int]:
    """The nodes from START to END, given the score of every pair of nodes."""
    from scipy.sparse.csgraph import dijkstra  # slow to import

    gaps = (1 - scores) / max(1 - scores[START, END], MIN_WHOLE_GAP)
    costs = np.where(gaps <= 1, gaps**STEEPNESS + TOLL**STEEPNESS, 0)  # a cost of 0 means that there is no edge
    costs[START, END] = 1
    _, predecessors = dijkstra(costs, indices=START, return_predecessors=True)
    path = [END]
    while path[0] != START:
        path.insert(0, int(predecessors[path[0]]))
    return path
