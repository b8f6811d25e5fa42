"""Copies that were made on purpose: deliverables, Takeout albums and exported boards."""

import json
from unicodedata import normalize

import pytest
from photos import write

from simapp.companions.companions import Collection, Companions
from simapp.companions.exported_boards import record_export


def files(folder, *names):
    return [write(folder / name, b"data") for name in names]


@pytest.mark.parametrize(
    "names",
    [
        ("poster.jpg", "poster.psd"),
        ("Poster.png", "poster.PSB"),
        ("logo@2x.png", "logo.svg"),
        ("sketch.xcf.png", "sketch.xcf"),
        ("cover.tif", "cover.afphoto"),
        ("Assets/Star.imageset/any.png", "Assets/Star.imageset/Contents.json"),
    ],
)
def test_an_export_names_its_master(tmp_path, names):
    export, master = files(tmp_path, *names)
    assert Companions().deliverable_of(export) == master
    assert Companions().deliverable_of(master) is None


@pytest.mark.parametrize(
    "names",
    [
        ("logo.png", "logo@2x.png"),
        ("hero@2x.jpg", "hero@3x.jpg", "hero@1.5x.jpg"),
        ("back~ipad.png", "back@2x~ipad.png"),
        ("tile.scale-100.png", "tile.scale-200.png"),
        ("icon.png", "icon-16.png", "icon128.png"),
        ("favicon-16x16.png", "favicon-32x32.png"),
        ("android-chrome-192x192.png", "android-chrome-512x512.png"),
        ("App.iconset/a.png", "App.iconset/b.png"),
        ("res/drawable/star.png", "res/drawable-hdpi/star.png", "res/drawable-night-xxhdpi/star.png"),
        ("assets/star.png", "assets/2.0x/star.png", "assets/3.0x/star.png"),
        ("hicolor/16x16/apps/star.png", "hicolor/48x48/apps/star.png"),
    ],
)
def test_each_member_of_a_set_names_another(tmp_path, names):
    members = files(tmp_path, *names)
    for member in members:
        assert Companions().deliverable_of(member) in set(members) - {member}


@pytest.mark.parametrize(
    "names",
    [
        ("IMG_1.jpg", "IMG_1 (1).jpg", "IMG_1.heic", "IMG_1.png"),
        ("photo.png", "photo-small.png", "photo-800x600.png", "photo-512x512.png", "photo_2x.png"),
        ("IMG_16.png", "IMG_32.png", "silicon-16.png", "silicon-32.png"),
        ("logo.png", "logo 2.png", "logo (1).png", "logo-copy.png", "logo.webp"),
        ("logo@2x.png", "logo@2x copy.png"),
        ("IMG_1.dng", "IMG_1.psd"),
        ("res/drawable-hdpi/a.png", "res/drawable-mdpi/b.png"),
    ],
)
def test_ordinary_copies_are_no_deliverables(tmp_path, names):
    paths = files(tmp_path, *names)
    assert [path for path in paths if Companions().deliverable_of(path)] == []


def takeout_folder(folder, metadata, name="metadata.json"):
    """Returns its picture."""
    write(folder / "IMG_1.jpg.supplemental-metadata.json", b'{"title": "IMG_1.jpg"}')
    if metadata is not None:
        write(folder / name, json.dumps(metadata).encode())
    return write(folder / "IMG_1.jpg", b"data")


@pytest.mark.parametrize(
    ("folder_name", "name", "metadata", "title"),
    [
        ("Wedding", "metadata.json", {"title": "Wedding"}, "Wedding"),
        ("Rom_ Tag 1", "Metadaten.json", {"title": "Rom: Tag 1", "access": "protected", "new": 1}, "Rom: Tag 1"),
        ("Noël 2021", "métadonnées(1).json", {"albumData": {"title": "Noël 2021"}}, "Noël 2021"),
        ("Photos 2021", "metadata.json", {"title": "Photos 2021"}, "Photos 2021"),
        ("Photos from Rome 2021", "metadata.json", {"title": "Photos from Rome 2021"}, "Photos from Rome 2021"),
        ("2016-06-16", "metadata.json", {"title": "2016-06-16"}, "2016-06-16"),
        ("Untitled(3)", "メタデータ.json", {"title": ""}, "Untitled(3)"),
        ("Untitled(4)", "metadata.json", {}, "Untitled(4)"),
    ],
)
def test_an_album_is_known_by_its_metadata(tmp_path, folder_name, name, metadata, title):
    picture = takeout_folder(tmp_path / folder_name, metadata, name)
    assert Companions().collection_of(picture) == Collection("album", title)


