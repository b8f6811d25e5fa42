"""One file under several spellings: in another case, in the other Unicode form, or as a long Windows path."""

import os
import unicodedata
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

LONG_PREFIX, LONG_SHARE_PREFIX = "\\\\?\\", "\\\\?\\UNC\\"
# Windows makes no longer folder without the prefix, unless it is set to allow long paths.
LONGEST_PLAIN_PATH = 247


def fold_name(name: str) -> str:
    """Equal for any two names that some disk takes for one."""
    return name.lower() if name.isascii() else _composed(_composed(name).casefold())


def fold_path(path: Path) -> Path:
    return Path(fold_name(str(path)))


def is_same_entry(a: Path, b: Path) -> bool:
    """Whether this disk takes two spellings for one file or folder."""
    return a == b or (fold_path(a) == fold_path(b) and as_on_disk(a) == as_on_disk(b))


def as_on_disk(path: Path) -> Path:
    """An absolute path, with each name that exists spelt as its folder lists it."""
    found = Path(path.anchor)
    for name in path.parts[1:]:
        found /= _listed_name(found, name)
    return found


def with_long_prefix(windows_path: str) -> str:
    if len(windows_path) <= LONGEST_PLAIN_PATH or windows_path.startswith(LONG_PREFIX):
        return windows_path
    return LONG_SHARE_PREFIX + windows_path[2:] if windows_path.startswith("\\\\") else LONG_PREFIX + windows_path


def without_long_prefix(text: str) -> str:
    if text.startswith(LONG_SHARE_PREFIX):
        return "\\\\" + text.removeprefix(LONG_SHARE_PREFIX)
    return text.removeprefix(LONG_PREFIX)


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _listed_name(folder: Path, name: str) -> str:
    exists = os.path.lexists(folder / name)
    others = {name.swapcase(), _composed(name), unicodedata.normalize("NFD", name)} - {name}
    if not any(os.path.lexists(folder / other) for other in others) and (exists or name.isascii()):
        return name  # the usual case on Linux, which needs no listing
    try:
        alike = _listing(folder, folder.stat().st_mtime_ns).get(fold_name(name), [])
    except OSError:
        return name
    # Nobody can see or type the difference between the two Unicode forms, so it is forgiven on every disk.
    matches = [each for each in alike if _composed(each) == _composed(name)] or (alike if exists else [])
    return matches[0] if matches and name not in matches else name


@lru_cache(32)
def _listing(folder: Path, modified_ns: int) -> dict[str, list[str]]:
    names = defaultdict(list)
    for name in os.listdir(folder):  # noqa: PTH208 (a Path for each name is slow)
        names[fold_name(name)].append(name)
    return names
