"""Calibration, training, encoder versions and evaluation."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel

from simapp.datasets.evaluation import Evaluation
from simapp.indexing.folders import existing_folder
from simapp.labeling.calibration import apply_calibration, measure_calibration, reset_calibration, score_shift
from simapp.library import Library
from simapp.models import DEFAULT_LOSS, Level, Loss, TrainingSource
from simapp.training.fine_tune import TrainConfig, TrainingReport, fine_tune, roll_back_encoder
from simapp.training.watched import WatchedJob
from simapp.web.routes.common import Fields, Json, TheLibrary, shown_json, step_json

router = APIRouter()


def _job(request: Request) -> WatchedJob:
    return request.app.state.job


TheJob = Annotated[WatchedJob, Depends(_job)]


class Wanted(BaseModel):
    precision: float


class TrainingSet(BaseModel):
    folders: str | None = None
    source: TrainingSource
    loss: Loss = DEFAULT_LOSS
    deep: bool = False


class Trial(BaseModel):
    folders: str
    queries: str = ""
    level: Level


@router.get("/calibration/{level}")
def measure(level: Level, library: TheLibrary, precision: float | None = None) -> Json:
    return Json(asdict(measure_calibration(library.services, level, precision)))


@router.post("/calibration/{level}")
def calibrate(level: Level, wanted: Wanted, library: TheLibrary) -> Json:
    return Json(asdict(apply_calibration(library.services, level, wanted.precision)))


@router.delete("/calibration/{level}")
def reset(level: Level, library: TheLibrary) -> None:
    reset_calibration(library.services, level)


@router.get("/shifts")
def shifts(library: TheLibrary) -> Json:
    return Json({level: score_shift(library.services, level) for level in Level})


@router.post("/tuning/train")
def train(training_set: TrainingSet, library: TheLibrary, job: TheJob) -> None:
    folders = (
        existing_folder(library.services.catalog, training_set.folders or "")
        if training_set.source is TrainingSource.FOLDERS
        else None
    )
    config = TrainConfig(folders, training_set.source, training_set.loss, training_set.deep)
    job.start(lambda progress, curve: fine_tune(library.services, config, progress, curve))


@router.post("/tuning/evaluate")
def evaluate(trial: Trial, library: TheLibrary, job: TheJob) -> None:
    job.start(lambda progress, _: library.evaluate(trial.folders, trial.queries.strip(), trial.level, (), progress))


@router.post("/tuning/versions/{number}")
def use_version(number: int, library: TheLibrary, job: TheJob) -> None:
    job.start(lambda progress, _: roll_back_encoder(library.services, number, progress))


@router.delete("/tuning")
def cancel(job: TheJob) -> None:
    job.cancel()


@router.get("/tuning")
def state(library: TheLibrary, job: TheJob) -> Json:
    step = step_json(job.progress)  # first: once a job has no progress, its outcome is there
    outcome = job.outcome
    return Json(
        {
            "step": step,
            "problem": job.problem,
            "curve": list(map(asdict, job.curve)),
            "training": _training_json(library, outcome) if isinstance(outcome, TrainingReport) else None,
            "evaluation": asdict(outcome) if isinstance(outcome, Evaluation) else None,
            "active": library.services.registry.active,
            "versions": list(map(asdict, library.services.registry.all())),
        }
    )


def _training_json(library: Library, training: TrainingReport) -> Fields:
    def pictures(ranked: list[tuple[int, bool]]) -> list[Fields]:
        shown = library.services.pictures.shown({content_id for content_id, _ in ranked})
        return [shown_json(shown[content_id]) | {"right": right} for content_id, right in ranked]

    examples = [
        {"query": pictures([(each.query, True)])[0], "before": pictures(each.before), "after": pictures(each.after)}
        for each in training.examples
    ]
    return asdict(training) | {"examples": examples}
