"""Which names of sidecars and videos fit which names of pictures. Nothing here reads a file.

A companion's name gives keys, and so does a picture's. The two fit when they share a key, so a folder is matched with
one dictionary.
"""

import re
from enum import Enum, auto
from pathlib import Path

from simapp import formats
from simapp.companions import takeout
from simapp.formats import RAW_SUFFIXES, SUFFIXES
from simapp.fs.spelling import fold_name

APPLE_DOUBLE_PREFIX = "._"
# These may describe any file of their stem, such as a video or a document.
GENERAL_SIDECAR_SUFFIXES = frozenset(
    {".xmp", ".aae", ".json", ".thm", ".txt", ".caption", ".wav", ".yml", ".yaml", ".srt"}
)
# The sidecars whose dates and words simapp reads.
DESCRIBING_SUFFIXES = frozenset({".xmp", ".json"})
# RawTherapee, ART, DxO, Camera Raw, ON1, Canon DPP, Exiv2, ExifTool, Capture One and NX Studio.
EDITOR_SUFFIXES = frozenset(
    {".pp3", ".arp", ".dop", ".acr", ".on1", ".dr4", ".vrd", ".exv", ".mie", ".cos", ".comask", ".nksc"}
)
# World files and their kin, which place a picture on a map.
MAP_SUFFIXES = frozenset(
    {".jgw", ".jpw", ".jpgw", ".jpegw", ".tfw", ".tifw", ".tiffw", ".pgw", ".pngw", ".gfw", ".gifw", ".bpw", ".bmpw"}
    | {".wld", ".prj", ".aux.xml"}
)
SIDECAR_SUFFIXES = GENERAL_SIDECAR_SUFFIXES | EDITOR_SUFFIXES | MAP_SUFFIXES
PIXEL_CLIP_SUFFIXES = frozenset({".mp", ".mv"})
CLIP_SUFFIXES = PIXEL_CLIP_SUFFIXES | {".mov", ".mp4", ".m4v"}
VIDEO_SUFFIXES = CLIP_SUFFIXES | formats.VIDEO_SUFFIXES
# The suffixes of unfinished downloads, backups, locks and shortcuts.
LEFTOVER_SUFFIX = re.compile(
    r"\.(te?mp\w*|part(ial)?|filepart|(cr|op)?download|aria2|!\w+|ba[ck]k?\d*|backup|old|orig(inal)?|sw[op]|lock|lnk|\d*"
    r"|.*(~|_original|_tmp))"
)

# PXL_1.MP.jpg has the clip PXL_1.MP, and PXL_1.MP(1).jpg has PXL_1(1).MP.
PIXEL_MARK = re.compile(r"(?<=.)\.m[pv](~\d+)?(?=$| ?\()", re.IGNORECASE)
# IMG_E1234 is the edit of IMG_1234, and IMG_O1234.AAE holds the adjustments that the camera itself made.
APPLE_STEM = re.compile(r"(?P<prefix>[a-z]{3}[a-z_])(?P<letter>[eo]?)(?P<rest>\d{4}.*)", re.IGNORECASE)
DARKTABLE_DUPLICATE = re.compile(r"(?P<stem>.+)_\d{2,3}(?P<suffix>\.\w+)")


class Scheme(Enum):
    """The ways in which a companion's name can refer to its picture."""

    NAME = auto()  # by its name or stem
    APPLE_DOUBLE = auto()
    APPLE_ADJUSTMENTS = auto()
    TAKEOUT = auto()
    TAKEOUT_EDIT = auto()
    VIDEO = auto()


Key = tuple[Scheme, str]


def has_raw_name(path: Path) -> bool:
    """Whether this is a camera's RAW file, going by its suffix."""
    return path.suffix.lower() in RAW_SUFFIXES


def is_companion_name(name: str) -> bool:
    """Whether a file of this name could be a sidecar or a motion clip."""
    return is_sidecar_name(name) or split_name(name)[1] in CLIP_SUFFIXES


def is_sidecar_name(name: str) -> bool:
    """Whether a file of this name could be a sidecar."""
    if name.startswith(APPLE_DOUBLE_PREFIX) or split_name(name)[1] in SIDECAR_SUFFIXES:
        return True
    return _extended_picture_name(name) is not None


def split_name(name: str) -> tuple[str, str]:
    """A name's stem, and its suffix in lower case. `.aux.xml` is one suffix, and Pixel's `.MP~2` is `.mp`."""
    stem, dot, ending = name.rpartition(".")
    if not stem:
        return name, ""
    suffix = dot + ending.lower()
    if suffix == ".xml" and stem.lower().endswith(".aux"):
        return stem[: -len(".aux")], ".aux.xml"
    return stem, ".mp" if suffix.startswith(".mp~") else suffix


def without_pixel_mark(stem: str) -> str:
    """The stem that the clip of a Pixel motion photo has."""
    return PIXEL_MARK.sub("", stem) if "." in stem else stem


