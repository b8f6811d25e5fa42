"""`simapp search`, with all the ways to ask."""

import os
import re
from calendar import monthrange
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from simapp.cli.batch import read_queries
from simapp.cli.options import AsJson, Catalog, open_scanned
from simapp.cli.output import counted, print_json, remark, say, shown_progress
from simapp.errors import SimappError, Unreadable, UsageError
from simapp.models import Box, Filter, Flaw, Level, Shape, Term

if TYPE_CHECKING:
    from simapp.search.search import SearchResults

WEIGHTED = re.compile(r"(?P<subject>.+)::\s*(?P<weight>[-+]?(\d+[.,]?\d*|[.,]\d+))\s*", re.DOTALL)
SUBTRACTED = -0.5


def _filtering(*names: str, **more: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Filters", **more)


def search(
    images: Annotated[list[str] | None, typer.Argument(help="Pictures. PATH::2 gives one a weight.")] = None,
    text: Annotated[
        list[str] | None, typer.Option(metavar="WORDS", help="A phrase. WORDS::2 gives it a weight.")
    ] = None,
    unlike: Annotated[list[str] | None, typer.Option(metavar="IMAGE", help="Less like this picture.")] = None,
    without: Annotated[list[str] | None, typer.Option(metavar="WORDS", help="Less of this.")] = None,
    board: Annotated[str | None, typer.Option(metavar="NAME", help="More like this whole board.")] = None,
    box: Annotated[str | None, typer.Option(metavar="X,Y,W,H", help="Only this part of the first picture.")] = None,
    colour: Annotated[list[str] | None, typer.Option("--colour", "--color", help="Rank by this colour.")] = None,
    variety: Annotated[float, typer.Option(min=0, max=1, help="How hard repeats of a subject are held back.")] = 0,
    level: Annotated[Level | None, typer.Option(help="Else instance for pictures and semantic for words.")] = None,
    k: Annotated[int | None, typer.Option("-k", min=1, help="This many results, whatever the threshold.")] = None,
    threshold: Annotated[float | None, typer.Option(min=-1, max=1, help="The least score to show.")] = None,
    batch: Annotated[Path | None, typer.Option(help='JSON Lines of {"image": PATH} or {"text": WORDS}.')] = None,
    folder: Annotated[str | None, _filtering(metavar="DIR", help="In this folder or below it.")] = None,
    since: Annotated[
        str | None, _filtering(metavar="DATE", help="Taken in or after 2024, 2024-05, 2024-05-17.")
    ] = None,
    until: Annotated[str | None, _filtering(metavar="DATE", help="Taken in or before it.")] = None,
    shape: Annotated[list[Shape] | None, _filtering(help="Of this shape.", case_sensitive=False)] = None,
    min_size: Annotated[int, _filtering(min=0, metavar="PIXELS", help="At least this on the longer side.")] = 0,
    max_size: Annotated[int | None, _filtering(min=1, metavar="PIXELS", help="At most this.")] = None,
    formats: Annotated[list[str] | None, _filtering("--format", help="Such as jpeg, png, heic or raw.")] = None,
    has_colour: Annotated[list[str] | None, _filtering("--has-colour", "--has-color", help="With this colour.")] = None,
    flaw: Annotated[list[Flaw] | None, _filtering(help="With this flaw.", case_sensitive=False)] = None,
    flawless: Annotated[bool, _filtering("--flawless", help="With no flaw.")] = False,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Find the library's nearest pictures, one for each copy group."""
    terms = [_picture(each, 1) for each in images or []]
    if box and not terms:
        raise UsageError("--box needs a picture to be a part of.")
    terms[:1] = [replace(first, box=_box(box)) if box else first for first in terms[:1]]
    terms += [_picture(each, SUBTRACTED) for each in unlike or []] + [_phrase(each, 1) for each in text or []]
    terms += [_phrase(each, SUBTRACTED) for each in without or []] + ([Term(board=board)] if board else [])
    dates = since and _day(since, last=False), until and _day(until, last=True)
    kinds = tuple(formats or ()), tuple(flaw or ()), flawless, tuple(has_colour or ())
    only = Filter(folder, dates[0] or None, dates[1] or None, tuple(shape or ()), min_size, max_size, *kinds)
    if batch and terms:
        raise UsageError("--batch takes its queries from the file alone.")
    if not (batch or terms or colour) and only == Filter():
        raise UsageError("Give a picture or some words to search for.")

    queries = read_queries(batch, level) if batch else [([], None)]
    failures = 0
    with open_scanned(catalog) as library:
        for pictures, words in queries:
            if batch and not as_json:
                say(f"# {' '.join([*pictures, words or ''])}")
            try:
                with shown_progress() as progress:
                    more: dict[str, Any] = {"terms": terms, "colours": colour or (), "only": only, "variety": variety}
                    found = library.search(pictures, words, level, k, threshold, progress=progress, **more)
                _print_results(found, as_json)
            except Unreadable as error:
                if not batch:
                    looks_like_words = any(not (Path(each).suffix or os.path.lexists(each)) for each in images or [])
                    raise Unreadable(f"{error} For words, use --text." if looks_like_words else str(error)) from error
                failures += 1  # its line stays, so that answers and queries keep in step
                remark(str(error))
                if as_json:
                    print_json({"results": [], "error": str(error)})
    if failures:
        raise SimappError(f"{counted(failures, 'picture')} of the batch could not be read.")


def _weighted(typed: str, usual: float) -> tuple[str, float]:
    """What is subtracted stays subtracted, whichever sign its weight is typed with."""
    if (parts := WEIGHTED.fullmatch(typed)) is None:
        return typed, usual
    weight = float(parts["weight"].replace(",", "."))
    return parts["subject"], weight if usual > 0 else -abs(weight)


def _picture(typed: str, usual: float) -> Term:
    path, weight = (typed, usual) if os.path.lexists(typed) else _weighted(typed, usual)
    return Term(image=path, weight=weight)


def _phrase(typed: str, usual: float) -> Term:
    text, weight = _weighted(typed, usual)
    return Term(text=text, weight=weight)


def _box(typed: str) -> Box:
    try:
        left, top, width, height = map(int, typed.replace(",", " ").split())
    except ValueError as error:
        raise UsageError("--box takes four whole numbers of pixels: left, top, width and height.") from error
    return left, top, width, height


def _day(typed: str, last: bool) -> date:
    """A year or a month stands for its first day, or for its `last`."""
    try:
        year, *rest = map(int, re.split("[-/.:]", typed.strip()))
        if year < 1000 or len(rest) > 2:
            raise ValueError(typed)
        month = rest[0] if rest else 12 if last else 1
        return date(year, month, rest[1] if len(rest) == 2 else monthrange(year, month)[1] if last else 1)
    except (ValueError, OverflowError) as error:
        raise UsageError(f"{typed} is not a date like 2024, 2024-05 or 2024-05-17.") from error


def _print_results(results: "SearchResults", as_json: bool) -> None:
    for note in results.notes:
        remark(note)
    if as_json:
        rows = [
            {"path": r.path, "score": round(r.score, 4), "copies": [c.path for c in r.copies]}
            | ({"flaws": r.flaws} if r.flaws else {})
            for r in results
        ]
        print_json({"results": rows} | ({"notes": results.notes} if results.notes else {}))
        return
    for result in results:
        remarks = [f"+{len(result.copies)} alike"] * bool(result.copies) + [*result.flaws]
        say(f"{result.score:.3f}  {result.path}" + (f"  ({', '.join(remarks)})" if remarks else ""))
    if not results:
        remark("Nothing is near. -k shows the nearest anyway.")
