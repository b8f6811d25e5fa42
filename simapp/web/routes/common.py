"""What the routes share: the library, and the JSON form of its records."""

import json
import os
from typing import Annotated, Any

from fastapi import Depends, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import JSONResponse

from simapp.cleanup.previews import Previews
from simapp.errors import NotFound, Unreadable
from simapp.jobs.progress import Progress
from simapp.library import Library
from simapp.models import Content, File, ImageInfo, Proof, Skipped
from simapp.queries.query import Query
from simapp.web.access import Role
from simapp.web.background import Background

Fields = dict[str, Any]


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        return json.dumps(content, default=str).encode()  # escaped, because a file name need not be valid text


def _library(request: Request) -> Library:
    return request.app.state.library


def _background(request: Request) -> Background:
    return request.app.state.background


def _previews(request: Request) -> Previews:
    return request.app.state.previews


def _is_labeler(request: Request) -> bool:
    return request.state.role is Role.LABELER


async def _uploaded(request: Request) -> Query:
    try:
        return await run_in_threadpool(_library(request).services.queries.from_bytes, await request.body())
    except Unreadable as error:
        raise Unreadable(f"That file cannot be used ({error}).") from error


IsLabeler = Annotated[bool, Depends(_is_labeler)]
Uploaded = Annotated[Query, Depends(_uploaded)]
TheLibrary = Annotated[Library, Depends(_library)]
ThePreviews = Annotated[Previews, Depends(_previews)]
TheBackground = Annotated[Background, Depends(_background)]


def find_file(library: Library, file_id: int) -> File:
    if file := library.services.catalog.files.by_ids([file_id]).get(file_id):
        return file
    raise NotFound("That file is no longer in the library.")


def picture_json(sha256: str, details: ImageInfo) -> Fields:
    return {"sha": sha256, **vars(details), "extras": list(details.extras)}


def file_json(file: File) -> Fields:
    folder, name = os.path.split(path := str(file.path))
    place = {"id": file.id, "name": name, "folder": folder, "path": path, "modified": file.modified_ns // 10**6}
    return picture_json(file.content.sha256, file.details) | place


def shown_json(shown: File | Content) -> Fields:
    if isinstance(shown, File):
        return file_json(shown)
    return picture_json(shown.sha256, shown.details) | {"name": "Not in the library"}


def step_json(progress: Progress | None) -> Fields | None:
    return vars(progress.step) | {"seconds_left": progress.step.seconds_left} if progress else None


def proof_json(proof: Proof | None) -> Fields | None:
    return {"relation": proof.relation, "how": proof.how} if proof else None


def reasons_json(files: list[Skipped]) -> list[Fields]:
    return [{"name": each.path.name, "folder": each.path.parent, "reason": each.reason} for each in files]
