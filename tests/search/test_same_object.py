"""The instance level: its fit to the library, the subject of a query, and what local matches count for."""

import numpy as np
import pytest
from crowds import add_crowd
from photos import grainy, pasted, photo, save
from PIL import Image, ImageDraw

from simapp import Library
from simapp.encoders.head import INSTANCE_THRESHOLD, UNTUNED
from simapp.indexing.adaptation import adapt_to_library, needs_adapting
from simapp.jobs.progress import Progress
from simapp.matching.keypoints import detect
from simapp.matching.same_subject import keypoint_evidence
from simapp.media.subject import subject_box


def adapted(library):
    adapt_to_library(library.services, Progress())
    return library.services.registry.active_head()


def test_the_encoder_follows_the_library_from_a_hundred_pictures_on(library, folder):
    add_crowd(library, folder, 90)
    assert adapted(library) is UNTUNED
    ids = add_crowd(library, folder, 210, seed=1)
    head = adapted(library)
    vectors = library.services.indexes.vectors(head, ids)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-4)
    is_same_scene = np.arange(210)[:, None] // 3 == np.arange(210) // 3
    assert np.array_equal(vectors @ vectors.T >= INSTANCE_THRESHOLD, is_same_scene)
    with Library() as reopened:
        assert np.array_equal(reopened.services.indexes.vectors(reopened.services.registry.active_head(), ids), vectors)

    add_crowd(library, folder, 3, seed=2)
    assert adapted(library) is head
    add_crowd(library, folder, 60, seed=3)
    assert adapted(library).id != head.id


def test_a_calibrated_threshold_keeps_the_scores_that_it_was_measured_on(library, folder):
    add_crowd(library, folder, 120)
    learning = library.services.catalog.learning
    learning.set_calibration(UNTUNED.id, {"threshold": 0.9})
    assert adapted(library) is UNTUNED
    learning.set_calibration(UNTUNED.id, None)
    assert needs_adapting(library.services)


def test_local_matches_count_for_the_subject_and_not_for_a_shared_background():
    def keypoints(subject, place, shift=0):
        scene = pasted(photo(subject).resize((260, 230)), photo(place).resize((512, 384)), (126 + shift, 77))
        return detect(np.asarray(scene.convert("L")))

    query = keypoints("astronaut", "motorcycle")
    assert keypoint_evidence(query, keypoints("astronaut", "coffee", shift=20)) > 0.7
    assert keypoint_evidence(query, keypoints("cat", "motorcycle")) == 0


def test_the_subject_is_found_in_wide_margins_and_not_in_a_blank_picture():
    product = Image.new("RGB", (500, 400), "white")
    ImageDraw.Draw(product).ellipse((300, 50, 400, 200), "firebrick")
    assert subject_box(product, (1000, 800)) == pytest.approx((600, 100, 200, 300), abs=45)
    assert subject_box(Image.new("RGB", (500, 400), "white"), (500, 400)) is None


@pytest.mark.models
def test_a_query_is_cropped_to_its_subject_unless_the_whole_is_asked_for(album, tmp_path):
    library, folder = album
    desk = grainy(Image.new("RGB", (900, 700), "teal"), seed=1, strength=12)
    query = save(pasted(photo("astronaut", 220), desk, (600, 90)), tmp_path / "desk.jpg")
    found = library.search(query)
    assert found[0].path == folder / "astronaut.jpg"
    assert found.part == pytest.approx((600, 90, 220, 220), abs=45)
    whole = library.search(query, whole=True, k=1)
    assert (whole.part, whole.notes) == (None, [])
    assert whole[0].score < found[0].score
    assert library.search(folder / "astronaut.jpg").part is None
