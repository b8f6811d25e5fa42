"""Show a job's progress on standard error: as a bar in a terminal, and as a line now and then elsewhere."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING

from rich.filesize import decimal

from simapp.cli.output import remark

if TYPE_CHECKING:
    from simapp.jobs.progress import Progress, Step

# Gives the progress of the job that is running, or None between jobs.
CurrentProgress = Callable[[], "Progress | None"]
SECONDS_BEFORE_FIRST_LOG_LINE = 1
SECONDS_PER_LOG_LINE = 10
SECONDS_BEFORE_A_BAR = 0.8
SECONDS_PER_REDRAW = 0.2


@contextmanager
def shown_progress() -> Iterator["Progress"]:
    """Give a `Progress` for one job, and show it while the block runs."""
    from simapp.jobs.progress import Progress

    progress = Progress()
    with following(lambda: progress):
        try:
            yield progress
        finally:
            progress.cancel()  # after Ctrl-C, stops the threads that are still at work


@contextmanager
def following(current: CurrentProgress) -> Iterator[None]:
    """Show the progress of whichever job is running, from another thread, while the block runs."""
    finished = threading.Event()
    show = _draw_bar if sys.stderr.isatty() else _log_lines
    thread = threading.Thread(target=show, args=(current, finished), daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def _log_lines(current: CurrentProgress, finished: threading.Event) -> None:
    seconds = SECONDS_BEFORE_FIRST_LOG_LINE
    while not finished.wait(seconds):
        progress = current()
        if progress:
            remark(f"{progress.step.name} {_amount_done(progress.step)}")
            seconds = SECONDS_PER_LOG_LINE
        else:
            seconds = SECONDS_BEFORE_FIRST_LOG_LINE


def _draw_bar(current: CurrentProgress, finished: threading.Event) -> None:
    if finished.wait(SECONDS_BEFORE_A_BAR):
        return
    from rich.console import Console
    from rich.progress import BarColumn, TextColumn
    from rich.progress import Progress as Bar

    columns = TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[amount]}")
    shown_step = None
    with Bar(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        while not finished.wait(SECONDS_PER_REDRAW):
            progress = current()
            step = progress.step if progress else None
            if step is not shown_step:
                for task in bar.task_ids:
                    bar.remove_task(task)
                if step:
                    bar.add_task(step.name, total=step.total or None, amount="")
                shown_step = step
            if step:
                bar.update(bar.task_ids[0], completed=step.done, amount=_amount_done(step))


def _amount_done(step: "Step") -> str:
    """Such as "120 of 4,000, 0:01:10 left", as far as that is known."""
    format_amount = decimal if step.in_bytes else "{:,}".format
    if not step.total:
        return format_amount(step.done) if step.done else ""
    text = f"{format_amount(step.done)} of {format_amount(step.total)}"
    seconds_left = step.seconds_left
    if seconds_left is not None:
        text += f", {timedelta(seconds=round(seconds_left))} left"
    return text
