"""Palettes of transparent pictures, flaws that sound pictures must not get, and measuring again after an upgrade."""

import pytest
from designs import encoded, illustrator, svg
from outcomes import names, scan
from photos import grainy, photo, save, write, written_on
from PIL import Image, ImageDraw

from simapp import Filter, Library
from simapp.media.fingerprint import fingerprint, open_thumbnail
from simapp.media.flaws import flaws
from simapp.models import Flaw


def ring(colour, width=30):
    image = Image.new("RGBA", (400, 400))
    ImageDraw.Draw(image).ellipse((80, 80, 320, 320), outline=colour, width=width)
    return image


def flaws_of(image):
    found, thumbnail = fingerprint(encoded(image))
    return flaws(open_thumbnail(thumbnail), found.details)


@pytest.mark.parametrize(
    "data",
    [
        *(encoded(ring("white"), name) for name in ("PNG", "GIF", "TIFF")),
        encoded(ring("white").convert("LA")),
        svg('<circle cx="50" cy="50" r="20" fill="white"/>'),
        illustrator(b"1 1 1 rg 50 25 50 50 re f"),
    ],
    ids=["PNG", "GIF", "TIFF", "grey PNG", "SVG", "AI"],
)
def test_a_white_logo_is_all_white(library, folder, data):
    colours = library.palette(write(folder / "logo", data))
    assert {colour for colour, _ in colours} == {"#ffffff"}
    assert sum(share for _, share in colours) == pytest.approx(1, abs=0.02)


def test_a_hairline_keeps_its_colour_and_nothing_has_none(library, folder):
    assert {colour for colour, _ in library.palette(save(ring("#c81e64", 1), folder / "thin.png"))} == {"#c81e64"}
    assert library.palette(save(Image.new("RGBA", (200, 200)), folder / "empty.png")) == []


def test_stored_palettes_and_flaws_of_an_earlier_release_are_measured_again(library, folder):
    save(ring("white"), folder / "logo.png")
    save(Image.new("RGB", (300, 200), "white"), folder / "blank.png")
    scan(library, folder)
    charcoal = bytes.fromhex("c618") * 6 + bytes([255, 0, 0, 0, 0, 0])  # with no version after it
    database = library.services.catalog.database
    with database.writing():
        database.rows("INSERT INTO traits SELECT id, ?, 0 FROM contents", charcoal)
    with Library() as upgraded:
        assert [(file.path.name, found) for file, found in upgraded.flawed()] == [("blank.png", [Flaw.BLANK])]
        assert names(upgraded.search(only=Filter(colours=("#303030",)))) == []
        assert len(upgraded.search(only=Filter(colours=("white",)))) == 2


@pytest.mark.parametrize("colour", ["white", "#f0ead8", "grey", "#2050c0", "black"])
def test_one_colour_is_blank_with_or_without_grain_but_not_with_a_word(colour):
    plain = Image.new("RGB", (600, 800), colour)
    assert Flaw.BLANK in flaws_of(plain)
    assert Flaw.BLANK in flaws_of(grainy(plain, 1, strength=6))
    assert Flaw.BLANK not in flaws_of(written_on(plain, "Notes", size=14, colour="#b06030"))


@pytest.mark.parametrize("margin", [0, 40])
def test_a_cream_cover_is_not_overexposed(margin):
    cover = Image.new("RGB", (340, 500), (253, 243, 210))
    cover.paste(photo("coffee", 200), (70, 200))
    page = Image.new("RGB", (340, 500 + margin), "white")
    page.paste(grainy(written_on(cover, "A Novel", colour="black"), 1, strength=5))
    assert flaws_of(page) == []
