"""Read a data set that has one subfolder of pictures for each item."""

from dataclasses import dataclass
from pathlib import Path

from simapp.errors import UsageError
from simapp.fs.typed_paths import resolve_typed_path
from simapp.indexing.scan import read_outside_library
from simapp.jobs.progress import Progress
from simapp.models import PathLike, Skipped
from simapp.services import Services


@dataclass(frozen=True)
class LabelledFolder:
    """Pictures by the subfolder that they are in."""

    paths: list[Path]
    contents: list[int]
    names: list[str]
    skipped: list[Skipped]


def read_labelled_folder(services: Services, typed: PathLike, progress: Progress) -> LabelledFolder:
    if not (top := resolve_typed_path(typed)).is_dir():
        raise UsageError(f"There is no folder {top}.")
    found, skipped = read_outside_library(services, top, progress)
    paths = [path for path in found if path.parent != top]
    if not paths:
        raise UsageError(f"{top} needs one subfolder of pictures for each item.")
    skipped += [Skipped(path, "it is in no item's subfolder") for path in found if path.parent == top]
    return LabelledFolder(paths, [found[path] for path in paths], [p.relative_to(top).parts[0] for p in paths], skipped)
