"""Commands for chains, palettes, quality, incoming pictures and the semantic model."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from simapp.cli.options import AsJson, AtLevel, Catalog, open_library, open_scanned
from simapp.cli.output import list_reasons, print_json, reasons_as_json, remark, say, shown_progress, write_file
from simapp.indexing.semantic_model import active_semantic_model, wanted_semantic_model
from simapp.models import Flaw, Level, SemanticModel

STATUS_WORDS = {
    "present": "already there",
    "unknown": "drive away",
    "better": "holds more",
    "edited": "edited copy",
    "subject": "same subject",
    "new": "new",
}


def chain(a: str, b: str, level: AtLevel = Level.SEMANTIC, catalog: Catalog = None, as_json: AsJson = False) -> None:
    """Find the way from one picture to another in small steps."""
    with open_scanned(catalog) as library:
        steps = library.chain(a, b, level)
    if as_json:
        print_json({"steps": [{"path": path, "score": score and round(score, 4)} for path, score in steps]})
        return
    for path, score in steps:
        say(f"{'' if score is None else f'{score:.3f}':5}  {path}")


def palette(image: str, catalog: Catalog = None, as_json: AsJson = False) -> None:
    """List a picture's main colours."""
    with open_library(catalog) as library:
        colours = library.palette(image)
    if as_json:
        print_json({"palette": [{"colour": colour, "share": share} for colour, share in colours]})
        return
    for colour, share in colours:
        say(f"{colour}  {share:4.0%}")


def quality(
    flaw: Annotated[list[Flaw] | None, typer.Option(help="Only this flaw.")] = None,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """List the blurred, badly exposed and tiny pictures."""
    with open_scanned(catalog) as library, shown_progress() as progress:
        found = library.flawed(flaw or list(Flaw), progress)
    if as_json:
        print_json({"pictures": [{"path": file.path, "flaws": flaws} for file, flaws in found]})
        return
    for file, flaws in found:
        say(f"{file.path}  ({', '.join(flaws)})")
    if not found:
        remark("No picture has such a flaw.")


def check(
    paths: Annotated[list[str], typer.Argument(metavar="FOLDER...", help="Folders or single files.")],
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the report to this file.")] = None,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Say which of these pictures the library has, without adding them."""
    with open_scanned(catalog) as library, shown_progress() as progress:
        checked = library.check(paths, progress)
    for note in checked.notes:
        remark(note)
    if csv:
        write_file(csv, checked.as_csv())
    if as_json:
        print_json({"files": checked.rows(), "skipped": reasons_as_json(checked.skipped), "notes": checked.notes})
        return
    for path, finding in checked.findings.items():
        evidence = f"  ({finding.match.path}: {finding.evidence})" if finding.match else ""
        say(f"{STATUS_WORDS[finding.status]:13}  {path}{evidence}")
    list_reasons("Skipped", checked.skipped)
    counts = Counter(str(finding.status) for finding in checked.findings.values())
    totals = [f"{counts[status]:,} {words}" for status, words in STATUS_WORDS.items()]
    totals.append(f"{len(checked.skipped):,} skipped")
    if checked.other_files:
        totals.append(f"{checked.other_files:,} not pictures")
    say(", ".join(totals))


def model(
    name: Annotated[SemanticModel | None, typer.Argument(help="Switch to this one.")] = None,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Show or switch the semantic model. SigLIP 2 finds more, knows other languages, and scans more slowly."""
    with open_library(catalog) as library, shown_progress() as progress:
        if name:
            library.use_model(name, progress)
        active, wanted = active_semantic_model(library.services), wanted_semantic_model(library.services)
    if as_json:
        print_json({"model": active, "switching_to": None if wanted is active else wanted})
    else:
        say(active + ("" if wanted is active else f" (switching to {wanted})"))
