"""Sets of pictures of one subject, and bursts.

Both are lists of contents, the largest first, in which a copy group counts once, as its keeper. With `newest`, only
that many of the library's pictures are looked at.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from simapp.catalog.column_cache import padded
from simapp.companions.companions import Companions
from simapp.encoders.head import LAYOUT, Head
from simapp.errors import Unreadable
from simapp.explore.clusters import cluster
from simapp.indexing.neighbours import near_pairs
from simapp.indexing.thresholds import score_scale
from simapp.jobs.progress import Progress
from simapp.matching.alignment import outline_match
from simapp.media.sharpness import sharpness
from simapp.models import Answer, File, Level, Pair
from simapp.services import Services

BURST_SCORE, BURST_SECONDS, BURST_OUTLINE = 0.9, 30, 0.35
# Without capture times, only the framing tells a burst from a walk along a shelf.
UNTIMED_OUTLINE = 0.55


@dataclass(frozen=True)
class Subject:
    name: str
    pictures: list[list[File]]  # each picture with its copies, the keeper first

    @property
    def files(self) -> list[File]:
        return [file for copies in self.pictures for file in copies]


@dataclass(frozen=True)
class Frame:
    """One file of a burst."""

    file: File
    shot: int  # its shot's place in the burst, which a RAW pair shares
    sharpness: float  # as a share of the best
    other_copies: int  # how many further files of this shot the library has


def find_subject_sets(services: Services, newest: int | None, progress: Progress) -> list[list[int]]:
    head = services.indexes.head(Level.INSTANCE)
    scale = score_scale(services, Level.INSTANCE, head)
    least = scale.threshold + scale.tighter * (1 - scale.threshold)
    near = _led(services, near_pairs(services, head, least, newest, progress), head)
    return _clustered(services, head, near, least, progress, follow_confirmations=True)


def find_bursts(services: Services, newest: int | None, progress: Progress) -> list[list[int]]:
    """Shots that are nearly the same, and yet no copies."""
    near = _led(services, near_pairs(services, LAYOUT, BURST_SCORE, newest, progress), LAYOUT)
    near = near[np.array([_same_moment(services, a, b, progress) for a, b in near.tolist()], bool)]
    return _clustered(services, LAYOUT, near, BURST_SCORE, progress, follow_confirmations=False)


def describe_subject(services: Services, contents: list[int], name: str | None = None) -> Subject:
    """With the files that they have now. Without a name, they come by path and are named after the first."""
    files, groups = services.catalog.files.of_contents(contents), services.copy_groups.snapshot().of_content
    found: dict[int, list[File]] = {}
    for each in filter(files.__contains__, contents):
        copies = [member.file for member in groups[each].members] if each in groups else files[each]
        found[copies[0].id] = copies
    if name or not found:
        return Subject(name or "", [*found.values()])
    pictures = sorted(found.values(), key=lambda copies: copies[0].path)
    return Subject(f"{pictures[0][0].path.parent.name} / {pictures[0][0].path.stem}", pictures)


def burst_frames(services: Services, burst: Subject) -> list[Frame]:
    """The files that show a burst's shots, the sharpest first: each shot's keeper, and its RAW or JPEG twin."""
    shots = sorted(burst.pictures, key=lambda copies: -_sharpness(services, copies[0]))
    companions, frames = Companions(), []
    for number, (keeper, *others) in enumerate(shots):
        sharpness = _sharpness(services, keeper) / (_sharpness(services, shots[0][0]) or 1)
        twins = [file for file in others if file.path == companions.raw_twin(keeper.path)]
        frames += [Frame(file, number, sharpness, len(others) - len(twins)) for file in (keeper, *twins)]
    return frames


def _sharpness(services: Services, file: File) -> float:
    value = services.catalog.contents.sharpness(file.content.id)
    if value is None:
        with suppress(Unreadable):
            value = sharpness(services.pictures.read(file.content))
            services.catalog.contents.store_sharpness(file.content.id, value)
    return value or 0


def _same_moment(services: Services, a: int, b: int, progress: Progress) -> bool:
    progress.check()
    first, second = (services.catalog.contents.get(each).details.taken for each in (a, b))
    if first and second:
        gap = datetime.fromisoformat(first) - datetime.fromisoformat(second)
        if abs(gap.total_seconds()) > BURST_SECONDS:
            return False
    try:
        x, y = services.verifier.match_image(a), services.verifier.match_image(b)
    except Unreadable:
        return False
    # Two receipts or screenshots can look nearly the same and say different things.
    return not (x.graphic or y.graphic) and outline_match(x, y)[0] > (
        BURST_OUTLINE if first and second else UNTIMED_OUTLINE
    )


def _led(services: Services, pairs: np.ndarray | list[Pair], head: Head) -> np.ndarray:
    """Each side replaced by its keeper, where that leaves two pictures that the head knows."""
    leaders, rows = services.copy_groups.snapshot().leaders, np.array(pairs, int).reshape(-1, 2)
    led = np.arange(max(rows.max(initial=0), max(leaders, default=0)) + 1)
    led[[*leaders]] = [*leaders.values()]
    rows = led[rows]
    return rows[(rows[:, 0] != rows[:, 1]) & padded(services.indexes.members(head), len(led))[rows].all(axis=1)]


def _clustered(
    services: Services, head: Head, near: np.ndarray, least: float, progress: Progress, follow_confirmations: bool
) -> list[list[int]]:
    label_set, level = services.catalog.label_set(), Level.INSTANCE
    confirmed = _led(services, label_set.agreed(level, Answer.YES) if follow_confirmations else [], head)
    rejected = _led(services, [(a, b) for a, others in label_set.cannot_link(level).items() for b in others], head)

    def vectors(ids: list[int]) -> np.ndarray:
        progress.check()
        return services.indexes.vectors(head, ids)

    found = cluster(vectors, near, confirmed, rejected, least)
    return sorted(found, key=lambda members: (-len(members), min(members)))
