"""Get at a content's bytes and its thumbnail, wherever they are."""

import base64
import hashlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from simapp.catalog import Catalog
from simapp.errors import NotFound, SimappError, Unreadable
from simapp.fs.atomic import write_whole
from simapp.media import views
from simapp.media.decode import read_file
from simapp.media.fingerprint import fingerprint
from simapp.models import Content, File

INLINE_SIDE = 160


def sha256_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _seniority(file: File) -> tuple[int, int]:
    return file.modified_ns, len(str(file.path))


class Pictures:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        # Where contents that are not in the library were read from, for training and evaluation.
        self.outside: dict[int, Path] = {}

    def find(self, sha256: str) -> Content:
        if content := self._catalog.contents.by_sha256(sha256):
            return content
        raise NotFound("That picture is not in the catalog.")

    def shown(self, ids: Collection[int]) -> dict[int, File | Content]:
        """For each content, its oldest file, or the bare content if the library has none."""
        files = self._catalog.files.of_contents(ids)
        return {
            each: min(files[each], key=_seniority) if each in files else self._catalog.contents.get(each)
            for each in ids
        }

    def path_of(self, shown: File | Content) -> Path | None:
        return shown.path if isinstance(shown, File) else next(filter(Path.exists, self._places(shown)), None)

    def read(self, content: Content) -> bytes:
        """Checked against the SHA-256, so that nothing is ever stored about the wrong picture."""
        for path in self._places(content):
            with suppress(Unreadable):
                if sha256_of(data := read_file(path)) == content.sha256:
                    return data
        raise Unreadable("the file has moved or changed since the last scan")

    def thumbnail(self, content: Content) -> bytes:
        with suppress(OSError):
            if (cached := self._thumbnail_path(content.sha256).read_bytes()).endswith(b"\xff\xd9"):
                return cached
        _, made = fingerprint(self.read(content))
        self.store_thumbnail(content.sha256, made)
        return made

    def store_thumbnail(self, sha256: str, thumbnail: bytes) -> None:
        with suppress(SimappError):  # only a cache
            write_whole(self._thumbnail_path(sha256), thumbnail)

    def delete_thumbnail(self, sha256: str) -> None:
        with suppress(OSError):
            self._thumbnail_path(sha256).unlink()

    def kept_query_path(self, sha256: str) -> Path:
        return self._catalog.folder / "queries" / sha256

    @staticmethod
    def enlarged(data: bytes, full: bool = False) -> bytes:
        """A JPEG for the browser, which may not know the file's own format."""
        return views.preview(data, views.LARGEST_SIDE if full else views.PREVIEW_SIDE)

    @staticmethod
    def inline(thumbnail: bytes) -> str:
        """A small copy as a data address, for a picture that the server does not keep."""
        return f"data:image/jpeg;base64,{base64.b64encode(views.preview(thumbnail, INLINE_SIDE)).decode()}"

    def _places(self, content: Content) -> Iterator[Path]:
        yield from self._catalog.files.paths_of(content.id)
        if content.id in self.outside:
            yield self.outside[content.id]
        yield self.kept_query_path(content.sha256)
        yield from self._catalog.journal.stored_paths(content.id)

    def _thumbnail_path(self, sha256: str) -> Path:
        return self._catalog.folder / "thumbnails" / sha256[:2] / f"{sha256}.jpg"
