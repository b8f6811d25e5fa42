import io

import numpy as np
import pytest
from outcomes import groups, scan
from photos import photo, save, write
from PIL import Image, ImageCms, ImageDraw, ImageOps
from rich_files import display_p3, gap

from simapp.errors import Unreadable
from simapp.media.decode import decode


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic", "avif", "gif", "tif", "bmp", "jxl", "ppm"])
def test_every_format_decodes_to_the_picture(folder, suffix):
    assert gap(decode(save(photo(), folder / f"p.{suffix}").read_bytes()).image, photo()) < 4


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "avif", "heic"])
@pytest.mark.parametrize("orientation", [2, 3, 5, 6, 7, 8])
def test_pictures_come_out_upright(folder, suffix, orientation):
    stored = photo(side=120)
    tags = Image.Exif()
    tags[0x0112] = orientation
    stored.info["exif"] = tags.tobytes()
    path = save(stored, folder / f"p.{suffix}", exif=tags.tobytes())
    upright, picture = ImageOps.exif_transpose(stored), decode(path.read_bytes())
    assert (picture.details.width, picture.details.height) == upright.size
    assert gap(picture.image, upright) < 6


def test_srgb_display_p3_and_cmyk_are_one_group_in_the_right_colours(library, folder):
    original = photo("coffee")
    wide = ImageCms.profileToProfile(original, ImageCms.createProfile("sRGB"), io.BytesIO(display_p3()))
    assert gap(wide, original) > 4
    paths = [
        save(original, folder / "srgb.jpg"),
        save(wide, folder / "p3.jpg", icc_profile=display_p3()),
        save(original.convert("CMYK"), folder / "cmyk.jpg"),
    ]
    assert all(gap(decode(path.read_bytes()).image, original) < 3.5 for path in paths)
    scan(library, folder)
    assert groups(library) == [["cmyk.jpg", "p3.jpg", "srgb.jpg"]]


@pytest.mark.parametrize("ink", ["black", "white"])
def test_a_drawing_on_transparency_is_legible(folder, ink):
    drawing = Image.new("RGBA", (100, 100), (*Image.new("RGB", (1, 1), ink).getpixel((0, 0)), 0))
    ImageDraw.Draw(drawing).ellipse((20, 20, 80, 80), ink)
    shown = decode(save(drawing, folder / "d.png").read_bytes()).image.convert("L")
    assert abs(shown.getpixel((50, 50)) - shown.getpixel((2, 2))) > 150


def test_sixteen_bits_are_scaled_not_clipped(folder):
    grey = photo().convert("L")
    deep = save(Image.fromarray(np.asarray(grey).astype(np.uint16) * 257), folder / "deep.png")
    picture = decode(deep.read_bytes())
    assert gap(picture.image.convert("L"), grey) == 0
    assert picture.details.depth == 16


def test_postscript_is_never_opened(folder):
    with pytest.raises(Unreadable, match="supported format"):
        decode(write(folder / "p.jpg", b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 10 10\n").read_bytes())
