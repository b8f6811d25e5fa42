"""`simapp labels`: give, inspect, import and export verdicts."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from simapp.cli.options import AsJson, AtLevel, Catalog, open_library
from simapp.cli.output import counted, print_json, say, shown_progress
from simapp.errors import UsageError
from simapp.labeling.queue import next_questions
from simapp.labeling.review import add_verdict, audit_verdicts, disputed_pairs, remove_verdict, verdict_history
from simapp.labeling.team import configure_team, labeling_guideline, overlap_share, team_tally
from simapp.models import Answer, Level, Origin
from simapp.search.search import require_level
from simapp.web.access import access_address, renew_token

if TYPE_CHECKING:
    from simapp.labeling.review import Judged
    from simapp.library import Library

app = typer.Typer(help="Give, inspect, import and export verdicts.")
Labeler = Annotated[str, typer.Option(metavar="NAME", help="Whose verdicts these are.")]
Limit = Annotated[int, typer.Option("-n", min=1, help="At most this many.")]


@app.command("import")
def import_(
    file: Path,
    level: Annotated[Level | None, typer.Option(help="For rows that name none.")] = None,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Read CSV or JSON Lines: all rows or none. Rows without a verdict join the queue."""
    with open_library(catalog) as library:
        found = library.import_labels(file, level)
    _done(
        asdict(found),
        f"{counted(found.verdicts, 'verdict')}, {found.queued:,} queued, {found.unchanged:,} known",
        as_json,
    )


@app.command()
def export(file: Path, catalog: Catalog = None, as_json: AsJson = False) -> None:
    """Write every verdict: as JSON Lines if FILE ends in .jsonl, and else as CSV."""
    with open_library(catalog) as library:
        rows = library.export_labels(file)
    _done({"verdicts": rows}, f"Wrote {counted(rows, 'verdict')} to {file}", as_json)


