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

# A folder is recognised if at least this share of its sample pictures is there.
MIN_SHARE_FOUND = 0.5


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
    """Update the signatures of the folders with a rule that a scan of `tops` has covered.

    An empty folder is left out, as it may only have the name of one that is still to be found.
    """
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
        while True:
            waiting = self._catalog.choices.folder_rules().keys() - done
            if not waiting:
                return
            folder = min(waiting)
            done.add(folder)
            self._follow(folder, progress)

    def _follow(self, folder: Path, progress: Progress) -> None:
        """Find out where one folder is, by the surest means first, and move its rule there."""
        signatures = self._catalog.choices.signatures
        signature = signatures.get(folder)
        if signature is None:
            signature = signatures.update(folder, None)
        in_place = is_in_place(folder)
        if in_place and signature.identity and signature.identity == identity_of(folder):
            return

        new_place = self._find_by_link(folder)
        if new_place is None:
            new_place = self._find_by_identity(folder, signature)
        if new_place:
            self._move(folder, new_place, progress)
        elif in_place and _is_enough(_count_present(signature.samples, folder), signature):
            # Device numbers change when a drive is plugged in again, and a folder is new after a restore.
            update_signature(self._catalog, folder)
        else:
            self._follow_pictures(folder, signature, in_place, progress)

    def _follow_pictures(self, folder: Path, signature: Signature, in_place: bool, progress: Progress) -> None:
        """Give the rule to the places where the folder's sample pictures have turned up."""
        is_away = any(map(folder.is_relative_to, offline_places(self._catalog.files)))
        places = _most_voted(self._votes_of_new_files(signature), signature)
        if not places and not in_place and not is_away:
            places = _most_voted(self._votes_of_known_files(folder, signature), signature)
        rules = self._catalog.choices.folder_rules()
        possible_copies = places if is_away else places[1:]
        for place in possible_copies:  # the rule holds for both the folder and its copy
            if place not in rules:
                self._catalog.choices.set_folder_rule(place, rules[folder])
        if places and not is_away:
            self._move(folder, places[0], progress)

    def _find_by_link(self, folder: Path) -> Path | None:
        """Where the folder is, if a link has been left in its place."""
        return folder.resolve() if os.path.isdir(folder) and not is_in_place(folder) else None  # noqa: PTH112

    def _find_by_identity(self, folder: Path, signature: Signature) -> Path | None:
        """Where the folder is, going by its device and inode.

        A disk gives a deleted folder's number to the next one, so one of the pictures must be there too.
        """
        if signature.identity is None or not _is_on_its_volume(folder, signature.identity):
            return None
        places = {place for _, place in self._find_samples(signature)}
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
        for path, file_stat in self._new_files:
            by_size.setdefault(file_stat.size, []).append((path, file_stat))
        return by_size

    def _find_samples(self, signature: Signature) -> Iterator[tuple[Sample, Path]]:
        """Each sample that is among the new files, with where that puts the folder. It may have a new name too."""
        for sample in signature.samples:
            relative = Path(sample.relative_path)
            for name, file_stat in self._new_by_size.get(sample.size, ()):
                path = Path(name)
                is_likely = path.name == relative.name or file_stat.modified_ns == sample.modified_ns
                place = _without_ending(path.parent, relative.parent) if is_likely else None
                if place and has_content(path, self._catalog.contents.get(sample.content_id).sha256):
                    yield sample, place

    def _votes_of_new_files(self, signature: Signature) -> Counter[Path]:
        """How many samples the new files put in each place.

        A folder that already had pictures gets no votes: it is another one, into which these were poured.
        """
        votes = Counter(place for _, place in set(self._find_samples(signature)))
        contents_below = self._catalog.files.contents_below
        return Counter({place: count for place, count in votes.items() if len(contents_below(place)) == 0})

    def _votes_of_known_files(self, folder: Path, signature: Signature) -> Counter[Path]:
        """How many samples the catalog already has in each place of the same name.

        A move to another drive copies first, so an earlier scan may have entered the files in their new place.
        """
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
            old_top, new_top = self._widen_move(old, new)
            catalog.files.move_references(old_top, new_top)
            after = catalog.choices.folder_rules()
            # A new folder under the old name has the rule too, and a rule that was given to the new name stands.
            for folder, rule in before.items():
                if after.get(folder) != rule and is_in_place(folder):
                    catalog.choices.set_folder_rule(folder, rule)
            update_signature(catalog, new)
            catalog.changes.invalidate_all("links")

    def _widen_move(self, old: Path, new: Path) -> tuple[Path, Path]:
        """The old and new path of all that has moved. If that is the whole library folder, its trash went too."""
        root = self._catalog.files.folder_of(old)
        if root and not is_in_place(root.path):
            new_root = _without_ending(new, old.relative_to(root.path))
            if new_root:
                return root.path, new_root
        return old, new


def _is_on_its_volume(folder: Path, identity: str) -> bool:
    """Whether a folder's volume is still where it was. The next drive inherits the number of an unplugged one."""
    for ancestor in (folder, *folder.parents):
        found = identity_of(ancestor)
        if found:
            return _device_part(found) == _device_part(identity)
    return False


def _device_part(identity: str) -> str:
    return identity.partition(":")[0]


def _is_enough(samples_found: int, signature: Signature) -> bool:
    return samples_found >= MIN_SHARE_FOUND * len(signature.samples)


def _count_present(samples: list[Sample], folder: Path) -> int:
    return sum(os.path.lexists(folder / sample.relative_path) for sample in samples)


def _most_voted(votes: Counter[Path], signature: Signature) -> list[Path]:
    """The places that have the most of the samples, if that is enough of them."""
    most = max(votes.values(), default=0)
    return sorted(place for place, count in votes.items() if count == most and _is_enough(count, signature))


def _without_ending(path: Path, ending: Path) -> Path | None:
    """The folder that `ending` must be joined to in order to give `path`, if there is one."""
    start = len(path.parts) - len(ending.parts)
    return Path(*path.parts[:start]) if start > 0 and path.parts[start:] == ending.parts else None
