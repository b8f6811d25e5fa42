"""Match companions to pictures by name alone, for files that a browser offers and that are on no disk of ours."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from simapp.companions.listing import Listing


def companions_by_name(paths: Iterable[str]) -> dict[str, list[str]]:
    """For each picture among these relative paths, those of the others whose names fit it as a sidecar or a clip."""
    given = {Path(path): path for path in paths}
    files: dict[Path, set[str]] = defaultdict(set)
    subfolders: dict[Path, set[str]] = defaultdict(set)
    for path in given:
        files[path.parent].add(path.name)
        for folder in path.parents[:-1]:
            subfolders[folder.parent].add(folder.name)

    def list_folder(folder: Path) -> tuple[list[str], list[str]]:
        return sorted(files.get(folder, ())), sorted(subfolders.get(folder, ()))

    found = {}
    for folder in files:
        listing = Listing(folder, list_folder)
        for name in listing.pictures:
            fitting = listing.fitting(folder / name)
            if fitting:
                found[given[folder / name]] = [given[path] for path in fitting]
    return found
