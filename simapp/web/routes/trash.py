"""Look into the trash, restore from it, and empty it."""

from fastapi import APIRouter
from pydantic import BaseModel

from simapp.cleanup.trash import TrashOutcome, empty_trash, restore_from_trash, trashed_bytes, trashed_items
from simapp.jobs.progress import Progress
from simapp.web.routes.common import Fields, Json, TheLibrary, picture_json, reasons_json

router = APIRouter()


class Items(BaseModel):
    ids: list[int] = []
    cleanup: int | None = None
    anyway: bool = False


def _outcome_json(outcome: TrashOutcome) -> Fields:
    return {"done": len(outcome.done), "forgotten": len(outcome.forgotten), "refused": reasons_json(outcome.refused)}


@router.get("/trash")
def items(library: TheLibrary) -> Json:
    return Json(
        [
            picture_json(item.content.sha256, item.content.details)
            | {
                "item": item.id,
                "cleanup": item.cleanup_id,
                "time": item.time,
                "name": item.path.name,
                "folder": item.path.parent,
                "kept": item.kept,
                "has_no_copy": item.has_no_copy,
                "with": [path.name for path in item.companions],
                "bytes": trashed_bytes(item),
            }
            for item in trashed_items(library.services)
        ]
    )


@router.post("/trash/restore")
def restore(asked: Items, library: TheLibrary) -> Json:
    ids = set(asked.ids)
    outcome = restore_from_trash(
        library.services, lambda item: item.id in ids or item.cleanup_id == asked.cleanup, Progress()
    )
    return Json(_outcome_json(outcome))


@router.post("/trash/empty")
def empty(asked: Items, library: TheLibrary) -> Json:
    """The answer gives the reason for each item that was held back, by its id."""
    outcome = empty_trash(library.services, asked.ids, Progress(), asked.anyway)
    reasons = {refusal.path: refusal.reason for refusal in outcome.refused}
    left = (item for item in trashed_items(library.services) if item.path in reasons)
    return Json(_outcome_json(outcome) | {"held": {item.id: reasons[item.path] for item in left}})
