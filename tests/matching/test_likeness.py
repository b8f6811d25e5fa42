"""Copies that are too degraded to prove are `likely`. Other shots and other content are not."""

import numpy as np
import pytest
from photos import cropped, exif, grainy, photo, scaled, written_on
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps
from proved import covering, opened, proved, saved


def through_the_web(image):
    """Three generations of JPEG, each after a crude resize."""
    for quality, factor in ((60, 0.7), (40, 0.9), (70, 1.3)):
        size = round(image.width * factor), round(image.height * factor)
        image = opened(saved(image.resize(size, Image.NEAREST), quality=quality))
    return image


def cut_out(image):
    mask = Image.new("L", (4 * image.width, 4 * image.height))
    corners = np.array([(2, 3), (5, 1), (9, 2), (7, 5), (9, 8), (4, 9), (3, 6), (1, 5)]) * mask.size / 10
    ImageDraw.Draw(mask).polygon([tuple(corner) for corner in corners], fill=255)
    image = image.copy()
    image.putalpha(mask.resize(image.size, Image.LANCZOS))
    return image


def flattened(image, colour, place=(0, 0), size=None):
    canvas = Image.new("RGB", size or image.size, colour)
    canvas.paste(image, place, image if image.mode == "RGBA" else None)
    return canvas


def form(amount, font_size):
    page = Image.new("RGB", (22 * font_size, 17 * font_size), "white")
    ImageDraw.Draw(page).rectangle((0, 0, page.width, 2 * font_size), "#224466")
    for row, line in enumerate(["Invoice 2231", "Office supplies", "Due in 30 days", f"Amount: {amount}"]):
        page = written_on(page, line, (font_size, (4 + 3 * row) * font_size), font_size, "black")
    return page


DEGRADATIONS = {
    "generations": through_the_web,
    "strong blur": lambda image: image.filter(ImageFilter.GaussianBlur(5)),
    "harsh sharpening": lambda image: image.filter(ImageFilter.UnsharpMask(3, 400, 0)),
    "palette": lambda image: image.quantize(12).convert("RGB"),
    "squashed crudely": lambda image: image.resize((128, 160), Image.NEAREST),
    "degraded crop with a quarter turn": lambda image: through_the_web(cropped(image)).rotate(90, expand=True),
    "degraded in a frame": lambda image: through_the_web(ImageOps.expand(image, 20, "red")),
}


@pytest.mark.parametrize("name", ["astronaut", "coffee"])
@pytest.mark.parametrize("degradation", DEGRADATIONS)
def test_a_degraded_copy_is_found_and_replaces_nothing(name, degradation):
    proof = proved(saved(photo(name)), saved(DEGRADATIONS[degradation](photo(name)), quality=85))
    assert proof.relation in ("likely", "edited")
    assert covering(proof) == ""


def test_a_strongly_blurred_copy_is_likely_whichever_file_comes_first():
    sharp, blurred = saved(photo()), saved(photo().filter(ImageFilter.GaussianBlur(5)))
    forward, backward = proved(sharp, blurred), proved(blurred, sharp)
    assert forward.relation == backward.relation == "likely"
    assert forward.transform == pytest.approx(backward.reversed().transform)


@pytest.mark.parametrize("colour", ["black", "seagreen", "grey"])
@pytest.mark.parametrize("subject", [photo("coffee"), Image.new("RGB", (400, 267), "crimson")], ids=["photo", "logo"])
def test_a_cut_out_is_found_on_any_colour(subject, colour):
    assert proved(saved(cut_out(subject), "PNG"), saved(flattened(cut_out(subject), colour))).is_copy


def test_artwork_is_found_when_it_was_moved_and_rescaled_on_its_canvas():
    artwork = cut_out(photo("astronaut", 240))
    first = flattened(artwork, "white", (30, 30), (300, 300))
    second = flattened(scaled(artwork, 1.15), "white", (8, 16), (300, 300))
    assert proved(saved(first), saved(through_the_web(second))).is_copy


def test_a_corrected_clock_makes_a_resave_likely_but_a_later_shot_stays_apart():
    shot = saved(grainy(photo(), 1), exif=exif("2020:05:17 10:30:00"))
    an_hour_later = exif("2020:05:17 11:30:00")
    assert proved(shot, saved(opened(shot), quality=75, exif=an_hour_later)).relation == "likely"
    assert proved(shot, saved(grainy(photo(), 2), exif=an_hour_later)).relation == "none"


@pytest.mark.parametrize("second_scale", [1, 0.8])
def test_hand_held_shots_without_capture_times_stay_apart(second_scale):
    scene = photo("coffee", 600)
    first = grainy(scene.crop((20, 20, 560, 380)), 1)
    second = grainy(scene.rotate(0.6, Image.BICUBIC).crop((34, 14, 574, 374)), 2)
    assert proved(saved(first), saved(scaled(second, second_scale))).relation == "none"


def test_two_captions_on_one_picture_are_other_content():
    first, second = (written_on(photo(), text, (20, 20), 48) for text in ("NOT TODAY", "MORE TEA"))
    assert proved(saved(first), saved(second)).relation == "none"


def test_another_subject_on_the_same_backdrop_is_other_content():
    first, second = photo("coffee"), photo("coffee")
    first.paste(photo("cat", 150), (120, 80))
    second.paste(photo("rocket", 150), (120, 80))
    assert proved(saved(first), saved(through_the_web(second))).relation == "none"


@pytest.mark.parametrize("font_size", [8, 12])
@pytest.mark.parametrize(("factor", "quality"), [(1, 50), (1, 85), (0.8, 70)])
def test_small_forms_that_differ_in_one_digit_stay_apart(font_size, factor, quality):
    page = saved(form("13.50", font_size), "PNG")
    same, other = (saved(scaled(form(amount, font_size), factor), quality=quality) for amount in ("13.50", "18.50"))
    assert proved(page, same).is_copy
    assert proved(page, other).relation == "none"


@pytest.mark.parametrize("quality", [75, 90])
def test_a_faint_digit_counts_in_a_screenshot_that_was_halved(quality):
    def screenshot(amount):
        screen = flattened(photo("coffee"), "white", (40, 40), (1000, 700))
        return written_on(screen, amount, (600, 500), 12, (90, 90, 90))

    original = saved(screenshot("1,238.00"), "PNG")
    same, other = (saved(scaled(screenshot(amount), 0.5), quality=quality) for amount in ("1,238.00", "1,236.00"))
    assert covering(proved(original, same)) == "a"
    assert proved(original, other).relation == "none"


@pytest.mark.parametrize("name", ["astronaut", "coffee", "rocket"])
def test_a_posterised_gif_or_a_small_pale_copy_is_never_named_the_original(name):
    vivid = ImageEnhance.Contrast(photo(name)).enhance(1.5)
    assert proved(saved(vivid), saved(vivid.quantize(16), "GIF")).source != "b"
    assert proved(saved(vivid), saved(scaled(ImageEnhance.Color(vivid).enhance(0.7), 0.5))).source != "b"
