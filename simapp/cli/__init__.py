"""The command line. It imports nothing heavy until a command runs."""

import gc
import io
import os
import sys
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path

import typer

from simapp.cli import boards, cleaning, exploring, finding, folders, labels, searching, serving, trash, tuning, upkeep
from simapp.errors import SimappError, UsageError

app = typer.Typer(
    help="Find duplicate and similar images.\n\n`simapp FOLDER...` opens the app on those folders.",
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)
COMMANDS: dict[str, Callable[..., None]] = {
    "open": serving.open_app,
    "demo": serving.demo,
    "scan": finding.scan,
    "search": searching.search,
    "compare": finding.compare,
    "dupes": finding.dupes,
    "groups": finding.groups,
    "chain": exploring.chain,
    "palette": exploring.palette,
    "check": exploring.check,
    "model": exploring.model,
    "quality": exploring.quality,
    "clean": cleaning.clean,
    "undo": cleaning.undo,
    "calibrate": tuning.calibrate,
    "train": tuning.train,
    "versions": tuning.versions,
    "rollback": tuning.rollback,
    "eval": tuning.evaluate,
    "backup": upkeep.backup,
    "doctor": upkeep.doctor,
    "relocate": upkeep.relocate,
}
GROUPS = {"trash": trash.app, "folders": folders.app, "labels": labels.app, "boards": boards.app}
OWN_OPTIONS = ("-h", "--help", "--install-completion", "--show-completion")
for name, command in COMMANDS.items():
    app.command(name)(command)
for name, group in GROUPS.items():
    app.add_typer(group, name=name)


def with_command_first(arguments: list[str]) -> list[str]:
    """`open` is the command when none is named, and `--catalog` and `--json` may stand before one."""
    start = 0
    while start < len(arguments) and arguments[start].partition("=")[0] in ("--catalog", "--json"):
        start += 2 if arguments[start] == "--catalog" else 1
    options, rest, names = arguments[:start], arguments[start:], [*COMMANDS, *GROUPS]
    close = get_close_matches(rest[0], names, 1, 0.75) if rest and rest[0] not in names else []
    if close and not Path(rest[0]).exists():
        raise UsageError(f"There is no command or folder {rest[0]}. Did you mean `simapp {close[0]}`?")
    return [*rest, *options] if rest and rest[0] in (*names, *OWN_OPTIONS) else ["open", *arguments]


def main() -> None:
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "10")  # its idle threads would spin for a tenth of a second
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a file name need not be valid text
    try:
        sys.exit(app(with_command_first(sys.argv[1:]), prog_name="simapp", standalone_mode=False))
    except SimappError as error:
        _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
    except typer.TyperException as error:
        _fail(error.format_message().replace("Value error, ", ""), error.exit_code)
    finally:
        gc.freeze()  # or Python would spend a tenth of a second taking its modules apart


def _fail(message: str, status: int) -> None:
    print(f"simapp: {' '.join(message.split())}", file=sys.stderr)
    sys.exit(status)
