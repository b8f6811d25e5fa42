"""The stages that derive data from the library's files, in the one order that commands and the app both follow.

What a stage stores carries the version of the code that made it: `PROOF_VERSION` or the like, or an encoder id.
Data of another version counts as missing, so a new release makes it again without deleting anything first.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import Enum, auto

from simapp.jobs.progress import Progress


class StageName(Enum):
    """The stages, in the order in which they run."""

    DETAILS = auto()  # what files that an earlier release has read say about themselves
    WORDS = auto()  # the word index of names, folders, keywords and captions
    DATES = auto()  # capture times from sidecars and names
    EMBEDDINGS = auto()
    COPIES = auto()  # proofs of the pairs that hashes and embeddings propose, and the groups
    QUALITY = auto()  # palettes and flaws
    OCR = auto()  # the text in pictures, if the user has asked for it


@dataclass(frozen=True)
class Stage:
    """One kind of derived data: how many pictures lack it, and how to make it for them."""

    name: StageName
    missing: Callable[[], int]
    run: Callable[[Progress], object]


def run_stages(stages: list[Stage], progress: Progress, only: Collection[StageName] = tuple(StageName)) -> None:
    """Run those of the stages that have work to do, in order."""
    for stage in stages:
        if stage.name in only and stage.missing():
            stage.run(progress)
