"""Give the memory of a large request back as soon as it is answered, whether it was accepted or refused."""

import io

from starlette.types import ASGIApp, Message, Receive, Scope, Send


class BodyBuffer:
    """Middleware that gathers a request's body in one buffer, when a route first asks for it.

    Starlette would hold thousands of small chunks at once, and the allocator seldom returns those to the system.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass a request on, with a `receive` that gives the whole body in one message."""

        async def receive_whole() -> Message:
            buffer = io.BytesIO()
            while True:
                message = await receive()
                if message["type"] != "http.request":
                    return message
                buffer.write(message.get("body", b""))
                if not message.get("more_body"):
                    return {"type": "http.request", "body": buffer.getvalue()}

        await self._app(scope, receive_whole, send)


def drop_tracebacks(error: BaseException | None) -> None:
    """Detach a handled error, and those that led to it, from the frames that they passed through.

    A frame that names its error forms a reference cycle with it. That keeps every frame's variables, the request's
    body among them, until a full garbage collection, or for ever once `gc.freeze` has run.
    """
    if error is not None and error.__traceback__ is not None:
        error.__traceback__ = None
        drop_tracebacks(error.__cause__)
        drop_tracebacks(error.__context__)
