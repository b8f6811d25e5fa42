"""Background jobs: their results, errors and cancelling."""

import threading

import pytest

from simapp.errors import SimappError
from simapp.jobs.runner import Job, JobRunner


def test_one_job_of_a_name_runs_at_a_time():
    runner = JobRunner()
    may_end = threading.Event()
    first = runner.start("index", lambda _: may_end.wait(120))
    assert runner.start("index", lambda _: "second") is first
    may_end.set()
    runner.wait()
    third = runner.start("index", lambda _: "third")
    third.wait()
    assert third.result == "third"


def test_stopping_the_runner_cancels_its_jobs():
    def work(progress):
        while True:
            progress.check()

    runner = JobRunner()
    job = runner.start("endless", work)
    runner.stop()
    job.wait()
    assert job.was_cancelled
    assert job.error is None


@pytest.mark.parametrize(("error", "is_logged"), [(SimappError("no room"), False), (ValueError("a bug"), True)])
def test_a_job_keeps_its_error_and_logs_only_a_bug(caplog, error, is_logged):
    def work(_):
        raise error

    job = Job("failing", work)
    job.wait()
    assert not job.is_running
    assert ("failing failed" in caplog.text) == is_logged
    with pytest.raises(type(error)):
        job.raise_if_failed()
