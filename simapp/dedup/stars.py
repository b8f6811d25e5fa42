"""Star clustering: every member matches its centre directly, so no chain can join unlike ends."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping

PairTest = Callable[[int, int], bool]


def star_clusters(
    ranked: list[int],
    neighbours: Mapping[int, Iterable[int]],
    matches: PairTest,
    beats: PairTest,
    cannot_link: Mapping[int, set[int]],
    patience: int = 0,
) -> list[list[int]]:
    """Split linked items into stars, each of which has its centre first.

    `ranked` holds the likeliest centres first. `neighbours` says whom to try, and may lead through ids that are not
    in `ranked`. `matches(centre, item)` admits an item, and `beats(member, centre)` moves the centre to a member.
    The neighbours of an item that is not admitted are still tried, for up to `patience` such items in a row.
    The two ends of a `cannot_link` pair never share a star.
    """
    rank = {item: position for position, item in enumerate(ranked)}
    free = set(ranked)

    def star_around(centre: int) -> list[int]:
        members = [centre]
        barred = set(cannot_link.get(centre, ()))
        seen = {centre}
        frontier = deque([(centre, 0)])
        while frontier:
            item, misses = frontier.popleft()
            for other in sorted(set(neighbours.get(item, ())) - seen):
                seen.add(other)
                if other not in rank or (other in free and other in barred):
                    frontier.append((other, misses))  # it cannot join, but its neighbours may
                elif other in free and matches(centre, other):
                    frontier.append((other, 0))
                    members.append(other)
                    barred |= cannot_link.get(other, set())
                elif other in free and misses < patience:
                    frontier.append((other, misses + 1))
        return members

    def best_star(seed: int) -> list[int]:
        """Let each member challenge the centre once, and form the star again around the winner.

        `beats` need not be transitive, so a second challenge could move the centre round in circles.
        """
        members = star_around(seed)
        have_challenged = {seed}
        while True:
            winner = members[0]
            for member in sorted(set(members) - have_challenged, key=lambda item: rank[item]):
                have_challenged.add(member)
                if matches(winner, member) and beats(member, winner):
                    winner = member
            if winner == members[0]:
                return members
            members = star_around(winner)

    stars = []
    for seed in ranked:
        while seed in free:  # the centre may move so far that its star leaves the seed out
            members = best_star(seed)
            free.difference_update(members)
            stars.append(members)
    return stars
