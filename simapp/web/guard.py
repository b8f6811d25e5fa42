"""The one door. Gradio checks neither Host nor Origin, so every request passes here first."""

import hashlib
import ipaddress
import secrets
import socket

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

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


class Guard:
    def __init__(self, app: ASGIApp, token: str, host: str) -> None:
        self._app = app
        self._token = token
        self._names = {"localhost", "127.0.0.1", "::1", host.lower()}
        self._on_network = host not in ("localhost", "127.0.0.1", "::1")
        if self._on_network:
            self._names |= {socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"}
        # Cookies know no ports, so each catalog has its own name.
        self._cookie = f"simapp-{hashlib.sha256(token.encode()).hexdigest()[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        request = HTTPConnection(scope)
        if refusal := self._refusal(request):
            return await PlainTextResponse(*refusal, RESPONSE_HEADERS)(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(RESPONSE_HEADERS)
                if self._is_token(request.query_params.get("token")):
                    attributes = f"Max-Age={COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Strict"
                    headers.append("Set-Cookie", f"{self._cookie}={self._token}; {attributes}")
            await send(message)

        await self._app(scope, receive, send_guarded)

    def _refusal(self, request: HTTPConnection) -> tuple[str, int] | None:
        headers = request.headers
        host = headers.get("host", "")
        if not self._is_own_name(host):
            return "simapp does not answer to this host name.", 403
        opened_by_hand = headers.get("sec-fetch-mode") == "navigate" and request.scope["method"] == "GET"
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not opened_by_hand
        if from_elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
            return "simapp does not answer other sites.", 403
        bearer = headers.get("authorization", "").partition(" ")[2]
        if not any(map(self._is_token, (request.query_params.get("token"), request.cookies.get(self._cookie), bearer))):
            return "Open the address that simapp printed when it started. It ends in a token.", 403
        if GRADIO_API in request.scope["path"]:
            return "simapp does not offer this.", 403
        if "transfer-encoding" in headers:
            return "The request must state its length.", 411
        if int(headers.get("content-length", 0)) > MAX_UPLOAD_BYTES:
            return f"The upload is larger than the limit of {MAX_UPLOAD_BYTES >> 20} MB.", 413
        return None

    def _is_own_name(self, host: str) -> bool:
        name, colon, port = host.lower().rpartition(":")
        name = (name if colon and port.isdecimal() else host.lower()).strip("[]")
        try:
            # An address cannot be rebound to this machine the way that a name can.
            return name in self._names or (self._on_network and bool(ipaddress.ip_address(name)))
        except ValueError:
            return False

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self._token.encode())
