"""Put the routes, the page and the guard together, and listen."""

import os
import socket
import tempfile
import threading
import time
from contextlib import suppress
from typing import Self

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.responses import Response

from simapp.cleanup.previews import Previews
from simapp.errors import NotFound, SimappError, UsageError
from simapp.library import Library
from simapp.training.watched import WatchedJob
from simapp.web import api
from simapp.web.access import Role, access_address, remember_origin
from simapp.web.background import Background
from simapp.web.bodies import WholeBodies, drop_tracebacks
from simapp.web.guard import Guard
from simapp.web.routes import (
    boards,
    cleanup,
    explore,
    groups,
    incoming,
    library,
    pictures,
    review,
    search,
    trash,
    tuning,
)
from simapp.web.routes.common import Json

FIRST_PORT = 7860
PORTS_TRIED = 50
SECONDS_TO_STOP = 5


def create_app(the_library: Library, background: Background, job: WatchedJob) -> FastAPI:
    from simapp.web.page import FRONTEND, mount_page

    app = FastAPI(docs_url=None, redoc_url=None, openapi_url=None, default_response_class=Json)
    app.state.library, app.state.background, app.state.job = the_library, background, job
    app.state.previews = Previews()
    for routes in (library, search, explore, boards, incoming, groups, review, tuning, cleanup, trash, pictures):
        app.include_router(routes.router, prefix="/api")
    app.include_router(api.router)
    app.mount("/frontend", StaticFiles(directory=FRONTEND))  # /static is Gradio's

    @app.exception_handler(SimappError)
    def explain(_: Request, error: SimappError) -> Response:
        drop_tracebacks(error)
        status = 404 if isinstance(error, NotFound) else 400 if isinstance(error, UsageError) else 409
        return Json({"error": str(error)}, status)

    @app.exception_handler(RequestValidationError)
    def explain_request(_: Request, error: RequestValidationError) -> Response:
        drop_tracebacks(error)
        first = error.errors()[0]
        return Json({"error": f"{first['loc'][-1]}: {first['msg']}"}, 400)

    @app.exception_handler(HTTPException)
    def explain_status(_: Request, error: HTTPException) -> Response:
        drop_tracebacks(error)
        return Json({"error": error.detail}, error.status_code, error.headers)

    return mount_page(app)


class Server:
    def __init__(
        self, the_library: Library, background: Background, host: str, port: int | None, is_first: bool = True
    ) -> None:
        self._library, self._background, self._job = the_library, background, WatchedJob()
        database = the_library.services.catalog.database
        self._socket = _listen(host, port, usual=database.setting("port"))
        bound = self._socket.getsockname()[1]
        name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        services, origin = the_library.services, f"http://{name}:{bound}"
        self.address, self.labeler_address = (
            str(access_address(services, role, origin)) for role in (Role.OWNER, Role.LABELER)
        )
        with database.borrowing_room():  # the app must start on a full disk, to empty the trash
            self._scratch = tempfile.TemporaryDirectory(prefix="simapp-gradio-")  # usually on the same disk
            if port is None and database.setting("port") is None:
                database.remember("port", bound)  # for bookmarks
            if is_first:
                remember_origin(services, origin)

        os.environ.update(GRADIO_TEMP_DIR=self._scratch.name, GRADIO_ANALYTICS_ENABLED="False")
        app = Guard(WholeBodies(create_app(the_library, background, self._job)), services, host)
        config = uvicorn.Config(app, log_level="error", proxy_headers=False, timeout_graceful_shutdown=1)
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],), daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        while not self._server.started:
            if not self._thread.is_alive():
                raise SimappError("The server could not start.")
            time.sleep(0.02)
        return self

    def wait(self) -> None:
        with suppress(KeyboardInterrupt):
            while self._thread.is_alive():
                time.sleep(0.2)

    def __exit__(self, *_: object) -> None:
        self._background.stop()
        self._job.cancel()
        self._server.should_exit = True
        self._library.close()  # frees a job that is waiting for a decoder or the models
        self._thread.join()
        self._background.wait(SECONDS_TO_STOP)
        self._job.wait()
        self._socket.close()
        self._scratch.cleanup()


def _listen(host: str, port: int | None, usual: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    choices = [port] if port is not None else [usual or FIRST_PORT, *range(FIRST_PORT, FIRST_PORT + PORTS_TRIED)]
    for choice in choices:
        try:
            listener = socket.create_server((host, choice), family=family)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        else:
            # asyncio sets this only on sockets that it made itself. Without it, each small answer waits 40 ms.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise SimappError(f"Cannot listen on {host}, port {choices[0]}: {cause}. Choose another with --port.")
