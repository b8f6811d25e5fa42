"""The folders that make up the library."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from simapp.catalog import Catalog
from simapp.config import TRASH_FOLDER
from simapp.errors import UsageError
from simapp.fs.spelling import is_same_entry
from simapp.fs.typed_paths import resolve_typed_path
from simapp.fs.walk import is_clutter
from simapp.indexing.drives import notice_drives, offline_places
from simapp.indexing.moved_folders import is_in_place, update_signature
from simapp.jobs.disk_reserve import allow_reserve
from simapp.models import Folder, FolderRule, PathLike


@dataclass(frozen=True)
class FolderStatus:
    """A library folder, an offline drive inside one, or a folder with a rule."""

    path: Path
    rule: FolderRule | None
    online: bool  # false too for a folder with a rule that cannot be found


class Folders:
    """Adds and removes the library's folders, and sets their rules. It never touches a file."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def all(self) -> list[Folder]:
        """The library's folders, in order of path."""
        return self._catalog.files.folders()

    def listed(self) -> list[FolderStatus]:
        """The library's folders, the offline drives inside them and the folders with a rule, in order of path.

        The rules of a folder that was removed from the library wait for its return, and are left out.
        """
        roots, offline, rules = [folder.path for folder in self.all()], self.offline(), self.rules()
        paths = sorted({*roots, *offline, *(path for path in rules if not self._was_removed(path, roots))})
        return [FolderStatus(path, rules.get(path), path not in offline and is_in_place(path)) for path in paths]

    def checked(self, typed: PathLike) -> Path:
        """The folder that the user means, which must exist unless it is known to be offline."""
        path = self._as_listed(typed)
        if path in [folder.path for folder in self.all()] or path in self.offline():
            return path  # it may be offline, which a scan notes
        if not os.path.isdir(path):  # noqa: PTH112 (Path's raises for a name that is too long)
            raise UsageError(
                f"{path} is a file, not a folder." if os.path.lexists(path) else f"There is no folder {path}."
            )
        if TRASH_FOLDER in path.parts or path.is_relative_to(self._catalog.folder):
            raise UsageError(f"{path} is one of simapp's own folders.")
        return path

    def add(self, typed: PathLike) -> Path:
        """Add a folder to the library, without scanning it. Give its path."""
        path = self.checked(typed)
        for inner in self.all():
            # The catalog lets a folder take over those inside it, but it compares bytes.
            if not inner.path.is_relative_to(path) and any(is_same_entry(path, each) for each in inner.path.parents):
                self.remove(inner.id)
        self._catalog.files.add_folder(path)
        return path

    def remove(self, folder_id: int) -> None:
        """No file is touched, and features and verdicts stay for the day it is added again."""
        self._catalog.files.remove_folder(folder_id)

    def remove_path(self, typed: PathLike) -> None:
        """Remove a library folder, or an offline drive inside one, by its path."""
        path = self._as_listed(typed)
        folder = next((folder for folder in self.all() if folder.path == path), None)
        if folder:
            self.remove(folder.id)
        elif path in self.offline():
            self._catalog.files.drives.remove(path)
        elif outer := self._catalog.files.folder_of(path):
            raise UsageError(f"{path} is part of {outer[1]}, which can only be removed whole.")
        else:
            raise UsageError(f"{path} is not one of the library's folders.")

    def notice_drives(self) -> None:
        """Bring the catalog in line with which drives are connected."""
        with allow_reserve():  # the trash must open on a full disk
            notice_drives(self._catalog.files)

    def offline(self) -> list[Path]:
        """The library's folders that are offline, and the drives inside the others that are."""
        return offline_places(self._catalog.files)

    def rules(self) -> dict[Path, FolderRule]:
        """Each protected or preferred folder, in the library or not."""
        return self._catalog.choices.folder_rules()

    def lost_rules(self) -> list[Path]:
        """The folders with a rule that cannot be found, though no drive that they were on is away."""
        offline = self.offline()
        return [path for path in self.rules() if not any(map(path.is_relative_to, offline)) and not is_in_place(path)]

    def set_rule(self, typed: PathLike, rule: FolderRule | None) -> None:
        """Protect or prefer a folder, or clear its rule with None."""
        path = self.checked(typed) if rule else self._as_listed(typed)
        formers = [former for former in self.rules() if is_same_entry(former, path)]
        if rule is None and not formers:
            self.checked(path)  # a mistyped name must not pass for a rule that was cleared
        for former in set(formers) - {path}:
            self._catalog.choices.set_folder_rule(former, None)
        self._catalog.choices.set_folder_rule(path, rule)
        if rule:
            update_signature(self._catalog, path)

    def inside(self, typed: PathLike) -> tuple[Path, list[Path]]:
        """A folder and its subfolders, for browsing."""
        folder, found = resolve_typed_path(typed), []
        try:
            for path in folder.iterdir():
                with suppress(OSError):
                    if not is_clutter(path.name) and path.is_dir():
                        found.append(path)
        except OSError as error:
            raise UsageError(f"Cannot open {folder}: {error.strerror}.") from error
        return folder, sorted(found, key=lambda path: path.name.casefold())

    def _was_removed(self, ruled: Path, roots: list[Path]) -> bool:
        """Whether a folder with a rule had pictures in the library, and is no longer part of it."""
        if any(ruled.is_relative_to(root) or ruled in root.parents for root in roots):
            return False
        signature = self._catalog.choices.signatures.get(ruled)
        return signature is not None and bool(signature.samples)

    def _as_listed(self, typed: PathLike) -> Path:
        """A path that the catalog holds is taken as it is, since the disk may no longer know it."""
        known = [*(folder.path for folder in self.all()), *self.rules()]
        return Path(typed) if Path(typed) in known else self._as_in_library(resolve_typed_path(typed))

    def _as_in_library(self, path: Path) -> Path:
        """A folder keeps the spelling that it was added in, for as long as the disk accepts that."""
        for folder in self.all():
            depth = len(folder.path.parts)
            if is_same_entry(folder.path, Path(*path.parts[:depth])) and os.path.lexists(folder.path):
                return folder.path.joinpath(*path.parts[depth:])
        return path
