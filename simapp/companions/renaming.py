"""Name a companion so that it still belongs to its picture after the picture is renamed."""

from pathlib import Path

from simapp.companions import takeout
from simapp.companions.names import (
    APPLE_DOUBLE_PREFIX,
    APPLE_STEM,
    VIDEO_SUFFIXES,
    split_name,
    without_apple_letter,
    without_pixel_mark,
)
from simapp.formats import SUFFIXES
from simapp.fs.spelling import fold_name


def renamed_with(companion: Path, picture: Path, new_picture: Path) -> Path:
    """The path that `companion` needs when `picture` becomes `new_picture`. No file is read or changed."""
    if new_picture == picture:
        return companion
    subfolder = companion.parent.relative_to(picture.parent)
    if new_picture.name == picture.name:
        return new_picture.parent / subfolder / companion.name
    return new_picture.parent / subfolder / _new_name(companion.name, picture, new_picture)


def _new_name(name: str, picture: Path, new_picture: Path) -> str:
    if name.startswith(APPLE_DOUBLE_PREFIX):
        return APPLE_DOUBLE_PREFIX + _new_name(name.removeprefix(APPLE_DOUBLE_PREFIX), picture, new_picture)
    ending = _after(name, picture.name)
    if ending is not None and ending[:1] in ("", "."):
        return new_picture.name + ending
    stem, suffix = split_name(name)
    if suffix == ".json":
        return _new_json_stem(stem, picture, new_picture) + name[len(stem) :]
    for spell in (str, without_pixel_mark, without_apple_letter, _with_apple_o):
        ending = _after(name, spell(picture.stem))
        if ending and not ending.startswith("~"):
            return spell(new_picture.stem) + ending
    return new_picture.stem + name[len(stem) :]


def _new_json_stem(stem: str, picture: Path, new_picture: Path) -> str:
    """Takeout's cut and its misplaced number are undone, since the new name would not be cut or numbered alike."""
    owner, supplement, number = takeout.split_json_stem(stem)
    owner_stem, owner_suffix = split_name(owner)
    if fold_name(owner + number) == fold_name(picture.stem) and supplement != ".":
        return new_picture.stem + supplement
    if owner_suffix not in SUFFIXES | VIDEO_SUFFIXES:
        owner_stem, owner_suffix = owner, new_picture.suffix
    ending = _after(owner_stem + number, picture.stem)
    if owner_suffix in VIDEO_SUFFIXES:  # it describes the clip
        clip = _new_name(owner_stem + number + owner[len(owner_stem) :], picture, new_picture)
        return clip + supplement
    if ending == "":
        return new_picture.name + supplement
    return takeout.without_edit_mark(new_picture.stem) + new_picture.suffix + supplement


def _with_apple_o(stem: str) -> str:
    match = APPLE_STEM.fullmatch(stem)
    return f"{match['prefix']}O{match['rest']}" if match else f"{stem}O"


def _after(name: str, start: str) -> str | None:
    """What follows `start` in a name, which may spell it in another case or Unicode form."""
    wanted = fold_name(start)
    return next((name[cut:] for cut in range(len(name) + 1) if fold_name(name[:cut]) == wanted), None)
