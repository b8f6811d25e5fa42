"""A video is a picture's motion clip only on evidence."""

import struct
from datetime import timedelta

import pytest
from clips import IDENTIFIER, TAKEN, box, capture_exif, live_photo, unrelated_video, video_bytes
from photos import pattern, save, write

from simapp.companions.companions import Companions

OTHER = "11111111-2222-3333-4444-555555555555"
MARK = {"live-photo.auto": "1"}


def later(**span):
    return TAKEN + timedelta(**span)


def is_clip(picture, video):
    companions = Companions()
    found = companions.of(picture), companions.videos_beside(picture)
    assert found in (([video], []), ([], [video]))
    assert companions.travelling_with(picture) == found[0]
    return bool(found[0])


@pytest.mark.parametrize("suffix", [".jpg", ".heic"])
def test_a_live_photo_has_its_clip_and_no_other_video(tmp_path, suffix):
    picture, clip = live_photo(tmp_path / f"IMG_1{suffix}", pattern(1))
    video = unrelated_video(tmp_path / "IMG_1.mp4")
    assert Companions().of(picture) == [clip]
    assert Companions().videos_beside(picture) == [video]


@pytest.mark.parametrize(
    ("capture", "video", "expected"),
    [
        ({"identifier": IDENTIFIER}, {"identifier": IDENTIFIER.lower(), "seconds": 20}, True),
        ({"identifier": IDENTIFIER, "taken": TAKEN}, {"identifier": OTHER, "created": TAKEN}, False),
        ({}, {"identifier": IDENTIFIER}, True),
        ({}, {"identifier": IDENTIFIER, "seconds": 60}, False),
        ({}, {"keys": MARK}, True),
        ({"taken": TAKEN}, {"keys": MARK, "created": later(hours=2, minutes=7)}, True),
        ({"taken": TAKEN}, {"keys": MARK, "created": later(days=300)}, False),
        ({}, {}, False),
        ({"taken": TAKEN}, {}, False),
        ({}, {"created": TAKEN}, False),
        ({"taken": TAKEN}, {"created": later(seconds=2)}, True),
        ({"taken": TAKEN}, {"created": later(seconds=2), "seconds": 45}, False),
        ({"taken": TAKEN}, {"created": later(seconds=2), "seconds": 0}, False),
        ({"taken": TAKEN}, {"created": later(seconds=40)}, False),
        # The picture's zone is unknown, so any real zone will do.
        ({"taken": TAKEN}, {"created": later(hours=-5, minutes=-30)}, True),
        ({"taken": TAKEN}, {"created": later(hours=1, minutes=15)}, False),
        ({"taken": TAKEN}, {"created": later(hours=24)}, False),
        # It is known, so the video's clock shows UTC or that zone.
        ({"taken": TAKEN, "offset": "+02:00"}, {"created": later(hours=-2)}, True),
        ({"taken": TAKEN, "offset": "+02:00"}, {"created": TAKEN}, True),
        ({"taken": TAKEN, "offset": "+02:00"}, {"created": later(hours=-1)}, False),
        # The video gives its own zone.
        ({"taken": TAKEN}, {"keys": {"creationdate": "2021-06-05T14:30:09-0700"}}, True),
        ({"taken": TAKEN}, {"keys": {"creationdate": "2021-06-05T15:30:09-0700"}}, False),
        ({"taken": TAKEN, "offset": "+02:00"}, {"keys": {"creationdate": "2021-06-05T12:30:09Z"}}, True),
    ],
)
def test_the_evidence_decides(tmp_path, capture, video, expected):
    picture = save(pattern(1), tmp_path / "DSC_0042.JPG", exif=capture_exif(**capture))
    assert is_clip(picture, write(tmp_path / "DSC_0042.MP4", video_bytes(**video))) == expected


def test_pixels_suffix_is_a_mark(tmp_path):
    picture = save(pattern(1), tmp_path / "PXL_1.MP.jpg")
    assert is_clip(picture, write(tmp_path / "PXL_1.MP", video_bytes()))
    assert not is_clip(picture, write(tmp_path / "PXL_1.MP", video_bytes(seconds=60)))


def test_a_clip_leaves_a_namesake_that_it_does_not_belong_to(tmp_path):
    picture, clip = live_photo(tmp_path / "IMG_1.heic", pattern(1))
    namesake = save(pattern(2), tmp_path / "IMG_1.jpg", exif=capture_exif(OTHER))
    assert Companions().travelling_with(picture) == [clip]
    assert Companions().videos_beside(namesake) == [clip]


def test_frames_are_skipped_whatever_they_hold_and_however_their_length_is_written(tmp_path):
    picture = save(pattern(1), tmp_path / "a.jpg")
    marked = video_bytes(keys=MARK, frames=b"")
    assert not is_clip(picture, write(tmp_path / "a.mov", video_bytes(frames=marked)))
    long_form = struct.pack(">I4sQ", 1, b"mdat", 16 + 100) + bytes(100)
    assert is_clip(picture, write(tmp_path / "a.mov", marked.replace(box(b"mdat"), long_form)))


def test_a_damaged_video_is_never_an_error(tmp_path):
    picture, clip = live_photo(tmp_path / "a.jpg", pattern(1))
    sound = video_bytes(created=TAKEN, identifier=IDENTIFIER, frames=b"")
    for length in range(sound.index(b"mvhd") + 20):
        assert not is_clip(picture, write(clip, sound[:length]))
    for position in range(len(sound)):
        for byte in (b"\x01", b"\xff"):
            is_clip(picture, write(clip, sound[:position] + byte + sound[position + 1 :]))
