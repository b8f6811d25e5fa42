"""Routes that fine-tune the encoder, switch between its versions, and evaluate a level. One job runs at a time."""

from dataclasses import asdict

from simapp.datasets.evaluation import Evaluation
from simapp.indexing.folders import existing_folder
from simapp.models import DEFAULT_LOSS, File, TrainingSource
from simapp.services import Services
from simapp.training.fine_tune import TrainConfig, TrainingReport, fine_tune, roll_back_encoder
from simapp.web.dependencies import AppLibrary, AppServices, AppTrainingJob
from simapp.web.responses import page_router
from simapp.web.schemas.common import current_step
from simapp.web.schemas.training import (
    EncoderVersionInfo,
    EvaluationOutcome,
    EvaluationRequest,
    RankedAbsentPicture,
    RankedFile,
    RankedPicture,
    TrainingExample,
    TrainingOutcome,
    TrainingPoint,
    TrainingRequest,
    TrainingState,
)

router = page_router("/tuning")


@router.post("/train")
def start_training(body: TrainingRequest, services: AppServices, job: AppTrainingJob) -> None:
    """Start to fine-tune the instance encoder."""
    folders = None
    if body.source is TrainingSource.FOLDERS:
        folders = existing_folder(services.catalog, body.folders or "")
    config = TrainConfig(folders, body.source, body.loss, body.deep)
    job.start(lambda progress, curve: fine_tune(services, config, progress, curve))


@router.post("/evaluate")
def start_evaluation(body: EvaluationRequest, library: AppLibrary, job: AppTrainingJob) -> None:
    """Start to measure a level's search on labeled pictures."""
    job.start(lambda progress, _: library.evaluate(body.folders, body.queries.strip(), body.level, progress=progress))


@router.post("/versions/{number}")
def use_encoder_version(number: int, services: AppServices, job: AppTrainingJob) -> None:
    """Start to switch to another version of the encoder. Version 0 is the pretrained one."""
    job.start(lambda progress, _: roll_back_encoder(services, number, progress))


@router.delete("")
def cancel_job(job: AppTrainingJob) -> None:
    """Stop the running job. The encoder stays as it was."""
    job.cancel()


@router.get("")
def get_training_state(services: AppServices, job: AppTrainingJob) -> TrainingState:
    """Give the progress or the outcome of the latest job, and the encoder's versions. The page polls this."""
    step = current_step(job.progress)  # first: once a job has no progress, its outcome is there
    outcome = job.outcome
    return TrainingState(
        step=step,
        problem=job.problem,
        curve=[TrainingPoint.model_validate(point) for point in job.curve],
        training=_training_outcome(services, outcome) if isinstance(outcome, TrainingReport) else None,
        evaluation=EvaluationOutcome.model_validate(outcome) if isinstance(outcome, Evaluation) else None,
        active=services.registry.active,
        versions=[EncoderVersionInfo.model_validate(version) for version in services.registry.all()],
        default_loss=DEFAULT_LOSS,
    )


def _training_outcome(services: Services, report: TrainingReport) -> TrainingOutcome:
    examples = []
    for example in report.examples:
        (query,) = _ranked_pictures(services, [(example.query, True)])
        before = _ranked_pictures(services, example.before)
        after = _ranked_pictures(services, example.after)
        examples.append(TrainingExample(query=query, before=before, after=after))
    return TrainingOutcome.model_validate({**asdict(report), "examples": examples})


def _ranked_pictures(services: Services, ranking: list[tuple[int, bool]]) -> list[RankedPicture]:
    shown = services.pictures.shown({content_id for content_id, _ in ranking})
    pictures: list[RankedPicture] = []
    for content_id, is_right in ranking:
        picture = shown[content_id]
        if isinstance(picture, File):
            pictures.append(RankedFile.of(picture, right=is_right))
        else:
            pictures.append(RankedAbsentPicture.of(picture, right=is_right))
    return pictures
