"""Recognise folders that belong to another program, which breaks if a picture is taken out of them.

There are two kinds. A sealed folder has a name that no person would choose, and the scan does not enter it. Any other
managed folder is scanned, so that a false alarm hides nothing, but its files are never removed.
"""

import os
import re
from pathlib import Path

SEALED_SUFFIXES = (
    # Photos, iPhoto and Aperture
    ".photoslibrary",
    ".photolibrary",
    ".migratedphotolibrary",
    ".aplibrary",
    ".migratedaplibrary",
    ".migratedaperturelibrary",
    # Lightroom and Capture One
    ".lrdata",
    ".lrlibrary",
    ".lrcat-data",
    ".cocatalog",
    # Music and TV
    ".musiclibrary",
    ".tvlibrary",
)
SEALED_NAMES = re.compile(
    r"appdata|node_modules|site-packages|(photo booth|iphoto) library( \d+)?|luminar( (\d|ai|neo))? catalog"
)
MANAGED_SUFFIXES = (
    # Video and sound projects. They hold links to pictures elsewhere, which the scan must see.
    ".imovielibrary",
    ".imoviemobile",
    ".imovieproject",
    ".imovieevent",
    ".dvdproj",
    ".fcpbundle",
    ".fcpevent",
    ".fcpproject",
    ".fcpxmld",
    ".theater",
    ".rcproject",
    ".screenflow",
    ".cmproj",
    ".logicx",
    ".band",
    # Documents that are folders, and Eagle's library
    ".key",
    ".pages",
    ".numbers",
    ".rtfd",
    ".scriv",
    ".textbundle",
    ".graffle",
    ".epub",
    ".ibooks",
    ".pxd",
    ".library",
    # The databases of DEVONthink, Capture One and others
    ".dtbase",
    ".dtbase2",
    ".cosessiondb",
    ".cocatalogdb",
    ".eflibrary",
    ".dayone",
    # Programs, their parts and their installers
    ".pkg",
    ".mpkg",
    ".app",
    ".appex",
    ".framework",
    ".bundle",
    ".plugin",
    ".lrplugin",
    ".docset",
    ".xcassets",
    ".iconset",
)
# What any other package of macOS has inside.
PACKAGE_MARKERS = ("Contents/Info.plist", "Contents/PkgInfo", "Info.plist", "PkgInfo")
MANAGED_NAMES = frozenset({"program files", "program files (x86)", "programdata", "steamapps", "captureone"})
# A common name, and the entries that show it to be the system's folder.
SYSTEM_FOLDERS = {
    "library": ("Application Support", "Caches", "Containers", "Preferences"),
    "windows": ("System32",),
}
# macOS keeps iCloud Drive, Dropbox and the like in ~/Library, and what they hold is the user's own.
CLOUD_FOLDERS = frozenset({"mobile documents", "cloudstorage"})
# Browsers put a saved page's pictures beside it, in a folder whose ending depends on the language.
PAGE_ASSETS = re.compile(
    r"(?P<page>.+)[-_.](files|file|filer|dateien|fichiers|archivos|arquivos|ficheiros|bestanden|pliki|soubory|assets)",
    re.IGNORECASE,
)
PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".md")
VERSION_CONTROL_FOLDERS = (".git", ".hg", ".svn")


def is_sealed(name: str) -> bool:
    """Whether a folder of this name is surely another program's, so that the scan stays out."""
    name = name.lower()
    return name.endswith(SEALED_SUFFIXES) or SEALED_NAMES.fullmatch(name) is not None


def is_managed(folder: Path, child: str) -> bool:
    """Whether the entry `child` of this folder seems to be another program's."""
    name = folder.name.lower()
    if is_sealed(name) or name.endswith(MANAGED_SUFFIXES) or name in MANAGED_NAMES:
        return True
    if (folder.suffix or child == "Contents") and _has_any(folder, PACKAGE_MARKERS):
        return True
    if name in SYSTEM_FOLDERS:
        return child.lower() not in CLOUD_FOLDERS and _has_any(folder, SYSTEM_FOLDERS[name])
    assets = PAGE_ASSETS.fullmatch(folder.name)
    if assets is None:
        return False
    return _has_any(folder.parent, tuple(assets["page"] + suffix for suffix in PAGE_SUFFIXES))


def is_working_tree(folder: Path) -> bool:
    """Whether this is the top of a project under version control, whose code names its pictures by path."""
    return _has_any(folder, VERSION_CONTROL_FOLDERS) and folder != Path.home()


def _has_any(folder: Path, names: tuple[str, ...]) -> bool:
    return any(os.path.lexists(f"{folder}{os.sep}{name}") for name in names)
