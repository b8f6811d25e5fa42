"""Commands that move files to the trash and back."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.filesize import decimal

from simapp.cleanup.apply import apply_plan
from simapp.cli.options import AsJson, Catalog, open_library, open_scanned
from simapp.cli.output import (
    LISTED_AT_MOST,
    counted,
    list_reasons,
    print_json,
    reasons_as_json,
    say,
    shown_progress,
    write_file,
)

if TYPE_CHECKING:
    from simapp.cleanup.plan import HeldCopy, Plan
    from simapp.cleanup.trash import TrashOutcome


def clean(
    apply: Annotated[bool, typer.Option("--apply", help="Move the files. Without this, nothing changes.")] = False,
    folder: Annotated[str | None, typer.Option(metavar="DIR", help="Remove only files inside this folder.")] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the plan to this file.")] = None,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Show the identical and re-saved files that can go, or move them to the trash."""
    with open_scanned(catalog) as library, shown_progress() as progress:
        plan = library.clean(progress=progress, folder=folder)
        if csv:
            write_file(csv, plan.as_csv())
        if apply:
            plan = apply_plan(library.services, plan, progress)
    list_reasons("Left", plan.refused)
    if as_json:
        print_json(_plan_as_json(plan))
    else:
        _print_plan(plan, apply)
    if apply and plan.refused and not plan.remove:
        raise typer.Exit(1)


def undo(catalog: Catalog = None, as_json: AsJson = False) -> None:
    """Take back the last clean-up."""
    with open_library(catalog) as library, shown_progress() as progress:
        outcome = library.undo(progress)
    report_restored(outcome, as_json)


def report_restored(outcome: "TrashOutcome", as_json: bool) -> None:
    """Print what came back from the trash, and fail if anything did not."""
    list_reasons("Could not restore", outcome.refused)
    if as_json:
        print_json({"restored": outcome.done, "refused": reasons_as_json(outcome.refused)})
    else:
        for path in outcome.done:
            say(str(path))
        say(f"Restored {counted(len(outcome.done), 'file')}.")
    if outcome.refused:
        raise typer.Exit(1)


def amount(files: int, companions: int, size: int) -> str:
    """Such as "2 files and 1 companion, 3.4 MB"."""
    also = f" and {counted(companions, 'companion')}" if companions else ""
    return f"{counted(files, 'file')}{also}, {decimal(size)}"


def print_removal(path: Path, kept: Path | None, companions: list[Path]) -> None:
    """A file that goes, with the one kept in its place and those that go with it."""
    say(f"{path}  ({f'kept: {kept}' if kept else 'no copy is kept'})")
    for companion in companions:
        say(f"  with {companion}")


def _plan_as_json(plan: "Plan") -> dict[str, object]:
    return {
        "remove": [
            {"path": removal.file.path, "kept": removal.kept and removal.kept.path, "with": removal.companions}
            for removal in plan.remove
        ],
        "stay": [{"path": held.file.path, "kept": held.kept.path, "reasons": held.reasons} for held in plan.stay],
        "bytes": plan.bytes,
        "refused": reasons_as_json(plan.refused),
    }


def _print_plan(plan: "Plan", is_applied: bool) -> None:
    for removal in plan.remove:
        print_removal(removal.file.path, removal.kept.path if removal.kept else None, list(removal.companions))
    _print_held(plan.stay)
    total = amount(len(plan.remove), plan.companions, plan.bytes)
    if plan.remove and is_applied:
        say(f"Moved {total}, to the trash. `simapp undo` brings them back.")
    elif plan.remove:
        say(f"{total}, would go to the trash. Add --apply to move them.")
    elif is_applied:
        say("Nothing was moved.")
    elif plan.stay or plan.refused:
        say("No file can go without your choice. Mark files in the app, under Clean up.")
    else:
        say("Nothing to clean.")


def _print_held(staying: list["HeldCopy"]) -> None:
    copies = [held for held in staying if not held.is_edit]
    if copies:
        say("1 copy stays:" if len(copies) == 1 else f"{len(copies):,} copies stay:")
    for held in copies[:LISTED_AT_MOST]:
        say(f"  {held.file.path}  (a copy of {held.kept.path}): {'; '.join(held.reasons)}")
    if len(copies) > LISTED_AT_MOST:
        say(f"  ... and {len(copies) - LISTED_AT_MOST:,} more; --json lists them all")
    if edits := len(staying) - len(copies):
        say(f"Edited versions go only when you mark them. `simapp dupes` lists the {edits:,} found.")
