import pytest
from outcomes import scan
from photos import grainy, pasted, pattern, photo, save, scaled
from PIL import Image
from playwright.sync_api import expect

HAND_OVER = """([kind, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "query.heic"));
  const options = { bubbles: true, clipboardData: data, dataTransfer: data };
  document.body.dispatchEvent(kind === "paste" ? new ClipboardEvent(kind, options) : new DragEvent(kind, options));
}"""


def test_words_levels_threshold_copies_and_searching_on(visit, album):
    library, folder = album
    page = visit(library)
    tiles = page.locator(".results .tile")
    page.get_by_label("Words to search for").fill("a snowy mountain village")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing is near")).to_be_visible()
    page.get_by_label("Words to search for").fill("a red motorcycle")
    page.keyboard.press("Enter")
    expect(tiles).to_have_count(2)
    expect(page.get_by_role("button", name="Confirm")).to_have_count(0)

    tiles.first.get_by_role("button", name="Search with this picture").click()
    expect(page.get_by_role("button", name="Confirm: same object")).to_have_count(1)
    page.get_by_role("button", name="Same picture").click()
    expect(tiles).to_have_count(1)
    page.get_by_role("button", name="Same idea").click()
    expect(tiles).to_have_count(2)
    page.get_by_label("Threshold").fill("0.4")
    expect(tiles.nth(3)).to_be_visible()

    page.get_by_label("Clear the query").click()
    page.locator("input[type=file]").first.set_input_files(folder / "cat.jpg")
    expect(tiles.first).to_have_attribute("data-name", "cat.jpg")
    tiles.first.get_by_role("button", name="Open 2 copies").click()
    page.get_by_role("dialog").get_by_alt_text("cat small.jpg").click()
    expect(page.locator(".preview .facts")).to_contain_text("240 × 160")


@pytest.mark.parametrize("kind", ["paste", "drop"])
def test_a_pasted_or_dropped_query_takes_a_verdict(visit, library, folder, tmp_path, kind):
    save(photo(), folder / "cat.jpg")
    scan(library, folder)
    query = save(scaled(photo(), 0.5), tmp_path / "query.heic")
    page = visit(library)
    page.evaluate(HAND_OVER, [kind, list(query.read_bytes())])
    with page.expect_response("**/api/verdicts"):
        page.get_by_role("button", name="Reject").click()
    assert library.search(query, level="pixel") == []


def test_the_grid_loads_as_it_is_scrolled(visit, library, folder):
    for number in range(300):
        save(pattern(number, (48, 32)), folder / f"{number}.png")
    scan(library, folder)
    tiles = visit(library).locator(".results .tile")
    expect(tiles).to_have_count(120)
    tiles.last.scroll_into_view_if_needed()
    expect(tiles).to_have_count(240)


def test_a_search_inside_pictures_outlines_the_part_and_can_be_stopped(visit, library, folder, tmp_path, monkeypatch):
    save(pasted(photo("astronaut", 110), photo("coffee", 500), (300, 60)), folder / "a table.jpg")
    save(photo("rocket"), folder / "rocket.jpg")
    scan(library, folder)
    page = visit(library)
    page.locator("input[type=file]").first.set_input_files(save(photo("astronaut"), tmp_path / "query.jpg"))
    expect(page.get_by_text("Nothing is near")).to_be_visible()
    monkeypatch.setattr("simapp.web.routes.search.SECONDS_FOR_PROOFS", 0)
    page.get_by_label("Inside pictures").check()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Stopped after 0 of 2 pictures")).to_be_visible()
    monkeypatch.setattr("simapp.web.routes.search.SECONDS_FOR_PROOFS", 0.7)
    page.get_by_role("button", name="Go on").click()
    expect(page.locator(".results .tile")).to_have_attribute("data-name", "a table.jpg")
    expect(page.locator(".results .tile .outline rect")).to_be_visible()
    expect(page.get_by_role("button", name="Stop")).to_be_hidden()


def test_the_page_shows_which_part_of_the_query_it_used_and_undoes_that(visit, album, tmp_path):
    library, _ = album
    desk = grainy(Image.new("RGB", (900, 700), "teal"), seed=1, strength=12)
    query = save(pasted(photo("astronaut", 220), desk, (600, 90)), tmp_path / "desk.jpg")
    page = visit(library)
    page.locator("input[type=file]").first.set_input_files(query)
    expect(page.locator(".results .tile").first).to_have_attribute("data-name", "astronaut.jpg")
    expect(page.get_by_alt_text("with the part that was used")).to_be_visible()
    page.get_by_role("button", name="Use the whole picture").click()
    expect(page.get_by_alt_text("with the part that was used")).to_be_hidden()
