"""Keep each rule on its folder when the folder, or one above it, is renamed or moved.

Nothing is written into the user's folders. A folder is known again by its identity on the disk, which a rename keeps,
or else by where its pictures turn up.
"""

import os
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from simapp.catalog import Catalog
from simapp.catalog.signatures import Sample, Signature
from simapp.fs.moves import has_content
from simapp.fs.spelling import fold_path
from simapp.indexing.drives import offline_places
from simapp.jobs.locks import job_lock
from simapp.jobs.progress import Progress
from simapp.models import FileStat, PathLike


def is_in_place(folder: Path) -> bool:
    """Whether a real folder is at this path. A link to its new place does not count, as no scan follows one."""
    return os.path.isdir(folder) and fold_path(folder.resolve()) == fold_path(folder)  # noqa: PTH112


def identity_of(folder: PathLike) -> str | None:
    """A folder's device and inode, or None if it is gone or its disk numbers no folders."""
    try:
        status = os.stat(folder)  # noqa: PTH116 (this may run for every folder, and Path is slow)
    except OSError:
        return None
    return f"{status.st_dev}:{status.st_ino}" if status.st_ino else None


def update_signature(catalog: Catalog, folder: Path) -> None:
    """Note what a folder with a rule looks like now, if it is there."""
    if is_in_place(folder):
        catalog.choices.signatures.update(folder, identity_of(folder))


def update_scanned_signatures(catalog: Catalog, tops: list[Path]) -> None:
    """After a scan of these folders. An empty folder may only have the name of one that is still to be found."""
    for folder in catalog.choices.folder_rules():
        was_scanned = any(folder.is_relative_to(top) or folder in top.parents for top in tops)
        if was_scanned and len(catalog.files.contents_below(folder)):
            update_signature(catalog, folder)


