"""Find sets of pictures of one subject, and bursts.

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
from simapp.explore.clusters import cluster_pairs
from simapp.indexing.neighbours import near_pairs
from simapp.indexing.thresholds import score_scale
from simapp.jobs.progress import Progress
from simapp.matching.alignment import outline_match
from simapp.media.sharpness import sharpness
from simapp.models import Answer, File, Level, Pair
from simapp.services import Services

BURST_SCORE = 0.9
MAX_BURST_GAP_SECONDS = 30
MIN_TIMED_OUTLINE_MATCH = 0.35
# Without capture times, only the framing tells a burst from a walk along a shelf.
MIN_UNTIMED_OUTLINE_MATCH = 0.55


@dataclass(frozen=True)
class Subject:
    """A named set of pictures: of one subject, of one burst, or on one theme."""

    name: str
    pictures: list[list[File]]  # each picture with its copies, the keeper first

    @property
    def files(self) -> list[File]:
        """Every file of the set, copies included."""
        return [file for copies in self.pictures for file in copies]


@dataclass(frozen=True)
class Frame:
    """One file of a burst."""

    file: File
    shot: int  # its shot's place in the burst, which a RAW pair shares
    sharpness: float  # as a share of the best
    other_copies: int  # how many further files of this shot the library has


def find_subject_sets(services: Services, newest: int | None, progress: Progress) -> list[list[int]]:
    """Cluster the library into sets of pictures that show one object or place."""
    head = services.indexes.head(Level.INSTANCE)
    scale = score_scale(services, Level.INSTANCE, head)
    min_score = scale.threshold + scale.tighter * (1 - scale.threshold)
    near = _between_keepers(services, near_pairs(services, head, min_score, newest, progress), head)
    return _cluster_with_verdicts(services, head, near, min_score, progress, follow_confirmations=True)


def describe_subject(services: Services, contents: list[int], name: str | None = None) -> Subject:
    """A set of contents with the files that they have now. Without a name, it is sorted and named by their paths."""
    files = services.catalog.files.of_contents(contents)
    groups = services.copy_groups.current().of_content
    by_keeper: dict[int, list[File]] = {}
    for content_id in contents:
        if content_id not in files:
            continue
        group = groups.get(content_id)
        copies = [member.file for member in group.members] if group else files[content_id]
        by_keeper[copies[0].id] = copies
    pictures = list(by_keeper.values())
    if name or not pictures:
        return Subject(name or "", pictures)
    pictures.sort(key=lambda copies: copies[0].path)
    first_path = pictures[0][0].path
    return Subject(f"{first_path.parent.name} / {first_path.stem}", pictures)


def _between_keepers(services: Services, pairs: np.ndarray | list[Pair], head: Head) -> np.ndarray:
    """The pairs with each side replaced by its keeper, where that leaves two pictures that have embeddings."""
    leaders = services.copy_groups.current().leaders
    rows = np.array(pairs, int).reshape(-1, 2)
    keeper_of = np.arange(max(rows.max(initial=0), max(leaders, default=0)) + 1)
    keeper_of[list(leaders)] = list(leaders.values())
    rows = keeper_of[rows]
    is_embedded = padded(services.indexes.members(head), len(keeper_of))
    return rows[(rows[:, 0] != rows[:, 1]) & is_embedded[rows].all(axis=1)]


def _cluster_with_verdicts(
    services: Services, head: Head, near: np.ndarray, min_score: float, progress: Progress, follow_confirmations: bool
) -> list[list[int]]:
    """Cluster along the near pairs, never across a rejection at the instance level. The largest comes first."""
    label_set = services.catalog.label_set()
    confirmed = label_set.agreed(Level.INSTANCE, Answer.YES) if follow_confirmations else []
    rejected = [(a, b) for a, others in label_set.cannot_link(Level.INSTANCE).items() for b in others]

    def load(ids: list[int]) -> np.ndarray:
        progress.check()
        return services.indexes.vectors(head, ids)

    clusters = cluster_pairs(
        load, near, _between_keepers(services, confirmed, head), _between_keepers(services, rejected, head), min_score
    )
    return sorted(clusters, key=lambda members: (-len(members), min(members)))


def find_bursts(services: Services, newest: int | None, progress: Progress) -> list[list[int]]:
    """Cluster the shots that are nearly the same, and yet no copies."""
    near = _between_keepers(services, near_pairs(services, LAYOUT, BURST_SCORE, newest, progress), LAYOUT)
    is_burst = np.array([_show_same_moment(services, a, b, progress) for a, b in near.tolist()], bool)
    return _cluster_with_verdicts(services, LAYOUT, near[is_burst], BURST_SCORE, progress, follow_confirmations=False)


def burst_frames(services: Services, burst: Subject) -> list[Frame]:
    """The files that show a burst's shots, the sharpest first: each shot's keeper, and its RAW or JPEG twin."""
    sharpness_of = {copies[0].id: _sharpness(services, copies[0]) for copies in burst.pictures}
    sharpest = max(sharpness_of.values(), default=0) or 1
    shots = sorted(burst.pictures, key=lambda copies: -sharpness_of[copies[0].id])
    companions = Companions()
    frames = []
    for number, (keeper, *others) in enumerate(shots):
        share = sharpness_of[keeper.id] / sharpest
        twins = [file for file in others if file.path == companions.raw_twin(keeper.path)]
        frames += [Frame(file, number, share, len(others) - len(twins)) for file in (keeper, *twins)]
    return frames


def _sharpness(services: Services, file: File) -> float:
    """Measured once, and then kept in the catalog. It is 0 for a file that cannot be read."""
    value = services.catalog.contents.sharpness(file.content.id)
    if value is None:
        with suppress(Unreadable):
            value = sharpness(services.pictures.read(file.content))
            services.catalog.contents.store_sharpness(file.content.id, value)
    return value or 0


def _show_same_moment(services: Services, a: int, b: int, progress: Progress) -> bool:
    """Whether two similar pictures are photos that were taken close in time, with the same framing."""
    progress.check()
    taken_a = services.catalog.contents.get(a).details.taken
    taken_b = services.catalog.contents.get(b).details.taken
    min_match = MIN_UNTIMED_OUTLINE_MATCH
    if taken_a and taken_b:
        gap = datetime.fromisoformat(taken_a) - datetime.fromisoformat(taken_b)
        if abs(gap.total_seconds()) > MAX_BURST_GAP_SECONDS:
            return False
        min_match = MIN_TIMED_OUTLINE_MATCH
    try:
        image_a = services.verifier.match_image(a)
        image_b = services.verifier.match_image(b)
    except Unreadable:
        return False
    if image_a.graphic or image_b.graphic:  # two receipts can look nearly the same and say different things
        return False
    return outline_match(image_a, image_b)[0] > min_match
