"""While the app runs, notice new and changed pictures, new folders, and drives that come and go."""

import logging
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

import watchfiles

from simapp.catalog import Catalog
from simapp.errors import SimappError
from simapp.formats import SUFFIXES
from simapp.fs.bundles import is_sealed
from simapp.fs.walk import is_clutter
from simapp.indexing.folders import library_folders, refresh_drives
from simapp.models import FileStat

# A card that is being copied is scanned when it pauses this long, or at the latest after the longer time.
QUIET_MS, LONGEST_MS = 700, 20_000
ROOTS_EVERY_MS = 3000
logging.getLogger("watchfiles").setLevel(logging.ERROR)


class Watcher:
    """Calls `scan` with the folders in which something has changed."""

    def __init__(self, catalog: Catalog, scan: Callable[[Iterable[Path]], None]) -> None:
        self._catalog = catalog
        self._scan = scan
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(self._roots(),), name="watcher", daemon=True)
        self.problem: str | None = None

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join(2)

    def _roots(self) -> set[Path]:
        """What to watch. A drive inside a folder is named too, since a watch does not survive its unplugging."""
        refresh_drives(self._catalog)
        drives = {drive.path for drive in self._catalog.files.drives.all() if drive.online}
        return drives | {folder.path for folder in library_folders(self._catalog) if folder.online}

    def _run(self, roots: set[Path]) -> None:
        while not self._stopped.is_set():
            try:
                if roots and not self.problem:
                    self._watch(roots)
                else:
                    self._stopped.wait(ROOTS_EVERY_MS / 1000)
                before, roots = roots, self._roots()
                if roots != before:
                    self.problem = None
                    self._scan(roots - before)
            except (OSError, RuntimeError, SimappError) as error:
                self.problem = f"The folders are not being watched ({error}). Rescan after you add pictures."
                self._stopped.wait(ROOTS_EVERY_MS / 1000)

    def _watch(self, roots: set[Path]) -> None:
        """Until the library's folders are others."""
        for changes in watchfiles.watch(
            *roots,
            watch_filter=None,
            step=QUIET_MS,
            debounce=LONGEST_MS,
            rust_timeout=ROOTS_EVERY_MS,
            yield_on_timeout=True,
            stop_event=self._stopped,
            ignore_permission_denied=True,
        ):
            news = (Path(path) for change, path in changes if self._is_news(change, Path(path)))
            if tops := {top for path in news if (top := self._folder_to_scan(path, roots))}:
                self._scan(tops)
            if self._roots() != roots:
                return

    def _is_news(self, change: watchfiles.Change, path: Path) -> bool:
        """Not what a clean-up or a scan has entered in the catalog already."""
        if path.is_symlink() or self._catalog.files.links.any_at(path):
            return True
        if path.is_dir():
            return change is not watchfiles.Change.modified
        try:
            is_picture = path.suffix.lower() in SUFFIXES and not is_clutter(path.name)
            return is_picture and FileStat.of(path.stat()) != self._catalog.files.stamp_at(path)
        except OSError:
            return bool(self._catalog.files.stamp_at(path) or len(self._catalog.files.contents_below(path)))

    def _folder_to_scan(self, path: Path, roots: set[Path]) -> Path | None:
        """Only where a walk from the root would go."""
        root = next(filter(path.is_relative_to, roots), None)
        if root is None or path.is_relative_to(self._catalog.folder):
            return None
        if path != root and (path.is_symlink() or not path.is_dir()):
            path = path.parent
        if any(is_clutter(name) or is_sealed(name) for name in path.relative_to(root).parts):
            return None
        top = next((each for each in (path, *path.parents) if each.is_relative_to(root) and each.is_dir()), None)
        return top if top and top.resolve() == top else None
