"""Data that an earlier release derived is made again, and questions leave the groups alone."""

import hashlib

from outcomes import groups, plan, scan
from photos import KEYWORD, cropped, photo, save, scaled, write

from simapp.cleanup.planner import suggestions
from simapp.jobs.progress import Progress


def as_an_earlier_release_stored_it(library):
    """Without versions, and with no knowledge of any metadata."""
    with (database := library.services.catalog.database).writing():
        database.rows(
            "UPDATE contents SET details = json_set(json_remove(details, '$.version'), '$.extras', json('{}'))"
        )
        database.rows("UPDATE proofs SET version = 0")
        database.rows("DELETE FROM nominated")


def test_outdated_details_block_a_removal_until_they_are_read_again(library, folder):
    original = save(photo(), folder / "a.jpg")
    save(scaled(photo(), 0.7), folder / "tagged.jpg", xmp=KEYWORD)
    plain = save(scaled(photo(), 0.5), folder / "plain.jpg")
    scan(library, folder)
    library.dupes()
    as_an_earlier_release_stored_it(library)

    library.services.copy_groups.catch_up(Progress())
    shown_meanwhile = suggestions(library.services.copy_groups.wait_for_snapshot().groups)
    assert (shown_meanwhile.remove, len(shown_meanwhile.stay)) == ([], 2)
    assert plan(library) == {plain: original}
    assert library.services.catalog.contents.outdated() == []


def test_a_file_that_an_earlier_release_took_for_sound_is_skipped_as_damaged(library, folder):
    path = save(photo(), folder / "a.jpg")
    scan(library, folder)
    write(path, path.read_bytes()[:6000])
    as_an_earlier_release_stored_it(library)
    with (database := library.services.catalog.database).writing():
        database.rows("UPDATE contents SET sha256 = ?", hashlib.sha256(path.read_bytes()).hexdigest())
    library.dupes()
    assert [skipped.path for skipped in library.services.catalog.files.skipped()] == [path]
    assert [skipped.path for skipped in scan(library, folder).skipped] == [path]


def test_the_trash_knows_a_resave_without_its_proof(library, folder):
    save(photo(), folder / "a.jpg")
    save(scaled(photo(), 0.5), folder / "b.jpg")
    scan(library, folder)
    library.clean(apply=True)
    as_an_earlier_release_stored_it(library)
    assert [item.has_no_copy for item in library.trashed()] == [False]
    assert library.empty_trash().done == [folder / "b.jpg"]


def test_comparing_two_library_files_leaves_the_groups_as_they_were(library, folder):
    original, crop = save(photo(), folder / "a.jpg"), save(cropped(photo()), folder / "crop.jpg")
    scan(library, folder)
    assert groups(library) == []  # hashes alone do not propose a crop
    assert library.compare(original, crop, ["pixel"]).relation == "edited"
    assert groups(library) == []


def test_a_pair_that_was_compared_first_is_still_grouped(library, folder):
    original, small = save(photo(), folder / "a.jpg"), save(scaled(photo(), 0.5), folder / "b.jpg")
    scan(library, folder)
    library.compare(original, small, ["pixel"])
    assert groups(library) == [["a.jpg", "b.jpg"]]