@app.command()
def link(
    renew: Annotated[bool, typer.Option("--renew", help="Make a new link, and end the old one.")] = False,
    renew_all: Annotated[bool, typer.Option("--renew-all", help="End your own address too.")] = False,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Print the address that allows labeling and nothing else."""
    from simapp.web.access import Role

    with open_library(catalog) as library:
        for role in Role if renew_all else [Role.LABELER] * renew:
            renew_token(library.services, role)
        if (address := access_address(library.services, Role.LABELER)) is None:
            raise UsageError("Start the app first: `simapp --host 0.0.0.0` serves it to your network.")
    _done({"link": address}, address, as_json)


@app.command()
def queue(
    level: AtLevel = Level.INSTANCE,
    labeler: Labeler = "me",
    count: Limit = 20,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Print the next pairs to judge, and reserve them for this labeler."""
    with open_library(catalog) as library, shown_progress() as progress:
        require_level(library.services, level)
        library.dupes(progress)
        guideline, questions = (
            labeling_guideline(library.services, level),
            next_questions(library.services, level, count, labeler),
        )
    if as_json:
        print_json(
            {"guideline": guideline, "pairs": [{"a": q.a.path, "b": q.b.path, "origin": q.origin} for q in questions]}
        )
        return
    say(guideline if questions else "Nothing is left to judge.")
    for question in questions:
        say(f"{question.a.path}  {question.b.path}  {question.origin}")


@app.command()
def add(
    a: str,
    b: str,
    verdict: Answer,
    level: AtLevel = Level.INSTANCE,
    labeler: Labeler = "me",
    origin: Annotated[Origin, typer.Option(help="As `queue` gave it, for honest estimates.")] = Origin.CHOSEN,
    settle: Annotated[bool, typer.Option("--settle", help="Overrule what labelers said of this pair.")] = False,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Give a verdict on two files. It replaces this labeler's earlier one."""
    with open_library(catalog) as library:
        x, y = library.services.queries.file_or_query(a), library.services.queries.file_or_query(b)
        number = add_verdict(library.services, x, y, level, verdict, labeler, Origin.SETTLED if settle else origin)
    _done({"id": number}, f"Stored as verdict {number}.", as_json)


@app.command()
def remove(
    verdict_id: Annotated[int, typer.Argument(min=1, max=2**62)], catalog: Catalog = None, as_json: AsJson = False
) -> None:
    """Take a verdict back, by the id that `history` shows."""
    with open_library(catalog) as library:
        remove_verdict(library.services, verdict_id)
    _done({"removed": verdict_id}, f"Took back verdict {verdict_id}.", as_json)


@app.command()
def history(
    level: AtLevel = Level.INSTANCE,
    labeler: Annotated[str | None, typer.Option(metavar="NAME", help="Only this labeler's.")] = None,
    count: Limit = 50,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """List verdicts, the newest first."""
    with open_library(catalog) as library:
        _print_pairs(library, {"pairs": verdict_history(library.services, level, labeler, limit=count)}, as_json)


@app.command()
def disputes(level: AtLevel = Level.INSTANCE, catalog: Catalog = None, as_json: AsJson = False) -> None:
    """List the pairs on which labelers disagree. `add --settle` ends one."""
    with open_library(catalog) as library:
        _print_pairs(library, {"pairs": disputed_pairs(library.services, level)}, as_json)


@app.command()
def audit(level: AtLevel = Level.INSTANCE, count: Limit = 50, catalog: Catalog = None, as_json: AsJson = False) -> None:
    """List confirmed pairs that score low and rejected pairs that score high."""
    with open_library(catalog) as library:
        found = audit_verdicts(library.services, level, count)
        _print_pairs(library, {"confirmed_low": found[Answer.YES], "rejected_high": found[Answer.NO]}, as_json)


@app.command()
def status(level: AtLevel = Level.INSTANCE, catalog: Catalog = None, as_json: AsJson = False) -> None:
    """Show progress, pace, and Cohen's kappa for each two labelers."""
    with open_library(catalog) as library:
        tally = team_tally(library.services, level)
    if as_json:
        print_json(asdict(tally))
        return
    say(f"{tally.yes:,} yes, {tally.no:,} no, {tally.unsure:,} unsure, {tally.disputed:,} disputed")
    say(f"{counted(tally.imported_waiting, 'imported pair')} still to judge")
    for each in tally.labelers:
        say(
            f"{each.name}: {counted(each.verdicts, 'verdict')}"
            + (f", {each.per_minute} a minute" if each.per_minute else "")
        )
    for two in tally.agreement:
        kappa = "undefined" if two.kappa is None else f"{two.kappa:.2f}"
        say(f"{' and '.join(two.labelers)}: agree on {two.agreed} of {two.pairs}, kappa {kappa}")


@app.command()
def settings(
    level: AtLevel = Level.INSTANCE,
    guideline: Annotated[str | None, typer.Option(metavar="TEXT", help="Empty brings back the default.")] = None,
    overlap: Annotated[int | None, typer.Option(metavar="PERCENT", help="Pairs that go to two labelers.")] = None,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Show or change a level's guideline, and the overlap between labelers."""
    with open_library(catalog) as library:
        configure_team(library.services, level, guideline, overlap)
        text, percent = labeling_guideline(library.services, level), overlap_share(library.services)
    _done({"guideline": text, "overlap": percent}, f"{text} (overlap: {percent}%)", as_json)


def _done(fields: dict[str, Any], line: str, as_json: bool) -> None:
    if as_json:
        print_json(fields)
    else:
        say(line)


def _print_pairs(library: "Library", lists: dict[str, list["Judged"]], as_json: bool) -> None:
    def row(pair: "Judged") -> dict[str, Any]:
        verdicts = [
            {"id": each.id, "level": each.level, "verdict": each.answer, "labeler": each.labeler, "time": each.time}
            for each in pair.verdicts
        ]
        paths = {"a": library.services.pictures.path_of(pair.a), "b": library.services.pictures.path_of(pair.b)}
        return {**paths, "score": pair.score, "verdicts": verdicts}

    rows = {name: list(map(row, pairs)) for name, pairs in lists.items()}
    if as_json:
        print_json(rows)
        return
    for name, pairs in rows.items():
        say(f"{name.replace('_', ' but scoring ')}: {len(pairs)}")
        for pair in pairs:
            said = ", ".join(f"#{each['id']} {each['labeler']}: {each['verdict']}" for each in pair["verdicts"])
            say(f"  {pair['a']}  {pair['b']}  {said}" + ("" if pair["score"] is None else f"  {pair['score']:.3f}"))
