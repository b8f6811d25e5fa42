"""The HTTP API under /api/v1."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from client import ask, call
from photos import cropped, pattern, photo, save

from simapp.web.background import BackgroundScan
from simapp.web.server import Server


@pytest.fixture
def served(own_album):
    library, folder = own_album
    background = BackgroundScan(library)
    with Server(library, background, "127.0.0.1", 0) as server:
        yield server.address, folder, background


def test_search_compare_check_groups_and_verdicts(served, tmp_path):
    address, folder, _ = served
    data = save(cropped(photo("rocket")), tmp_path / "query.jpg").read_bytes()
    query = call(address, "/api/v1/uploads", data)["id"]
    (best,) = call(address, "/api/v1/search", {"terms": [{"picture": query}], "k": 1})["results"]
    assert best["path"] == str(folder / "rocket.jpg")
    assert sorted(best) == ["box", "copies", "flaws", "id", "matched", "path", "relation", "score"]
    compared = call(address, f"/api/v1/compare?a={best['id']}&b={query}")
    assert compared["relation"] == "edited"
    assert compared["how"] == ["cropped"]
    assert len(compared["scores"]) == 3
    checked = call(address, "/api/v1/check", data)
    assert checked["status"] == "edited"
    assert checked["match"]["id"] == best["id"]

    copies = call(address, "/api/v1/groups?limit=1")
    assert copies["total"] == 2
    assert len(copies["groups"]) == 1
    assert copies["final"]
    assert [len(group["members"]) for group in call(address, "/api/v1/groups?level=instance")["groups"]] == [2]
    assert call(address, "/api/v1/groups?level=semantic")["final"]

    given = call(address, "/api/v1/verdicts", {"a": query, "b": best["id"], "level": "instance", "verdict": "yes"})
    assert call(address, "/api/v1/verdicts?level=instance") == [given]
    assert ask(address, f"/api/v1/verdicts/{given['id']}", "DELETE")[0] == 204
    assert call(address, "/api/v1/verdicts?level=instance") == []
    assert call(address, "/api/health")["searches"]["instance"]["searches"] == 1


def test_the_description_names_every_route_and_errors_are_json(served):
    address, *_ = served
    described = call(address, "/api/v1/openapi.json")
    assert {path.split("/")[3] for path in described["paths"]} == {
        *("uploads", "search", "compare", "check", "groups", "verdicts")
    }
    assert "HTTPBearer" in described["components"]["securitySchemes"]
    for body, status in (({"text": "a cat"}, 400), ({"terms": [{"picture": "/etc/passwd"}]}, 404), ({}, 400)):
        answer = ask(address, "/api/v1/search", "POST", json.dumps(body), Content_Type="application/json")
        assert answer[0] == status
        assert list(json.loads(answer[1])) == ["error"]
    assert ask(address, "/api/v1/check", "POST", Content_Length=str(10**10))[0] == 413


def test_eight_clients_during_a_scan_get_right_answers(served, tmp_path):
    address, folder, background = served
    for number in range(80):
        save(pattern(number), tmp_path / "more" / f"{number}.png")
    wanted = {"a cup of coffee": "coffee", "a rocket launch": "rocket", "an astronaut": "astronaut", "coins": "coins"}

    def client(number):
        text, stem = list(wanted.items())[number % 4]
        rounds = 0
        while background.progress or not rounds:
            (best,) = call(address, "/api/v1/search", {"terms": [{"text": text}], "k": 1})["results"]
            assert stem in best["path"]
            checked = call(address, "/api/v1/check", (folder / f"{stem}.jpg").read_bytes())
            assert checked["status"] == "present"
            assert checked["match"]["id"] == best["id"]
            assert call(address, "/api/v1/groups")["total"] == 2
            verdict = {"a": best["id"], "b": other, "level": "semantic", "verdict": "unsure", "labeler": str(number)}
            call(address, "/api/v1/verdicts", verdict)
            rounds += 1

    other = call(address, "/api/v1/search", {"terms": [{"text": "a cat"}], "k": 1})["results"][0]["id"]
    call(address, "/api/folders", {"path": str(tmp_path / "more")})
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(client, range(8)))
    assert background.problem is None
    assert len(call(address, "/api/v1/verdicts?level=semantic")) == 8
    assert call(address, "/api/status")["ready"]["semantic"] == 90
