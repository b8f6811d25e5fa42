"""Find sets of pictures of one subject.

A set is a list of contents in which a copy group counts once, as its keeper.
"""

from dataclasses import dataclass

from simapp.explore.keeper_clusters import between_keepers, cluster_with_verdicts
from simapp.indexing.neighbours import near_pairs
from simapp.indexing.thresholds import score_scale
from simapp.jobs.progress import Progress
from simapp.models import File, Level
from simapp.services import Services


@dataclass(frozen=True)
class Subject:
    """A named set of pictures: of one subject, of one burst, or on one theme."""

    name: str
    pictures: list[list[File]]  # each picture with its copies, the keeper first

    @property
    def files(self) -> list[File]:
        """Every file of the set, copies included."""
        return [file for copies in self.pictures for file in copies]


def find_subject_sets(services: Services, newest: int | None, progress: Progress) -> list[list[int]]:
    """Cluster the library, or only its `newest` pictures, into sets that show one object or place."""
    head = services.indexes.head(Level.INSTANCE)
    scale = score_scale(services, Level.INSTANCE, head)
    min_score = scale.threshold + scale.tighter * (1 - scale.threshold)
    near = between_keepers(services, near_pairs(services, head, min_score, newest, progress), head)
    return cluster_with_verdicts(services, head, near, min_score, progress, follow_confirmations=True)


def describe_subject(services: Services, contents: list[int], name: str | None = None) -> Subject:
    """A set of contents with the files that they have now. Without a name, it is sorted and named by their paths."""
    files = services.catalog.files.of_contents(contents)
    groups = services.copy_groups.wait_for_snapshot().of_content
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
