"""Split linked items into stars: every member matches its centre directly, so no chain can join unlike ends."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping

Neighbours = Mapping[int, Iterable[int]]
Test = Callable[[int, int], bool]


def stars(
    ranked: list[int], neighbours: Neighbours, matches: Test, beats: Test, apart: Mapping[int, set[int]]
) -> list[list[int]]:
    """Each star has its centre first.

    `ranked` holds the likeliest centres first. `neighbours` says whom to try, and may lead through ids that are not
    in `ranked`. `beats(member, centre)` moves the centre. Items that are `apart` never share a star.
    """
    rank = {item: position for position, item in enumerate(ranked)}
    free, found = set(ranked), []

    def gather(centre: int) -> list[int]:
        members, barred = [centre], set(apart.get(centre, ()))
        seen, frontier = {centre}, deque([centre])
        while frontier:
            for other in sorted(set(neighbours.get(frontier.popleft(), ())) - seen):
                seen.add(other)
                if other not in rank:
                    frontier.append(other)
                elif other in free and (other in barred or matches(centre, other)):
                    frontier.append(other)
                    if other not in barred:
                        members.append(other)
                        barred |= apart.get(other, set())
        return members

    for seed in ranked:
        while seed in free:
            centre, tried = seed, set()
            while centre not in tried:
                tried.add(centre)
                members = gather(centre)
                better = (each for each in sorted(members, key=rank.__getitem__) if each not in tried)
                centre = next((each for each in better if beats(each, members[0])), centre)
            free -= set(members)
            found.append(members)
    return found
