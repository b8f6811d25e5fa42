"""What FastAPI injects into the routes: the app's long-lived objects, the caller's role and the request's body.

The getters are coroutines because FastAPI would hand each plain function to a worker thread.
"""

from typing import Annotated

from fastapi import Depends, Request
from starlette.concurrency import run_in_threadpool

from simapp.cleanup.previews import Previews
from simapp.errors import Unreadable
from simapp.library import Library
from simapp.queries.query import Query
from simapp.services import Services
from simapp.training.watched import WatchedJob
from simapp.web.access import Role
from simapp.web.background import BackgroundScan

# The `openapi_extra` of a route that takes `RawBody` or `UploadedPicture`, for which FastAPI describes no body.
BINARY_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


def decode_upload(services: Services, data: bytes) -> Query:
    """Decode an uploaded picture, or raise `Unreadable` with a sentence for the user."""
    try:
        return services.queries.from_bytes(data)
    except Unreadable as error:
        raise Unreadable(f"That file cannot be used ({error}).") from error


async def _library(request: Request) -> Library:
    return request.app.state.library


async def _services(request: Request) -> Services:
    return request.app.state.library.services


async def _background(request: Request) -> BackgroundScan:
    return request.app.state.background


async def _training_job(request: Request) -> WatchedJob:
    return request.app.state.job


async def _import_job(request: Request) -> WatchedJob:
    return request.app.state.import_job


async def _previews(request: Request) -> Previews:
    return request.app.state.previews


async def _is_labeler(request: Request) -> bool:
    return request.state.role is Role.LABELER


async def _raw_body(request: Request) -> bytes:
    return await request.body()


async def _uploaded_picture(request: Request) -> Query:
    return await run_in_threadpool(decode_upload, await _services(request), await request.body())


AppLibrary = Annotated[Library, Depends(_library)]
AppServices = Annotated[Services, Depends(_services)]
AppBackground = Annotated[BackgroundScan, Depends(_background)]
AppTrainingJob = Annotated[WatchedJob, Depends(_training_job)]
AppImportJob = Annotated[WatchedJob, Depends(_import_job)]
AppPreviews = Annotated[Previews, Depends(_previews)]
IsLabeler = Annotated[bool, Depends(_is_labeler)]
RawBody = Annotated[bytes, Depends(_raw_body)]
UploadedPicture = Annotated[Query, Depends(_uploaded_picture)]
