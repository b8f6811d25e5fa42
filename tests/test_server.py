"""The guard and the routes, against our own server."""

import json
import re
import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from outcomes import scan
from photos import copy, pattern, save

from simapp import SimappError
from simapp.library.background import Background
from simapp.web.server import Server


def ask(address, path, method="GET", body=None, token=True, **headers):
    parts = urlsplit(address)
    if token:
        headers["Authorization"] = f"Bearer {parts.query.removeprefix('token=')}"
    connection = HTTPConnection(parts.netloc)
    connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
    response = connection.getresponse()
    return response.status, response.read(), response.headers


@pytest.fixture
def address(library):
    with Server(library, Background(library), "127.0.0.1", 0) as server:
        yield server.address


def test_nothing_answers_without_the_token(address):
    for path in ("/", "/config", "/api/status", "/frontend/icon.svg", "/theme.css", "/?token=wrong", "/?token=%C3%A9"):
        assert ask(address, path, token=False)[0] == 403
    assert ask(address, "/api/status")[0] == 200


def test_the_printed_address_sets_a_cookie_that_opens_the_rest(address):
    status, _, headers = ask(address, f"/?{urlsplit(address).query}", token=False)
    assert (status, urlsplit(address).hostname) == (200, "127.0.0.1")
    assert "HttpOnly" in headers["Set-Cookie"]
    assert ask(address, "/api/status", token=False, Cookie=headers["Set-Cookie"].partition(";")[0])[0] == 200


def test_a_foreign_host_or_origin_is_refused_even_with_the_token(address):
    for headers in (
        {"Host": "photos.example"},
        {"Host": "localhost.photos.example:80"},
        {"Origin": "http://photos.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "same-site"},
    ):
        assert ask(address, "/api/scan", "POST", **headers)[0] == 403
    assert ask(address, "/api/scan", "POST", Origin=f"http://{urlsplit(address).netloc}")[0] == 200


def test_no_route_serves_a_file_or_fetches_an_address(address, tmp_path):
    secret = save(pattern(1), tmp_path / "secret.png")
    for path in (f"/gradio_api/file={secret}", f"/gradio_api/file={address}", "/gradio_api/upload"):
        assert ask(address, path)[0] == 403
    assert ask(address, f"/frontend/{'../' * 12}{secret}")[0] == 404


def test_bad_uploads_get_a_clear_answer(address):
    status, body, _ = ask(address, "/api/uploads", "POST", b"words")
    assert (status, json.loads(body)["error"]) == (
        409,
        "That file cannot be used (not a picture in a supported format).",
    )
    assert ask(address, "/api/uploads", "POST", Content_Length=str(10**10))[0] == 413


def test_five_thousand_copies_make_a_small_page(library, folder, address):
    first = save(pattern(1, (32, 32)), folder / "0.png")
    for number in range(1, 5000):
        copy(first, folder / f"{number}.png")
    scan(library, folder)
    body = ask(address, "/api/groups/copies")[1]
    assert json.loads(body)["groups"][0]["count"] == 5000
    assert len(body) < 20_000
    assert len(library.clean().remove) == 4999


def test_a_busy_port_is_one_clear_line(library):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SimappError, match="already in use"):
        Server(library, Background(library), "127.0.0.1", taken.getsockname()[1])


def test_the_address_is_the_same_after_a_restart_and_commands_work_meanwhile(run, folder, no_models):
    save(pattern(1), folder / "a.png")
    addresses = []
    for _ in range(2):
        command = [sys.executable, "-m", "simapp", str(folder), "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
            try:
                addresses.append(re.search(r"http\S+", app.stdout.readline())[0])
                assert run("scan", folder, "--level", "pixel").returncode == 0
                assert json.loads(ask(addresses[-1], "/api/status")[1])["files"] == 1
                app.send_signal(signal.SIGTERM)
                assert app.wait(60) == 0
            finally:
                app.kill()
    assert addresses[0] == addresses[1]
