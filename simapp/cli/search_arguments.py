"""Parse what `simapp search` is given: weighted terms, a box, dates, and a batch file."""

import json
import os
import re
from calendar import monthrange
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from simapp.errors import UsageError
from simapp.models import (
    Box,
    Level,
    Term,
)

# A picture or a phrase with its weight, such as `beach.jpg::2`.
WEIGHTED = re.compile(r"(?P<subject>.+)::\s*(?P<weight>[-+]?(\d+[.,]?\d*|[.,]\d+))\s*", re.DOTALL)
DEFAULT_WEIGHT = 1
DEFAULT_NEGATIVE_WEIGHT = -0.5
MIN_YEAR = 1000  # so that 17-05-24 is refused


class BatchQuery(NamedTuple):
    """One line of a batch file: a picture, words or both."""

    images: list[str]
    text: str | None


def parse_terms(
    images: list[str], box: str | None, unlike: list[str], phrases: list[str], without: list[str], board: str | None
) -> list[Term]:
    """Turn the options that say what to search for into weighted terms. The box belongs to the first picture."""
    terms = [_picture_term(typed, DEFAULT_WEIGHT) for typed in images]
    if box:
        if not terms:
            raise UsageError("--box needs a picture to be a part of.")
        terms[0] = replace(terms[0], box=_parse_box(box))
    terms += [_picture_term(typed, DEFAULT_NEGATIVE_WEIGHT) for typed in unlike]
    terms += [_phrase_term(typed, DEFAULT_WEIGHT) for typed in phrases]
    terms += [_phrase_term(typed, DEFAULT_NEGATIVE_WEIGHT) for typed in without]
    if board:
        terms.append(Term(board=board))
    return terms


def _split_weight(typed: str, default_weight: float) -> tuple[str, float]:
    """Split `subject::weight`. What is subtracted stays subtracted, whichever sign its weight is typed with."""
    match = WEIGHTED.fullmatch(typed)
    if match is None:
        return typed, default_weight
    weight = float(match["weight"].replace(",", "."))
    if default_weight < 0:
        weight = -abs(weight)
    return match["subject"], weight


def _picture_term(typed: str, default_weight: float) -> Term:
    if os.path.lexists(typed):  # a file's own name may end like a weight
        return Term(image=typed, weight=default_weight)
    path, weight = _split_weight(typed, default_weight)
    return Term(image=path, weight=weight)


def _phrase_term(typed: str, default_weight: float) -> Term:
    text, weight = _split_weight(typed, default_weight)
    return Term(text=text, weight=weight)


def _parse_box(typed: str) -> Box:
    try:
        left, top, width, height = map(int, typed.replace(",", " ").split())
    except ValueError as error:
        raise UsageError("--box takes four whole numbers of pixels: left, top, width and height.") from error
    return left, top, width, height


def parse_date(typed: str, end_of_period: bool) -> date:
    """Parse a year, a month or a day. A year or a month stands for its first day, or for its last."""
    try:
        numbers = [int(part) for part in re.split("[-/.:]", typed.strip())]
        if numbers[0] < MIN_YEAR:
            raise ValueError(typed)
        if len(numbers) == 1:
            numbers.append(12 if end_of_period else 1)
        if len(numbers) == 2:
            _, days_in_month = monthrange(numbers[0], numbers[1])
            numbers.append(days_in_month if end_of_period else 1)
        year, month, day = numbers
        return date(year, month, day)
    except (ValueError, OverflowError) as error:
        raise UsageError(f"{typed} is not a date like 2024, 2024-05 or 2024-05-17.") from error


def read_batch(path: Path, level: Level | None) -> list[BatchQuery]:
    """Read a file with one query a line, as JSON. All lines are checked before any is searched."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    return [
        _parse_batch_line(line, f"{path}, line {number}", level) for number, line in enumerate(lines, 1) if line.strip()
    ]


def _parse_batch_line(line: str, place: str, level: Level | None) -> BatchQuery:
    try:
        query = json.loads(line)
    except json.JSONDecodeError as error:
        raise UsageError(f"{place} is not JSON: {error.msg}. Each line holds one query.") from error
    fields = query if isinstance(query, dict) else {}
    image = fields.get("image")
    text = fields.get("text")
    given = [value for value in (image, text) if value is not None]
    if not given or not all(isinstance(value, str) and value.strip() for value in given):
        raise UsageError(f'{place} must be {{"image": PATH}} or {{"text": WORDS}}.')
    if text and level not in (None, Level.SEMANTIC):
        raise UsageError(f"{place} has words, which search at the semantic level only.")
    return BatchQuery([image] if image else [], text)
