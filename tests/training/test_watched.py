"""The job that the page starts, watches and may cancel."""

import pytest

from simapp.errors import SimappError
from simapp.training.watched import WatchedJob


def test_one_job_runs_at_a_time_and_the_next_starts_afresh():
    def endless(progress, curve):
        curve.append("a point")
        while True:
            progress.check()

    job = WatchedJob()
    job.start(endless)
    with pytest.raises(SimappError, match="Wait for the running job"):
        job.start(endless)
    job.cancel()
    job.wait()
    assert job.progress is None
    assert job.problem.startswith("Cancelled")
    assert job.curve == ["a point"]

    job.start(lambda progress, curve: "a report")
    job.wait()
    assert job.outcome == "a report"
    assert job.problem is None
    assert job.curve == []
