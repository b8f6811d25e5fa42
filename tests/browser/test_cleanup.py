import pytest
from outcomes import on_disk, scan, trashed
from photos import copy, photo, save, scaled
from PIL import ImageOps
from playwright.sync_api import expect


@pytest.fixture
def cluttered(library, folder):
    original = save(photo(), folder / "a.jpg")
    copy(original, folder / "b.jpg")
    save(scaled(photo(), 0.5), folder / "c.jpg")
    save(ImageOps.grayscale(photo()), folder / "grey.jpg")
    scan(library, folder)
    library.dupes()
    return library


def test_preview_clean_restore_and_empty(visit, cluttered, folder):
    page = visit(cluttered, "Clean up")
    page.get_by_role("button", name="Preview the clean-up").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export as CSV").click()
    assert download.value.path().read_text().count("\n") == 3
    assert trashed(folder) == []
    page.get_by_role("button", name="Move 2 files to the trash").click()
    expect(page.get_by_text("Nothing to clear in one go")).to_be_visible()
    assert trashed(folder) == ["b.jpg", "c.jpg"]

    page.get_by_role("tab", name="Trash").click()
    page.locator("[data-name='c.jpg']").get_by_role("button", name="Restore this file").click()
    expect(page.get_by_text("Restored 1 file")).to_be_visible()
    page.get_by_role("button", name="Empty the trash").click()
    page.get_by_role("button", name="Cancel", exact=True).click()
    assert trashed(folder) == ["b.jpg"]
    page.get_by_role("button", name="Empty the trash").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("The trash is empty")).to_be_visible()
    assert (trashed(folder), sorted(path.name for path in on_disk(folder))) == ([], ["a.jpg", "c.jpg", "grey.jpg"])


def test_a_group_by_keyboard_where_only_the_last_choice_counts(visit, cluttered, folder):
    before = on_disk(folder)
    page = visit(cluttered, "Clean up")
    expect(page.locator(".tile.current")).to_have_attribute("data-name", "b.jpg")
    page.keyboard.press("k")
    expect(page.get_by_text("Keeper because you chose it")).to_be_visible()
    for key in ("ArrowRight", "ArrowRight", "Space", "ArrowRight", "Space", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("Moved 2 files")).to_be_visible()
    assert trashed(folder) == ["a.jpg", "grey.jpg"]
    page.keyboard.press("z")
    expect(page.get_by_text("Restored 2 files")).to_be_visible()
    assert on_disk(folder) == before


def test_a_file_that_was_unmarked_is_spared_by_the_bulk_cleanup(visit, cluttered, folder):
    page = visit(cluttered, "Clean up")
    page.locator(".chooser [data-name='c.jpg']").get_by_role("button", name="Keep this file").click()
    page.get_by_role("button", name="Preview the clean-up").click()
    page.get_by_role("button", name="Move 1 file to the trash").click()
    expect(page.get_by_text("Moved 1 file")).to_be_visible()
    assert trashed(folder) == ["b.jpg"]


def test_enter_after_the_last_group_moves_nothing_more(visit, cluttered, folder):
    copy(save(photo("coffee", 100), folder / "x.jpg"), folder / "y.jpg")
    scan(cluttered, folder)
    page = visit(cluttered, "Clean up")
    expect(page.locator(".chooser .group")).to_have_count(2)
    page.get_by_role("button", name="Copies").click()  # a button that was clicked must not swallow Enter
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".chooser .group")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.locator(".tile.current")).to_have_count(0)
    page.keyboard.press("ArrowUp")
    expect(page.locator(".tile.current")).to_have_attribute("data-name", "b.jpg")
    assert trashed(folder) == ["y.jpg"]


def test_compare_outlines_a_crop_zooms_flips_and_maps_the_difference(visit, album):
    page = visit(album[0], "Clean up")
    page.locator(".chooser").get_by_alt_text("cat crop.jpg").click()
    dialog = page.get_by_role("dialog")
    corner = dialog.locator("polygon").get_attribute("points").split()[0]
    assert [round(float(value)) for value in corner.split(",")] == [80, 44]
    expect(dialog.locator(".differs").first).to_have_text("400 × 266")

    page.keyboard.press("1")
    expect(dialog.locator("img[src$=full]")).to_have_count(2)
    original, crop = (image.bounding_box() for image in dialog.locator(".canvas img").all())
    assert crop["width"] / original["width"] == pytest.approx(0.7, abs=0.01)

    page.keyboard.press("f")
    original, crop = (image.bounding_box() for image in dialog.locator(".canvas img").all())
    assert (crop["x"] - original["x"]) / original["width"] == pytest.approx(0.2, abs=0.01)
    with page.expect_response("**/difference") as response:
        page.keyboard.press("d")
    assert response.value.ok
