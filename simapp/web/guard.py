"""The one door. Gradio checks neither Host nor Origin, so every request passes here first."""

import hashlib
import ipaddress
import re
import secrets
import socket

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from simapp.library.access import Access, Role
from simapp.settings import MAX_UPLOAD_BYTES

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
COOKIE_SECONDS = 365 * 24 * 3600
LABELER_BYTES = 4 << 20
# All that a labeler's link opens: the page itself, pairs, their pictures, and verdicts.
FOR_LABELERS = re.compile(
    r"(GET|HEAD) /(?!api/).*"
    r"|GET /api/(status|labels/\w+(/history)?|pictures/\w+/\w+|compare/\w+/\w+(/difference)?)"
    r"|POST /api/review|(POST|DELETE) /api/verdicts(/\d+)?"
)


class Guard:
    def __init__(self, app: ASGIApp, access: Access, host: str) -> None:
        self._app = app
        self._access = access
        self._names = {"localhost", "127.0.0.1", "::1", host.lower()}
        self._on_network = host not in ("localhost", "127.0.0.1", "::1")
        if self._on_network:
            self._names |= {socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"}
        # Cookies know no ports, so each catalog has its own names.
        name = f"simapp-{hashlib.sha256(access.token(Role.OWNER).encode()).hexdigest()[:8]}"
        self._cookies = {Role.OWNER: name, Role.LABELER: f"{name}-labeler"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        request = HTTPConnection(scope)
        role, token = self._role(request), request.query_params.get("token")
        if refusal := self._refusal(request, role):
            text, status = refusal
            as_json = scope["path"].startswith("/api/")
            answer = JSONResponse({"error": text}, status) if as_json else PlainTextResponse(text, status)
            answer.headers.update(RESPONSE_HEADERS)
            return await answer(scope, receive, send)
        request.state.role = role

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(RESPONSE_HEADERS)
                if role and self._is_token(token, role):
                    attributes = f"Max-Age={COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Strict"
                    headers.append("Set-Cookie", f"{self._cookies[role]}={token}; {attributes}")
            await send(message)

        await self._app(scope, receive, send_guarded)

    def _role(self, request: HTTPConnection) -> Role | None:
        given = request.query_params.get("token"), request.headers.get("authorization", "").partition(" ")[2]
        for role, cookie in self._cookies.items():
            if any(self._is_token(each, role) for each in (*given, request.cookies.get(cookie))):
                return role
        return None

    def _refusal(self, request: HTTPConnection, role: Role | None) -> tuple[str, int] | None:
        headers = request.headers
        host = headers.get("host", "")
        if not self._is_own_name(host):
            return "simapp does not answer to this host name.", 403
        opened_by_hand = headers.get("sec-fetch-mode") == "navigate" and request.scope["method"] == "GET"
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not opened_by_hand
        if from_elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
            return "simapp does not answer other sites.", 403
        if role is None:
            return "Open the address that simapp printed when it started. It ends in a token.", 403
        if GRADIO_API in request.scope["path"]:
            return "simapp does not offer this.", 403
        if role is Role.LABELER and not FOR_LABELERS.fullmatch(f"{request.scope['method']} {request.scope['path']}"):
            return "This link allows labeling alone.", 403
        if "transfer-encoding" in headers:
            return "The request must state its length.", 411
        limit = MAX_UPLOAD_BYTES if role is Role.OWNER else LABELER_BYTES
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

    def _is_token(self, given: str | None, role: Role) -> bool:
        return bool(given and secrets.compare_digest(given.encode(errors="replace"), self._access.token(role).encode()))
