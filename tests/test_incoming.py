import csv
import json

from outcomes import scan
from photos import copy, cropped, pattern, photo, save, scaled, write
from PIL import ImageOps

from simapp import Library


def test_a_card_is_sorted_into_four_kinds_and_nothing_is_added(run, own_album, tmp_path):
    library, folder = own_album
    card = tmp_path / "card"
    copy(folder / "rocket.jpg", card / "=same.jpg")
    save(scaled(photo("coffee"), 0.6), card / "small.webp")
    save(ImageOps.mirror(cropped(photo("astronaut"))), card / "DCIM" / "edit.jpg")
    save(pattern(1), card / "new.png")
    write(card / "broken.jpg", b"")
    write(card / "clip.mov", b"video")
    library.catalog.files.forget([other_shot := folder / "motorcycle2.jpg"])
    copy(other_shot, card / "shot.jpg")
    before = library.catalog.database.rows("SELECT count(*) FROM contents")

    report = json.loads(run("check", card, "--json", "--csv", tmp_path / "report.csv").stdout)
    assert {each["path"].rpartition("/")[2]: (each["status"], each["match"]) for each in report["files"]} == {
        "=same.jpg": ("present", str(folder / "rocket.jpg")),
        "small.webp": ("present", report["files"][-1]["match"]),
        "edit.jpg": ("edited", str(folder / "astronaut.jpg")),
        "shot.jpg": ("subject", str(folder / "motorcycle.jpg")),
        "new.png": ("new", None),
    }
    assert "coffee" in report["files"][-1]["match"]
    assert set(report["files"][1]["how"]) == {"mirrored", "cropped"}
    assert (len(report["skipped"]), ".mov" in report["notes"][0]) == (1, True)
    with (tmp_path / "report.csv").open(encoding="utf-8-sig") as file:
        assert [row["status"] for row in csv.DictReader(file)] == [*(e["status"] for e in report["files"]), "skipped"]
    assert library.catalog.database.rows("SELECT count(*) FROM contents") == before


def test_already_there_is_said_only_of_what_the_disk_really_holds(folder, tmp_path):
    thumbnail, lost = save(scaled(photo(), 0.4), folder / "thumbnail.jpg"), save(photo("coffee"), folder / "lost.jpg")
    original, only_copy = save(photo(), tmp_path / "card" / "a.jpg"), copy(lost, tmp_path / "card" / "b.jpg")
    with Library() as library:
        scan(library, folder)
        lost.write_bytes(b"overwritten")
        found = library.check([tmp_path / "card", thumbnail]).findings
    assert (found[original].status, "poorer copy" in found[original].evidence) == ("better", True)
    assert found[only_copy].status == "new"
    assert found[thumbnail].status == "new"  # a file is no copy of itself
