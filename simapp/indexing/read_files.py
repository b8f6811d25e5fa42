"""Hash and decode the files that a scan has found, in parallel."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from simapp.errors import Unreadable
from simapp.indexing.services import IndexingServices
from simapp.jobs.parallel import parallel_map
from simapp.models import FileStat, Fingerprint, Skipped

# A file that a walk has found. Its path is still a text, since a rescan cannot afford a `Path` for each.
FoundFile = tuple[str, FileStat]


@dataclass(frozen=True)
class ScannedFile:
    """A file that has been read, and is ready to be entered in the catalog."""

    path: Path
    stat: FileStat
    sha256: str
    content: int | Fingerprint  # the id of a known content, or all that is needed to add a new one
    features: dict[str, np.ndarray] = field(default_factory=dict)  # by backbone id; only a scan on Ray has them


ReadResults = Generator[ScannedFile | Skipped, None, None]
# Reads files, and yields the results in any order.
FileReader = Callable[[list[FoundFile]], ReadResults]


def read_files(services: IndexingServices, files: list[FoundFile]) -> ReadResults:
    """Read files on this machine. Only a content that is new to the catalog is decoded, and gets a thumbnail."""
    try:
        yield from parallel_map(partial(_read_file, services), files, interrupt=services.decoders.interrupt)
    finally:
        services.decoders.close_idle()


def _read_file(services: IndexingServices, found: FoundFile) -> ScannedFile | Skipped:
    name, file_stat = found
    path = Path(name)
    try:
        sha256, decoded = services.decoders.decode(path, is_known=services.catalog.contents.is_current)
    except Unreadable as error:
        return Skipped(path, str(error))
    if decoded is None:
        return ScannedFile(path, file_stat, sha256, services.pictures.find(sha256).id)
    fingerprint, thumbnail = decoded
    services.pictures.store_thumbnail(sha256, thumbnail)
    return ScannedFile(path, file_stat, sha256, fingerprint)
