"""Reading the words in pictures. Only the first test runs the models; the others use a reader that needs none."""

import pytest
from by_words import found, is_stored, matches
from outcomes import scan, until
from photos import KEYWORD, pattern, photo, save, scaled, write, written_on
from PIL import Image

from simapp.errors import Cancelled
from simapp.indexing.ocr import unread_contents
from simapp.jobs.progress import Progress
from simapp.web.background import BackgroundScan


@pytest.fixture
def mark_reader(monkeypatch):
    monkeypatch.setattr("simapp.encoders.ocr.pool.WORKER_MODULE", "faulty_reader")


def marked(image, path, text, **options):
    """Save a picture in which the stand-in reader reads this text."""
    return write(path, save(image, path, **options).read_bytes() + b"TEXT:" + text.encode())


def scan_with_ocr(library, *folders, **options):
    return library.scan(folders, ["pixel"], ocr=True, **options)


@pytest.mark.models
def test_the_real_models_read_signs_and_long_screenshots(library, folder, run):
    save(written_on(photo("coffee"), "Harbour Espresso"), folder / "sign.jpg")
    save(
        written_on(Image.new("RGB", (400, 4000), "white"), "Booking 48213", (20, 3000), 22, "black"),
        folder / "long.png",
    )
    save(photo("cat"), folder / "plain.jpg")
    save(Image.new("RGB", (900, 1), "red"), folder / "rule.png")
    finished = run("scan", folder, "--level", "pixel", "--ocr")
    assert finished.returncode == 0, finished.stderr
    assert matches(library, "espresso") == [("sign.jpg", "Harbour Espresso")]
    assert found(library, "48213") == ["long.png"]
    texts = library.services.catalog.picture_texts.of_contents(range(1, 5))
    assert sorted(texts.values()) == ["", "", "Booking 48213", "Harbour Espresso"]
    assert "Error" not in (library.services.catalog.folder / "ocr.log").read_text()


def test_the_choice_is_remembered_and_what_was_read_is_kept(library, folder, mark_reader):
    marked(pattern(1), folder / "a.jpg", "apricot")
    scan(library, folder)
    assert found(library, "apricot") == []
    scan_with_ocr(library)
    marked(pattern(2), folder / "b.jpg", "apricot jam")
    scan(library)
    assert found(library, "apricot") == ["a.jpg", "b.jpg"]

    marked(pattern(3), folder / "c.jpg", "apricot tart")
    library.scan(levels=["pixel"], ocr=False)
    assert found(library, "apricot") == ["a.jpg", "b.jpg"]


def test_text_follows_a_renamed_or_tagged_file_and_goes_with_a_deleted_one(library, folder, mark_reader):
    path = marked(pattern(1), folder / "a.jpg", "passport")
    save(pattern(2), folder / "other.png")
    scan_with_ocr(library, folder)
    path = path.rename(folder / "b.jpg")
    library.scan(levels=["pixel"], ocr=False)
    assert found(library, "passport") == ["b.jpg"]
    save(pattern(1), path, xmp=KEYWORD)
    scan(library)
    assert found(library, "passport holiday") == ["b.jpg"]
    path.unlink()
    scan(library)
    assert not is_stored(library, "passport")


@pytest.mark.slow
def test_text_waits_in_the_trash_and_goes_when_that_is_emptied(library, folder):
    save(photo(), folder / "large.jpg")
    small = save(scaled(photo(), 0.5), folder / "small.jpg")
    scan(library, folder)
    catalog = library.services.catalog
    catalog.picture_texts.store(catalog.files.at(small).content.id, "passport", 1)
    library.clean(apply=True)
    scan(library)
    library.undo()
    assert found(library, "passport") == ["small.jpg"]
    library.clean(apply=True)
    library.empty_trash()
    assert not is_stored(library, "passport")


def test_a_removed_folder_leaves_no_text(library, folder, mark_reader):
    marked(pattern(1), folder / "a.jpg", "passport")
    scan_with_ocr(library, folder)
    assert is_stored(library, "passport")
    library.remove_folder(folder)
    assert not is_stored(library, "passport")


def test_a_crash_costs_one_picture_and_a_new_version_reads_all_again(library, folder, mark_reader, monkeypatch):
    for seed, text in enumerate(["plum", "crash", "plum"]):
        marked(pattern(seed), folder / f"{seed}.jpg", text)
    assert scan_with_ocr(library, folder).models_problem is None
    assert sorted(found(library, "plum")) == ["0.jpg", "2.jpg"]
    assert len(unread_contents(library.services.catalog)) == 0
    monkeypatch.setattr("simapp.indexing.ocr.OCR_VERSION", 2)
    assert len(unread_contents(library.services.catalog)) == 3


def test_a_reader_that_cannot_start_is_reported_and_marks_nothing_as_read(library, folder, monkeypatch):
    monkeypatch.setattr("simapp.encoders.ocr.pool.WORKER_MODULE", "no_such_reader")
    save(pattern(1), folder / "a.png")
    assert "cannot start" in scan_with_ocr(library, folder).models_problem
    assert len(unread_contents(library.services.catalog)) == 1


def test_a_cancelled_scan_goes_on_where_it_stopped(library, folder, mark_reader, monkeypatch):
    class CancelAfterOnePicture(Progress):
        def advance(self, amount=1):
            if self.step.name == "Reading words in pictures":
                self.cancel()
            super().advance(amount)

    monkeypatch.setattr("simapp.jobs.parallel.core_count", lambda: 1)
    for seed in range(20):
        marked(pattern(seed, (32, 24)), folder / f"{seed}.jpg", "quince")
    with pytest.raises(Cancelled):
        scan_with_ocr(library, folder, progress=CancelAfterOnePicture())
    assert 0 < len(found(library, "quince")) < 20
    scan(library)
    assert len(found(library, "quince")) == 20


def test_in_the_app_a_changed_folder_does_not_wait_for_ocr(library, folder, monkeypatch):
    def read_until_cancelled(services, progress):
        progress.begin("Reading words in pictures")
        progress.pause(120)

    scanned = []
    monkeypatch.setattr("simapp.web.background.refresh_everything", lambda _, folders, *rest: scanned.append(folders))
    monkeypatch.setattr("simapp.web.background.run_ocr", read_until_cancelled)
    background = BackgroundScan(library)
    background.scan([folder])
    until(lambda: background.progress.step.name == "Reading words in pictures")
    background.scan([folder / "new"], at_once=False)
    until(lambda: len(scanned) == 2)
    background.cancel()
    background.wait()
    assert scanned == [[folder], [folder / "new"]]
    assert background.problem is None
