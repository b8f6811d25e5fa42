"""Read a content's bytes from wherever they are, and keep the caches of thumbnails and local features."""

import base64
import hashlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from simapp.catalog import Catalog
from simapp.errors import NotFound, SimappError
from simapp.fs.atomic import write_atomically
from simapp.media import views
from simapp.media.fingerprint import fingerprint
from simapp.media.verified_file import VerifiedFile, VideoFile
from simapp.models import Content, File

INLINE_SIDE = 160
JPEG_END_MARKER = b"\xff\xd9"


def sha256_of(data: bytes) -> str:
    """The SHA-256 of some bytes in hexadecimal, as the catalog stores it."""
    return hashlib.sha256(data).hexdigest()


def _oldest_first(file: File) -> tuple[int, int]:
    return file.modified_ns, len(str(file.path))


class Pictures:
    """Access to pictures by content. One may lie in the library, among the kept queries, or in the trash."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        # Where contents that are not in the library were read from, for training and evaluation.
        self.outside: dict[int, Path] = {}

    def find(self, sha256: str) -> Content:
        """The content with this SHA-256. Raises `NotFound` if the catalog has none."""
        content = self._catalog.contents.by_sha256(sha256)
        if content is None:
            raise NotFound("That picture is not in the catalog.")
        return content

    def shown(self, ids: Collection[int]) -> dict[int, File | Content]:
        """What to show for each content id: its oldest file, or the bare content if the library has none."""
        files = self._catalog.files.of_contents(ids)
        shown: dict[int, File | Content] = {}
        for content_id in ids:
            if content_id in files:
                shown[content_id] = min(files[content_id], key=_oldest_first)
            else:
                shown[content_id] = self._catalog.contents.get(content_id)
        return shown

    def path_of(self, shown: File | Content) -> Path | None:
        """A file's path, or for a bare content, any existing path that should hold it."""
        if isinstance(shown, File):
            return shown.path
        return next((path for path in self._possible_paths(shown) if path.exists()), None)

    def read(self, content: Content) -> bytes:
        """A picture's bytes, or a video's poster frame as a JPEG. Raises `Unreadable` if no file holds them now."""
        return self.locate(content).read()

    def locate(self, content: Content) -> VerifiedFile | VideoFile:
        """Where a content's bytes may lie now."""
        return self.video(content) or VerifiedFile(content.sha256, tuple(self._possible_paths(content)))

    def video(self, content: Content) -> VideoFile | None:
        """Where a video may lie now, or None if the content is a picture."""
        return VideoFile(content.details, tuple(self._possible_paths(content))) if content.details.is_video else None

    def read_for_models(self, content: Content) -> bytes:
        """As `read`, but for a video its thumbnail, which is large enough for a model and spares decoding it again."""
        return self.thumbnail(content) if content.details.is_video else self.read(content)

    def thumbnail(self, content: Content) -> bytes:
        """A content's JPEG thumbnail, made again if the cached one is missing or cut short."""
        with suppress(OSError):
            cached = self._thumbnail_path(content.sha256).read_bytes()
            if cached.endswith(JPEG_END_MARKER):
                return cached
        _, thumbnail = fingerprint(self.read(content))
        self.store_thumbnail(content.sha256, thumbnail)
        return thumbnail

    def store_thumbnail(self, sha256: str, thumbnail: bytes) -> None:
        """Cache a thumbnail, if the disk has room."""
        with suppress(SimappError):  # only a cache
            write_atomically(self._thumbnail_path(sha256), thumbnail)

    def delete_thumbnail(self, sha256: str) -> None:
        """Remove a thumbnail and the features made of it, so that no trace of a deleted picture is left."""
        for path in (self._thumbnail_path(sha256), self._features_path(sha256)):
            with suppress(OSError):
                path.unlink()

    def local_features(self, sha256: str) -> bytes | None:
        """The cached features that a search inside a picture needs, if there are any."""
        with suppress(OSError):
            return self._features_path(sha256).read_bytes()
        return None

    def store_local_features(self, sha256: str, features: bytes) -> None:
        """Cache such features, if the disk has room."""
        with suppress(SimappError):
            write_atomically(self._features_path(sha256), features)

    def kept_query_path(self, sha256: str) -> Path:
        """Where the catalog keeps a query picture from outside the library."""
        return self._catalog.folder / "queries" / sha256

    @staticmethod
    def enlarged(data: bytes, full: bool = False) -> bytes:
        """A large JPEG of a picture for the browser, which may not know the file's own format."""
        return views.preview(data, views.MAX_PREVIEW_SIDE if full else views.PREVIEW_SIDE)

    @staticmethod
    def inline(thumbnail: bytes) -> str:
        """A small copy of a thumbnail as a data URL, for a picture that the server does not keep."""
        return f"data:image/jpeg;base64,{base64.b64encode(views.preview(thumbnail, INLINE_SIDE)).decode()}"

    def _possible_paths(self, content: Content) -> Iterator[Path]:
        yield from self._catalog.files.paths_of(content.id)
        if content.id in self.outside:
            yield self.outside[content.id]
        yield self.kept_query_path(content.sha256)
        yield from self._catalog.journal.stored_paths(content.id)

    def _thumbnail_path(self, sha256: str) -> Path:
        return self._catalog.folder / "thumbnails" / sha256[:2] / f"{sha256}.jpg"

    def _features_path(self, sha256: str) -> Path:
        return self._thumbnail_path(sha256).with_suffix(".sift")
