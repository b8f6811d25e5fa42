"""Compare a folder on disk with the catalog, by sizes and times alone. An unchanged rescan does little else."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from simapp.catalog import Catalog
from simapp.catalog.files import parse_stat_line, stat_line
from simapp.fs.walk import WalkFindings, walk
from simapp.indexing.read_files import FoundFile
from simapp.jobs.progress import Progress
from simapp.models import Skipped

FILES_PER_PROGRESS_STEP = 512


@dataclass(frozen=True)
class FolderDiff:
    """How one folder on disk differs from what the catalog holds."""

    top: Path
    layout: WalkFindings
    changed: list[FoundFile]  # new files too
    gone: list[Path]
    skipped: list[Skipped]
    unchanged: int


def diff_folder(catalog: Catalog, top: Path, again: Collection[Path], progress: Progress) -> FolderDiff:
    """Walk a folder and find what is new, changed or gone. The files in `again` count as changed."""
    roots = [folder.path for folder in catalog.files.folders()]
    layout = WalkFindings()
    skipped: list[Skipped] = []
    on_disk: list[str] = []
    with ThreadPoolExecutor(1) as background:
        catalog_query = background.submit(catalog.files.stat_lines, top)
        for found in walk(top, roots, catalog.folder, layout=layout):
            if isinstance(found, Skipped):
                skipped.append(found)
                continue
            path, status = found
            on_disk.append(stat_line(path, status))
            if len(on_disk) % FILES_PER_PROGRESS_STEP == 0:
                progress.advance(FILES_PER_PROGRESS_STEP)
    in_catalog = catalog_query.result()
    if again:
        in_catalog -= {line for line in on_disk if Path(_path_in(line)) in again}

    changed = [parse_stat_line(line) for line in on_disk if line not in in_catalog]
    unchanged = len(on_disk) - len(changed)
    gone: set[str] = set()
    if len(in_catalog) > unchanged:  # or every stored line was seen, and the sets need no comparing
        gone = {_path_in(line) for line in in_catalog.difference(on_disk)}
        gone -= {path for path, _ in changed}
    return FolderDiff(top, layout, changed, [Path(path) for path in gone], skipped, unchanged)


def _path_in(line: str) -> str:
    path, _ = parse_stat_line(line)
    return path
