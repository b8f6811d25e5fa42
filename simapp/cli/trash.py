"""`simapp trash`: look into the trash, restore from it, and empty it."""

from typing import Annotated

import typer

from simapp.cleanup.trash import trashed_bytes
from simapp.cli.cleaning import amount, print_removal, report_restored
from simapp.cli.options import AsJson, Catalog, open_library
from simapp.cli.output import counted, list_reasons, print_json, reasons_as_json, remark, say, shown_progress
from simapp.errors import UsageError

app = typer.Typer(help="List, restore and delete what was cleaned up.")


@app.command("list")
def list_(catalog: Catalog = None, as_json: AsJson = False) -> None:
    """List what is in the trash, the newest first."""
    with open_library(catalog) as library:
        items = library.trashed()
        size = sum(map(trashed_bytes, items))
    if as_json:
        rows = [
            {"path": item.path, "kept": item.kept, "with": item.companions, "has_no_copy": item.has_no_copy}
            for item in items
        ]
        print_json({"files": rows})
        return
    for item in items:
        print_removal(item.path, None if item.has_no_copy else item.kept, item.companions)
    say(amount(len(items), sum(len(item.companions) for item in items), size) if items else "The trash is empty.")
    if only_ones := sum(item.has_no_copy for item in items):
        say(f"Of {only_ones:,} of them, no copy is kept.")


@app.command()
def restore(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Where the files or their folders were.")],
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Bring files back from the trash, with their companions."""
    with open_library(catalog) as library, shown_progress() as progress:
        outcome = library.restore(paths, progress)
    report_restored(outcome, as_json)


@app.command()
def empty(
    yes: Annotated[bool, typer.Option("--yes", help="Confirm that the files are deleted for good.")] = False,
    anyway: Annotated[bool, typer.Option("--anyway", help="Also delete the files that are held back.")] = False,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Delete what is in the trash for good. A file whose kept copy no longer holds all of it is held back."""
    if not yes:
        raise UsageError("This deletes for good what `simapp trash list` shows. Add --yes to confirm.")
    with open_library(catalog) as library, shown_progress() as progress:
        only_ones = {item.path for item in library.trashed() if item.has_no_copy}
        outcome = library.empty_trash(anyway, progress)
    for path in outcome.forgotten:
        remark(f"{path} was not found, and is only taken off the list.")
    list_reasons("Held back", outcome.refused)
    if outcome.refused and not anyway:
        remark("`simapp trash restore PATH` brings such a file back, and --anyway skips the check.")
    if as_json:
        print_json({"deleted": outcome.done, "refused": reasons_as_json(outcome.refused)})
    else:
        without_copy = len(only_ones.intersection(outcome.done))
        say(
            f"Deleted {counted(len(outcome.done), 'file')}"
            + (f", {without_copy:,} with no copy." if without_copy else ".")
        )
    if outcome.refused and not (outcome.done or outcome.forgotten):
        raise typer.Exit(1)
