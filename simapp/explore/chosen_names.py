"""Keep the names that the user gives to themes.

Themes are found anew whenever the library changes, and have no ids. So a name is stored with a sample of its theme's
pictures, and belongs to the theme that holds most of those.
"""

import json
import unicodedata
from dataclasses import asdict, dataclass

import numpy as np

from simapp.catalog import Catalog
from simapp.errors import UsageError
from simapp.explore.theme_names import UNPLACED_NAME
from simapp.indexing.indexes import sample_evenly

SETTING = "theme_names"
MAX_NAME_CHARACTERS = 80
MAX_ANCHORS = 100
# A theme must hold this share of a name's anchors to take the name.
MIN_ANCHOR_SHARE = 1 / 3


@dataclass(frozen=True)
class ChosenName:
    """A name that the user gave, and the content ids of some of the pictures that its theme held then."""

    name: str
    anchors: list[int]


def chosen_names(catalog: Catalog) -> list[ChosenName]:
    """The stored names, the latest first. One whose theme has dissolved stays, in case that forms again."""
    return [ChosenName(**fields) for fields in json.loads(catalog.database.setting(SETTING) or "[]")]


def match_names(names: list[ChosenName], themes: list[np.ndarray]) -> list[ChosenName | None]:
    """For each theme's contents, its chosen name or None. Where themes have merged, the latest name wins."""
    matched: list[ChosenName | None] = [None] * len(themes)
    if not names or not themes:
        return matched
    size = 1 + max(*(contents.max() for contents in themes), *(max(chosen.anchors) for chosen in names))
    theme_of = np.full(size, len(themes))  # the number after the last stands for no theme
    for position, contents in enumerate(themes):
        theme_of[contents] = position
    for chosen in names:
        counts = np.bincount(theme_of[chosen.anchors], minlength=len(themes))[: len(themes)]
        best = int(counts.argmax())
        if matched[best] is None and counts[best] >= MIN_ANCHOR_SHARE * len(chosen.anchors):
            matched[best] = chosen
    return matched


def store_chosen_name(catalog: Catalog, themes: list[np.ndarray], position: int, typed: str) -> None:
    """Give a name to the theme at this position, or take its name away if `typed` is empty."""
    name = unicodedata.normalize("NFC", " ".join(typed.encode(errors="replace").decode().split()))
    if len(name) > MAX_NAME_CHARACTERS:
        raise UsageError(f"A theme's name has at most {MAX_NAME_CHARACTERS} characters.")
    with catalog.database.writing():
        others = [chosen for chosen in chosen_names(catalog) if match_names([chosen], themes)[position] is None]
        shown = [UNPLACED_NAME, *(chosen.name for chosen in match_names(others, themes) if chosen)]
        if name.casefold() in map(str.casefold, shown):
            raise UsageError(f"The name {name} is taken.")
        names = [chosen for chosen in others if chosen.name.casefold() != name.casefold()]
        if name:
            typical_half = themes[position][: (len(themes[position]) + 1) // 2]  # the others move more easily
            names.insert(0, ChosenName(name, sample_evenly(typical_half, MAX_ANCHORS)))
        catalog.database.set_setting(SETTING, json.dumps([asdict(chosen) for chosen in names]))
