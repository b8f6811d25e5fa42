"""Turn what a route returns into an HTTP response."""

import functools
import json
from collections.abc import Callable
from typing import Any

from fastapi import APIRouter
from fastapi.routing import APIRoute
from pydantic_core import PydanticSerializationError, to_json, to_jsonable_python
from starlette.responses import JSONResponse, Response

from simapp.web.schemas.common import Problem


class JsonResponse(JSONResponse):
    """JSON from models or plain values, which may hold file names that are not valid Unicode."""

    def render(self, content: Any) -> bytes:
        """Serialise the content.

        Python reads the undecodable bytes of a file name as lone surrogates, which pydantic's fast serialiser
        refuses. The standard library escapes them, so the page can send such a name back unchanged.
        """
        try:
            return to_json(content, by_alias=True)
        except PydanticSerializationError:
            return json.dumps(to_jsonable_python(content, by_alias=True)).encode()


class JpegResponse(Response):
    """A picture for the page to show or download."""

    media_type = "image/jpeg"


class CsvResponse(Response):
    """A report for a spreadsheet."""

    media_type = "text/csv"


class BinaryResponse(Response):
    """A download that the browser must not try to show."""

    media_type = "application/octet-stream"


class PageRoute(APIRoute):
    """A route that serialises its response model in the worker thread that built it.

    FastAPI would validate the model again and serialise it in the event loop, where a large answer holds up every
    other request. The function's return annotation still describes the route in the OpenAPI document.
    """

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        @functools.wraps(endpoint)
        def respond(**arguments: Any) -> Response:
            result = endpoint(**arguments)
            return result if isinstance(result, Response) else JsonResponse(result)

        super().__init__(path, respond, **options)


def page_router(prefix: str = "") -> APIRouter:
    """Make a router for routes of the page. Their functions must be plain ones, not coroutines."""
    return APIRouter(prefix=f"/api{prefix}", route_class=PageRoute, responses={"4XX": {"model": Problem}})
