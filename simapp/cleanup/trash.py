"""Our own trash. The journal is written before each step, so that `reconcile` can finish after any interruption."""

import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from simapp.catalog import Catalog
from simapp.cleanup.deletion import DeletionCheck
from simapp.cleanup.plan import Removal
from simapp.cleanup.restored_names import with_free_names
from simapp.companions.by_name import companions_by_name
from simapp.errors import SimappError
from simapp.fs import moves
from simapp.indexing.folders import Folders
from simapp.indexing.links import refresh_links
from simapp.indexing.pictures import Pictures
from simapp.jobs.locks import job_lock, try_job_lock
from simapp.jobs.progress import Progress
from simapp.models import File, FileStat, Move, Skipped, Trashed, TrashState
from simapp.queries.loader import QueryLoader

LOCK = "clean-up"
KEEPER_GONE = "{}, which was to be kept, has gone or changed since the scan"
SAME_FILE = "it is the kept file under another name"


@dataclass
class TrashOutcome:
    """The pictures that a job moved or deleted, and those that it left, with the reasons."""

    done: list[Path] = field(default_factory=list)
    refused: list[Skipped] = field(default_factory=list)
    cleanup_id: int | None = None
    forgotten: list[Path] = field(default_factory=list)  # taken off the trash's list, as their files cannot be found


class Refusal(Exception):
    """One file stays where it is, and the job goes on."""


