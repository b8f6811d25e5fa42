"""How the app's background scan takes further requests while it runs."""

import threading
from pathlib import Path

import pytest

from simapp.errors import SimappError
from simapp.web.background import BackgroundScan

FIRST = Path("first")
SECOND = Path("second")


@pytest.mark.parametrize(("at_once", "completed"), [(True, [[FIRST, SECOND]]), (False, [[FIRST], [SECOND]])])
def test_a_request_restarts_the_running_scan_or_waits_for_it(library, monkeypatch, at_once, completed):
    may_go_on = threading.Event()
    scanned = []

    def scan(services, folders, levels, progress):
        may_go_on.wait(120)
        progress.check()
        scanned.append(folders)
        raise SimappError("The drive is away.")

    monkeypatch.setattr("simapp.pipeline.pipeline.refresh_library", scan)
    background = BackgroundScan(library)
    background.scan([FIRST])
    background.scan([SECOND], at_once)
    assert background.progress
    may_go_on.set()
    background.wait()
    assert scanned == completed
    assert background.finished == 2
    assert background.problem == "The drive is away."
    assert background.progress is None
