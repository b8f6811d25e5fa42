"""Requests to our own server."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit


def ask(address, path, method="GET", body=None, token=True, **headers):
    parts = urlsplit(address)
    if token:
        headers["Authorization"] = f"Bearer {parts.query.removeprefix('token=')}"
    connection = HTTPConnection(parts.netloc)
    connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
    response = connection.getresponse()
    return response.status, response.read(), response.headers


def call(address, path, body=None):
    """A request that must succeed, and its JSON."""
    kind = "application/octet-stream" if isinstance(body, bytes) else "application/json"
    sent = body if isinstance(body, bytes | None) else json.dumps(body)
    status, answer, _ = ask(address, path, "GET" if body is None else "POST", sent, Content_Type=kind)
    assert status < 300, answer
    return json.loads(answer)
