"""The one decoder: scans, uploads, previews and proofs all see a file through it."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

import pillow_heif
from PIL import Image, JpegImagePlugin, UnidentifiedImageError

from simapp.errors import Unreadable
from simapp.imaging import colour, metadata
from simapp.records import Details
from simapp.settings import MAX_FILE_BYTES, MAX_PIXELS

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit is below a 200-megapixel phone photo
warnings.filterwarnings("ignore", module=r"PIL\.")  # broken metadata is common and harmless

# Named, because Pillow would also hand EPS files to Ghostscript.
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "TIFF", "BMP")
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".avif", ".heic", ".heif", ".gif", ".tif", ".tiff", ".bmp"}
)

UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

START_OF_SCAN, END_OF_IMAGE = b"\xff\xda", b"\xff\xd9"
VIDEO = b"ftyp"  # a motion photo's clip follows the picture

# Pictures this large are decoded one at a time, whatever the number of cores.
HUGE_PIXELS = 40_000_000
_huge_turn = threading.Lock()


@dataclass(frozen=True)
class JpegRecipe:
    """Enough to compress other pixels the way that this file was."""

    tables: dict[int, list[int]]
    subsampling: int


@dataclass(frozen=True)
class Picture:
    image: Image.Image  # RGB; anything transparent lies on a backdrop
    alpha: Image.Image | None
    details: Details
    recipe: JpegRecipe | None
    # As the file has them; both are already applied to the image.
    orientation: int
    profile: bytes | None


def read_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Unreadable(f"larger than the limit of {MAX_FILE_BYTES >> 30} GB")
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(error.strerror or str(error)) from error


def decode(data: bytes, long_side: int | None = None, short_side: int = 1, frame: int = 0) -> Picture:
    """Decode in full, or reduced as far as `long_side` and `short_side` allow."""
    with _explained_failures(data), Image.open(io.BytesIO(data), formats=FORMATS) as source:
        if frame:
            source.seek(frame)
        if source.width * source.height > MAX_PIXELS:
            raise Unreadable(f"larger than the limit of {MAX_PIXELS // 1_000_000} megapixels")
        if source.format == "JPEG" and _ends_in_filler(data):
            raise Unreadable("damaged: it is cut short")
        size, depth, frames = source.size, metadata.bit_depth(source), metadata.frame_count(source)
        if long_side:
            scale = min(1, max(long_side / max(size), short_side / min(size)))
            source.draft(None, (max(1, round(size[0] * scale)), max(1, round(size[1] * scale))))

        with _huge_turn if source.width * source.height > HUGE_PIXELS else nullcontext():
            source.load()
            image = colour.to_eight_bits(source)
            if long_side and (factor := min(max(image.size) // long_side, min(image.size) // short_side)) > 1:
                # Not reduce(): its last, partial block would shift the whole picture by a fraction of a pixel.
                image = image.resize((image.width // factor, image.height // factor), Image.Resampling.HAMMING)
            image, alpha = colour.to_srgb(image, source.info.get("icc_profile"))

        orientation = metadata.orientation(source)
        if (turn := UPRIGHT.get(orientation)) is not None:
            image, alpha = image.transpose(turn), alpha and alpha.transpose(turn)
        width, height = size[::-1] if orientation >= 5 else size
        details = replace(
            metadata.describe(source, width, height, len(data)), depth=depth, frames=frames, transparent=bool(alpha)
        )
        recipe = None
        if isinstance(source, JpegImagePlugin.JpegImageFile) and source.mode != "CMYK":
            subsampling = max(0, JpegImagePlugin.get_sampling(source))
            recipe = JpegRecipe(source.quantization, subsampling)
        return Picture(image, alpha, details, recipe, orientation, source.info.get("icc_profile"))


def _ends_in_filler(jpeg: bytes) -> bool:
    """A failed download or recovery leaves zeros where the rest should be, and they decode without complaint."""
    return jpeg.endswith(bytes(256)) and jpeg.rfind(END_OF_IMAGE) < jpeg.rfind(START_OF_SCAN) and VIDEO not in jpeg


@contextmanager
def _explained_failures(data: bytes) -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except UnidentifiedImageError as error:
        raise Unreadable("not a picture in a supported format" if data else "the file is empty") from error
    except Exception as error:  # each codec has its own ways to fail
        cause = "it is cut short" if "truncated" in str(error).lower() else " ".join(str(error).split())
        raise Unreadable(f"damaged: {cause or type(error).__name__}") from error
