"""A file stands in for another only on evidence that the other was made from it."""

import numpy as np
import pytest
from photos import grainy, photo, scaled, written_on
from PIL import Image, ImageCms, ImageDraw, ImageFilter
from proved import covering, opened, proved, resaved, saved

from simapp.models import Relation

pytestmark = pytest.mark.slow

FORMATS = {
    "PNG": ("PNG", {}),
    "GIF": ("GIF", {}),
    "lossless WebP": ("WEBP", {"lossless": True}),
    "JPEG 60": ("JPEG", {"quality": 60}),
    "JPEG 90": ("JPEG", {"quality": 90}),
    "JPEG 100": ("JPEG", {"quality": 100, "subsampling": 0}),
    "WebP": ("WEBP", {"quality": 80}),
    "AVIF": ("AVIF", {"quality": 70, "speed": 9}),
    "HEIC": ("HEIF", {"quality": 50}),
    "JPEG XL": ("JXL", {"quality": 85, "effort": 3}),
}
JPEGS = [name for name, (kind, _) in FORMATS.items() if kind == "JPEG"]


def drawing():
    image = Image.new("RGB", (800, 600), "ivory")
    pen, rng = ImageDraw.Draw(image), np.random.default_rng(1)
    for x, y, size in rng.integers(20, 500, (25, 3)).tolist():
        pen.ellipse((x, y, x + size // 2, y + size // 3), f"hsv({size % 360}, 50%, 80%)", "navy", 4)
    return scaled(image, 0.4)


PICTURES = {"photo": lambda: photo("coffee", 240), "drawing": drawing}


def in_format(image, name):
    kind, options = FORMATS[name]
    return saved(image, kind, **options)


@pytest.mark.parametrize("first", FORMATS)
@pytest.mark.parametrize("picture", PICTURES)
def test_no_conversion_replaces_its_source_and_every_jpeg_goes_for_it(picture, first):
    source = in_format(PICTURES[picture](), first)
    for second in FORMATS:
        copy = in_format(opened(source), second)
        if opened(copy) == opened(source):
            continue
        proof = proved(source, copy)
        assert not proof.b_covers_a, second
        assert proof.source != "b", second
        if second in JPEGS and picture == "photo":
            assert proof.a_covers_b, second


@pytest.mark.parametrize("factor", [0.6, 1.5])
@pytest.mark.parametrize("first", ["PNG", "JPEG 60", "WebP", "HEIC"])
def test_no_resized_conversion_replaces_its_source(first, factor):
    source = in_format(photo("coffee", 240), first)
    for second in ("PNG", "JPEG 90", "JPEG 100", "WebP"):
        proof = proved(source, in_format(scaled(opened(source), factor), second))
        assert not proof.b_covers_a, second
        assert proof.a_covers_b or second == "WebP", second


@pytest.mark.parametrize("last", ["JPEG 90", "JPEG 100", "PNG"])
@pytest.mark.parametrize("picture", PICTURES)
def test_a_squeezed_file_saved_again_at_high_quality_follows_the_clean_one(picture, last):
    clean = saved(PICTURES[picture](), quality=80)
    proof = proved(clean, in_format(opened(resaved(clean, quality=25)), last))
    assert proof.source == "a"
    assert not proof.b_covers_a


@pytest.mark.parametrize("squeeze", [("WEBP", 30), ("AVIF", 35)])
@pytest.mark.parametrize("first", ["JPEG 60", "JPEG 90", "WebP"])
def test_a_file_squeezed_in_another_format_does_not_replace_the_clean_one(first, squeeze):
    clean = in_format(photo(), first)
    squeezed = resaved(clean, squeeze[0], quality=squeeze[1])
    assert not proved(clean, resaved(squeezed, quality=98)).b_covers_a


def test_two_equally_harsh_saves_of_a_lost_master_both_stay():
    proof = proved(saved(photo(), "WEBP", quality=70), saved(photo(), quality=70))
    assert (proof.relation, proof.source, covering(proof)) == (Relation.RESAVED, None, "")


def test_a_gentle_save_of_a_lost_master_replaces_a_harsh_one():
    assert covering(proved(saved(photo(), quality=95), saved(photo(), quality=60))) == "a"


def test_a_jpeg_of_an_encoder_that_rounds_differently_goes_for_its_source():
    noise = np.random.default_rng(0).random((*photo().size[::-1], 1)) < 0.15
    rounded_otherwise = Image.fromarray((np.asarray(photo()) + noise.astype(int)).clip(0, 255).astype(np.uint8))
    assert covering(proved(saved(photo(), "PNG"), saved(rounded_otherwise, quality=80))) == "a"


@pytest.mark.parametrize("orientation", range(2, 9))
def test_a_save_is_traced_in_every_stored_orientation(orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    turned = saved(photo().crop((0, 0, 333, 251)), quality=70, exif=tags)
    assert covering(proved(turned, resaved(turned, quality=97))) == "a"


def test_a_save_that_keeps_a_colour_profile_is_traced():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    profile = profile.replace("sRGB".encode("utf-16-be"), "Odd!".encode("utf-16-be"))
    profile = profile.replace(b"rXYZ", b"swap").replace(b"gXYZ", b"rXYZ").replace(b"swap", b"gXYZ")
    source = saved(photo(), quality=93, icc_profile=profile)
    assert opened(source) != opened(saved(photo(), quality=93))
    stored = opened(saved(photo(), quality=93))
    assert covering(proved(source, saved(stored, quality=82, icc_profile=profile))) == "a"
    assert covering(proved(source, saved(scaled(opened(source), 0.6), quality=75))) == "a"


@pytest.mark.parametrize("kind", ["TIFF", "JPEG"])
def test_no_rgb_file_stands_in_for_cmyk(kind):
    separations = saved(photo().convert("CMYK"), kind)
    assert covering(proved(separations, resaved(separations, quality=100))) == "a"
    assert covering(proved(separations, resaved(separations, "PNG"))) == "a"


def test_a_jpeg_does_not_go_for_its_cmyk_export():
    source = saved(photo())
    assert covering(proved(source, saved(opened(source).convert("CMYK"), "TIFF"))) == ""


LARGER_BUT_WORSE = {
    "enlarged thumbnail": lambda: saved(scaled(opened(saved(scaled(photo(), 0.45), quality=60)), 2.2)),
    "enlarged poor save": lambda: saved(scaled(opened(saved(scaled(photo(), 0.6), quality=50)), 2)),
    "squeezed": lambda: saved(photo(), quality=20),
    "squeezed and saved again": lambda: resaved(saved(photo(), quality=20), quality=97),
    "squeezed WebP": lambda: saved(photo(), "WEBP", quality=20),
}


@pytest.mark.parametrize("name", LARGER_BUT_WORSE)
def test_a_larger_but_worse_file_does_not_replace_a_clean_one(name):
    assert not proved(LARGER_BUT_WORSE[name](), saved(scaled(photo(), 0.6), quality=88)).a_covers_b


@pytest.mark.parametrize(("kind", "quality"), [("JPEG", 75), ("JPEG", 88), ("WEBP", 80), ("AVIF", 60)])
@pytest.mark.parametrize("factor", [0.7, 0.4])
def test_a_shrunk_frame_goes_for_its_own_frame_and_not_for_the_neighbour(factor, kind, quality):
    own, neighbour = (saved(grainy(photo("coffee", 600), seed)) for seed in (1, 2))
    small = saved(scaled(opened(own), factor), kind, quality=quality)
    assert covering(proved(own, small)) == "a"
    assert covering(proved(neighbour, small)) == ""


def test_a_sharpened_thumbnail_does_not_go_for_the_plain_picture():
    source = saved(photo())
    thumbnail = scaled(opened(source), 0.6).filter(ImageFilter.UnsharpMask(1, 40, 0))
    assert covering(proved(source, saved(thumbnail))) == ""


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "TIFF"])
def test_every_frame_of_an_animation_is_compared(kind):
    frames = [photo().crop((step * 4, 0, step * 4 + 160, 120)) for step in range(20)]
    captioned = [written_on(frame, "Hi!", size=20) if 6 <= n <= 8 else frame for n, frame in enumerate(frames)]
    plain, other = (
        saved(first, kind, save_all=True, append_images=rest, lossless=True) for first, *rest in (frames, captioned)
    )
    assert proved(plain, other).relation is Relation.NONE
    assert proved(plain, plain + b"\0").relation is Relation.RESAVED


def test_a_window_with_only_a_menu_bar_is_no_crop_of_its_enlargement():
    window = Image.new("RGB", (320, 240), "white")
    window.paste("gainsboro", (0, 0, 320, 25))
    source = saved(written_on(window, "File   Edit   View   Window   Help", (6, 4), 14, "black"), "PNG")
    assert covering(proved(source, saved(scaled(opened(source), 1.5), "PNG"))) == "a"


@pytest.mark.parametrize("quality", [48, 50, 53])
def test_a_harsh_copy_that_hits_an_older_generation_does_not_replace_its_source(quality):
    source = resaved(saved(scaled(photo("astronaut"), 0.9), quality=50, subsampling=0), quality=84)
    assert not proved(source, resaved(source, quality=quality)).b_covers_a
