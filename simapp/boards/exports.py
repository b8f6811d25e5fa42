"""Take a board out of simapp: as copies of its originals, or as one contact sheet."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from PIL import Image

from simapp.companions.exported_boards import exported_names, record_export
from simapp.companions.listing import Listing
from simapp.errors import SimappError, Unreadable, UsageError
from simapp.formats import SUFFIXES
from simapp.fs.copying import copy_verified
from simapp.fs.moves import has_content
from simapp.indexing.pictures import Pictures
from simapp.media.fingerprint import THUMBNAIL_SIDE, open_thumbnail
from simapp.media.sheet import contact_sheet
from simapp.media.views import preview
from simapp.models import Content, File, Skipped

SHEET_FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG", ".pdf": "PDF"}
SHEET_QUALITY = 92
SHEET_DPI = 300
MAX_STEM_CHARACTERS = 60
MIN_NUMBER_DIGITS = 2


@dataclass
class Exported:
    """The files that an export consists of, and the pictures that it could not read."""

    written: list[Path] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def folder_name(board_name: str) -> str:
    """A board's name as a folder's: without what a file system forbids, or takes for a way out of the folder."""
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]', "-", board_name)[:MAX_STEM_CHARACTERS].strip(". ") or "Board"


def export_to(pictures: Pictures, board: list[File | Content], target: Path) -> Exported:
    """Export a board: as a contact sheet if the target is named like one, and else as a folder of originals."""
    if target.suffix.lower() in SUFFIXES - SHEET_FORMATS.keys() and not target.is_dir():
        raise UsageError("The name of a contact sheet ends in .jpg, .png or .pdf.")
    if target.suffix.lower() not in SHEET_FORMATS or target.is_dir():
        return export_originals(pictures, board, target)
    sheet = board_contact_sheet(pictures, board, target.suffix)
    with _writing_in(target.parent):
        return Exported([_write_without_replacing(target, sheet)])


def export_originals(pictures: Pictures, board: list[File | Content], folder: Path) -> Exported:
    """Copy a board's originals into a folder, numbered in order, and list them in its manifest to keep clean-ups off.

    Nothing is overwritten, and a file that is there already is not written again.
    """
    exported = Exported()
    earlier = exported_names(Listing(folder))  # an export that has no manifest must not lose its standing to this one
    try:
        _copy_originals(pictures, board, folder, exported)
    finally:
        if exported.written:
            with _writing_in(folder):
                record_export(folder, [*sorted(earlier), *(path.name for path in exported.written)])
    return exported


def _copy_originals(pictures: Pictures, board: list[File | Content], folder: Path, exported: Exported) -> None:
    _require_pictures(board)
    digits = max(MIN_NUMBER_DIGITS, len(str(len(board))))
    for number, shown in enumerate(board, 1):
        source = pictures.path_of(shown) or Path(f"picture {number}")
        stem = f"{number:0{digits}} {source.stem[:MAX_STEM_CHARACTERS]}"
        suffix = source.suffix or f".{shown.details.format.lower()}"
        try:
            with _writing_in(folder):
                exported.written.append(_copy_original(pictures, _content_of(shown), folder / f"{stem}{suffix}"))
        except Unreadable as error:
            exported.skipped.append(Skipped(source, str(error)))


def _copy_original(pictures: Pictures, content: Content, path: Path) -> Path:
    """Write a content under this name or a numbered one, and give that. A video is copied as a stream."""
    video = pictures.video(content)
    if video is None:
        return _write_without_replacing(path, pictures.read(content))
    for target in _numbered_names(path):
        if not os.path.lexists(target):
            copy_verified(video.path(), target, content.sha256)
            break
        if has_content(target, content.sha256):
            break
    return target


def board_contact_sheet(pictures: Pictures, board: list[File | Content], suffix: str = ".jpg") -> bytes:
    """A board's contact sheet, as the bytes of a file with this suffix. A picture that cannot be read is grey."""

    def picture(number: int, side: int) -> Image.Image:
        content = _content_of(board[number])
        with suppress(Unreadable):
            if side > THUMBNAIL_SIDE:
                return open_thumbnail(preview(pictures.read(content), side))
        with suppress(Unreadable):
            return open_thumbnail(pictures.thumbnail(content))
        return Image.new("RGB", (1, 1), "lightgrey")

    _require_pictures(board)
    aspect_ratios = [shown.details.width / shown.details.height for shown in board]
    sheet = contact_sheet(aspect_ratios, picture)
    out = io.BytesIO()
    sheet.save(out, SHEET_FORMATS[suffix.lower()], quality=SHEET_QUALITY, resolution=SHEET_DPI)
    return out.getvalue()


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise SimappError(f"Cannot write to {folder}: {error.strerror}.") from error


def _write_without_replacing(path: Path, data: bytes) -> Path:
    """Write under this name, or a numbered one if another file has it. A file with the same bytes counts as written."""
    for target in _numbered_names(path):
        with suppress(FileExistsError), target.open("xb") as file:
            try:
                file.write(data)
                file.flush()
            except OSError:
                target.unlink()
                raise
            break
        if target.is_file() and target.read_bytes() == data:
            break
    return target


def _numbered_names(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem} ({number})") for number in count(2))


def _content_of(shown: File | Content) -> Content:
    return shown.content if isinstance(shown, File) else shown


def _require_pictures(board: list[File | Content]) -> None:
    if not board:
        raise UsageError("The board is empty.")