def without_apple_letter(stem: str) -> str:
    """`IMG_1234` for `IMG_E1234` and `IMG_O1234`."""
    match = APPLE_STEM.fullmatch(stem)
    return match["prefix"] + match["rest"] if match else stem


def owner_keys(name: str) -> set[Key]:
    """The keys of the companions that a picture or video of this name may have."""
    stem, suffix = split_name(name)
    keys = {
        (Scheme.NAME, name),
        (Scheme.NAME, stem),
        (Scheme.APPLE_DOUBLE, name),
        (Scheme.APPLE_ADJUSTMENTS, without_apple_letter(stem)),
        (Scheme.VIDEO, name),
        (Scheme.VIDEO, stem),
        (Scheme.VIDEO, without_pixel_mark(stem)),
        *_takeout_keys(stem, suffix),
    }
    original = takeout.without_edit_mark(stem)
    if original != stem:
        keys.add((Scheme.TAKEOUT_EDIT, original))  # an edit need not have the format of its original
        keys.update(_takeout_keys(original, suffix))
    return _folded(keys)


def companion_keys(name: str) -> set[Key]:
    """The keys of a sidecar or a video."""
    if name.startswith(APPLE_DOUBLE_PREFIX):
        return _folded({(Scheme.APPLE_DOUBLE, name.removeprefix(APPLE_DOUBLE_PREFIX))})
    stem, suffix = split_name(fold_name(name))
    if suffix in VIDEO_SUFFIXES:
        return {(Scheme.VIDEO, stem), (Scheme.VIDEO, stem.removesuffix("_hevc"))}
    keys = {(Scheme.NAME, stem)}
    picture_name = _extended_picture_name(fold_name(name))
    if picture_name and not takeout.split_number(stem)[1]:  # Takeout's number makes it another picture's
        keys.add((Scheme.NAME, picture_name))
    if suffix in (".pp3", ".arp"):  # the settings that an export was made with
        keys.add((Scheme.NAME, stem.removesuffix(".out")))
    elif suffix == ".aae":
        keys.add((Scheme.APPLE_ADJUSTMENTS, without_apple_letter(stem)))
    elif suffix == ".json":
        owner, supplement, number = takeout.split_json_stem(stem)
        # What looks like the start of the supplement may be the cut end of the picture's own name.
        keys |= {(Scheme.TAKEOUT, f"{owner}/{number}"), (Scheme.TAKEOUT, f"{owner}{supplement}/{number}")}
        owner_stem, owner_suffix = split_name(owner)
        if owner_suffix in SUFFIXES:
            keys.add((Scheme.TAKEOUT_EDIT, owner_stem + number))
    return keys


def fallback_key(name: str) -> Key | None:
    """A second reading of a sidecar's name, which holds only if no file fits the first.

    `IMG_01.jpg.xmp` is the sidecar of `IMG_01.jpg` if there is one, and else darktable's duplicate of `IMG.jpg`.
    """
    stem, suffix = split_name(fold_name(name))
    if suffix == ".xmp" and (match := DARKTABLE_DUPLICATE.fullmatch(stem)):
        return Scheme.NAME, match["stem"] + match["suffix"]
    if suffix == ".aae" and stem.endswith("o"):  # how Apple Photos names the O file of any other name
        return Scheme.NAME, stem.removesuffix("o").removesuffix("_")
    return None


def _extended_picture_name(name: str) -> str | None:
    """`IMG_1.jpg` for `IMG_1.jpg.anything`, unless that is a picture, a video or a leftover."""
    stem, suffix = split_name(name)
    if suffix in SUFFIXES or LEFTOVER_SUFFIX.fullmatch(suffix):
        return None
    while suffix and suffix not in VIDEO_SUFFIXES:
        shorter, suffix = split_name(stem)
        if suffix in SUFFIXES:
            return stem
        stem = shorter
    return None


def _takeout_keys(stem: str, suffix: str) -> set[Key]:
    """A number at the end of the stem may be Takeout's or part of the picture's name, so both readings count."""
    keys = set()
    for base, number in {(stem, ""), takeout.split_number(stem)}:
        owners = {base, base + suffix, *takeout.cut_names(base + suffix)}
        keys |= {(Scheme.TAKEOUT, f"{owner}/{number}") for owner in owners}
    base, number = takeout.split_number(stem)
    if number and len(base) in (takeout.MAX_NAME_LENGTH, takeout.MAX_NAME_LENGTH + 1):
        # Takeout cut this name and then numbered it, so the file without a number is another picture's.
        keys -= {(Scheme.TAKEOUT, f"{owner}/") for owner in takeout.cut_names(stem + suffix)}
    return keys


def _folded(keys: set[Key]) -> set[Key]:
    return {(scheme, fold_name(text)) for scheme, text in keys}
