"""Commands that move files to the trash and back."""

from pathlib import Path
from typing import Annotated

import typer
from rich.filesize import decimal

from simapp.cli.options import AsJson, Catalog, open_library, open_scanned
from simapp.cli.output import counted, list_reasons, print_json, reasons_as_json, say, shown_progress, write_file


def clean(
    apply: Annotated[bool, typer.Option("--apply", help="Move the files. Without this, nothing changes.")] = False,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the plan to this file.")] = None,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Show the identical and re-saved files that can go, or move them to the trash."""
    with open_scanned(catalog) as library, shown_progress() as progress:
        plan = library.clean(progress=progress)
        if csv:
            write_file(csv, plan.as_csv())
        if apply:
            plan = library.cleaner.carry_out(plan, progress)
    list_reasons("Left", plan.refused)
    if as_json:
        rows = [{"path": each.file.path, "kept": each.kept.path} for each in plan.remove]
        print_json({"remove": rows, "bytes": plan.bytes, "refused": reasons_as_json(plan.refused)})
        return
    for each in plan.remove:
        say(f"{each.file.path}  (kept: {each.kept.path})")
    amount = f"{counted(len(plan.remove), 'file')}, {decimal(plan.bytes)}"
    if not plan.remove:
        say("Nothing was moved." if apply else "Nothing to clean.")
    elif apply:
        say(f"Moved {amount}, to the trash. `simapp undo` brings them back.")
    else:
        say(f"{amount}, would go to the trash. Add --apply to move them.")


def undo(catalog: Catalog = None, as_json: AsJson = False) -> None:
    """Take back the last clean-up."""
    with open_library(catalog) as library, shown_progress() as progress:
        outcome = library.undo(progress)
    list_reasons("Could not restore", outcome.refused)
    if as_json:
        print_json({"restored": outcome.done, "refused": reasons_as_json(outcome.refused)})
    else:
        for path in outcome.done:
            say(str(path))
        say(f"Restored {counted(len(outcome.done), 'file')}.")
    if outcome.refused:
        raise typer.Exit(1)
