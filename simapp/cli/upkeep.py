"""Commands that look after the catalog."""

from dataclasses import asdict
from typing import Annotated

import typer

from simapp.cli.options import AsJson, Catalog, open_library
from simapp.cli.output import print_json, say, shown_progress
from simapp.maintenance.doctor import diagnose


def backup(
    folder: Annotated[str | None, typer.Argument(help="A new folder. Else one inside the catalog's.")] = None,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Copy the catalog, with your verdicts, boards and encoders. The copy opens with --catalog."""
    with open_library(catalog) as library:
        made = library.back_up(folder)
    print_json({"backup": made}) if as_json else say(f"The backup is in {made}")


def doctor(catalog: Catalog = None, as_json: AsJson = False) -> None:
    """Check the catalog, indexes, trash, models and device, and repair what can be rebuilt."""
    with open_library(catalog) as library, shown_progress() as progress:
        found = diagnose(library.services, progress)
    if as_json:
        print_json({"checks": list(map(asdict, found))})
    else:
        for each in found:
            say(f"{each.state:8}  {each.part}: {each.detail}")
    if any(each.state == "problem" for each in found):
        raise typer.Exit(1)


def relocate(old: str, new: str, catalog: Catalog = None, as_json: AsJson = False) -> None:
    """Point one of the library's folders at the place that it has moved to."""
    with open_library(catalog) as library, shown_progress() as progress:
        folder = library.relocate(old, new, progress)
    print_json({"folder": folder}) if as_json else say(f"The folder is now {folder}")
