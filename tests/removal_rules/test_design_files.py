"""Design files in a library: they go only for identical ones, and stand in for nothing else."""

import pytest
from client import ask, call
from designs import BLUE_PAGE, RED_SQUARE, encrypted_pdf, pdf, svg
from outcomes import file_at, groups, plan, scan
from photos import copy, photo, save, write

from simapp.companions.companions import Companions
from simapp.indexing.pictures import sha256_of
from simapp.media.decode import decode_pixels
from simapp.models import Proof, Relation
from simapp.removal_rules.blockers import LOSSES, removal_blockers
from simapp.removal_rules.facts import FactReader
from simapp.web.background import BackgroundScan
from simapp.web.server import Server


@pytest.mark.slow
def test_only_identical_design_files_are_suggested(library, folder):
    logo = write(folder / "logo.svg", svg())
    twin = copy(logo, folder / "old" / "logo copy.svg")
    write(folder / "commented.svg", svg(prolog="<!-- the same drawing -->"))
    export = save(decode_pixels(svg()), folder / "export.png")
    export_twin = copy(export, folder / "old" / "export copy.png")
    write(folder / "report.pdf", pdf(RED_SQUARE, BLUE_PAGE))
    write(folder / "other report.pdf", pdf(RED_SQUARE, RED_SQUARE))
    write(folder / "locked.pdf", encrypted_pdf())
    (skipped,) = scan(library, folder).skipped
    assert (skipped.path.name, skipped.reason) == ("locked.pdf", "it is encrypted, and needs a password")
    assert groups(library) == [["commented.svg", "export copy.png", "export.png", "logo copy.svg", "logo.svg"]]
    assert plan(library) == {twin: logo, export_twin: export}


def test_no_proof_lets_a_design_file_go_or_stand_in(library, folder):
    paths = write(folder / "a.svg", svg()), save(photo(), folder / "b.png")
    scan(library, folder)
    design, picture = (FactReader(library.services.catalog).of(file_at(library, path)) for path in paths)
    resaved = Proof(Relation.RESAVED, a_covers_b=True, b_covers_a=True)
    for file, kept, kind in ((design, picture, "design_file"), (picture, design, "kept_is_design")):
        assert kind in {blocker.kind for blocker in removal_blockers(file, kept, resaved)} & LOSSES


@pytest.mark.slow
def test_a_card_is_present_only_by_identical_design_files(library, folder, tmp_path, no_models):
    write(folder / "logo.svg", svg())
    scan(library, folder)
    write(tmp_path / "card" / "same.svg", svg())
    write(tmp_path / "card" / "commented.svg", svg(prolog="<!-- the same drawing -->"))
    save(decode_pixels(svg()), tmp_path / "card" / "export.png")
    statuses = {path.name: finding.status for path, finding in library.check(tmp_path / "card").findings.items()}
    assert statuses == {"same.svg": "present", "commented.svg": "likely", "export.png": "likely"}


def test_a_design_file_stays_with_its_export(library, folder):
    for client in ("first", "second"):
        write(folder / client / "logo.svg", svg())
        save(photo(), folder / client / "logo.png")
    loose = write(folder / "logo.svg", svg())
    scan(library, folder)
    assert list(plan(library)) == [loose]


def test_design_files_are_exports_too_and_never_companions(tmp_path):
    names = ("logo.ai", "logo.pdf", "logo.svg", "shot.jpg", "shot.jpg.pdf", "scan.dng", "scan.pdf")
    master, as_pdf, as_svg, shot, _, raw, document = (write(tmp_path / name, b"data") for name in names)
    companions = Companions()
    assert [companions.deliverable_of(path) for path in (master, as_pdf, as_svg)] == [None, master, master]
    assert companions.of(shot) == []
    assert (companions.raw_twin(raw), companions.raw_twin(document)) == (None, None)


@pytest.mark.slow
def test_the_page_gets_only_pixels_of_an_svg_and_a_board_exports_the_file(library, folder, tmp_path, no_models):
    scripted = svg('<script>alert(1)</script><circle cx="50" cy="50" r="40"/>')
    logo = write(folder / "logo.svg", svg())
    scan(library, folder)
    with Server(library, BackgroundScan(library), "127.0.0.1", 0) as server:
        assert call(server.address, "/api/uploads", scripted)["format"] == "SVG"
        shas = [sha256_of(scripted), sha256_of(svg())]
        for sha in shas:
            for size in ("thumbnail", "preview", "full"):
                _, body, headers = ask(server.address, f"/api/pictures/{sha}/{size}")
                assert (headers["Content-Type"], body[:2]) == ("image/jpeg", b"\xff\xd8")
            assert ask(server.address, f"/api/videos/{sha}")[0] == 404
        board = f"/api/boards/{call(server.address, '/api/boards', {'name': 'Marks'})['id']}"
        call(server.address, f"{board}/pictures", {"pictures": shas[1:]})
        assert ask(server.address, f"{board}/sheet")[1].startswith(b"\xff\xd8")
        call(server.address, f"{board}/originals", {"path": str(tmp_path)})
    assert (tmp_path / "Marks" / "01 logo.svg").read_bytes() == logo.read_bytes()


def test_a_pdf_of_a_photo_is_not_kept_for_the_size_of_its_rendering(library, folder):
    original = save(photo(), folder / "cat.jpg")
    photo().save(folder / "a page.pdf", quality=95)
    scan(library, folder)
    assert [group.keeper.path for group in library.dupes()] == [original]
