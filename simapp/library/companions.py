"""The files that belong with a picture: sidecars, the video of a live photo, a RAW twin."""

import filecmp
import os
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from simapp.imaging.formats import RAW_SUFFIXES, SUFFIXES
from simapp.library.spelling import folded

COMPANION_SUFFIXES = frozenset({".xmp", ".aae", ".json", ".mov", ".mp4", ".pp3", ".dop", ".acr", ".on1", ".thm"})
# Google Takeout writes IMG.jpg.supplemental-metadata.json, cut anywhere, and IMG.jpg(1).json for IMG(1).jpg.
TAKEOUT = re.compile(r"(?P<stem>.+)(?P<suffix>\.[a-z]{3,4})(\.s[a-z-]*|\.)?(?P<number>\(\d+\))?")


def has_raw_name(path: Path) -> bool:
    return path.suffix.lower() in RAW_SUFFIXES


class Companions:
    """Lists each folder once, so make a new one for each job."""

    def __init__(self) -> None:
        self._listings: dict[Path, dict[str, list[Path]]] = {}

    def of(self, picture: Path) -> list[Path]:
        named = self._named(picture, picture.stem) + self._named(picture, picture.name)
        return [path for path in named if path.suffix.lower() in COMPANION_SUFFIXES]

    def raw_twin(self, picture: Path) -> Path | None:
        """The other half of a camera's pair: a RAW file's picture, or a picture's RAW file."""
        namesakes = (path for path in self._named(picture, picture.stem) if path.suffix.lower() in SUFFIXES)
        return next((path for path in namesakes if has_raw_name(path) != has_raw_name(picture)), None)

    def travelling_with(self, picture: Path) -> list[Path]:
        """A sidecar that another picture or a RAW file shares stays while that one does."""
        namesakes = self._named(picture, picture.stem)
        shared = any(
            path != picture and path.suffix.lower() not in COMPANION_SUFFIXES and os.path.lexists(path)
            for path in namesakes
        )
        return [path for path in self.of(picture) if os.path.lexists(path) and not (shared and path in namesakes)]

    def lacking(self, picture: Path, keeper: Path) -> list[Path]:
        """The picture's companions that have no equal beside the keeper."""
        return [own for own in self.of(picture) if not any(_same_bytes(own, other) for other in self.of(keeper))]

    def _named(self, picture: Path, name: str) -> list[Path]:
        if picture.parent not in self._listings:
            self._listings[picture.parent] = _by_owner(picture.parent)
        return self._listings[picture.parent].get(folded(name), [])


def _by_owner(folder: Path) -> dict[str, list[Path]]:
    """Without the pictures that have no namesake, which are nearly all."""
    listing = defaultdict(list)
    with suppress(OSError):
        for name in os.listdir(folder):  # noqa: PTH208 (Path is slow)
            stem, dot, ending = name.rpartition(".")
            owner, suffix = folded(stem), dot + ending.lower()
            if suffix == ".json" and (parts := TAKEOUT.fullmatch(owner)) and parts["suffix"] in SUFFIXES:
                owner = parts["stem"] + (parts["number"] or "") + parts["suffix"]
            if suffix in COMPANION_SUFFIXES or suffix in SUFFIXES:
                listing[owner].append((name, suffix))
    return {
        owner: [folder / name for name, _ in sorted(named)]
        for owner, named in listing.items()
        if len(named) > 1 or named[0][1] in COMPANION_SUFFIXES or named[0][1] in RAW_SUFFIXES
    }


def _same_bytes(a: Path, b: Path) -> bool:
    try:
        return a == b or filecmp.cmp(a, b, shallow=False)
    except OSError:
        return False
