"""A likely copy joins its group under that name everywhere, and is never suggested."""

import json
import threading

import pytest
from outcomes import groups, plan, scan, until
from photos import photo, save, scaled
from PIL import Image, ImageFilter, ImageOps

from simapp.labeling.queue import next_questions
from simapp.models import Level
from simapp.web.background import BackgroundScan


def blurred(image):
    return image.filter(ImageFilter.GaussianBlur(5))


@pytest.fixture
def pictures(library, folder):
    original = save(photo(), folder / "cat.jpg")
    likely = save(blurred(photo()), folder / "blurred.jpg")
    resave = save(scaled(Image.open(original), 0.5), folder / "small.jpg")
    save(ImageOps.mirror(photo()), folder / "mirrored.jpg")
    scan(library, folder)
    return original, likely, resave


def test_it_is_grouped_and_never_suggested(library, pictures):
    original, likely, resave = pictures
    (group,) = library.dupes()
    assert group.keeper.path == original
    assert [member.relation for member in group.members if member.file.path == likely] == ["likely"]
    assert plan(library) == {resave: original}
    assert library.compare(original, likely, levels=[]).relation == "likely"


def test_it_comes_first_in_the_review_queue(library, pictures):
    library.dupes()
    questions = next_questions(library.services, Level.PIXEL, 3, "me")
    assert [question.proof.relation for question in questions] == ["likely", "edited", "resaved"]


def test_a_yes_confirms_it_and_still_suggests_nothing(library, pictures):
    original, likely, resave = pictures
    library.judge(original, likely, "pixel", "yes")
    (group,) = library.dupes()
    assert [member.file.path for member in group.members if member.confirmed] == [likely]
    assert plan(library) == {resave: original}


def test_a_no_takes_it_out_of_the_group(library, pictures):
    original, likely, _ = pictures
    library.judge(original, likely, "pixel", "no")
    assert groups(library) == [["cat.jpg", "mirrored.jpg", "small.jpg"]]


def test_it_does_not_lead_the_sharp_picture_even_if_it_is_larger(library, folder):
    save(scaled(blurred(photo()), 1.5), folder / "a.jpg")
    sharp = save(photo(), folder / "b.jpg")
    scan(library, folder)
    (group,) = library.dupes()
    assert group.keeper.path == sharp


@pytest.mark.slow
def test_check_and_search_name_it(library, folder, tmp_path, run):
    original = save(photo(), folder / "cat.jpg")
    incoming = save(blurred(photo()), tmp_path / "card" / "cat.jpg")
    scan(library, folder)
    (row,) = json.loads(run("check", incoming, "--json").stdout)["files"]
    assert (row["status"], row["match"]) == ("likely", str(original))
    (result,) = json.loads(run("search", incoming, "--level", "pixel", "--json").stdout)["results"]
    assert (result["relation"], result["path"]) == ("likely", str(original))


@pytest.mark.slow
def test_the_app_forms_groups_while_it_still_encodes(library, folder, pictures, monkeypatch):
    encoding, may_finish = threading.Event(), threading.Event()
    monkeypatch.setattr("simapp.pipeline.pipeline.embed_missing", lambda *_: encoding.set() or may_finish.wait(120))
    background = BackgroundScan(library)
    background.scan([folder])
    until(lambda: encoding.is_set() and library.services.copy_groups.wait_for_snapshot().groups)
    assert background.finished == 0
    may_finish.set()
    background.wait()
    assert background.problem is None
