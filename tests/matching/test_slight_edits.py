"""A slight edit is no re-save, and the picture that holds the most leads its copies."""

import numpy as np
import pytest
from photos import exif, grainy, photo, receipt, scaled
from PIL import Image, ImageEnhance, ImageFilter, ImageOps
from proved import covering, opened, proved, resaved, saved
from rich_files import with_further_picture

from simapp.models import Edit, Relation

pytestmark = pytest.mark.slow


def mapped(image, change):
    return Image.fromarray(change(np.asarray(image, np.float32)).round().clip(0, 255).astype(np.uint8))


def vignetted(values):
    rows, columns = np.indices(values.shape[:2])
    radius = (rows / values.shape[0] - 0.5) ** 2 + (columns / values.shape[1] - 0.5) ** 2
    return values * (1 - 0.1 * radius)[..., None]


SLIGHT_EDITS = {
    "saturation": (Edit.RECOLOURED, lambda image: ImageEnhance.Color(image).enhance(1.1)),
    "warmth": (Edit.RECOLOURED, lambda image: mapped(image, lambda values: values * [1.02, 1, 0.98])),
    "more red": (Edit.RECOLOURED, lambda image: mapped(image, lambda values: values * [1.02, 1, 1])),
    "brightness": (Edit.RECOLOURED, lambda image: mapped(image, lambda values: values * 1.015)),
    "contrast": (Edit.RECOLOURED, lambda image: ImageEnhance.Contrast(image).enhance(1.04)),
    "gamma": (Edit.RECOLOURED, lambda image: mapped(image, lambda values: 255 * (values / 255) ** 0.98)),
    "vignette": (Edit.RECOLOURED, lambda image: mapped(image, vignetted)),
    "sharpening": (Edit.FILTERED, lambda image: image.filter(ImageFilter.UnsharpMask(1, 20, 0))),
}


@pytest.mark.parametrize("name", ["cat", "coffee", "motorcycle"])
@pytest.mark.parametrize("edit", SLIGHT_EDITS)
def test_a_slight_edit_is_named_and_nothing_is_suggested(name, edit):
    how, change = SLIGHT_EDITS[edit]
    original = saved(photo(name))
    proof = proved(original, saved(change(opened(original)), quality=88))
    assert (proof.relation, proof.how, covering(proof)) == (Relation.EDITED, (how,), "")


@pytest.mark.parametrize(("kind", "factor"), [("JPEG", 0.5), ("WEBP", 1), ("PNG", 0.5)])
@pytest.mark.parametrize("edit", ["saturation", "warmth"])
def test_a_slight_edit_shows_through_resizing_and_conversion(edit, kind, factor):
    original = saved(photo("motorcycle"))
    edited = scaled(SLIGHT_EDITS[edit][1](opened(original)), factor)
    assert proved(original, saved(edited, kind)).how == (Edit.RECOLOURED,)


@pytest.mark.parametrize("name", ["astronaut", "coffee", "galaxies"])
@pytest.mark.parametrize(("kind", "quality"), [("JPEG", 40), ("WEBP", 60), ("AVIF", 60), ("HEIF", 50), ("JXL", 80)])
def test_compression_is_no_edit(name, kind, quality):
    original = saved(photo(name), subsampling=0)
    assert proved(original, resaved(original, kind, quality=quality)).relation is Relation.RESAVED


def leader(a, b):
    """Which of the two the proof names as the source, checked in both orders."""
    forward, backward = proved(a, b), proved(b, a)
    assert forward.is_copy
    assert forward.source == backward.reversed().source
    return forward.source


@pytest.mark.parametrize("name", ["cat", "motorcycle", "rocket"])
@pytest.mark.parametrize("inks", [("navy", "orange"), ("#2b1800", "#fff0d0"), ("purple", "cyan")])
def test_a_photo_leads_its_duotone(name, inks):
    assert leader(saved(photo(name)), saved(ImageOps.colorize(photo(name).convert("L"), *inks))) == "a"


@pytest.mark.parametrize("factor", [1, 0.6])
@pytest.mark.parametrize("gamma", [1, 1.25])
def test_a_picture_with_a_gain_map_leads_its_export(factor, gamma):
    scene = ImageEnhance.Brightness(photo("coffee")).enhance(1.2)
    original = with_further_picture(scene, scene.convert("L"), gain_map=True)
    export = saved(scaled(mapped(opened(original), lambda values: 245 * (values / 255) ** gamma), factor))
    assert leader(original, export) == "a"
    assert not proved(original, export).b_covers_a


def test_a_picture_leads_the_scene_that_holds_it_at_a_lower_resolution():
    picture, scene = photo("motorcycle", 700), photo("coffee", 600)
    scene.paste(scaled(picture, 0.55), (90, 60))
    assert leader(saved(picture), saved(scene)) == "a"


def test_a_picture_leads_its_enlarged_crop():
    picture = saved(photo("motorcycle", 600))
    assert leader(picture, saved(scaled(opened(picture).crop((90, 60, 480, 330)), 1.8))) == "a"


def with_flat_end(image, colour, share):
    damaged, top = image.copy(), round(image.height * (1 - share) / 16) * 16
    damaged.paste(colour, (0, top, *image.size))
    damaged.paste(colour, (160, top - 16, *image.size))
    return damaged


@pytest.mark.parametrize("colour", [(128, 128, 128), (0, 0, 0), (0, 135, 0)])
@pytest.mark.parametrize(("share", "turn", "factor"), [(0.1, 0, 1), (0.4, 90, 1), (0.7, 0, 0.7)])
def test_a_whole_picture_leads_one_with_a_flat_end(colour, share, turn, factor):
    whole = photo("astronaut")
    damaged = scaled(with_flat_end(whole, colour, share), factor)
    proof = proved(saved(damaged.rotate(turn, expand=True)), saved(whole.rotate(turn, expand=True)))
    assert (proof.relation, proof.how, proof.source, covering(proof)) == (Relation.EDITED, (Edit.DAMAGED,), "b", "")


def test_a_shorter_page_and_another_photo_are_not_damaged_copies():
    page = receipt("13.50")
    assert not proved(saved(page), saved(with_flat_end(page, (255, 255, 255), 0.4))).is_copy
    assert not proved(saved(photo("motorcycle2")), saved(with_flat_end(photo("motorcycle"), "grey", 0.4))).is_copy


def test_the_same_pixels_are_one_picture_though_the_clock_was_corrected():
    original = saved(photo(), exif=exif("2020:05:17 10:30:00"))
    corrected = exif("2020:05:17 16:30:00")
    assert proved(original, saved(photo(), exif=corrected)).relation is Relation.RESAVED
    assert proved(original, saved(photo(), exif=corrected, quality=80)).relation is Relation.NONE


def test_a_dark_foreground_that_compression_flattens_is_no_damage():
    night = photo("coffee")
    night.paste(grainy(Image.new("RGB", (400, 70), (4, 4, 4)), seed=0, strength=5), (0, night.height - 70))
    original = saved(night)
    assert Edit.DAMAGED not in proved(original, resaved(original, "WEBP", quality=40)).how
