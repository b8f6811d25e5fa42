"""Commands that scan, search and group."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from simapp.cli.batch import read_queries
from simapp.cli.options import AsJson, Catalog, open_library, open_scanned
from simapp.cli.output import counted, list_reasons, print_json, reasons_as_json, remark, say, shown_progress
from simapp.errors import ModelsUnavailable, SimappError, Unreadable, WrongCall
from simapp.records import Edit, Level, Relation

if TYPE_CHECKING:
    from simapp.library.search import Result


def scan(
    folders: Annotated[list[str] | None, typer.Argument(help="With none, every folder of the library.")] = None,
    level: Annotated[list[Level] | None, typer.Option(help="Only these levels, and always pixel.")] = None,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Add folders to the library, or refresh them."""
    with open_library(catalog) as library, shown_progress() as progress:
        if not folders and not library.folders.all():
            raise WrongCall("Name a folder to scan.")
        report = library.scan(folders or [], level or list(Level), progress)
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


def search(
    images: Annotated[list[str] | None, typer.Argument(help="Several pictures make one query.")] = None,
    text: Annotated[str | None, typer.Option(metavar="WORDS", help="Search by words.")] = None,
    level: Annotated[Level | None, typer.Option(help="Else instance for pictures and semantic for words.")] = None,
    k: Annotated[int | None, typer.Option("-k", min=1, help="This many results, whatever the threshold.")] = None,
    threshold: Annotated[float | None, typer.Option(min=-1, max=1, help="The least score to show.")] = None,
    batch: Annotated[Path | None, typer.Option(help='JSON Lines of {"image": PATH} or {"text": WORDS}.')] = None,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Find the library's nearest pictures, one for each copy group."""
    if batch and (images or text):
        raise WrongCall("--batch takes its queries from the file alone.")
    if not (batch or images or text):
        raise WrongCall("Give a picture or some words to search for.")
    queries = read_queries(batch, level) if batch else [(images or [], text)]
    failures = 0
    with open_scanned(catalog) as library:
        for pictures, words in queries:
            if batch and not as_json:
                say(f"# {' '.join([*pictures, words or ''])}")
            try:
                _print_results(library.search(pictures, words, level, k, threshold), as_json)
            except Unreadable as error:
                if not batch:
                    raise
                failures += 1  # its line stays, so that answers and queries keep in step
                remark(str(error))
                if as_json:
                    print_json({"results": [], "error": str(error)})
    if failures:
        raise SimappError(f"{counted(failures, 'picture')} of the batch could not be read.")


def _print_results(results: list["Result"], as_json: bool) -> None:
    if as_json:
        rows = [{"path": r.path, "score": round(r.score, 4), "copies": [c.path for c in r.copies]} for r in results]
        print_json({"results": rows})
        return
    for result in results:
        say(f"{result.score:.3f}  {result.path}" + (f"  (+{len(result.copies)} alike)" if result.copies else ""))
    if not results:
        remark("Nothing is near. -k shows the nearest anyway.")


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
        if library.encoders.problem:
            remark(library.encoders.problem)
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
                "reason": group.members[0].note,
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
        say(f"{group.keeper.path}  (keeper: {group.members[0].note})")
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
    """List the sets of pictures of one subject."""
    if level is Level.PIXEL:
        raise WrongCall("Use `simapp dupes` for groups of the same picture.")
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
