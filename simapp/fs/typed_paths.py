"""Paths as people type, paste or drag them."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote_to_bytes

from simapp.errors import UsageError
from simapp.fs.spelling import as_on_disk, without_long_prefix
from simapp.models import PathLike

QUOTES = "\"'`\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb"
# Windows's Properties window and some editors put these around what is copied.
INVISIBLE = "\u200e\u200f\u202a\u202c\ufeff"
POWERSHELL_DRAG = re.compile(r"^& +(?=['\"])")
FILE_ADDRESS = re.compile(r"file:(?://(?P<host>[^/]*))?(?P<path>/.*)", re.IGNORECASE | re.DOTALL)


def resolve_typed_path(text: PathLike) -> Path:
    """The most literal reading that exists, so that a quote or a backslash may be part of a name."""
    typed = os.fspath(text)
    try:
        os.fsencode(typed)
    except UnicodeEncodeError as error:
        raise UsageError(f"This system's locale cannot spell {typed}. Use a UTF-8 locale.") from error
    path = None
    for reading in readings(typed, windows=os.name == "nt"):
        path = _absolute(reading) if reading and "\0" not in reading else None
        if path and os.path.lexists(path):
            break
    if path is None:
        raise UsageError("Name a folder or a file.")
    return path


def readings(typed: str, windows: bool) -> Iterator[str]:
    """What the text may mean. If none of them exists, the last is the likeliest."""
    yield without_long_prefix(typed) if windows else typed
    yield (trimmed := POWERSHELL_DRAG.sub("", typed.strip().strip(INVISIBLE).strip()))
    if trimmed[:1] in QUOTES and trimmed[-1:] in QUOTES:
        yield trimmed[1:-1]  # the name itself may end in a quote or a space
    yield (bare := trimmed.strip(QUOTES).strip())
    if address := FILE_ADDRESS.fullmatch(bare):
        yield _from_address(address["host"] or "", address["path"], windows)
    elif windows:
        yield without_long_prefix(os.path.expandvars(bare))
    else:
        yield os.path.expandvars(bare)
        if not re.match(r"[A-Za-z]:\\|\\\\", bare):  # a Windows path's backslashes are no escapes
            yield from _as_in_a_shell(typed.lstrip(), bare)


def _as_in_a_shell(typed: str, bare: str) -> Iterator[str]:
    if "\\" in bare:
        yield re.sub(r"\\(.)", r"\1", bare)
    with suppress(ValueError):
        if len(words := shlex.split(typed)) == 1 and re.search(r"""\\|'"'""", typed):
            yield words[0]


def _from_address(host: str, quoted: str, windows: bool) -> str:
    spelt = unquote_to_bytes(os.fsencode(quoted))
    path = spelt.decode(errors="replace") if windows else os.fsdecode(spelt)
    if re.fullmatch("[A-Za-z]:", host):
        path = host + path
    elif host.lower() not in ("", "localhost"):
        path = f"//{host}{path}"
    return re.sub("^/(?=[A-Za-z]:)", "", path).replace("/", "\\") if windows else path


def _absolute(reading: str) -> Path:
    path = Path(os.path.realpath(os.path.expanduser(reading)))  # noqa: PTH111 (Path's raises for an unknown user)
    spelt = as_on_disk(path)
    return path if str(spelt) == str(path) else Path(os.path.realpath(spelt))  # the listed name may be a link
