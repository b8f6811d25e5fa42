"""Fine-tune the instance encoder, and promote the result only if it is better."""

from contextlib import closing
from dataclasses import dataclass, field, replace

import numpy as np

from simapp.datasets.folders import read_labelled_folder
from simapp.encoders.examples import FOLDS, Examples
from simapp.encoders.head import TRAINABLE, UNTUNED, Head
from simapp.errors import SimappError, UsageError
from simapp.indexing.embed import embed_missing
from simapp.indexing.indexes import sample_evenly
from simapp.indexing.model_registry import EncoderVersion
from simapp.indexing.scores import SCALES
from simapp.jobs.locks import job_lock
from simapp.jobs.progress import Progress
from simapp.jobs.remote import Remote
from simapp.labeling.calibration import apply_calibration, chosen_precision
from simapp.models import DEFAULT_LOSS, Level, Loss, PathLike, Skipped, TrainingSource
from simapp.services import Services
from simapp.training import diagnostics
from simapp.training.baseline import baseline_embeddings
from simapp.training.cross_validation import cross_validated
from simapp.training.messages import CurvePoint, TrainingSet, Validation
from simapp.training.training_sets import (
    TrainingData,
    data_from_augmented_views,
    examples_from_folders,
    examples_from_verdicts,
    training_pixel_batches,
)

MIN_GAIN = 0.002
# By whether the backbone is tuned too.
MAX_PICTURES = {False: 20_000, True: 4000}
MAX_STEPS = {False: 200, True: 60}
CENTRE_SAMPLE, MIN_OTHERS = 2000, 30


@dataclass(frozen=True)
class TrainConfig:
    folders: PathLike | None = None
    source: TrainingSource | None = None  # else the folders if given, verdicts if there are any, and otherwise views
    loss: Loss = DEFAULT_LOSS
    deep: bool = False


@dataclass(frozen=True)
class TrainingReport:
    source: TrainingSource
    pictures: int
    items: int
    before: dict[str, float]
    after: dict[str, float]
    curve: list[CurvePoint]
    collapsed: bool
    examples: list[diagnostics.ExampleQuery]
    skipped: list[Skipped] = field(default_factory=list)
    version: int | None = None

    @property
    def promoted(self) -> bool:
        return self.version is not None


def fine_tune(
    services: Services, config: TrainConfig, progress: Progress, curve: list[CurvePoint] | None = None
) -> TrainingReport:
    """Points are appended to `curve` as they come."""
    trainer = Remote("simapp.training.fitting.worker", services.catalog.folder / "training.log")
    with job_lock(services.catalog.folder, "training", progress), closing(trainer):
        source = _source(services, config)
        trainer.start()
        return _train(services, source, config, trainer, progress, [] if curve is None else curve)


def roll_back_encoder(services: Services, to: int | None = None, progress: Progress | None = None) -> int:
    """To the version that the present one replaced, or to any other. Give its number."""
    if to is None:
        if not services.registry.active:
            raise SimappError("The untuned encoder is in use, and there is none before it.")
        to = services.registry.load(services.registry.active)[0].previous
    _activate(services, to, progress or Progress())
    return to


def _source(services: Services, config: TrainConfig) -> TrainingSource:
    if config.folders and config.source is TrainingSource.VIEWS:
        raise UsageError("Train on folders or without labels, not both.")
    if config.folders:
        return TrainingSource.FOLDERS
    has_verdicts = any(each.level is Level.INSTANCE for each in services.catalog.verdicts.all())
    if config.source is TrainingSource.VERDICTS or (config.source is None and has_verdicts):
        return TrainingSource.VERDICTS
    if (
        services.registry.active
        and services.registry.load(services.registry.active)[0].source is not TrainingSource.VIEWS
    ):
        raise SimappError("The encoder is tuned on labels, and altered views cannot show that another is better.")
    return TrainingSource.VIEWS


