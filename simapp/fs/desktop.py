"""Show a file in the system's file manager."""

import subprocess
import sys
from pathlib import Path

from simapp.errors import SimappError


def show_in_folder(path: Path) -> None:
    """Open the system's file manager at a file. Raises `SimappError` if the file or a file manager is missing.

    The path is absolute and no shell sees it, so a name cannot pass for an option or a command.
    """
    if not path.exists():
        raise SimappError(f"{path} has moved since the last scan.")
    commands: dict[str, list[str | Path]] = {"darwin": ["open", "-R", path], "win32": ["explorer", "/select,", path]}
    command = commands.get(sys.platform, ["xdg-open", path.parent])
    try:
        quiet = subprocess.DEVNULL
        subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    except OSError as error:
        raise SimappError("No file manager was found on this system. Copy the path instead.") from error