class Trash:
    """Moves files to the trash folders and back, and deletes them."""

    def __init__(self, catalog: Catalog, pictures: Pictures, queries: QueryLoader) -> None:
        self._catalog = catalog
        self._journal = catalog.journal
        self._pictures = pictures
        self._queries = queries

    def items(self) -> list[Trashed]:
        """What is in the trash, the newest first."""
        return self._journal.items()

    @staticmethod
    def size_of(item: Trashed) -> int:
        """The bytes of a trashed picture and its companions."""
        return item.content.details.size + sum(moves.size_of(move.stored) for move in item.moves[1:])

    def put(self, removals: Sequence[Removal], check: Callable[[Removal], None], progress: Progress) -> TrashOutcome:
        """Move these to the trash as one clean-up. `check` may raise a `Refusal` just before each move."""
        outcome = TrashOutcome()
        with self._turn(progress):
            outcome.cleanup_id = cleanup_id = self._journal.begin_cleanup()
            batch = f"{cleanup_id}-{secrets.token_hex(3)}"  # two catalogs may share a folder
            progress.begin("Moving to the trash", len(removals))
            for removal in removals:
                file, kept = removal.file, removal.kept
                with _noting(outcome, file.path):
                    _check_both(file, kept)
                    check(removal)
                    steps = self._places([file.path, *removal.companions], batch)
                    item = self._journal.intend(
                        cleanup_id, file, kept or file, removal.relation, removal.accepted, steps
                    )
                    self._move_in(item)
                    outcome.done.append(file.path)
                progress.advance()
        return outcome

    def restore(self, chosen: Callable[[Trashed], bool], progress: Progress) -> TrashOutcome:
        outcome = TrashOutcome()
        with self._turn(progress):
            items = list(filter(chosen, self.items()))
            progress.begin("Restoring", len(items))
            for item in items:
                with _noting(outcome, item.path):
                    if not os.path.lexists(item.moves[0].stored):
                        raise Refusal("it is not in the trash folder; connect its drive, or relocate its folder")
                    outcome.done.append(self._bring_back(item))
                progress.advance()
            self._return_shared_companions(outcome.done)
        return outcome

    def undo(self, progress: Progress) -> TrashOutcome:
        """Restore the last clean-up that still has files in the trash."""
        self.reconcile()
        present = (item.cleanup_id for item in self.items() if not _was_deleted_by_hand(item))
        last = max(present, default=None)
        return self.restore(lambda item: item.cleanup_id == last, progress)

    def empty(self, ids: Iterable[int], progress: Progress, anyway: bool = False) -> TrashOutcome:
        """Delete these items for good. They are those that the user saw, so that nothing newer goes with them.

        An item whose deletion would lose something that the user has not accepted is held back, unless `anyway` is set.
        """
        outcome, wanted = TrashOutcome(), set(ids)
        with self._turn(progress):
            # The oldest first, since a later one may be the file that was kept in its place.
            items = [item for item in reversed(self.items()) if item.id in wanted]
            folders = Folders(self._catalog)
            folders.notice_drives()
            offline = folders.offline()
            refresh_links(self._catalog)
            check = DeletionCheck(self._catalog, self._queries, items)
            progress.begin("Emptying the trash", len(items))
            for item in items:
                with _noting(outcome, item.path, "deleted"):
                    is_out_of_reach = not (os.path.lexists(item.moves[0].stored) or _was_deleted_by_hand(item))
                    if is_out_of_reach and any(map(item.path.is_relative_to, offline)):
                        raise Refusal("its drive is away; connect it, or remove its folder from the library")
                    if not (anyway or _was_deleted_by_hand(item)) and (objection := check.objection(item)):
                        raise Refusal(objection)
                    self._delete(self._journal.update(item, TrashState.DELETING))
                    (outcome.forgotten if is_out_of_reach else outcome.done).append(item.path)
                progress.advance()
        return outcome

    def reconcile(self) -> None:
        if self._journal.unfinished():
            with try_job_lock(self._catalog.folder, LOCK) as free:
                if free:
                    self._finish_interrupted()

    @contextmanager
    def _turn(self, progress: Progress) -> Iterator[None]:
        with job_lock(self._catalog.folder, LOCK, progress):
            self._finish_interrupted()
            yield

    def _finish_interrupted(self) -> None:
        """A half-done move is taken back. A half-done restore or deletion is completed."""
        for item in self._journal.unfinished():
            with suppress(OSError, SimappError):  # it stays in the journal for the next start
                if item.state is TrashState.DELETING:
                    self._delete(item)
                elif os.path.lexists(item.path) or os.path.lexists(item.moves[0].stored):
                    self._bring_back(item)

    def _places(self, paths: list[Path], batch: str) -> list[Move]:
        root = self._catalog.files.folder_of(paths[0])
        if root is None:
            raise Refusal("its folder is no longer in the library")
        top = moves.volume_top(paths[0], root[1])
        return [Move(path, moves.trash_place(path, top, batch)) for path in paths]

    def _move_in(self, item: Trashed) -> None:
        try:
            for step in item.moves:
                moves.move(step.home, step.stored)
            # A disk can have ways to spell one name that no check knows.
            if not (item.is_last_copy or os.path.lexists(item.kept_path)):
                raise Refusal(SAME_FILE)
            with self._catalog.database.writing():
                self._journal.update(item, TrashState.TRASHED)
                self._catalog.files.forget([item.path])
        except (OSError, SimappError, Refusal):
            with suppress(OSError, SimappError):
                self._bring_back(item)
            raise

    def _bring_back(self, item: Trashed) -> Path:
        for step in item.moves:
            if moves.is_same_file(step.home, step.stored):  # it has both names
                moves.delete_from_trash(step.stored)
        before, steps = item, with_free_names(item.moves)
        if item.state is TrashState.TRASHED or steps != item.moves:
            item = self._journal.update(item, TrashState.RESTORING, steps)
        returned: list[Move] = []
        try:
            for step in steps:
                if os.path.lexists(step.stored):
                    moves.move(step.stored, step.home)
                    returned.append(step)
        except OSError:
            if before.state is TrashState.TRASHED:  # a picture does not come back without its companions
                with suppress(OSError):
                    for step in reversed(returned):
                        moves.move(step.home, step.stored)
            if all(os.path.lexists(step.stored) and not moves.is_same_file(step.home, step.stored) for step in steps):
                self._journal.update(item, TrashState.TRASHED, before.moves)
            raise
        with self._catalog.database.writing():
            self._journal.forget(item)
            if moves.has_content(item.path, item.content.sha256):
                self._catalog.files.put(item.path, item.content.id, FileStat.of(item.path.stat()))
        moves.prune(steps[0].stored)
        return item.path

    def _return_shared_companions(self, restored: list[Path]) -> None:
        """A sidecar that two pictures shared went to the trash with the second. It comes back with either."""
        folders = {path.parent for path in restored}
        items = [item for item in self.items() if item.companions and item.path.parent in folders]
        fitting = companions_by_name(map(str, [*restored, *(home for item in items for home in item.companions)]))
        wanted = {Path(companion) for companions in fitting.values() for companion in companions}
        for item in items:
            for step in item.moves[1:]:
                if step.home in wanted and not os.path.lexists(step.home):
                    with suppress(OSError):
                        moves.move(step.stored, step.home)
                        item = self._journal.update(item, item.state, [other for other in item.moves if other != step])

    def _delete(self, item: Trashed) -> None:
        try:
            for step in item.moves:
                moves.delete_from_trash(step.stored)
        except OSError:
            if all(os.path.lexists(step.stored) for step in item.moves):  # nothing is deleted, so it can be restored
                self._journal.update(item, TrashState.TRASHED)
            raise
        for sha256 in self._journal.last_traces(item):
            self._pictures.delete_thumbnail(sha256)
        with self._catalog.database.writing():
            if item.has_no_copy:
                self._journal.pass_on_keeper(item)
            self._journal.forget(item)
        moves.prune(item.moves[0].stored)


@contextmanager
def _noting(outcome: TrashOutcome, path: Path, verb: str = "moved") -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        outcome.refused.append(Skipped(path, str(refusal)))
    except OSError as error:
        outcome.refused.append(Skipped(path, f"it cannot be {verb}: {moves.why_failed(error)}"))


def _check_both(file: File, kept: File | None) -> None:
    if kept and not moves.is_unchanged(kept.path, kept.content.sha256):
        raise Refusal(KEEPER_GONE.format(kept.path.name))
    if not moves.is_unchanged(file.path, file.content.sha256):
        raise Refusal("it has gone or changed since the scan")
    if kept and moves.is_same_file(file.path, kept.path):
        raise Refusal(SAME_FILE)
    if any(each.path.resolve() != each.path for each in (file, kept) if each):
        raise Refusal("a folder on the way has become a link since the scan")


def _was_deleted_by_hand(item: Trashed) -> bool:
    """The drive is there, and the files are not."""
    return (
        not any(os.path.lexists(step.stored) for step in item.moves)
        and (any(item.path.parent.glob("*")) if item.is_last_copy else os.path.lexists(item.kept_path))
        and (os.path.lexists(item.path.parent))
    )
