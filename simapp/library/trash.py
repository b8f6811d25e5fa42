"""Our own trash. The journal is written before each step, so that `reconcile` can finish after any interruption."""

import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from simapp.catalog import Catalog
from simapp.errors import SimappError
from simapp.library import moves
from simapp.library.companions import Companions
from simapp.library.locks import taking_turn, turn_if_free
from simapp.library.progress import Progress
from simapp.library.spelling import folded
from simapp.records import File, Move, Skipped, Stamp, Trashed, TrashState

LOCK = "clean-up"
KEEPER_GONE = "{}, which was to be kept, has gone or changed since the scan"
SAME_FILE = "it is the kept file under another name"
LONGEST_NAME_BYTES = 255


@dataclass
class Outcome:
    done: list[Path] = field(default_factory=list)
    refused: list[Skipped] = field(default_factory=list)
    cleanup_id: int | None = None


class Refusal(Exception):
    """One file stays where it is, and the job goes on."""


class Trash:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._journal = catalog.journal

    def items(self) -> list[Trashed]:
        return self._journal.items()

    def has_no_copy(self, item: Trashed) -> bool:
        """A poor shot, or a frame of a burst: whatever was kept in its place is another picture."""
        if item.content.id == item.kept_content_id:
            return item.is_last_copy
        proof = self._catalog.proofs.get(item.content.id, item.kept_content_id)
        return not (proof and proof.is_copy)

    def put(self, removals: Sequence[tuple[File, File | None]], progress: Progress) -> Outcome:
        """Move each first file to the trash in favour of the second, if there is one, as one clean-up."""
        outcome, companions = Outcome(), Companions()
        with self._turn(progress):
            outcome.cleanup_id = cleanup_id = self._journal.begin_cleanup()
            batch = f"{cleanup_id}-{secrets.token_hex(3)}"  # two catalogs may share a folder
            progress.begin("Moving to the trash", len(removals))
            for file, kept in removals:
                with _noting(outcome, file.path):
                    _check_both(file, kept)
                    paths = [file.path, *companions.travelling_with(file.path)]
                    self._move_in(self._journal.intend(cleanup_id, file, kept or file, self._places(paths, batch)))
                    outcome.done.append(file.path)
                progress.advance()
        return outcome

    def restore(self, chosen: Callable[[Trashed], bool], progress: Progress) -> Outcome:
        outcome = Outcome()
        with self._turn(progress):
            items = list(filter(chosen, self.items()))
            progress.begin("Restoring", len(items))
            for item in items:
                with _noting(outcome, item.path):
                    if not os.path.lexists(item.moves[0].stored):
                        raise Refusal("it is not in the trash folder; is its drive connected?")
                    outcome.done.append(self._bring_back(item))
                progress.advance()
        return outcome

    def undo(self, progress: Progress) -> Outcome:
        """Restore the last clean-up that still has files in the trash."""
        self.reconcile()
        present = (item.cleanup_id for item in self.items() if not _was_deleted_by_hand(item))
        last = max(present, default=None)
        return self.restore(lambda item: item.cleanup_id == last, progress)

    def empty(self, ids: Iterable[int], progress: Progress) -> Outcome:
        """Delete for good. The ids are those that the user saw, so that nothing newer goes with them."""
        outcome, wanted = Outcome(), set(ids)
        with self._turn(progress):
            items = [item for item in self.items() if item.id in wanted]
            progress.begin("Emptying the trash", len(items))
            for item in items:
                with _noting(outcome, item.path):
                    if not _was_deleted_by_hand(item):
                        self._check_before_deleting(item)
                    self._delete(self._journal.update(item, TrashState.DELETING))
                    outcome.done.append(item.path)
                progress.advance()
        return outcome

    def reconcile(self) -> None:
        if self._journal.unfinished():
            with turn_if_free(self._catalog.folder, LOCK) as free:
                if free:
                    self._finish_interrupted()

    @contextmanager
    def _turn(self, progress: Progress) -> Iterator[None]:
        with taking_turn(self._catalog.folder, LOCK, progress):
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
        before, steps = item, _with_free_names(item.moves)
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
            if moves.holds(item.path, item.content.sha256):
                self._catalog.files.put(item.path, item.content.id, Stamp.of(item.path.stat()))
        moves.prune(steps[0].stored)
        return item.path

    def _check_before_deleting(self, item: Trashed) -> None:
        if not moves.holds(item.moves[0].stored, item.content.sha256):
            raise Refusal("it has changed in the trash, or its drive is not connected")
        if item.is_last_copy:
            return
        kept = self._catalog.contents.get(item.kept_content_id)
        for content in (kept, item.content):
            places = [item.kept_path, *self._catalog.files.paths_of(content.id)]
            if any(moves.holds(path, content.sha256) and path.resolve() == path for path in places):
                return
        raise Refusal(
            f"{item.kept_path.name}, kept in its place, is gone. Rescan if it was only moved, or restore this"
        )

    def _delete(self, item: Trashed) -> None:
        for step in item.moves:
            moves.delete_from_trash(step.stored)
        self._journal.forget(item)
        moves.prune(item.moves[0].stored)


@contextmanager
def _noting(outcome: Outcome, path: Path) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        outcome.refused.append(Skipped(path, str(refusal)))
    except OSError as error:
        outcome.refused.append(Skipped(path, f"it cannot be moved: {moves.why_failed(error)}"))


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


def _with_free_names(steps: list[Move]) -> list[Move]:
    """If a name has been taken meanwhile, the picture and its companions get a new one together."""
    stem = steps[0].home.stem
    waiting = [step for step in steps if os.path.lexists(step.stored)]

    endings = {step.home: _after_stem(step.home, stem) for step in steps}
    room = LONGEST_NAME_BYTES - max(len(os.fsencode(ending)) for ending in endings.values())

    def renamed(home: Path, attempt: int) -> Path:
        mark = " (restored)" if attempt == 1 else f" (restored {attempt})"
        start = home.name.removesuffix(endings[home])
        while start and len(os.fsencode(start + mark)) > room:
            start = start[:-1]
        return home.with_name(start + mark + endings[home]) if attempt else home

    attempt = next(n for n in count() if not any(os.path.lexists(renamed(step.home, n)) for step in waiting))
    return [Move(renamed(step.home, attempt), step.stored) if step in waiting else step for step in steps]


def _after_stem(path: Path, stem: str) -> str:
    """What a companion's name adds to its picture's stem, which it may spell in another case or Unicode form."""
    cuts = (cut for cut in range(len(path.name)) if folded(path.name[:cut]) == folded(stem))
    return path.name[next(cuts, len(path.stem)) :]
