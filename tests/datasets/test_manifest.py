"""The manifest and the vectors that `simapp export` writes."""

import csv
import hashlib
import json

import numpy as np
import pytest
from outcomes import scan
from photos import copy, exif, pattern, photo, save

from simapp import SimappError


def test_a_manifest_has_a_row_for_each_file(run, folder, tmp_path):
    kept = save(photo(), folder / "a.jpg", exif=exif())
    twin = copy(kept, folder / "b.jpg")
    tiny = save(pattern(1, (90, 60)), folder / "IMG-20190801-WA0001.png")
    run("scan", folder, "--level", "pixel")
    run("boards", "add", "=Mood", tiny)
    done = run("export", tmp_path / "all.jsonl", "--vectors", tmp_path / "v.npy", "--level", "pixel", "--json")
    assert json.loads(done.stdout) == {"files": 3}
    rows = [json.loads(line) for line in (tmp_path / "all.jsonl").read_text().splitlines()]
    assert [(row["path"], row["group"], row["relation"], row["keeper"], row["date"]) for row in rows] == [
        (str(tiny), None, None, str(tiny), "2019-08-01"),
        (str(kept), 1, "identical", str(kept), "2020-05-17T10:30:00"),
        (str(twin), 1, "identical", str(kept), "2020-05-17T10:30:00"),
    ]
    assert ("tiny" in rows[0]["flaws"], rows[0]["boards"]) == (True, ["=Mood"])
    assert rows[1]["sha256"] == hashlib.sha256(kept.read_bytes()).hexdigest()
    bits = np.load(tmp_path / "v.npy")
    assert (bits.shape, (bits[1] == bits[2]).all(), (bits[0] == bits[1]).all()) == ((3, 64), True, False)

    run("export", tmp_path / "all.csv")
    with (tmp_path / "all.csv").open(encoding="utf-8-sig") as file:
        assert [row["boards"] for row in csv.DictReader(file)] == ["'=Mood", "", ""]


def test_an_export_never_replaces_a_picture_or_gives_part_of_the_vectors(library, folder, tmp_path):
    picture = save(photo(), folder / "a.jpg")
    scan(library, folder)
    with pytest.raises(SimappError, match="name of a picture"):
        library.export(picture)
    with pytest.raises(SimappError, match="not wholly scanned"):
        library.export(tmp_path / "all.csv", tmp_path / "v.npy")
    assert not (tmp_path / "all.csv").exists()


@pytest.mark.parametrize("level", ["instance", "semantic"])
def test_embeddings_are_unit_vectors_in_the_order_of_their_paths(album, level):
    library, folder = album
    paths, vectors = library.embeddings(level)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-3)
    scores = vectors @ vectors[paths.index(folder / "motorcycle.jpg")]
    assert paths[np.argsort(-scores)[1]].name == "motorcycle2.jpg"
