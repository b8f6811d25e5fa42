import numpy as np
import pytest
from outcomes import groups, plan, scan
from photos import cropped, exif, grainy, photo, receipt, save, scaled, write, written_on
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps
from rich_files import encoded


@pytest.fixture
def relate(library):
    def relation_of(a, b):
        found = library.compare(a, b, levels=[])
        return " ".join([found.relation, *found.how])

    return relation_of


def hue_shifted(image):
    hsv = np.array(image.convert("HSV"))
    hsv[..., 0] += 70
    return Image.merge("HSV", Image.fromarray(hsv).split()).convert("RGB")


def in_screenshot(image):
    screen = Image.new("RGB", (image.width, image.height + 300), "white")
    screen.paste(image, (0, 120))
    return written_on(screen, "a caption", (10, 50), 18, "black")


EDITS = {
    "rotated": ("rotated", lambda image: image.rotate(90, expand=True)),
    "mirrored": ("mirrored", ImageOps.mirror),
    "cropped": ("cropped", cropped),
    "cropped and shrunk": ("cropped", lambda image: scaled(cropped(image), 0.7)),
    "mirrored crop": ("mirrored cropped", lambda image: ImageOps.mirror(cropped(image))),
    "straightened": ("rotated cropped", lambda image: ImageOps.crop(image.rotate(4, Image.BICUBIC), 30)),
    "stretched": ("stretched", lambda image: image.resize((330, 330), Image.LANCZOS)),
    "grey": ("recoloured", ImageOps.grayscale),
    "hue": ("recoloured", hue_shifted),
    "a little brighter": ("recoloured", lambda image: ImageEnhance.Brightness(image).enhance(1.05)),
    "blurred": ("filtered", lambda image: image.filter(ImageFilter.GaussianBlur(1.5))),
    "bordered": ("bordered", lambda image: ImageOps.expand(image, 30, "white")),
    "screenshot": ("bordered", in_screenshot),
    "watermarked": ("marked", lambda image: written_on(image, "example.org", (30, 200))),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cat", "coffee"])
@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_named_in_both_directions(relate, folder, name, edit):
    how, change = EDITS[edit]
    original, edited = save(photo(name), folder / "a.jpg"), save(change(photo(name)), folder / "b.jpg", quality=88)
    assert relate(original, edited) == relate(edited, original) == f"edited {how}"


@pytest.mark.parametrize(
    ("suffix", "factor", "quality"),
    [("jpg", 1, 35), ("webp", 1, 70), ("avif", 1, 70), ("heic", 1, 60), ("jxl", 1, 80), ("jpg", 0.4, 80)],
)
def test_a_resave_goes_for_its_original(library, folder, suffix, factor, quality):
    original = save(photo(), folder / "z.jpg", quality=95)
    resave = save(scaled(Image.open(original), factor), folder / f"a.{suffix}", quality=quality)
    scan(library, folder)
    assert plan(library) == {resave: original}


def test_different_photos_and_two_views_of_one_scene_are_no_copies(relate, folder):
    a, b, c = (save(photo(name), folder / f"{name}.jpg") for name in ("motorcycle", "motorcycle2", "cat"))
    assert (relate(a, a), relate(a, b), relate(a, c)) == ("identical", "none", "none")


@pytest.mark.parametrize("shift", [0, 2, 9])
def test_frames_of_a_burst_are_no_copies_even_without_capture_times(relate, folder, shift):
    scene = photo("coffee", 600)
    frames = [grainy(scene.crop((x, 0, x + 560, 380)), seed) for seed, x in enumerate((0, shift))]
    assert relate(*(save(frame, folder / f"{n}.jpg") for n, frame in enumerate(frames))) == "none"


def test_a_thing_that_moved_is_not_a_mark(relate, folder):
    frames = [photo("coffee"), photo("coffee")]
    for frame, x in zip(frames, (20, 120), strict=True):
        frame.paste(photo("astronaut", 70), (x, 150))
    assert relate(*(save(frame, folder / f"{n}.jpg") for n, frame in enumerate(frames))) == "none"


def test_capture_times_that_differ_in_a_fraction_of_a_second_mean_two_shots(relate, folder):
    a, b = (save(photo(), folder / f"{n}.jpg", exif=exif(fraction=n)) for n in ("10", "35"))
    export = save(photo(), folder / "export.jpg", exif=exif(), quality=70)
    assert (relate(a, b), relate(a, export)) == ("none", "resaved")


@pytest.mark.parametrize(("first", "second"), [("png", "png"), ("jpg", "jpg"), ("png", "jpg")])
def test_pages_that_differ_in_one_digit_are_no_copies(library, folder, first, second):
    page = save(receipt("13.50"), folder / f"a.{first}")
    save(receipt("18.50"), folder / f"b.{second}")
    resave = save(Image.open(page), folder / "resave.jpg", quality=70)
    scan(library, folder)
    assert groups(library) == [[page.name, "resave.jpg"]]
    assert plan(library) == {resave: page}


def test_screenshots_that_differ_in_one_digit_are_no_copies(library, folder):
    for time in ("10:31", "10:37"):
        screen = written_on(in_screenshot(photo()), time, (350, 4), 12, "black")
        write(folder / f"{time[-2:]}.png", encoded(screen, "PNG"))
    same = write(folder / "same.jpg", encoded(screen, "JPEG", quality=90))
    scan(library, folder)
    assert groups(library) == [["37.png", "same.jpg"]]
    assert plan(library) == {same: folder / "37.png"}


def test_small_print_counts_in_a_large_photo(relate, folder):
    large = scaled(photo("coffee", 600), 5)
    a, b = (save(written_on(large, text, (2000, 300), 14), folder / f"{text}.jpg") for text in ("13", "18"))
    assert relate(a, b) == "edited marked"
    assert relate(a, save(Image.open(a), folder / "resave.jpg", quality=80)) == "resaved"


def test_flat_pictures_and_dark_frames_with_different_lights_form_no_group(library, folder):
    for colour in ("white", "blue", "black"):
        save(Image.new("RGB", (300, 200), colour), folder / f"{colour}.png")
    for number, (x, y) in enumerate([(40, 40), (200, 90), (46, 40)]):
        night = Image.new("RGB", (300, 200), "black")
        ImageDraw.Draw(night).ellipse((x, y, x + 4, y + 4), "yellow")
        save(night, folder / f"night {number}.jpg")
    scan(library, folder)
    assert groups(library) == []


def test_two_black_drawings_on_transparency_do_not_match(relate, folder):
    ring, box = Image.new("RGBA", (200, 200)), Image.new("RGBA", (200, 200))
    ImageDraw.Draw(ring).ellipse((30, 30, 170, 170), outline="black", width=6)
    ImageDraw.Draw(box).rectangle((30, 30, 170, 170), outline="black", width=6)
    assert relate(save(ring, folder / "ring.png"), save(box, folder / "box.png")) == "none"


def test_one_grey_picture_in_five_modes_is_one_version(library, folder):
    for mode in ("L", "LA", "P", "RGB", "RGBA"):
        save(photo().convert("L").convert(mode), folder / f"{mode}.png")
    scan(library, folder)
    (group,) = library.dupes()
    assert [member.relation for member in group.members[1:]] == ["resaved"] * 4


def test_an_orientation_tag_and_a_broken_exif_block_change_nothing(relate, folder):
    upright = save(photo(), folder / "upright.jpg")
    tagged = save(photo().rotate(90, expand=True), folder / "tagged.jpg", exif=exif(Orientation=6))
    broken = save(photo(), folder / "broken.jpg", exif=b"Exif\0\0II*\0\xff\xff\xff\x7fnonsense")
    assert relate(upright, tagged) == relate(upright, broken) == "resaved"


def test_only_the_true_pair_among_sixteen_bit_pictures(library, folder):
    for name in ("cat", "coffee"):
        deep = np.asarray(photo(name).convert("L").resize((300, 200))).astype(np.uint16) * 257
        save(Image.fromarray(deep), folder / f"{name}16.png")
    save(photo("cat").convert("L").resize((300, 200)), folder / "cat8.png")
    scan(library, folder)
    assert groups(library) == [["cat16.png", "cat8.png"]]
    assert plan(library) == {folder / "cat8.png": folder / "cat16.png"}


@pytest.mark.slow
@pytest.mark.parametrize("steps", [10, 60])
def test_no_chain_joins_the_ends_of_a_cross_fade(library, folder, relate, steps):
    start, end = (photo(name).resize((180, 120)) for name in ("cat", "coffee"))
    for step in range(steps + 1):
        save(Image.blend(start, end, step / steps), folder / f"{step:02}.png")
    save(Image.open(folder / "01.png"), folder / "again.jpg")
    scan(library, folder)
    assert not any({"00.png", f"{steps}.png"} <= set(group) for group in groups(library))
    removals = plan(library)
    assert removals[folder / "again.jpg"] == folder / "01.png"
    assert all(relate(path, kept) == "resaved" and kept not in removals for path, kept in removals.items())


def test_animations_that_only_start_alike_are_no_copies(relate, folder):
    first = photo(side=150)
    a, b = (
        save(first, folder / f"{name}.gif", save_all=True, append_images=[photo(name).resize(first.size)])
        for name in ("coffee", "rocket")
    )
    assert relate(a, b) == "none"


def test_each_pair_is_proved_once(library, folder, monkeypatch):
    save(photo(), folder / "a.jpg")
    save(ImageOps.mirror(photo()), folder / "b.jpg")
    scan(library, folder)
    first = groups(library)
    monkeypatch.setattr("simapp.dedup.verifier.prove_in_worker", lambda a, b: pytest.fail("proved again"))
    assert groups(type(library)()) == first == [["a.jpg", "b.jpg"]]


def test_a_file_that_changed_after_the_scan_is_not_proved_as_its_old_self(library, folder):
    picture = photo(side=388)  # no other test has these bytes, so no worker still holds them decoded
    save(picture, folder / "a.jpg")
    changed = save(scaled(picture, 0.5), folder / "b.jpg")
    before = changed.read_bytes()
    scan(library, folder)
    save(photo("coffee"), changed)
    assert groups(library) == []
    write(changed, before)
    assert groups(library) == [["a.jpg", "b.jpg"]]
