"""Find names for a picture and its companions whose own have been taken while they were in the trash."""

import os
from itertools import count
from pathlib import Path

from simapp.companions.companions import renamed_with
from simapp.models import Move

MAX_NAME_BYTES = 255


def with_free_names(moves: list[Move]) -> list[Move]:
    """The same moves or, if a name is taken, all under a new one such as `IMG_1 (restored).jpg`."""
    waiting = [move for move in moves if os.path.lexists(move.stored)]
    for attempt in count():
        homes = _renamed_homes([move.home for move in moves], attempt)
        if not any(os.path.lexists(homes[move.home]) for move in waiting):
            break
    return [Move(homes[move.home], move.stored) if move in waiting else move for move in moves]


def _renamed_homes(paths: list[Path], attempt: int) -> dict[Path, Path]:
    """The new path of each of these, of which the picture is the first. The stem is cut until all names fit."""
    picture, *companions = paths
    if attempt == 0:
        return {path: path for path in paths}
    mark = " (restored)" if attempt == 1 else f" (restored {attempt})"
    for length in range(len(picture.stem), -1, -1):
        renamed = picture.with_stem(picture.stem[:length] + mark)
        homes = {picture: renamed} | {path: renamed_with(path, picture, renamed) for path in companions}
        if all(len(os.fsencode(home.name)) <= MAX_NAME_BYTES for home in homes.values()):
            break
    return homes
