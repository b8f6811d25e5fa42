"""Read a data set that has one subfolder of pictures for each item."""

from dataclasses import dataclass
from pathlib import Path

from simapp.models import Skipped


@dataclass(frozen=True)
class LabelledFolder:
    """Pictures by the subfolder that they are in."""

    paths: list[Path]
    contents: list[int]
    names: list[str]
    skipped: list[Skipped]
