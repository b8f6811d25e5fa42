"""Check the Host, the Origin and the token of every request. Gradio checks none of them.

A token comes in a Bearer header, in `?token=`, or as the first segment of the path. The page lives under that secret
prefix, so each of its relative addresses carries the token. A cookie cannot: it goes to every port of the host.
"""

import ipaddress
import re
import secrets
import socket
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from simapp.config import MAX_UPLOAD_BYTES
from simapp.services import Services
from simapp.web.access import Role, access_token

RESPONSE_HEADERS = {
    # Gradio starts from inline scripts and compiles its templates. Nothing may be loaded from or sent elsewhere.
    "Content-Security-Policy": (
        "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval'; "
        "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; form-action 'self'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # the address carries the token
    "X-Content-Type-Options": "nosniff",
}
# The page needs none of Gradio's API, parts of which read files and fetch addresses.
GRADIO_API = "/gradio_api"
# Version 0.2 and earlier kept the tokens in cookies, under a name for each catalog and role.
OLD_COOKIE = re.compile(r"simapp-[0-9a-f]{8}(-labeler)?")
LABELER_BYTES = 4 << 20
# All that a labeler's link opens: the page itself, pairs, their pictures, and verdicts.
FOR_LABELERS = re.compile(
    r"(GET|HEAD) /(?!api/).*"
    r"|GET /api/(status|labels/\w+(/history)?|pictures/\w+/\w+|compare/\w+/\w+(/difference)?)"
    r"|POST /api/review|(POST|DELETE) /api/verdicts(/\d+)?"
)


@dataclass(frozen=True)
class Caller:
    """Who sent a request, and what they ask for."""

    role: Role | None
    prefix: str  # "/TOKEN" if the path starts with one, and else empty
    route: str  # the rest of the path


class Guard:
    """The outermost middleware: it refuses what a caller may not do, and tells the routes who is calling."""

    def __init__(self, app: ASGIApp, services: Services, host: str) -> None:
        self._app = app
        self._services = services
        self._names = {"localhost", "127.0.0.1", "::1", host.lower()}
        self._on_network = host not in ("localhost", "127.0.0.1", "::1")
        if self._on_network:
            self._names |= {socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        request = HTTPConnection(scope)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(RESPONSE_HEADERS)
                for name in filter(OLD_COOKIE.fullmatch, request.cookies):
                    headers.append("Set-Cookie", f"{name}=; Max-Age=0; Path=/; HttpOnly; SameSite=Strict")
            await send(message)

        caller = self._identify(request)
        request.state.role = caller.role
        responder = self._own_response(request, caller) or self._app
        await responder({**scope, "root_path": caller.prefix}, receive, send_guarded)

    def _identify(self, request: HTTPConnection) -> Caller:
        path = request.scope["path"]
        first_segment = path.removeprefix("/").partition("/")[0]
        if role := self._role_of(first_segment):
            prefix = f"/{first_segment}"
            return Caller(role, prefix, path.removeprefix(prefix))
        bearer = request.headers.get("authorization", "").partition(" ")[2]
        return Caller(self._role_of(bearer, request.query_params.get("token", "")), "", path)

    def _role_of(self, *given: str) -> Role | None:
        for role in Role:
            token = access_token(self._services, role).encode()
            if any(secrets.compare_digest(text.encode(errors="replace"), token) for text in given):
                return role
        return None

    def _own_response(self, request: HTTPConnection, caller: Caller) -> Response | None:
        """A refusal, or a redirect that takes a browser from the printed address to the page. None lets it pass."""
        if refusal := self._refusal(request, caller):
            text, status = refusal
            if "/api/" in caller.route:
                return JSONResponse({"error": text}, status)
            return PlainTextResponse(text, status)
        assert caller.role
        is_browser = "text/html" in request.headers.get("accept", "")
        if not caller.route or (caller.route == "/" and not caller.prefix and is_browser):
            query = request.url.remove_query_params("token").query
            page = f"/{access_token(self._services, caller.role)}/"
            return RedirectResponse(f"{page}?{query}" if query else page, 303, {"Cache-Control": "no-store"})
        return None

    def _refusal(self, request: HTTPConnection, caller: Caller) -> tuple[str, int] | None:
        headers = request.headers
        host = headers.get("host", "")
        if not self._is_own_name(host):
            return "simapp does not answer to this host name.", 403
        opened_by_hand = headers.get("sec-fetch-mode") == "navigate" and request.scope["method"] == "GET"
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not opened_by_hand
        if from_elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
            return "simapp does not answer other sites.", 403
        if caller.role is None:
            return "Open the address that simapp printed when it started. It ends in a token.", 403
        if GRADIO_API in caller.route:
            return "simapp does not offer this.", 403
        action = f"{request.scope['method']} {caller.route or '/'}"
        if caller.role is Role.LABELER and not FOR_LABELERS.fullmatch(action):
            return "This link allows labeling alone.", 403
        if "transfer-encoding" in headers:
            return "The request must state its length.", 411
        limit = MAX_UPLOAD_BYTES if caller.role is Role.OWNER else LABELER_BYTES
        if int(headers.get("content-length", 0)) > limit:
            return f"The upload is larger than the limit of {limit >> 20} MB.", 413
        return None

    def _is_own_name(self, host: str) -> bool:
        name, colon, port = host.lower().rpartition(":")
        name = (name if colon and port.isdecimal() else host.lower()).strip("[]")
        try:
            # An address cannot be rebound to this machine the way that a name can.
            return name in self._names or (self._on_network and bool(ipaddress.ip_address(name)))
        except ValueError:
            return False