@pytest.mark.parametrize(
    "name",
    [
        *("Photos from 2021", "Fotos von 2021", "Photos de 2021", "Fotos del 2021", "Foto's uit 2021"),
        *("Foton från 2021", normalize("NFD", "Zdjęcia z 2021 roku"), "Снимки от 2021", "Φωτογραφίες από το 2021"),
        *("2021 年の写真", "2021年的照片", "2021년의 사진", "Photos from 2021(1)"),
    ],
)
def test_a_folder_of_a_year_is_no_album(tmp_path, name):
    assert Companions().collection_of(takeout_folder(tmp_path / name, {"title": name})) is None


@pytest.mark.parametrize(
    "metadata",
    [None, [], "text", {"title": 3}, {"title": "beach.jpg"}, {"title": "beach", "photoTakenTime": {}}, {"name": "a"}],
)
def test_other_json_makes_no_album(tmp_path, metadata):
    assert Companions().collection_of(takeout_folder(tmp_path / "2021", metadata, "beach.json")) is None


@pytest.mark.parametrize(
    "root", ["Google Photos", "Google\u00a0Fotos", "Google Foto_s", "Zdjęcia Google", "Google フォト"]
)
def test_an_album_without_its_metadata_is_known_by_its_place(tmp_path, root):
    album, *others = files(
        tmp_path / root, "Rome/a.jpg", "Photos from 2021/a.jpg", "2019/a.jpg", "Trash/a.jpg", "a.jpg"
    )
    assert Companions().collection_of(album) == Collection("album", "Rome")
    assert [path for path in others if Companions().collection_of(path)] == []


def test_an_album_without_its_metadata_is_known_by_its_sidecars(tmp_path):
    assert Companions().collection_of(takeout_folder(tmp_path / "Rome", None)) == Collection("album", "Rome")
    (picture,) = files(tmp_path / "Paris", "a.jpg")
    sidecar = write(tmp_path / "Paris" / "a.jpg.json", b'{"title": "a.jpg", "url": "a download"}')
    assert Companions().collection_of(picture) is None
    write(sidecar, b'{"title": "a.jpg", "photoTakenTime": {}}')
    assert Companions().collection_of(picture) == Collection("album", "Paris")


def test_an_old_exports_folder_of_a_day_is_no_album(tmp_path):
    picture = takeout_folder(tmp_path / "2016-06-16 #2", {"albumData": {"title": "2016-06-16"}})
    assert Companions().collection_of(picture) is None


def test_a_title_in_a_sidecar_or_a_projects_file_makes_no_album(tmp_path):
    (picture,) = files(tmp_path, "cat.jpg")
    write(tmp_path / "cat.json", b'{"title": "A cat"}')
    write(tmp_path / "site.json", b'{"title": "My site", "theme": "dark"}')
    write(tmp_path / "deep.json", b"[" * 100_000)
    assert Companions().collection_of(picture) is None


@pytest.mark.parametrize(
    ("names", "exported"),
    [
        (["01 b.jpg", "02 a.png", "04 c.jpg"], 3),
        (["01 a.jpg", "02 b.jpg", "01 a copy.jpg", "02 b (1).jpg"], 2),
        (["01 a.jpg", "02 b.jpg", "holiday.jpg", "2020 trip.jpg", "00 cover.jpg"], 2),
        (["2020 trip.jpg", "2021 trip.jpg"], 0),
        (["12 Jan.jpg", "30 Jan.jpg"], 0),
        (["01 copy.jpg", "02 (1).jpg"], 0),
    ],
)
def test_an_export_without_a_manifest_is_known_by_its_numbers(tmp_path, names, exported):
    pictures = files(tmp_path / "Mood", *names)
    assert [path for path in pictures if Companions().collection_of(path)] == pictures[:exported]
    assert {Companions().collection_of(path) for path in pictures[:exported]} <= {Collection("sequence", "Mood")}


def test_a_renamed_picture_stays_part_of_its_board(tmp_path):
    folder = tmp_path / "Mood"
    first, second = write(folder / "01 A.jpg", b"first"), write(folder / "02 b.jpg", b"other")
    record_export(folder, [first.name, second.name])
    renamed = first.rename(folder / "cover.jpg")
    added = [write(folder / "same size.jpg", b"third"), write(folder / "copy.jpg", b"other")]
    assert Companions().collection_of(renamed) == Companions().collection_of(second) == Collection("board", "Mood")
    assert [path for path in added if Companions().collection_of(path)] == []
