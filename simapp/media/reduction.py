"""Downscaling while decoding: how far a picture may shrink, and shrinking it strip by strip to save memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from PIL import Image

Size = tuple[int, int]

STRIP_PIXELS = 1 << 20
# Not reduce(): its last, partial block would shift the whole picture by a fraction of a pixel.
FILTER = Image.Resampling.HAMMING


@dataclass(frozen=True)
class Reduction:
    """The fewest pixels that a decode must keep on the long and the short side. With no `long_side` it keeps all."""

    long_side: int | None = None
    short_side: int = 1

    def smallest_size(self, size: Size) -> Size:
        """The smallest size that will do, for a codec that has sizes to choose from."""
        scale = 1.0
        if self.long_side:
            scale = min(1, max(self.long_side / max(size), self.short_side / min(size)))
        return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))

    def target(self, size: Size) -> Size:
        """The size that `apply` shrinks to: the given one, divided by the largest whole factor that will do."""
        factor = 1
        if self.long_side:
            factor = max(1, min(max(size) // self.long_side, min(size) // self.short_side))
        return size[0] // factor, size[1] // factor

    def apply(self, image: Image.Image) -> Image.Image:
        """Shrink an image to its `target` size."""
        target = self.target(image.size)
        return image if target == image.size else image.resize(target, FILTER)

    def apply_to_strips(self, strips: Iterable[Image.Image], size: Size) -> Image.Image:
        """Shrink an image of this `size` that comes as horizontal strips, without holding all of it.

        The pixels are those that `apply` gives for the whole, since Pillow too narrows the rows first.
        """
        target = self.target(size)
        narrow = None
        top = 0
        for strip in strips:
            if strip.mode == "RGBA" and target != size:
                strip = strip.convert("RGBa")  # premultiplied, as Pillow resizes it
            if narrow is None:
                narrow = Image.new(strip.mode, (target[0], size[1]))
            narrow.paste(strip.resize((target[0], strip.height), FILTER), (0, top))
            top += strip.height
        if narrow is None or top < size[1]:
            raise EOFError("truncated")
        reduced = narrow if target == size else narrow.resize(target, FILTER)
        return reduced.convert("RGBA") if reduced.mode == "RGBa" else reduced

    def pixels_held_for_strips(self, size: Size) -> int:
        """The memory that `apply_to_strips` takes, in pixels."""
        return self.target(size)[0] * size[1]


def strip_rows(size: Size) -> Iterator[tuple[int, int]]:
    """Cut an image into horizontal strips. Give the first row of each, and the row after its last."""
    rows = max(1, STRIP_PIXELS // size[0])
    return ((top, min(size[1], top + rows)) for top in range(0, size[1], rows))
