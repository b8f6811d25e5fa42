"""The app's one background job: scan, and run every stage."""

import gc
import logging
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from simapp.errors import Cancelled, SimappError
from simapp.indexing.folders import library_folders
from simapp.indexing.watch import Watcher
from simapp.jobs.progress import Progress
from simapp.library import Library
from simapp.models import Level
from simapp.pipeline.pipeline import refresh_library, update_all_stages, warm_up

log = logging.getLogger(__name__)


class Background:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._wanted: set[Path] | None = None
        self._scanning: set[Path] = set()
        self._thread: threading.Thread | None = None
        self.progress: Progress | None = None
        self.problem: str | None = None
        self.finished = 0
        self.watcher: Watcher | None = None

    def watch(self) -> None:
        """Scan every folder now, and from then on whatever changes in them."""
        library = self._library
        self.watcher = Watcher(library.services.catalog, partial(self.scan, at_once=False))
        self.watcher.start()
        self.scan(folder.path for folder in library_folders(library.services.catalog))

    def scan(self, folders: Iterable[Path], at_once: bool = True) -> None:
        """At once, a running job starts over with these added. It loses nothing, and their pixel results come first."""
        with self._lock:
            self._wanted = {*folders, *(self._scanning if at_once else ()), *(self._wanted or ())}
            if self.progress and at_once:
                self.progress.cancel()
            if self._thread is None:
                self.progress = Progress()
                self._thread = threading.Thread(target=self._run, name="background", daemon=True)
                self._thread.start()

    def cancel(self) -> None:
        with self._lock:
            self._wanted, self._scanning = None, set()
            if self.progress:
                self.progress.cancel()

    def stop(self) -> None:
        if self.watcher:
            self.watcher.stop()
        self.cancel()

    def wait(self, seconds: float | None = None) -> None:
        if thread := self._thread:
            thread.join(seconds)

    def _run(self) -> None:
        while True:
            with self._lock:
                if self._wanted is None:
                    self._thread, self.progress, self._scanning = None, None, set()
                    return
                self._scanning, self._wanted = self._wanted, None
                folders, progress = sorted(self._scanning), Progress()
                self.progress, self.problem = progress, None
            try:
                with suppress(Cancelled):
                    self._work(folders, progress)
            except Exception as error:
                self.problem = str(error)
                if not isinstance(error, SimappError):
                    log.exception("The scan failed")
            self.finished += 1

    def _work(self, folders: list[Path], progress: Progress) -> None:
        services = self._library.services

        def on_encoded(problem: str | None) -> None:
            self.problem = problem
            warm_up(services, progress)

        refresh_library(services, folders, [Level.PIXEL], progress)
        update_all_stages(services, progress, on_encoded)
        gc.collect()
        gc.freeze()  # what is held now stays, and walking through it again would stall a search
