"""Commands that scan, compare and group."""

from typing import Annotated

import typer

from simapp.cli.options import AsJson, Catalog, open_library, open_scanned
from simapp.cli.output import counted, list_reasons, print_json, reasons_as_json, remark, say, shown_progress
from simapp.errors import ModelsUnavailable, UsageError
from simapp.indexing.folders import library_folders
from simapp.models import Edit, Level, Relation


def scan(
    folders: Annotated[list[str] | None, typer.Argument(help="With none, every folder of the library.")] = None,
    level: Annotated[list[Level] | None, typer.Option(help="Only these levels, and always pixel.")] = None,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Decode and encode on this Ray cluster.")] = None,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Add folders to the library, or refresh them."""
    with open_library(catalog) as library, shown_progress() as progress:
        if not folders and not library_folders(library.services.catalog):
            raise UsageError("Name a folder to scan.")
        report = library.scan(folders or [], level or list(Level), progress, ray)
    for folder in report.offline:
        remark(f"{folder} is offline. What is known about it is kept.")
    if as_json:
        counts = {"indexed": report.indexed, "unchanged": report.unchanged}
        print_json({**counts, "skipped": reasons_as_json(report.skipped), "offline": report.offline})
    else:
        list_reasons("Skipped", report.skipped)
        say(f"{report.indexed:,} indexed, {report.unchanged:,} unchanged, {len(report.skipped):,} skipped")
    if report.models_problem:
        raise ModelsUnavailable(f"{report.models_problem} The pixel level is ready.")


def compare(
    a: str,
    b: str,
    level: Annotated[list[Level] | None, typer.Option(help="Only these scores, and always pixel.")] = None,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Say how two files relate. They need not be in the library."""
    with open_library(catalog) as library:
        found = library.compare(a, b, level or list(Level))
        if library.services.encoders.problem:
            remark(library.services.encoders.problem)
    scores = {name: round(score, 4) for name, score in found.scores.items()}
    if as_json:
        print_json({"relation": found.relation, "how": found.how, "scores": scores})
    else:
        say(_in_words(found.relation, found.how))
        say("  ".join(f"{name} {score:.3f}" for name, score in scores.items()))


def dupes(catalog: Catalog = None, as_json: AsJson = False) -> None:
    """List the copy groups, each with its keeper."""
    with open_scanned(catalog) as library, shown_progress() as progress:
        found = library.dupes(progress)
    if as_json:
        rows = [
            {
                "keeper": group.keeper.path,
                "reason": group.reason,
                "members": [
                    {"path": m.file.path, "relation": m.relation, "how": m.how, "confirmed": m.confirmed}
                    for m in group.members
                ],
            }
            for group in found
        ]
        print_json({"groups": rows})
        return
    for group in found:
        say(f"{group.keeper.path}  (keeper: {group.reason})")
        for member in group.members[1:]:
            say(
                f"  {member.file.path}  ({'confirmed' if member.confirmed else _in_words(member.relation, member.how)})"
            )
    say(counted(len(found), "group"))


def groups(
    level: Annotated[Level, typer.Option(help="instance or semantic.")] = Level.INSTANCE,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """List the sets of one subject or, at the semantic level, the themes."""
    if level is Level.PIXEL:
        raise UsageError("Use `simapp dupes` for groups of the same picture.")
    with open_scanned(catalog) as library, shown_progress() as progress:
        found = library.groups(level, progress)
    if as_json:
        print_json({"groups": [{"name": s.name, "members": [{"path": f.path} for f in s.files]} for s in found]})
        return
    for subject in found:
        say(subject.name)
        for file in subject.files:
            say(f"  {file.path}")
    say(counted(len(found), "group"))


def _in_words(relation: Relation, how: tuple[Edit, ...]) -> str:
    return f"{relation}: {', '.join(how)}" if how else relation
