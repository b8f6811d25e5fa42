"""Results go to standard output; progress and remarks to standard error."""

import json
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from rich.filesize import decimal

from simapp.errors import SimappError
from simapp.models import Skipped

if TYPE_CHECKING:
    from simapp.jobs.progress import Progress, Step

Current = Callable[[], "Progress | None"]
SECONDS_PER_LOG_LINE, SECONDS_BEFORE_A_BAR = 10, 0.8
LISTED_AT_MOST = 20
CONTROL_CHARACTERS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))}


def print_json(value: object) -> None:
    print(json.dumps(value, default=str), flush=True)


def say(line: str) -> None:
    """A file name cannot move the cursor or start a line of its own."""
    print(line.translate(CONTROL_CHARACTERS), flush=True)


def remark(line: str) -> None:
    print(line.translate(CONTROL_CHARACTERS), file=sys.stderr, flush=True)


def write_file(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise SimappError(f"Cannot write {path}: {error.strerror}.") from error


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def list_reasons(verb: str, files: list[Skipped]) -> None:
    for each in files[:LISTED_AT_MOST]:
        remark(f"{verb} {each.path}: {each.reason}")
    if len(files) > LISTED_AT_MOST:
        remark(f"... and {len(files) - LISTED_AT_MOST:,} more; --json lists them all")


def reasons_as_json(files: list[Skipped]) -> list[dict[str, object]]:
    return [{"path": each.path, "reason": each.reason} for each in files]


@contextmanager
def shown_progress() -> Iterator["Progress"]:
    from simapp.jobs.progress import Progress

    progress = Progress()
    with following(lambda: progress):
        try:
            yield progress
        finally:
            progress.cancel()  # after Ctrl-C, stops the threads that are still at work


@contextmanager
def following(current: Current) -> Iterator[None]:
    """Show whichever job is running: as a bar in a terminal, and elsewhere as a line now and then."""
    finished = threading.Event()
    thread = threading.Thread(target=_draw if sys.stderr.isatty() else _log, args=(current, finished), daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def _log(current: Current, finished: threading.Event) -> None:
    seconds = 1
    while not finished.wait(seconds):
        if progress := current():
            remark(f"{progress.step.name} {_amount(progress.step)}")
        seconds = SECONDS_PER_LOG_LINE if progress else 1


def _draw(current: Current, finished: threading.Event) -> None:
    if finished.wait(SECONDS_BEFORE_A_BAR):
        return
    from rich.console import Console
    from rich.progress import BarColumn, TextColumn
    from rich.progress import Progress as Bar

    columns, shown = (TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[amount]}")), None
    with Bar(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        while not finished.wait(0.2):
            step = progress.step if (progress := current()) else None
            if step is not shown:
                for task in bar.task_ids:
                    bar.remove_task(task)
                if shown := step:
                    bar.add_task(shown.name, total=shown.total or None, amount="")
            if step:
                bar.update(bar.task_ids[0], completed=step.done, amount=_amount(step))


def _amount(step: "Step") -> str:
    done, total = (decimal(value) if step.in_bytes else f"{value:,}" for value in (step.done, step.total))
    if not step.total:
        return done if step.done else ""
    left = step.seconds_left
    return f"{done} of {total}" + ("" if left is None else f", {timedelta(seconds=round(left))} left")
