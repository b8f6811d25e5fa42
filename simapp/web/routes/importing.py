"""Routes that plan an import, carry it out and take it back. One of these jobs runs at a time."""

from simapp.cleanup.trash import TrashOutcome
from simapp.errors import NotFound
from simapp.ingest.import_plan import ImportPlan
from simapp.ingest.importing import apply_import, check_room, folders_to_scan
from simapp.jobs.progress import Progress
from simapp.web.dependencies import AppBackground, AppImportJob, AppLibrary, AppServices
from simapp.web.responses import page_router
from simapp.web.schemas.common import current_step, refusals
from simapp.web.schemas.importing import ImportRequest, ImportState, ImportSummary, UndoneImport

router = page_router("/import")


@router.post("/plan")
def start_planning(body: ImportRequest, library: AppLibrary, job: AppImportJob) -> None:
    """Start to work out what an import would copy."""

    def plan(progress: Progress, _: object) -> ImportPlan:
        planned = library.import_files(body.source, body.into, layout=body.layout, progress=progress)
        check_room(planned)
        return planned

    job.start(plan)


@router.post("/apply")
def start_copying(services: AppServices, job: AppImportJob, background: AppBackground) -> None:
    """Start to make the copies of the plan that the page was shown, and then to scan them."""
    plan = job.outcome
    if not isinstance(plan, ImportPlan) or plan.is_applied:
        raise NotFound("That preview is out of date. Look at the folder again.")

    def copy(progress: Progress, _: object) -> ImportPlan:
        done = apply_import(services, plan, progress)
        background.scan(folders_to_scan(services, done))
        return done

    job.start(copy)


@router.post("/undo")
def start_undoing(library: AppLibrary, job: AppImportJob) -> None:
    """Start to move the last import's copies to the trash."""
    job.start(lambda progress, _: library.undo_import(progress))


@router.delete("")
def cancel_import(job: AppImportJob) -> None:
    """Stop the running job. Files that are copied already stay."""
    job.cancel()


@router.get("")
def get_import_state(services: AppServices, job: AppImportJob) -> ImportState:
    """Give the progress or the outcome of the latest job. The page polls this."""
    step = current_step(job.progress)  # first: once a job has no progress, its outcome is there
    outcome = job.outcome
    undone = None
    if isinstance(outcome, TrashOutcome):
        undone = UndoneImport(trashed=len(outcome.done), refused=refusals(outcome.refused))
    return ImportState(
        step=step,
        problem=job.problem,
        plan=ImportSummary.of(outcome) if isinstance(outcome, ImportPlan) else None,
        undone=undone,
        can_undo=services.catalog.imports.has_copies(),
    )
