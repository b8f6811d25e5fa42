"""Read a data set that has one subfolder of pictures for each item."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from simapp.errors import UsageError
from simapp.fs.typed_paths import resolve_typed_path
from simapp.indexing.scan import read_outside_library
from simapp.indexing.services import IndexingServices
from simapp.jobs.progress import Progress
from simapp.models import PathLike, Skipped


class LabelledPicture(NamedTuple):
    """One file of a data set. Its item is the name of its subfolder."""

    path: Path
    content_id: int
    item: str


@dataclass(frozen=True)
class LabelledFolder:
    """The pictures of a data set, and the files that could not be used."""

    pictures: list[LabelledPicture]
    skipped: list[Skipped]

    @property
    def content_ids(self) -> list[int]:
        """The distinct contents. Identical files have one."""
        return list(dict.fromkeys(picture.content_id for picture in self.pictures))


def read_labelled_folder(services: IndexingServices, typed: PathLike, progress: Progress) -> LabelledFolder:
    """Read a folder's pictures into the catalog, without adding the folder to the library."""
    top = resolve_typed_path(typed)
    if not top.is_dir():
        raise UsageError(f"There is no folder {top}.")
    content_ids, skipped = read_outside_library(services, top, progress)
    pictures = []
    for path, content_id in content_ids.items():
        if path.parent == top:
            skipped.append(Skipped(path, "it is in no item's subfolder"))
        else:
            pictures.append(LabelledPicture(path, content_id, item=path.relative_to(top).parts[0]))
    if not pictures:
        raise UsageError(f"{top} needs one subfolder of pictures for each item.")
    return LabelledFolder(pictures, skipped)
