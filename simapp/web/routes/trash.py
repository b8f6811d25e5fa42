"""Look into the trash, restore from it, and empty it."""

from fastapi import APIRouter
from pydantic import BaseModel

from simapp.library.progress import Progress
from simapp.library.trash import Outcome
from simapp.web.routes.common import Json, TheLibrary, picture_json, reasons_json

router = APIRouter()


class Items(BaseModel):
    ids: list[int] = []
    cleanup: int | None = None


def _outcome_json(outcome: Outcome) -> Json:
    return Json({"done": len(outcome.done), "refused": reasons_json(outcome.refused)})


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
                "kept": None if item.is_last_copy else item.kept_path,
                "has_no_copy": library.trash.has_no_copy(item),
                "companions": len(item.moves) - 1,
            }
            for item in library.trash.items()
        ]
    )


@router.post("/trash/restore")
def restore(asked: Items, library: TheLibrary) -> Json:
    ids = set(asked.ids)
    return _outcome_json(
        library.trash.restore(lambda item: item.id in ids or item.cleanup_id == asked.cleanup, Progress())
    )


@router.post("/trash/empty")
def empty(asked: Items, library: TheLibrary) -> Json:
    return _outcome_json(library.trash.empty(asked.ids, Progress()))
