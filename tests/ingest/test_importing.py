"""An import copies what the library lacks, never touches its source, and says whether that can be erased."""

import json
import os
import shutil
import subprocess
import sys
from datetime import datetime
from types import SimpleNamespace

import pytest
from clips import live_photo
from outcomes import file_at, on_disk, scan
from photos import copy, exif, pattern, photo, save, scaled, write
from sidecars import sidecar, takeout_record
from videos import write_video

from simapp import SimappError
from simapp.boards.boards import board_named, board_pictures
from simapp.errors import Cancelled, UsageError
from simapp.jobs.progress import Progress


@pytest.fixture
def card(tmp_path):
    return tmp_path / "card"


def shot(seed, path):
    return save(pattern(seed), path, exif=exif())


def targets(plan):
    return sorted(copy.to.relative_to(plan.into).as_posix() for copy in plan.copy)


def test_what_the_library_lacks_comes_in_by_date_with_its_companions(library, folder, card):
    had = save(photo(), folder / "had.jpg")
    scan(library, folder)
    present = [copy(had, card / "DCIM" / "0.jpg"), save(scaled(photo(), 0.5), card / "DCIM" / "1.jpg")]
    sidecar(shot(1, card / "DCIM" / "2.jpg"), ["new"])
    live_photo(card / "DCIM" / "3.jpg", pattern(2))
    write_video(card / "DCIM" / "4.mp4", seconds=1, creation_time="2018-02-03T10:00:00Z")
    takeout_record(save(pattern(3), card / "5.jpg"))
    damaged = write(card / "6.jpg", had.read_bytes()[:3000])
    os.utime(damaged, (datetime(2015, 4, 5, 12).timestamp(),) * 2)
    write(card / ".DS_Store", b"clutter")
    source = on_disk(card)

    preview = library.import_files(card, folder)
    assert (preview.complete, list(folder.iterdir())) == (False, [had])
    done = library.import_files(card, folder, apply=True)
    assert targets(done) == targets(preview)
    assert targets(done) == [
        "2015/2015-04-05/6.jpg",
        "2018/2018-02-03/4.mp4",
        "2019/2019-08-01/5.jpg",
        "2019/2019-08-01/5.jpg.supplemental-metadata.json",
        "2020/2020-05-17/2.jpg",
        "2020/2020-05-17/2.jpg.xmp",
        "2021/2021-06-05/3.MOV",
        "2021/2021-06-05/3.jpg",
    ]
    assert [(each.path, each.match) for each in done.present] == [(path, had) for path in present]
    assert done.complete
    assert on_disk(card) == source
    assert all(on_disk(folder)[copy.to] == source[copy.path] for copy in done.copy)
    assert file_at(library, folder / "2018/2018-02-03/4.mp4")
    again = library.import_files(card, folder)
    assert (again.copy, again.complete) == ([], True)


def test_folders_can_stay_as_they_were_arranged(library, card, tmp_path):
    shot(1, card / "Rome" / "day 1" / "a.jpg")
    done = library.import_files(card, tmp_path / "new", apply=True, layout="folders")
    assert targets(done) == ["Rome/day 1/a.jpg"]
    assert [(folder.path, folder.online) for folder in library.list_folders()] == [(tmp_path / "new", True)]


def test_a_taken_name_is_not_overwritten_and_a_set_keeps_one_stem(library, folder, card):
    shot(1, folder / "2020" / "2020-05-17" / "IMG_1.jpg")
    write(folder / "2020" / "2020-05-17" / "IMG_2.xmp", b"another camera's")
    before = on_disk(folder)
    shot(2, card / "a" / "IMG_1.jpg")
    write(card / "a" / "IMG_1.CR2", b"sensor data")
    write(card / "a" / "IMG_1.xmp", b"edits")
    shot(3, card / "b" / "IMG_1.jpg")
    shot(4, card / "b" / "IMG_2.jpg")
    done = library.import_files(card, folder, apply=True)
    names = sorted(copy.to.name for copy in done.copy)
    assert names == ["IMG_1 (2).CR2", "IMG_1 (2).jpg", "IMG_1 (2).xmp", "IMG_1 (3).jpg", "IMG_2 (2).jpg"]
    assert before.items() <= on_disk(folder).items()


def test_a_file_that_the_source_holds_twice_comes_in_once(library, folder, card):
    first = shot(1, card / "a" / "1.jpg")
    sidecar(copy(first, card / "b" / "2.jpg"), ["cat"])
    done = library.import_files(card, folder, apply=True)
    assert [copy.to.name for copy in done.copy] == ["2.jpg", "2.jpg.xmp"]
    assert ([(each.path, each.match) for each in done.present], done.complete) == ([(first, done.copy[0].to)], True)


def test_the_companions_of_identical_files_gather_at_the_one_that_comes_in(library, folder, card):
    first = shot(1, card / "a" / "1.jpg")
    takeout_record(first, 1589711400)
    takeout_record(copy(first, card / "b" / "1.jpg"), 1589711400, imageViews="99")
    sidecar(copy(first, card / "c" / "2.jpg"), ["cat"])
    done = library.import_files(card, folder, apply=True)
    assert [copy.to.name for copy in done.copy] == ["1.jpg", "1.jpg.supplemental-metadata.json", "1.jpg.xmp"]
    assert library.import_files(card, folder).complete


