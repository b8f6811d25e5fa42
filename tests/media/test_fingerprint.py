"""The perceptual hashes that catalogs hold, and what importing and hashing load or change."""

import subprocess
import sys

import numpy as np
import pytest
from photos import save
from PIL import Image
from rich_files import encoded

from simapp.media.fingerprint import fingerprint

ROWS, COLUMNS = np.indices((90, 120))
TEXTURE = Image.fromarray(((ROWS // 7) ** 2 * 13 + (COLUMNS // 9) * (ROWS // 11 + 5) * 17).astype(np.uint8))
# As earlier releases stored them. New hashes are compared with stored ones, so these must not change.
STORED_HASHES = """
    80c78816c7f8e5f6 d5d2dd4192adb0a3 807888ebc72fe54b eff007ea24a449b5
    d52dddbc9252b01c ba5b5640750e1d1f ef4f0715245b594a baa452bf71f10ce0
"""


def hashes_of(image):
    return fingerprint(encoded(image, "PNG"))[0].hashes.hex(" ", 8).split()


def test_the_hashes_are_those_of_earlier_releases():
    assert hashes_of(TEXTURE) == STORED_HASHES.split()


@pytest.mark.parametrize(("colour", "expected"), [("black", "0000000000000000"), ("grey", "8000000000000000")])
def test_rounding_noise_sets_no_bit_of_a_flat_picture(colour, expected):
    assert hashes_of(Image.new("RGB", (75, 50), colour)) == [expected] * 8


SETTINGS_AND_IMPORTS = """
import pathlib, sys, warnings
from PIL import Image

def show():
    is_silenced = any(module and "PIL" in str(module) for _, _, _, module, _ in warnings.filters)
    print(Image.MAX_IMAGE_PIXELS, is_silenced, "imagehash" in sys.modules)

Image.MAX_IMAGE_PIXELS = 7
from simapp import Library
from simapp.media.decode import decode
from simapp.media.fingerprint import fingerprint

show()
data = pathlib.Path(sys.argv[1]).read_bytes()
decode(data)
show()
fingerprint(data)
show()
"""


@pytest.mark.slow
def test_pillow_is_configured_by_the_first_decode_and_imagehash_loaded_by_the_first_hash(folder):
    command = [sys.executable, "-c", SETTINGS_AND_IMPORTS, save(TEXTURE, folder / "texture.png")]
    imported, decoded, hashed = subprocess.check_output(command, text=True).splitlines()
    assert imported == "7 False False"
    assert decoded == "150000000 True False"
    assert hashed == "150000000 True True"