class RuleFollower:
    """Looks for the folders whose rules have lost them, in what one scan has found and not yet stored."""

    def __init__(self, catalog: Catalog, walked: list[str], new_files: list[tuple[str, FileStat]]) -> None:
        self._catalog = catalog
        self._walked = walked
        self._new_files = new_files

    def follow(self, progress: Progress) -> None:
        """Move the rules, and with each the chosen keepers, verdicts and trash journal inside its folder."""
        done: set[Path] = set()
        # The outermost first. It takes the rules inside it along, which are then looked at in their new place.
        while waiting := self._catalog.choices.folder_rules().keys() - done:
            folder = min(waiting)
            done.add(folder)
            self._follow(folder, progress)

    def _follow(self, folder: Path, progress: Progress) -> None:
        signatures = self._catalog.choices.signatures
        signature = signatures.get(folder) or signatures.update(folder, None)
        in_place = is_in_place(folder)
        if in_place and signature.identity and signature.identity == identity_of(folder):
            return
        if same := self._by_link(folder) or self._by_identity(folder, signature):
            self._move(folder, same, progress)
            return
        # Device numbers change when a drive is plugged in again, and a folder is new after a restore.
        if in_place and 2 * _count_present(signature.samples, folder) >= len(signature.samples):
            update_signature(self._catalog, folder)
            return
        is_away = any(map(folder.is_relative_to, offline_places(self._catalog.files)))
        places = _most_voted(self._among_new_files(signature), signature)
        if not (places or in_place or is_away):
            places = _most_voted(self._among_known_files(folder, signature), signature)
        rules = self._catalog.choices.folder_rules()
        for place in places if is_away else places[1:]:  # it may be a copy, so the rule holds for both
            if place not in rules:
                self._catalog.choices.set_folder_rule(place, rules[folder])
        if places and not is_away:
            self._move(folder, places[0], progress)

    def _by_link(self, folder: Path) -> Path | None:
        """Where the folder is, if a link has been left in its place."""
        return folder.resolve() if os.path.isdir(folder) and not is_in_place(folder) else None  # noqa: PTH112

    def _by_identity(self, folder: Path, signature: Signature) -> Path | None:
        """A disk gives a deleted folder's number to the next one, so one of the pictures must be there too."""
        if signature.identity is None or not _is_on_its_volume(folder, signature.identity):
            return None
        places = {place for _, place in self._sightings(signature)}
        for place in places:  # such a place may lie above the folders that were walked
            if identity_of(place) == signature.identity:
                return place
        walked = self._walked_by_identity.get(signature.identity)
        if walked and (not signature.samples or _count_present(signature.samples, Path(walked))):
            return Path(walked)
        return None

    @cached_property
    def _walked_by_identity(self) -> dict[str | None, str]:
        return {identity_of(folder): folder for folder in self._walked}

    @cached_property
    def _new_by_size(self) -> dict[int, list[tuple[str, FileStat]]]:
        by_size: dict[int, list[tuple[str, FileStat]]] = {}
        for path, stamp in self._new_files:
            by_size.setdefault(stamp.size, []).append((path, stamp))
        return by_size

    def _sightings(self, signature: Signature) -> Iterator[tuple[Sample, Path]]:
        """Each sample that is among the new files, with where that puts the folder. It may have a new name too."""
        for sample in signature.samples:
            relative = Path(sample.relative_path)
            for name, stamp in self._new_by_size.get(sample.size, ()):
                path = Path(name)
                is_likely = path.name == relative.name or stamp.modified_ns == sample.modified_ns
                place = _without_ending(path.parent, relative.parent) if is_likely else None
                if place and has_content(path, self._catalog.contents.get(sample.content_id).sha256):
                    yield sample, place

    def _among_new_files(self, signature: Signature) -> Counter[Path]:
        """A folder that already had pictures is another one, into which these were poured."""
        votes = Counter(place for _, place in set(self._sightings(signature)))
        contents_below = self._catalog.files.contents_below
        return Counter({place: count for place, count in votes.items() if len(contents_below(place)) == 0})

    def _among_known_files(self, folder: Path, signature: Signature) -> Counter[Path]:
        """A move to another drive copies first, so an earlier scan may have entered the files in their new place."""
        files = self._catalog.files.of_contents(sample.content_id for sample in signature.samples)
        votes: Counter[Path] = Counter()
        for sample in signature.samples:
            for file in files.get(sample.content_id, ()):
                place = _without_ending(file.path, Path(sample.relative_path))
                if place and place != folder and place.name == folder.name and file.id > signature.newest_file_id:
                    votes[place] += 1
        return votes

    def _move(self, old: Path, new: Path, progress: Progress) -> None:
        catalog = self._catalog
        with job_lock(catalog.folder, "clean-up", progress), catalog.database.writing():
            before = catalog.choices.folder_rules()
            catalog.files.move_references(*self._whole_move(old, new))
            after = catalog.choices.folder_rules()
            # A new folder under the old name has the rule too, and a rule that was given to the new name stands.
            for folder, rule in before.items():
                if after.get(folder) != rule and is_in_place(folder):
                    catalog.choices.set_folder_rule(folder, rule)
            update_signature(catalog, new)
            catalog.changes.note_everything("links")

    def _whole_move(self, old: Path, new: Path) -> tuple[Path, Path]:
        """If the library folder above has moved, its trash has moved with it."""
        root = self._catalog.files.folder_of(old)
        if root and not is_in_place(root[1]):
            new_root = _without_ending(new, old.relative_to(root[1]))
            if new_root:
                return root[1], new_root
        return old, new


def _is_on_its_volume(folder: Path, identity: str) -> bool:
    """Whether a folder's volume is still where it was. The next drive inherits the number of an unplugged one."""
    nearest = next(filter(None, map(identity_of, (folder, *folder.parents))), "")
    return nearest.partition(":")[0] == identity.partition(":")[0]


def _count_present(samples: list[Sample], folder: Path) -> int:
    return sum(os.path.lexists(folder / sample.relative_path) for sample in samples)


def _most_voted(votes: Counter[Path], signature: Signature) -> list[Path]:
    """The places that have the most of the samples, if that is at least half of them."""
    most = max(votes.values(), default=0)
    return sorted(place for place, count in votes.items() if count == most and 2 * count >= len(signature.samples))


def _without_ending(path: Path, ending: Path) -> Path | None:
    """The folder that `ending` must be joined to in order to give `path`, if there is one."""
    start = len(path.parts) - len(ending.parts)
    return Path(*path.parts[:start]) if start > 0 and path.parts[start:] == ending.parts else None
