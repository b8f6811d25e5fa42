"""Results go to standard output; progress and remarks to standard error."""

import json
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.filesize import decimal
from rich.progress import BarColumn, TextColumn
from rich.progress import Progress as Bar

from simapp.errors import SimappError
from simapp.records import Skipped

if TYPE_CHECKING:
    from simapp.library.progress import Progress, Step

SECONDS_PER_LOG_LINE = 10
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
    from simapp.library.progress import Progress

    progress = Progress()
    with following(lambda: progress):
        try:
            yield progress
        finally:
            progress.cancel()  # after Ctrl-C, stops the threads that are still at work


@contextmanager
def following(current: Callable[[], "Progress | None"]) -> Iterator[None]:
    """Show whichever job is running: as a bar in a terminal, and elsewhere as a line now and then."""
    console, finished = Console(stderr=True), threading.Event()
    columns = TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[amount]}")
    bar = Bar(*columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)

    def follow() -> None:
        shown, logged = None, time.monotonic() - SECONDS_PER_LOG_LINE + 1
        while not finished.wait(0.2):
            step = progress.step if (progress := current()) else None
            if step is not shown:
                for task in bar.task_ids:
                    bar.remove_task(task)
                if shown := step:
                    bar.add_task(shown.name, total=shown.total or None, amount="")
            if step:
                bar.update(bar.task_ids[0], completed=step.done, amount=_amount(step))
                if bar.disable and time.monotonic() - logged > SECONDS_PER_LOG_LINE:
                    logged = time.monotonic()
                    remark(f"{step.name} {_amount(step)}")

    thread = threading.Thread(target=follow, daemon=True)
    if not bar.disable:
        bar.start()
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
        if not bar.disable:
            bar.stop()


def _amount(step: "Step") -> str:
    done, total = (decimal(value) if step.in_bytes else f"{value:,}" for value in (step.done, step.total))
    if not step.total:
        return done if step.done else ""
    left = step.seconds_left
    return f"{done} of {total}" + ("" if left is None else f", {timedelta(seconds=round(left))} left")