def _train(
    services: Services,
    source: TrainingSource,
    config: TrainConfig,
    trainer: Remote,
    progress: Progress,
    curve: list[CurvePoint],
) -> TrainingReport:
    material, skipped = _gather(services, source, config, progress)
    current, examples, raw = services.registry.active, material.examples, TRAINABLE.raw(material.features)
    training_set = TrainingSet(examples, raw, _centre(services, raw), config.loss)

    def hear(point: CurvePoint | None) -> None:
        progress.check()
        if point:
            curve.append(point)
            progress.step.total, progress.step.done = point.most_steps, point.step

    if config.deep:
        progress.begin("Running the frozen blocks", len(raw))
        for batch in training_pixel_batches(services, material, progress):
            trainer.call("add_pixels", batch)
    progress.begin("Measuring the current encoder")
    before = baseline_embeddings(services, current, material, trainer, progress)
    progress.begin("Training")
    validation: Validation = trainer.call("validate", training_set, MAX_STEPS[config.deep], config.deep, on_report=hear)
    after = validation.vectors or before
    training = TrainingReport(
        source,
        len(raw),
        len(examples.repeated_items),
        cross_validated(examples, before),
        cross_validated(examples, after),
        validation.curve,
        validation.collapsed,
        diagnostics.example_queries(examples, before, after),
        skipped,
    )
    if training.after["map"] < training.before["map"] + MIN_GAIN:
        return training

    progress.begin("Fitting on all items")
    # An unchanged copy of CLIP would only double the cost of every scan.
    fitted = trainer.call("fit", training_set, validation.steps, config.deep and validation.steps > 0, on_report=hear)
    threshold = _default_threshold(services, source, replace(TRAINABLE, tuning=fitted.tuning), examples, after)
    judged = [] if source is TrainingSource.VIEWS else [*services.catalog.label_set().answers(Level.INSTANCE)]
    figures = training.pictures, training.items, training.before, training.after
    version = EncoderVersion(source, config.loss, validation.steps, *figures, round(threshold, 3), previous=current)
    number = services.registry.add(version, fitted, examples, diagnostics.held_out_cosines(examples, after, judged))
    _activate(services, number, progress)
    return replace(training, version=number)


def _activate(services: Services, number: int, progress: Progress) -> None:
    """The old encoder serves until the new one has its features, its index and its threshold."""
    old, new = services.registry.active_head(), services.registry.head(number)
    with job_lock(services.catalog.folder, "encoding", progress):
        if services.indexes.members(old).any():
            embed_missing(services, new.backbones, progress)
    progress.begin("Building the index")
    services.indexes.of_vectors(new, progress)
    precision = chosen_precision(services, Level.INSTANCE, old)
    if precision and not chosen_precision(services, Level.INSTANCE, new):
        apply_calibration(services, Level.INSTANCE, precision, new)
    services.catalog.learning.activate(number)
    if old is not new:
        services.indexes.drop(old)


def _gather(
    services: Services, source: TrainingSource, config: TrainConfig, progress: Progress
) -> tuple[TrainingData, list[Skipped]]:
    if source is TrainingSource.VIEWS:
        material = data_from_augmented_views(services, progress)
        _require_enough(material.examples, source)
        return material, []
    if config.folders:
        labelled = read_labelled_folder(services, config.folders, progress)
        examples, skipped = examples_from_folders(services, labelled, progress), labelled.skipped
    else:
        examples, skipped = examples_from_verdicts(services, progress), []
    _require_enough(examples, source)
    examples = examples.at_most(MAX_PICTURES[config.deep])
    return TrainingData(examples, services.indexes.features(TRAINABLE, examples.contents.tolist())), skipped


def _centre(services: Services, raw: np.ndarray) -> np.ndarray:
    """The middle of the examples and of the library, so that neither lies off to one side."""
    ids = _library_sample(services)
    return np.vstack([raw, TRAINABLE.raw(services.indexes.features(TRAINABLE, ids))] if ids else [raw]).mean(axis=0)


def _library_sample(services: Services) -> list[int]:
    return sample_evenly(services.indexes.ids(TRAINABLE), CENTRE_SAMPLE)


def _default_threshold(
    services: Services, source: TrainingSource, head: Head, examples: Examples, by_fold: list[np.ndarray]
) -> float:
    learnt, sample = set(examples.contents.tolist()), _library_sample(services)
    if source is TrainingSource.VIEWS:  # views are closer than other shots, so their best threshold would be too strict
        return _equally_strict(services, head, sample or sorted(learnt))
    # Subjects that the labels never showed stay closer together than those they did, and must not all match.
    others = [each for each in sample if each not in learnt]
    floor = _equally_strict(services, head, others) if len(others) >= MIN_OTHERS else -1
    return max(floor, diagnostics.balanced_threshold(examples, by_fold))


def _equally_strict(services: Services, head: Head, ids: list[int]) -> float:
    """The threshold that lets as many pairs of these pictures through as the untuned one does."""
    pairs = np.tri(len(ids), k=-1, dtype=bool)
    old, new = ((x @ x.T)[pairs] for x in (services.indexes.vectors(each, ids) for each in (UNTUNED, head)))
    return float(np.quantile(new, np.mean(old < SCALES[Level.INSTANCE].threshold)))


def _require_enough(examples: Examples, source: TrainingSource) -> None:
    found = len(examples.repeated_items) if len(examples.items) else 0
    if found < FOLDS:
        advice = "Confirm more pairs as the same object." if source is TrainingSource.VERDICTS else "Add more pictures."
        raise SimappError(
            f"Training needs {FOLDS} items with two or more different pictures each, and has {found}. {advice}"
        )
