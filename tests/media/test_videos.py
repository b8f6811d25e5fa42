"""Videos are scanned by a poster frame, cleaned when identical, and found again when re-encoded."""

import json
from functools import partial

import numpy as np
import pytest
from clips import IDENTIFIER, TAKEN, capture_exif
from outcomes import file_at, groups, names, on_disk, plan, scan
from photos import copy, photo, save, write
from PIL import Image
from videos import frame_at, walker, write_video

from simapp import Filter
from simapp.errors import Unreadable
from simapp.media.fingerprint import fingerprint_video, open_thumbnail


def read(path):
    fingerprint, thumbnail = fingerprint_video(path, "00" * 32)
    return fingerprint.details, np.asarray(open_thumbnail(thumbnail), float)


@pytest.mark.parametrize("suffix", [".mp4", ".MOV", ".mkv", ".webm", ".avi", ".mts", ".mpg", ".wmv"])
def test_each_container_gives_its_length_and_a_poster(folder, suffix):
    details, poster = read(write_video(folder / f"a{suffix}", ("cat", "coffee"), seconds=2))
    assert (details.width, details.height, details.format) == (320, 240, "Video")
    assert details.seconds == pytest.approx(2, abs=0.25)  # MPEG's last frames have no time stamps
    assert np.abs(poster - frame_at("cat", 0.6, (320, 240))).mean() < 8


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_video_that_was_recorded_on_its_side_is_shown_upright(folder, rotation):
    details, poster = read(write_video(folder / "a.mp4", seconds=1, rotation=rotation))
    assert (details.width, details.height) == (320, 240)
    assert np.abs(poster - frame_at("cat", 0.3, (320, 240))).mean() < 8


def test_the_poster_is_not_a_black_opening(folder):
    _, poster = read(write_video(folder / "a.mp4", (lambda _, size: Image.new("RGB", size), "cat"), seconds=2))
    assert poster.mean() > 50


@pytest.mark.parametrize(
    ("suffix", "options"), [(".mp4", {}), (".mp4", {"movflags": "faststart"}), (".mkv", {}), (".avi", {})]
)
def test_a_video_that_is_cut_short_is_damaged(folder, suffix, options):
    data = write_video(folder / f"a{suffix}", ("cat", "coffee", "rocket", "coins"), 4, options=options).read_bytes()
    with pytest.raises(Unreadable, match="cut short"):
        read(write(folder / f"cut{suffix}", data[: len(data) // 2]))


def test_a_playlist_with_a_videos_name_opens_no_other_file(folder):
    write_video(folder / "a.mp4", seconds=1)
    with pytest.raises(Unreadable):
        read(write(folder / "list.avi", f"ffconcat version 1.0\nfile '{folder / 'a.mp4'}'\n".encode()))


def test_a_scan_lists_videos_and_reports_the_rest(folder, run):
    write_video(folder / "a.mp4", seconds=1, creation_time="2019-08-01T10:00:00Z")
    write(folder / "empty.mov", b"")
    save(photo(), folder / "b.jpg")
    for name in ("b.jpg.xmp", "bill.DOC", "letter.doc", "notes.json", "README"):
        write(folder / name, b"text")
    report = json.loads(run("scan", folder, "--level", "pixel", "--json").stdout)
    assert report["indexed"] == 2
    assert report["skipped"] == [{"path": str(folder / "empty.mov"), "reason": "the file is empty"}]
    assert report["ignored"] == {".doc": 2, ".json": 1, "": 1}


def test_identical_videos_are_cleaned_with_their_sidecars(library, folder):
    first = write_video(folder / "a" / "clip.mp4", seconds=1)
    second = copy(first, folder / "b" / "clip.mp4")
    for video in (first, second):
        write(video.with_suffix(".srt"), b"the flight's log")
    before = on_disk(folder)
    scan(library, folder)
    assert plan(library) == {second: first}
    library.clean(apply=True)
    assert list((folder / "b").iterdir()) == []
    library.undo()
    assert on_disk(folder) == before
    library.clean(apply=True)
    assert library.empty_trash().done == [second]


@pytest.mark.slow
def test_a_video_that_was_encoded_again_is_likely_and_never_suggested(library, folder):
    scenes = ("cat", "coffee", "rocket")
    write_video(folder / "camera.mov", scenes, 6, (640, 480), 30, rotation=90)
    write_video(folder / "chat.mp4", scenes, 6, (256, 192), 24)
    write_video(folder / "old.avi", scenes, 6, rate=15)
    scan(library, folder)
    (group,) = library.dupes()
    assert group.keeper.path.name == "camera.mov"
    assert [member.relation for member in group.members[1:]] == ["likely", "likely"]
    assert plan(library) == {}


@pytest.mark.slow
def test_videos_that_are_only_partly_alike_are_not_joined(library, folder):
    write_video(folder / "a.mp4", ["cat"] * 8, 4)
    write_video(folder / "other ending.mp4", ["cat"] * 7 + ["coffee"], 4)
    write_video(folder / "beginning.mp4", ["cat"], 3)
    write_video(folder / "monday.mp4", [partial(walker, start=40)], 4)
    write_video(folder / "tuesday.mp4", [partial(walker, start=200)], 4)
    save(frame_at("cat", 1.2, (320, 240)), folder / "still.jpg")
    scan(library, folder)
    assert groups(library) == []


def test_a_live_photo_is_one_item_for_as_long_as_its_picture_is_there(library, folder):
    keys = {"com.apple.quicktime.content.identifier": IDENTIFIER}
    clip = write_video(folder / "IMG_1.MOV", seconds=1, options={"movflags": "use_metadata_tags"}, **keys)
    scan(library, folder)
    assert file_at(library, clip)

    picture = save(photo(), folder / "IMG_1.jpg", exif=capture_exif(IDENTIFIER, TAKEN))
    scan(library, folder)
    assert file_at(library, clip) is None
    report = scan(library, folder)
    assert (report.indexed, report.unchanged) == (0, 1)

    picture.unlink()
    scan(library, folder)
    assert file_at(library, clip)


def test_a_board_exports_the_video_itself(library, folder, tmp_path, run):
    video = write_video(folder / "a.mp4", seconds=1)
    scan(library, folder)
    run("boards", "add", "Mood", video)
    (written,) = library.export_board("Mood", tmp_path / "out").written
    assert written.read_bytes() == video.read_bytes()
    assert library.export_board("Mood", tmp_path / "out").written == [written]


def test_words_and_pictures_find_a_video(own_album, tmp_path):
    library, _ = own_album
    write_video(tmp_path / "videos" / "1.mp4", ["rocket"], 1)
    write_video(tmp_path / "videos" / "2.mp4", ["coffee"], 1)
    library.scan(tmp_path / "videos")
    videos = Filter(formats="video")
    assert names(library.search(text="a cup of coffee", k=1, only=videos)) == ["2.mp4"]
    assert "1.mp4" in names(library.search(save(photo("rocket"), tmp_path / "query.jpg"), k=2))
