"""What a proof decodes, and what happens when a decode goes wrong."""

import pillow_heif
import pytest
from outcomes import groups, scan
from photos import exif, pattern, photo, save, scaled, write
from PIL import PngImagePlugin
from proved import covering, match_image, opened, proved, saved

from simapp.jobs.pool import WorkerPool
from simapp.matching.prove import prove
from simapp.matching.resave import decoded_file


@pytest.fixture
def full_decodes(monkeypatch):
    decoded = []
    decode = decoded_file.decode_stored
    monkeypatch.setattr(decoded_file, "decode_stored", lambda data: decoded.append(data) or decode(data))
    return decoded


def png_text():
    text = PngImagePlugin.PngInfo()
    text.add_text("Title", "a cat")
    return {"pnginfo": text}


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF"])
def test_the_same_compressed_pixels_under_other_metadata_need_no_decode(full_decodes, kind):
    pillow_heif.register_heif_opener()
    metadata = png_text() if kind == "PNG" else {"exif": exif().tobytes()}
    proof = proved(saved(photo(), kind), saved(photo(), kind, **metadata))
    assert proof.relation == "resaved"
    assert covering(proof) == "ab"
    assert full_decodes == []


def test_the_same_compressed_pixels_under_another_orientation_are_no_resave():
    proof = proved(saved(photo(), exif=exif()), saved(photo(), exif=exif(Orientation=3)))
    assert proof.relation == "edited"
    assert proof.how == ("rotated",)


def test_a_picture_is_decoded_once_for_all_its_copies(full_decodes):
    original = saved(photo())
    copies = [saved(opened(original), quality=60), saved(scaled(opened(original), 0.5)), saved(opened(original), "PNG")]
    source = match_image(original)
    assert [prove(source, match_image(copy)).relation for copy in copies] == ["resaved"] * 3
    assert sorted(full_decodes) == sorted([original, *copies])


@pytest.mark.slow
def test_a_proof_that_crashes_costs_only_its_pair_and_is_not_tried_again(library, folder, monkeypatch):
    monkeypatch.setattr("simapp.matching.pool.workers", WorkerPool("faulty_prover"))
    for number in range(3):
        original = save(pattern(number), folder / f"{number}.png")
        write(folder / f"{number} copy.png", original.read_bytes() + (b"crash" if number == 1 else bytes(4)))
    scan(library, folder)
    assert groups(library) == [["0 copy.png", "0.png"], ["2 copy.png", "2.png"]]
    assert library.services.copy_groups.count_unproved() == 0
