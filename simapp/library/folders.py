"""The folders that make up the library."""

import os
from contextlib import suppress
from pathlib import Path

from simapp.catalog import Catalog
from simapp.errors import WrongCall
from simapp.library.spelling import is_same_entry
from simapp.library.typed_paths import as_typed
from simapp.library.walk import is_clutter
from simapp.records import Folder, FolderRule, PathLike
from simapp.settings import TRASH_FOLDER


def is_reachable(folder: Folder) -> bool:
    """The mount point of an unplugged drive is still there, but empty."""
    try:
        with os.scandir(folder.path) as entries:
            return folder.files == 0 or any(entries)
    except OSError:
        return False


class Folders:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def all(self) -> list[Folder]:
        return self._catalog.files.folders()

    def checked(self, typed: PathLike) -> Path:
        known = [folder.path for folder in self.all()]
        path = Path(typed) if Path(typed) in known else self._as_in_library(as_typed(typed))
        if path in known:
            return path  # it may be offline, which a scan notes
        if not os.path.isdir(path):  # noqa: PTH112 (Path's raises for a name that is too long)
            raise WrongCall(
                f"{path} is a file, not a folder." if os.path.lexists(path) else f"There is no folder {path}."
            )
        if TRASH_FOLDER in path.parts or path.is_relative_to(self._catalog.folder):
            raise WrongCall(f"{path} is one of simapp's own folders.")
        return path

    def add(self, typed: PathLike) -> Path:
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

    def notice_drives(self) -> None:
        for folder in self.all():
            if (reachable := is_reachable(folder)) != folder.online:
                self._catalog.files.set_online(folder.id, reachable)

    def rules(self) -> dict[Path, FolderRule]:
        return self._catalog.choices.folder_rules()

    def set_rule(self, typed: PathLike, rule: FolderRule | None) -> None:
        path = self.checked(typed) if rule else self._as_in_library(as_typed(typed))
        for former in self.rules():
            if former != path and is_same_entry(former, path):
                self._catalog.choices.set_folder_rule(former, None)
        self._catalog.choices.set_folder_rule(path, rule)

    def inside(self, typed: PathLike) -> tuple[Path, list[Path]]:
        """A folder and its subfolders, for browsing."""
        folder, found = as_typed(typed), []
        try:
            for path in folder.iterdir():
                with suppress(OSError):
                    if not is_clutter(path.name) and path.is_dir():
                        found.append(path)
        except OSError as error:
            raise WrongCall(f"Cannot open {folder}: {error.strerror}.") from error
        return folder, sorted(found, key=lambda path: path.name.casefold())

    def _as_in_library(self, path: Path) -> Path:
        """A folder keeps the spelling that it was added in, for as long as the disk accepts that."""
        for folder in self.all():
            depth = len(folder.path.parts)
            if is_same_entry(folder.path, Path(*path.parts[:depth])) and os.path.lexists(folder.path):
                return folder.path.joinpath(*path.parts[depth:])
        return path
