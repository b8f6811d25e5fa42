"""Find the pictures that were made on purpose from another: exports of a design, and one asset at several sizes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from simapp.companions.listing import Listing
from simapp.companions.names import split_name
from simapp.formats import DESIGN_SUFFIXES, RAW_SUFFIXES, SUFFIXES
from simapp.fs.spelling import fold_name

MASTER_SUFFIXES = frozenset(
    {".psd", ".psb", ".xcf", ".ai", ".eps", ".svg", ".svgz", ".indd", ".cdr", ".sketch", ".fig", ".xd", ".drawio"}
    | {".af", ".afphoto", ".afdesign", ".afpub", ".kra", ".ora", ".clip", ".procreate", ".pxd", ".pxm", ".pdn"}
    | {".pspimage", ".sai", ".sai2", ".ase", ".aseprite", ".blend", ".excalidraw"}
)
# An SVG is a master, and may itself be an export of any other master.
SVG_SUFFIXES = frozenset({".svg", ".svgz"})
# logo@2x, logo@2x~ipad, and Windows's logo.scale-200 and logo.targetsize-48.
SCALED = re.compile(r"(?P<base>.+)(?P<scale>@\d+(\.\d+)?x|\.(scale|targetsize)-\d+)(?P<device>~\w+)?")
SQUARE = re.compile(r"(?P<base>.*?)[-_]?(?<!\d)(?P<side>\d{2,4})x(?P=side)")
ICON_SIDES = "16|20|24|29|32|36|40|48|57|58|60|64|72|76|80|87|96|114|120|128|144|152|167|180|192|256|384|512|1024"
ICON = re.compile(rf"(?P<base>(.*[^a-z])?((app|fav)?icon|logo))([-_]?(?P<side>{ICON_SIDES})(x(?P=side))?)?")
ICON_SUFFIXES = frozenset({".png", ".webp", ".gif"})

ASSET_CATALOG_SUFFIXES = (".imageset", ".appiconset", ".iconset", ".launchimage")
# Folders that each hold the same assets at one size: Android's, Flutter's and those of icon themes.
ANDROID_FOLDER = re.compile(r"(drawable|mipmap)(-[\w+]+)*")
FLUTTER_FOLDER = re.compile(r"\d(\.\d+)?x")
THEME_FOLDER = re.compile(r"(\d{2,3})x\1(@2x?)?")


class Deliverables:
    """The deliverables of one folder. `listing_of` lists the folders nearby, if a set is spread over several."""

    def __init__(self, listing: Listing, listing_of: Callable[[Path], Listing]) -> None:
        self._folder = listing.folder
        masters = _beside_masters(listing)
        self._exports = {
            master: export for export, master in masters.items() if split_name(master)[1] in DESIGN_SUFFIXES
        }
        self._reasons = _with_other_sizes(listing) | masters
        if listing.folder.name.lower().endswith(ASSET_CATALOG_SUFFIXES):
            self._reasons = _in_asset_catalog(listing) | self._reasons
        self._other_densities = [listing_of(folder) for folder in _density_folders(listing, listing_of)]

    def reason_for(self, picture: Path) -> Path | None:
        """The file that makes this picture a deliverable: its master, or another member of its set."""
        if picture.name in self._reasons:
            return self._folder / self._reasons[picture.name]
        others = (listing.folder / picture.name for listing in self._other_densities if listing.has(picture.name))
        return next(others, None)

    def export_of(self, design: Path) -> Path | None:
        """An export of this design file. If the design file went, nothing would mark that export as a deliverable."""
        return self._folder / self._exports[design.name] if design.name in self._exports else None


def _beside_masters(listing: Listing) -> dict[str, str]:
    """For each export, the name of its master."""
    masters: dict[str, str] = {}
    for name in listing.files:
        stem, suffix = split_name(name)
        if suffix in MASTER_SUFFIXES:
            masters[fold_name(name)] = name
            if suffix not in SVG_SUFFIXES or fold_name(stem) not in masters:
                masters[fold_name(stem)] = name
    if not masters:
        return {}
    exports = {}
    for name in listing.pictures:
        stem, suffix = split_name(fold_name(name))
        master = masters.get(stem) or masters.get(_without_scale(stem))
        if master is None:
            continue
        is_svg_export = suffix in SVG_SUFFIXES and split_name(master)[1] not in SVG_SUFFIXES
        if is_svg_export or suffix in SUFFIXES - RAW_SUFFIXES - MASTER_SUFFIXES:
            exports[name] = master
    return exports


def _with_other_sizes(listing: Listing) -> dict[str, str]:
    """For each member of a set of sizes, a member of another size."""
    stems = {name: split_name(fold_name(name)) for name in listing.pictures}
    stems = {name: parts for name, parts in stems.items() if parts[1] not in DESIGN_SUFFIXES}  # they have no size
    scaled_bases = {_without_scale(stem) for stem, _ in stems.values() if SCALED.fullmatch(stem)}
    sets: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, (stem, suffix) in stems.items():
        if scaled_bases and _without_scale(stem) in scaled_bases:
            sets["scale", _without_scale(stem)][stem].append(name)
        if suffix in ICON_SUFFIXES and (match := ICON.fullmatch(stem) or SQUARE.fullmatch(stem)):
            sets["side", match["base"]][match["side"] or ""].append(name)
    others = {}
    for sizes in sets.values():
        if len(sizes) > 1:
            first, second, *_ = sizes.values()
            for names in sizes.values():
                others.update(dict.fromkeys(names, second[0] if names is first else first[0]))
    return others


def _without_scale(stem: str) -> str:
    match = SCALED.fullmatch(stem)
    return match["base"] + (match["device"] or "") if match else stem


def _in_asset_catalog(listing: Listing) -> dict[str, str]:
    """Xcode lists a set's pictures in Contents.json, whatever their names."""
    members = ["Contents.json"] if listing.has("Contents.json") else listing.pictures[:2]
    return {name: other for name in listing.pictures for other in members if other != name}


def _density_folders(listing: Listing, listing_of: Callable[[Path], Listing]) -> Iterator[Path]:
    folder = listing.folder
    yield from (folder / name for name in listing.subfolders if FLUTTER_FOLDER.fullmatch(name))
    if FLUTTER_FOLDER.fullmatch(folder.name):
        yield folder.parent
    # An icon theme has a further level: 48x48/apps/.
    levels = [(folder, kind) for kind in (ANDROID_FOLDER, FLUTTER_FOLDER, THEME_FOLDER)]
    for sized, kind in [*levels, (folder.parent, THEME_FOLDER)]:
        if kind.fullmatch(sized.name):
            for name in listing_of(sized.parent).subfolders:
                if name != sized.name and kind.fullmatch(name):
                    yield sized.parent / name / folder.relative_to(sized)
