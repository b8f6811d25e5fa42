"""Take folders in: scan them, run the stages that derive data from their pictures, and get ready to search."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from simapp.encoders.backbones import Backbone
from simapp.errors import ModelsUnavailable
from simapp.indexing.adaptation import adapt_to_library, needs_adapting
from simapp.indexing.dates import read_dates
from simapp.indexing.embed import embed_missing, load_models, unembedded_paths
from simapp.indexing.folders import refresh_drives
from simapp.indexing.ocr import read_picture_texts, unread_contents
from simapp.indexing.on_ray import connected, read_on_ray
from simapp.indexing.pictures import Pictures
from simapp.indexing.quality import measure_quality, unmeasured_contents
from simapp.indexing.rereading import reread_outdated
from simapp.indexing.scan import ScanReport, scan_folders
from simapp.indexing.semantic_model import active_semantic_model, finish_model_switch, wanted_semantic_model
from simapp.indexing.words import index_words
from simapp.jobs.budget import TimeBudget
from simapp.jobs.locks import job_lock
from simapp.jobs.progress import Progress
from simapp.models import Level
from simapp.pipeline.stages import Stage, StageName, run_stages
from simapp.services import Services

PROVER_NAME = "proving copies"
WARM_UP_NAME = "loading the indexes and models"


def update_stages(services: Services, progress: Progress, *only: StageName) -> None:
    """Run these stages where they have work. Embeddings are left to `refresh_library` and `refresh_everything`."""
    run_stages(_stages(services, [], ScanReport()), progress, only)


def refresh_everything(
    services: Services, folders: list[Path], progress: Progress, on_encoded: Callable[[str | None], object]
) -> None:
    """Scan these folders and run every stage but OCR, for the app. `on_encoded` is told of any fault of the models.

    What is indexed already is made ready to search meanwhile.
    Copies are proved beside the scan and the encoding, so that groups appear early and the encoding waits for nothing.
    """
    report = ScanReport()
    stages = _stages(services, list(Level), report)
    services.jobs.start(WARM_UP_NAME, partial(warm_up, services))
    prover = services.jobs.start(PROVER_NAME, services.copy_groups.keep_up)
    try:
        refresh_library(services, folders, [Level.PIXEL], progress)
        run_stages(stages, progress, [StageName.DATES, StageName.EMBEDDINGS])
        on_encoded(report.models_problem)
    finally:
        prover.cancel()
        prover.wait()
    run_stages(stages, progress, [StageName.COPIES, StageName.QUALITY])


def refresh_library(services: Services, folders: list[Path], levels: list[Level], progress: Progress) -> ScanReport:
    """Scan those of these folders that are in the library, and make the embeddings that these levels lack."""
    with job_lock(services.catalog.folder, "scan", progress):
        refresh_drives(services.catalog)
        folders = [folder for folder in folders if services.catalog.files.folder_of(folder)]
        # The models take time to start, which the pixel pass can overlap.
        needs_models = any(level is not Level.PIXEL for level in levels)
        start_models = services.encoders.remote.start if needs_models else lambda: None
        update_stages(services, progress, StageName.DETAILS)  # first, so that the scan reports what proves damaged
        report = scan_folders(services, folders, progress, on_new=start_models)
    run_stages(_stages(services, levels, report), progress, [StageName.WORDS, StageName.EMBEDDINGS])
    return report


def refresh_library_on_ray(
    services: Services, address: str, folders: list[Path], levels: list[Level], progress: Progress
) -> ScanReport:
    """Scan these folders, with the Ray cluster at `address` reading the files and making their embeddings."""
    backbones = _backbones(services, levels)
    progress.begin("Connecting to Ray")
    with connected(address) as cluster, job_lock(services.catalog.folder, "scan", progress):
        refresh_drives(services.catalog)
        read = partial(read_on_ray, cluster, backbones, Pictures(services.catalog))
        unembedded = unembedded_paths(services, backbones)
        report = scan_folders(services, folders, progress, lambda: None, read, again=unembedded)
    with job_lock(services.catalog.folder, "encoding", progress):
        adapt_to_library(services, progress)
    update_stages(services, progress, StageName.WORDS)
    return report


def run_ocr(services: Services, progress: Progress) -> str | None:
    """Run the last stage, which does nothing unless OCR is turned on. Give the fault of its models, if any."""
    try:
        update_stages(services, progress, StageName.OCR)
    except ModelsUnavailable as error:
        return str(error)
    return None


def warm_up(services: Services, progress: Progress) -> None:
    """Load the indexes and the models ahead of the first query."""
    levels = [level for level in (Level.SEMANTIC, Level.INSTANCE) if services.indexes.ready(level)]
    if levels:
        services.encoders.remote.start()  # its imports overlap the reading of the indexes
    for level in levels:
        services.indexes.vector_index(services.indexes.head(level), progress)
    with suppress(ModelsUnavailable):
        if levels:
            load_models(services, _backbones(services, levels), progress)
        if Level.SEMANTIC in levels:
            services.encoders.encode_words(services.indexes.head(Level.SEMANTIC).backbones[0], ["a photo"])
    services.indexes.hash_index()
    services.catalog.columns.details()  # for the filters


def _stages(services: Services, levels: list[Level], report: ScanReport) -> list[Stage]:
    """Every stage, with embeddings for these levels."""
    catalog = services.catalog
    copy_groups = services.copy_groups
    return [
        Stage(
            StageName.DETAILS,
            missing=lambda: len(catalog.contents.outdated()),
            run=partial(reread_outdated, catalog, services.decoders),
        ),
        Stage(
            StageName.WORDS,
            missing=catalog.words.count_missing,
            run=lambda progress: index_words(catalog, TimeBudget.within(None, progress)),
        ),
        Stage(
            StageName.DATES,
            missing=lambda: len(catalog.dates.unread()),
            run=lambda progress: read_dates(catalog, TimeBudget.within(None, progress)),
        ),
        Stage(
            StageName.EMBEDDINGS,
            missing=partial(_count_unembedded, services, levels),
            run=partial(_embed, services, levels, report),
        ),
        Stage(StageName.COPIES, missing=copy_groups.count_pending, run=copy_groups.catch_up),
        Stage(
            StageName.QUALITY,
            missing=lambda: len(unmeasured_contents(services)),
            run=lambda progress: measure_quality(services, TimeBudget.within(None, progress)),
        ),
        Stage(StageName.OCR, missing=lambda: len(unread_contents(catalog)), run=partial(read_picture_texts, services)),
    ]


def _count_unembedded(services: Services, levels: list[Level]) -> int:
    """How many embeddings are missing. A switch of model or an adaptation counts as work even when none is."""
    encoded = [level for level in levels if level is not Level.PIXEL]
    lacking = sum(services.indexes.ready(Level.PIXEL) - services.indexes.ready(level) for level in encoded)
    is_switching = Level.SEMANTIC in levels and wanted_semantic_model(services) is not active_semantic_model(services)
    return lacking + is_switching + (Level.INSTANCE in levels and needs_adapting(services))


def _embed(services: Services, levels: list[Level], report: ScanReport, progress: Progress) -> None:
    """Make the missing embeddings. A fault of the models goes into the report, since the pixel level still works."""
    try:
        with job_lock(services.catalog.folder, "encoding", progress):
            embed_missing(services, _backbones(services, levels), progress)
            if Level.INSTANCE in levels:
                adapt_to_library(services, progress)
        if Level.SEMANTIC in levels:
            finish_model_switch(services, progress)
    except ModelsUnavailable as error:
        report.models_problem = str(error)


def _backbones(services: Services, levels: list[Level]) -> list[Backbone]:
    heads = [services.indexes.head(level) for level in levels if level is not Level.PIXEL]
    return list(dict.fromkeys(backbone for head in heads for backbone in head.backbones))
