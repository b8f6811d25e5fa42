"""Show a file in the system's file manager."""

import subprocess
import sys
from pathlib import Path

from simapp.errors import SimappError


def show_in_folder(path: Path) -> None:
    """The path is absolute and no shell sees it, so a name cannot pass for an option or a command."""
    commands: dict[str, list[str | Path]] = {"darwin": ["open", "-R", path], "win32": ["explorer", "/select,", path]}
    if not path.exists():
        raise SimappError(f"{path} has moved since the last scan.")
    try:
        quiet = subprocess.DEVNULL
        command = commands.get(sys.platform, ["xdg-open", path.parent])
        subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    except OSError as error:
        raise SimappError("No file manager was found on this system. Copy the path instead.") from error
