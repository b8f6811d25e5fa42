"""Of two saves of one picture, tell which came first and which holds all that the other does."""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image

from simapp.imaging.decode import UPRIGHT, Picture
from simapp.imaging.proof.overlay import band, cell_means
from simapp.imaging.readers.source import JpegRecipe
from simapp.records import Side

SAMPLE_SIDE = 1024
# Differences below this are rounding between decoders.
ROUNDING = 0.4
WEB_FORMATS = ("WebP", "AVIF", "JPEG XL")
FILTERS = (Image.Resampling.LANCZOS, Image.Resampling.BICUBIC, Image.Resampling.BILINEAR)


@dataclass(frozen=True)
class Lineage:
    source: Side | None
    a_covers_b: bool
    b_covers_a: bool


EQUALS = Lineage(None, True, True)
FROM_A, FROM_B = Lineage("a", True, False), Lineage("b", False, True)


def trace_same_size(a: Picture, b: Picture) -> Lineage:
    x, y = _sample(a.image), _sample(b.image)
    gap = _gap(x, y)
    loss_a, loss_b = compression_loss(a, y), compression_loss(b, x)

    # A copy that differs by far less than one side's compression inherited that side's flaws.
    if gap < max(ROUNDING, 0.5 * max(loss_a, loss_b)):
        if abs(loss_a - loss_b) < 0.1:
            return EQUALS if gap < ROUNDING else _by_looks(a, b)
        lossless_enough = gap < 2 * ROUNDING
        return Lineage("a", True, lossless_enough) if loss_a > loss_b else Lineage("b", lossless_enough, True)
    if (forward := compresses_to(a, b)) != compresses_to(b, a):
        return FROM_A if forward else FROM_B
    if a.recipe and b.recipe and abs(loss_a - loss_b) > 0.1 and gap < 1.2 * np.hypot(loss_a, loss_b):
        return FROM_A if loss_a < loss_b else FROM_B  # two saves of a third file
    return _by_looks(a, b)


def compresses_to(source: Picture, copy: Picture) -> bool:
    """Whether saving `source` with the settings of the JPEG `copy` gives that copy again."""
    if copy.recipe is None:
        return False
    x, y = (_sample(_as_stored(picture.image, copy.orientation)) for picture in (source, copy))
    return _gap(_compressed(x, copy.recipe), y) <= 0.3 * _gap(x, y)


def is_enlargement(large: Picture, small: Picture) -> bool:
    """Whether blowing `small` up explains `large` far better than shrinking `large` explains `small`.

    In doubt it does not, so that no thumbnail outlives its original.
    """
    (up, saved_up), (down, saved_down) = _resize_errors(small, large), _resize_errors(large, small)
    return saved_up + 0.1 < 0.6 * saved_down and up < down and up < 1.3 * compression_loss(large, small.image) + 2


def is_coarser(large: Picture, small: Picture) -> bool:
    """Whether heavy compression has cost `large` more than shrinking it would hide."""
    sample = small.image
    return (
        compression_loss(large, sample) * (small.image.width / large.image.width) ** 2
        > 1.5 * compression_loss(small, sample) + 2
    )


def _resize_errors(source: Picture, copy: Picture) -> tuple[float, float]:
    """How near the usual filters bring `source` to `copy`, before and after saving with the copy's settings."""
    box = _middle(copy.image.size)
    wanted = copy.image.crop(box)
    x, y = source.image.width / copy.image.width, source.image.height / copy.image.height
    area = (box[0] * x, box[1] * y, min(box[2] * x, source.image.width), min(box[3] * y, source.image.height))
    resized = min((source.image.resize(wanted.size, how, area) for how in FILTERS), key=lambda im: _gap(im, wanted))
    return _gap(resized, wanted), _gap(_compressed(resized, copy.recipe) if copy.recipe else resized, wanted)


def _by_looks(a: Picture, b: Picture) -> Lineage:
    """With no trace of the order, judge the damage: a cut palette, visible blocks, lost texture."""
    if (a.details.format == "GIF") != (b.details.format == "GIF"):
        return FROM_B if a.details.format == "GIF" else FROM_A
    x, y = _grey(_sample(a.image)), _grey(_sample(b.image))
    if abs(blocks := _blockiness(x) - _blockiness(y)) > 0.15 and (a.recipe is None or b.recipe is None):
        blocky, other = (a, b) if blocks > 0 else (b, a)
        if other.details.format not in WEB_FORMATS:  # these smooth the blocks of their source away
            return FROM_B if blocky is a else FROM_A
    texture_a, texture_b = (cell_means(np.abs(band(grey, 0, 1)), 8) + 0.1 for grey in (x, y))
    textured = np.minimum(texture_a, texture_b) >= np.median(np.minimum(texture_a, texture_b))
    advantage = float(np.mean(np.log(texture_a / texture_b)[textured]))
    # Ringing passes for texture, so a format made for the web has to lead by much more.
    advantage += 0.1 * ((b.details.format in WEB_FORMATS) - (a.details.format in WEB_FORMATS))
    return EQUALS if abs(advantage) < 0.01 else FROM_A if advantage > 0 else FROM_B


def _blockiness(grey: np.ndarray) -> float:
    steps = np.abs(np.diff(grey, axis=1)).clip(0, 8).mean(axis=0)
    return float(np.log((steps[7::8].mean() + 0.1) / (steps.mean() + 0.1))) if len(steps) > 16 else 0


def compression_loss(picture: Picture, content: Image.Image) -> float:
    """The error that a JPEG's settings cause in such content."""
    if picture.recipe is None or min(content.size) < 16:
        return 0
    sample = _sample(content)
    shifted = sample.crop((3, 4, *sample.size))  # off the block grid, or a second save would cost nothing
    return _gap(_compressed(shifted, picture.recipe), shifted)


def _compressed(image: Image.Image, recipe: JpegRecipe) -> Image.Image:
    out = io.BytesIO()
    image.save(out, "JPEG", qtables=list(recipe.tables.values()), subsampling=recipe.subsampling)
    return Image.open(out)


def _as_stored(image: Image.Image, orientation: int) -> Image.Image:
    undo = UPRIGHT.get({6: 8, 8: 6}.get(orientation, orientation))
    return image if undo is None else image.transpose(undo)


def _sample(image: Image.Image) -> Image.Image:
    return image.crop(_middle(image.size))


def _middle(size: tuple[int, int]) -> tuple[int, int, int, int]:
    """A sample that starts on the grid of JPEG blocks."""
    left, top = (max(0, side - SAMPLE_SIDE) // 32 * 16 for side in size)
    return left, top, min(size[0], left + SAMPLE_SIDE), min(size[1], top + SAMPLE_SIDE)


def _grey(image: Image.Image) -> np.ndarray:
    return np.asarray(image.convert("L"), np.float32)


def _gap(a: Image.Image, b: Image.Image) -> float:
    return float(np.sqrt(np.mean((_grey(a) - _grey(b)) ** 2)))
