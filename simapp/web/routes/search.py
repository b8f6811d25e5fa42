"""Uploads and searches."""

from fastapi import APIRouter, Request
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from simapp.errors import Unreadable
from simapp.records import Level
from simapp.web.routes.common import Json, TheLibrary, file_json, picture_json, proof_json

router = APIRouter()
SECONDS_FOR_PROOFS = 0.7
COPIES_SHOWN = 60


class Search(BaseModel):
    level: Level
    picture: str | None = None
    text: str | None = None
    threshold: float | None = None


@router.post("/uploads")
async def upload(request: Request, library: TheLibrary) -> Json:
    try:
        query = await run_in_threadpool(library.queries.upload, await request.body())
    except Unreadable as error:
        raise Unreadable(f"That file cannot be used ({error}).") from error
    return Json(picture_json(query.sha256, query.details))


@router.post("/search")
def search(asked: Search, library: TheLibrary) -> Json:
    images = [library.queries.find(asked.picture)] if asked.picture else []
    found = library.searcher.search(images, asked.text, asked.level, None, asked.threshold, SECONDS_FOR_PROOFS)
    results = [
        file_json(result.file)
        | {
            "score": result.score,
            "band": result.band,
            "answer": result.answer,
            "proof": proof_json(result.proof),
            "copies": [file_json(copy) for copy in result.copies[:COPIES_SHOWN]],
            "copy_count": len(result.copies),
        }
        for result in found.results
    ]
    return Json({"results": results, "scale": vars(found.scale)})