def test_a_match_on_the_source_or_in_the_trash_does_not_count(library, folder, card):
    first = shot(1, card / "1.jpg")
    copy(first, folder / "1.jpg")
    shot(2, folder / "other.jpg")
    scan(library, folder, card)
    library.set_folder_rule(card, "prefer")
    assert len(library.clean(apply=True).remove) == 1
    assert targets(library.import_files(card, folder)) == ["2020/2020-05-17/1.jpg"]


def test_whatever_would_be_lost_is_listed(run, folder, card):
    shot(1, card / "1.jpg")
    lost = [write(card / "track.gpx", b"points"), shot(2, card / ".secret" / "2.jpg").parent]
    assert "Do not erase" in run("import", card, "--into", folder).stdout
    done = json.loads(run("import", card, "--into", folder, "--apply", "--json").stdout)
    assert ({entry["path"] for entry in done["left"]}, done["complete"]) == (set(map(str, lost)), False)


def test_an_interrupted_import_goes_on_and_is_undone_as_one(library, folder, card):
    for number in range(3):
        sidecar(shot(number, card / f"{number}.jpg"), ["cat"])

    class StopsAtTheFourthFile(Progress):
        def advance(self, amount=1):
            if self.step.in_bytes and len(on_disk(folder)) > 3:
                self.cancel()
            super().advance(amount)

    with pytest.raises(Cancelled):
        library.import_files(card, folder, apply=True, progress=StopsAtTheFourthFile())
    assert len(on_disk(folder)) == 3
    scan(library, folder)
    done = library.import_files(card, folder, apply=True)
    assert (len(done.copy), len(on_disk(folder)), done.complete) == (3, 6, True)
    assert len(library.undo_import().done) == 3
    assert on_disk(folder) == {}


def test_a_source_that_changes_while_it_is_copied_is_not_vouched_for(library, folder, card):
    picture = shot(1, card / "1.jpg")

    class ChangesTheSource(Progress):
        def begin(self, name, total=0, in_bytes=False):
            super().begin(name, total, in_bytes)
            if in_bytes:
                shot(2, picture)

    done = library.import_files(card, folder, apply=True, progress=ChangesTheSource())
    assert (done.copy, done.complete, on_disk(folder)) == ([], False, {})


def test_a_full_disk_is_found_out_first(library, folder, card, monkeypatch):
    shot(1, card / "1.jpg")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(SimappError, match="Nothing was copied"):
        library.import_files(card, folder, apply=True)
    assert list(folder.iterdir()) == []


def test_the_destination_may_not_lie_in_the_source(library, card):
    shot(1, card / "1.jpg")
    with pytest.raises(UsageError, match="inside what is being imported"):
        library.import_files(card, card / "sorted", apply=True)


def test_undo_takes_only_the_copies_whose_source_is_still_there(library, folder, card):
    shot(9, folder / "old.jpg")
    stays, wiped, changed = (shot(number, card / f"{number}.jpg") for number in range(3))
    copies = {copy.path: copy.to for copy in library.import_files(card, folder, apply=True).copy}
    assert library.undo().done == []
    wiped.unlink()
    shot(7, changed)
    outcome = library.undo_import()
    assert outcome.done == [copies[stays]]
    assert [refusal.path for refusal in outcome.refused] == [copies[wiped], copies[changed]]
    assert library.undo().done == []

    data = stays.read_bytes()
    stays.unlink()
    assert "may be the only copy" in library.empty_trash().refused[0].reason
    write(stays, data)
    assert library.empty_trash().done == [copies[stays]]


def test_undo_leaves_a_copy_that_the_library_now_relies_on(library, folder, card):
    save(scaled(photo(), 0.5), folder / "small.jpg")
    scan(library, folder)
    save(photo(), card / "1.jpg")
    library.import_files(card, folder, apply=True)
    library.clean(apply=True)
    library.empty_trash()
    assert library.undo_import().done == []


def test_a_takeout_album_becomes_a_board_even_of_pictures_that_need_no_copy(library, folder, card):
    had = shot(1, folder / "had.jpg")
    scan(library, folder)
    album = card / "Google Photos" / "Wedding"
    copy(had, album / "1.jpg")
    copy(shot(2, card / "Google Photos" / "Photos from 2020" / "2.jpg"), album / "2.jpg")
    write(album / "metadata.json", b'{"title": "Our wedding"}')
    assert library.import_files(card, folder, apply=True).complete
    board = board_named(library.services, "Our wedding")
    assert [file.path.name for file in board_pictures(library.services, board)] == ["had.jpg", "2.jpg"]


def test_a_video_is_filed_under_its_local_day(folder, card):
    write_video(card / "clip.mp4", seconds=1, creation_time="2020-01-01T02:31:00Z")
    command = [sys.executable, "-m", "simapp", "import", card, "--into", folder]
    listed = subprocess.run(command, env=os.environ | {"TZ": "EST5"}, capture_output=True, text=True, check=True)
    assert "2019-12-31" in listed.stdout
