"""`simapp folders`: the library's folders and their rules. Each command prints the list as it then is."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from simapp.cli.options import AsJson, Catalog, open_library
from simapp.cli.output import print_json, say
from simapp.indexing.folders import folder_statuses, lost_rules, remove_folder, set_folder_rule
from simapp.models import FolderRule

if TYPE_CHECKING:
    from simapp.library import Library

app = typer.Typer(help="List, remove, protect and prefer folders.")
FolderPath = Annotated[str, typer.Argument(metavar="FOLDER")]
RULE_WORDS = {FolderRule.PROTECT: "protected", FolderRule.PREFER: "preferred"}


@app.command("list")
def list_(catalog: Catalog = None, as_json: AsJson = False) -> None:
    """List the library's folders, the folders with a rule, and the drives that are away."""
    with open_library(catalog) as library:
        _print_folders(library, as_json)


@app.command()
def remove(folder: FolderPath, catalog: Catalog = None, as_json: AsJson = False) -> None:
    """Take a folder out of the library. Its files stay on the disk, and your verdicts are kept."""
    with open_library(catalog) as library:
        remove_folder(library.services.catalog, folder)
        _print_folders(library, as_json)


@app.command()
def protect(folder: FolderPath, catalog: Catalog = None, as_json: AsJson = False) -> None:
    """Never move anything in this folder."""
    _set_rule(folder, FolderRule.PROTECT, catalog, as_json)


@app.command()
def prefer(folder: FolderPath, catalog: Catalog = None, as_json: AsJson = False) -> None:
    """Of equally good copies, keep the one in this folder."""
    _set_rule(folder, FolderRule.PREFER, catalog, as_json)


@app.command()
def unmark(folder: FolderPath, catalog: Catalog = None, as_json: AsJson = False) -> None:
    """Stop protecting or preferring a folder."""
    _set_rule(folder, None, catalog, as_json)


def _set_rule(folder: str, rule: FolderRule | None, catalog: Path | None, as_json: bool) -> None:
    with open_library(catalog) as library:
        set_folder_rule(library.services.catalog, folder, rule)
        _print_folders(library, as_json)


def _print_folders(library: "Library", as_json: bool) -> None:
    folders = folder_statuses(library.services.catalog)
    if as_json:
        print_json({"folders": list(map(asdict, folders))})
        return
    lost = lost_rules(library.services.catalog)
    for folder in folders:
        notes = [RULE_WORDS[folder.rule]] if folder.rule else []
        if folder.path in lost:
            notes = [f"not found; it was {notes[0]}"]
        elif not folder.online:
            notes.append("offline")
        say(f"{folder.path}  ({', '.join(notes)})" if notes else str(folder.path))
