"""A fact is one thing that a file records, in a form that does not depend on where or how it was written."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import NamedTuple

from simapp.media.metadata import meanings, names

# 36 bits. A digest is only ever compared with those of one other file.
DIGEST_CHARACTERS = 6
# More facts than this under one name share one digest, which bounds the size of a row in the catalog.
MAX_DIGESTS = 300
PADDING = b"\0\xff \t\r\n"

Bytes = bytes | memoryview


class Fact(NamedTuple):
    """A value, under its name for the user. `field` tells values apart where the name and the value alone do not."""

    name: str
    value: str | Bytes
    field: str = ""


def summarize(facts: Iterable[Fact], max_digests: int | None = MAX_DIGESTS) -> dict[str, str]:
    """Give each name's set of digests, sorted and joined by spaces. They keep places and names out of the catalog."""
    digests = defaultdict(set)
    for fact in _with_dates_settled(list(facts)):
        digests[fact.name].add(_digest(fact.field, fact.value))
    summary = {}
    for name, found in digests.items():
        joined = " ".join(sorted(found))
        summary[name] = joined if max_digests is None or len(found) <= max_digests else _digest("", joined)
    return summary


def opaque_facts(name: str, block: Bytes, field: str = "") -> Iterator[Fact]:
    """One fact for a block whose meaning is not known, unless it is only padding."""
    if content := bytes(block).strip(PADDING):
        yield Fact(name, content, field)


def keeps_unreadable(parse: Callable[[bytes], Iterator[Fact]]) -> Callable[[Bytes], Iterator[Fact]]:
    """Make a parser give the facts up to its failure, and then the whole block as one more."""

    @wraps(parse)
    def guarded(block: Bytes) -> Iterator[Fact]:
        try:
            yield from parse(bytes(block))
        except Exception:  # each parser has its own ways to fail, and none may cost the picture
            yield from opaque_facts(names.UNREADABLE, block)

    return guarded


def _with_dates_settled(facts: list[Fact]) -> list[Fact]:
    """A file's best date stands for its capture. A date of digitizing adds to that only where the two differ."""
    settled = [fact for fact in facts if fact.name != names.CAPTURE_TIME]
    taken, digitized, modified = (
        {fact.value for fact in facts if (fact.name, fact.field) == (meaning.name, meaning.field)}
        for meaning in (meanings.TAKEN, meanings.DIGITIZED, meanings.MODIFIED)
    )
    best = taken or digitized or modified
    settled += [Fact(names.CAPTURE_TIME, value) for value in best]
    settled += [Fact(names.CAPTURE_TIME, value, meanings.DIGITIZED.field) for value in digitized - best]
    return settled


def _digest(field: str, value: str | Bytes) -> str:
    hashed = hashlib.sha256(field.encode(errors="replace") + b"\0")
    hashed.update(value.encode(errors="replace") if isinstance(value, str) else value)
    return base64.urlsafe_b64encode(hashed.digest())[:DIGEST_CHARACTERS].decode()
