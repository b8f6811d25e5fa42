"""Point a library folder at the place that it has moved to."""

from pathlib import Path

from simapp.catalog import Catalog
from simapp.errors import UsageError
from simapp.fs.moves import has_content
from simapp.fs.typed_paths import resolve_typed_path
from simapp.indexing.folders import existing_folder, library_folders, refresh_drives, remove_folder_by_id
from simapp.indexing.moved_folders import RuleFollower
from simapp.jobs.locks import job_lock
from simapp.jobs.progress import Progress
from simapp.models import PathLike

FILES_TRIED = 20


def relocate(catalog: Catalog, old: PathLike, new: PathLike, progress: Progress) -> Path:
    """Rules, chosen keepers, verdicts on paths and the trash all follow."""
    source, target = resolve_typed_path(old), existing_folder(catalog, new)
    moved = next((folder for folder in library_folders(catalog) if folder.path == source), None)
    if moved is None:
        raise UsageError(f"{source} is not one of the library's folders.")
    if target == source:
        raise UsageError(f"The library has {target} in that place already.")
    others = [folder for folder in library_folders(catalog) if folder.id != moved.id]
    for other in others:
        if other.path != target and (target.is_relative_to(other.path) or other.path.is_relative_to(target)):
            raise UsageError(f"{target} overlaps {other.path}. Remove that from the library first.")
    sample = catalog.files.sample(moved, FILES_TRIED)
    if 2 * sum(has_content(target / path.relative_to(source), sha256) for path, sha256 in sample) < len(sample):
        raise UsageError(f"{target} does not hold the pictures that were in {source}.")
    with job_lock(catalog.folder, "scan", progress):
        with job_lock(catalog.folder, "clean-up", progress), catalog.database.writing():
            for other in others:
                if other.path == target:  # it was added by hand, and knows no more than the moved one
                    remove_folder_by_id(catalog, other.id)
            catalog.files.move_folder(moved, target)
        refresh_drives(catalog)
        RuleFollower(catalog, list(map(str, target.parents)), []).follow(progress)  # rules on the folders above
    return target
