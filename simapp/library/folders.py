"""The folders that make up the library."""

import os
from contextlib import suppress
from pathlib import Path

from simapp.catalog import Catalog
from simapp.errors import WrongCall
from simapp.library.walk import is_clutter
from simapp.records import Folder, FolderRule, PathLike
from simapp.settings import TRASH_FOLDER


def as_typed(text: PathLike) -> Path:
    """A path as people type or paste it: with `~`, in quotes, with spaces around it."""
    typed = os.fspath(text)
    try:
        os.fsencode(typed)
    except UnicodeEncodeError as error:
        raise WrongCall(f"This system's locale cannot spell {typed}. Use a UTF-8 locale.") from error
    if not os.path.lexists(typed):
        typed = typed.strip().strip("\"'")
    if not typed or "\0" in typed:
        raise WrongCall("Name a folder or a file.")
    return Path(os.path.realpath(os.path.expanduser(typed)))  # noqa: PTH111 (Path's raises for an unknown user)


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
        path = as_typed(typed)
        if any(folder.path == path for folder in self.all()):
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
        self._catalog.choices.set_folder_rule(self.checked(typed) if rule else as_typed(typed), rule)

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
