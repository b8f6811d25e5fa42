"""The app as a person starts it: its OpenAPI document, `simapp demo`, and the guard under --host.

Every connection goes to a loopback address. Other names stand only in headers.
"""

import socket
import sys
from urllib.parse import urlsplit

import pytest
from catalog_file import setting_types
from client import ask, call
from command_line import as_text, portable, serving, simapp
from outcomes import until

pytestmark = pytest.mark.slow

# The guard takes any spelling but the usual three for a network address. Only Linux and Windows have 127.0.0.2.
OTHER_LOOPBACK = "127.1" if sys.platform == "darwin" else "127.0.0.2"
GROUPS = "/api/v1/groups?level=pixel"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The folder that `simapp demo` was given as the catalog, and the app's address."""
    home = tmp_path_factory.mktemp("demo").resolve()
    with serving("demo", "--port", 0, "--catalog", home) as (_, address):
        yield home, address


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    """An app under --host: its catalog, the owner's address and the labelers'."""
    catalog = tmp_path_factory.mktemp("hosted")
    with serving("--host", OTHER_LOOPBACK, "--port", 0, "--catalog", catalog) as (app, address):
        remark = next(line for line in app.stderr if "labelers" in line or "Ctrl-C" in line)
        yield catalog, address, remark.split()[-1]


def without_prose(value):
    """An OpenAPI document without the descriptions, which come from docstrings."""
    if isinstance(value, dict):
        return {key: without_prose(item) for key, item in value.items() if key != "description"}
    return [without_prose(item) for item in value] if isinstance(value, list) else value


def test_openapi_document(demo, snapshot):
    assert as_text(without_prose(call(demo[1], "/api/v1/openapi.json"))) == snapshot


def test_the_demo_scans_its_sample_photos_into_a_catalog_of_its_own(demo):
    home, address = demo
    until(lambda: len(call(address, GROUPS)["groups"]) == 4)
    (listed,) = simapp(f"folders list --json --catalog '{home / 'demo' / 'catalog'}'").documents
    assert portable(listed["folders"], home) == [{"path": "<root>/demo/Sample photos", "rule": None, "online": True}]
    assert [path.name for path in home.iterdir()] == ["demo"]


def test_a_second_demo_joins_the_first_and_leaves_its_photos_alone(demo, run):
    home, address = demo
    removed = home / "demo" / "Sample photos" / "Camera" / "moon.jpg"
    removed.unlink()
    second = run("demo", "--no-browser", "--catalog", home)
    assert (second.returncode, second.stdout.split()[-1]) == (0, address)
    assert not removed.exists()


def test_without_host_the_app_answers_to_loopback_names_alone(demo):
    _, address = demo
    assert urlsplit(address).hostname == "127.0.0.1"
    statuses = [ask(address, GROUPS, Host=name)[0] for name in ("localhost", "127.0.0.3", "photos.example")]
    assert statuses == [200, 403, 403]


def test_under_host_the_app_answers_to_addresses_and_its_own_names(hosted):
    _, address, _ = hosted
    assert urlsplit(address).hostname == OTHER_LOOPBACK
    machine = socket.gethostname()
    own = [urlsplit(address).netloc, "127.0.0.3:80", "[::1]:80", "localhost", machine, f"{machine}.local"]
    foreign = ["photos.example", "127.0.0.2.example", f"{machine}.example", ""]
    statuses = {name: ask(address, GROUPS, Host=name)[0] for name in own + foreign}
    assert statuses == dict.fromkeys(own, 200) | dict.fromkeys(foreign, 403)


def test_under_host_the_token_and_the_origin_still_count(hosted):
    _, address, _ = hosted
    for path in ("/", GROUPS, "/?token=wrong"):
        assert ask(address, path, token=False)[0] == 403
    assert ask(address, GROUPS, Origin=f"http://{urlsplit(address).netloc}")[0] == 200
    assert ask(address, GROUPS, Origin="http://127.0.0.3")[0] == 403
    assert ask(address, GROUPS, Sec_Fetch_Site="cross-site")[0] == 403


def test_the_labelers_link_opens_the_page_alone_until_it_is_renewed(hosted):
    catalog, address, link = hosted
    assert link != address
    assert simapp(f"labels link --json --catalog '{catalog}'").documents == [{"link": link}]
    assert [ask(link, path)[0] for path in ("/", GROUPS)] == [200, 403]
    (renewed,) = simapp(f"labels link --renew --json --catalog '{catalog}'").documents
    assert [ask(caller, "/")[0] for caller in (link, renewed["link"], address)] == [403, 200, 200]


def test_what_the_app_stores(hosted, snapshot):
    catalog, _, _ = hosted
    assert (catalog / "app.lock").exists()
    assert setting_types(catalog) == snapshot
